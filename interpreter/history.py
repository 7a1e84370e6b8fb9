"""How a game got where it is. Logs, undo, saves and recovery from a fault all replay this."""

from dataclasses import dataclass

from rulewright.dsl.graph.model import CHANCES, POSITION
from rulewright.interpreter.chance import Outcome, ScriptedChance
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine


@dataclass(slots=True, eq=False, repr=False)
class HistoryEntry:
    """An answer and the chance that followed it. The first entry has no answer, and seat 0.

    Entries only point back and never change, so copies of a game share them.
    """

    previous: "HistoryEntry | None"
    seat: int
    decision: str
    option: str
    outcomes: tuple[Outcome, ...]


def since(earlier: HistoryEntry | None, later: HistoryEntry) -> list[HistoryEntry] | None:
    """The entries after `earlier` up to `later`, or `None` if the one did not lead to the other."""
    entries: list[HistoryEntry] = []
    entry: HistoryEntry | None = later
    while entry is not earlier:
        if entry is None:
            return None
        entries.append(entry)
        entry = entry.previous
    return entries[::-1]


class Replayer:
    """A machine that follows a history from `origin`: a new game's opening words, or a sample's."""

    def __init__(
        self, executable: Executable, origin: list[int], listener: Listener[Machine] | None = None
    ) -> None:
        self.machine = Machine(executable, origin, listener=listener)
        self.latest: HistoryEntry | None = None

    def catch_up(self, entry: HistoryEntry) -> bool:
        """Go on to `entry`. It is false, and nothing is done, if that lies on another path."""
        entries, machine = since(self.latest, entry), self.machine
        for step in entries or ():
            self.latest = step
            machine.source = ScriptedChance(step.outcomes, machine.memory[CHANCES])
            if step.seat:
                offer = next(offer for offer in machine.offers() if offer.seat == step.seat)
                machine.answer(offer, offer.names.index(step.option))
            else:
                machine.run(machine.memory[POSITION])
            machine.outcomes.clear()
        return entries is not None
