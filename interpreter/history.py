"""How a game got where it is. Logs, undo, saves and recovery from a fault all replay this."""

from dataclasses import dataclass

from rulewright.dsl.graph.model import CHANCES, POSITION
from rulewright.interpreter.chance import Outcome, ScriptedChance
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine


@dataclass(slots=True, eq=False, repr=False)
class HistoryEntry:
    """An answer and the chance that followed it. The first moment has no answer, and seat 0.

    Moments only point back and never change, so copies of a game share them.
    """

    previous: "HistoryEntry | None"
    seat: int
    decision: str
    option: str
    outcomes: tuple[Outcome, ...]


def since(earlier: HistoryEntry | None, later: HistoryEntry) -> list[HistoryEntry] | None:
    """The moments after `earlier` up to `later`, or `None` if the one did not lead to the other."""
    moments: list[HistoryEntry] = []
    moment: HistoryEntry | None = later
    while moment is not earlier:
        if moment is None:
            return None
        moments.append(moment)
        moment = moment.previous
    return moments[::-1]


class Replayer:
    """A machine that follows a history from `origin`: a new game's opening words, or a sample's."""

    def __init__(
        self, executable: Executable, origin: list[int], listener: Listener[Machine] | None = None
    ) -> None:
        self.machine = Machine(executable, origin, listener=listener)
        self.moment: HistoryEntry | None = None

    def catch_up(self, moment: HistoryEntry) -> bool:
        """Go on to `moment`. It is false, and nothing is done, if that lies on another path."""
        moments, machine = since(self.moment, moment), self.machine
        for self.moment in moments or ():
            assert self.moment
            machine.source = ScriptedChance(self.moment.outcomes, machine.memory[CHANCES])
            if self.moment.seat:
                offer = next(offer for offer in machine.offers() if offer.seat == self.moment.seat)
                machine.answer(offer, offer.names.index(self.moment.option))
            else:
                machine.run(machine.memory[POSITION])
            machine.outcomes.clear()
        return moments is not None
