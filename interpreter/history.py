"""How a game got where it is. Logs, undo, saves and recovery from a fault all replay this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from rulewright.dsl.graph.model import CHANCES, POSITION
from rulewright.interpreter.chance import Outcome, ScriptedChance
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine

_BETWEEN_BOOKMARKS = 24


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


class Follower(Protocol):
    def catch_up(self, entry: HistoryEntry) -> bool: ...

    def bookmark(self) -> Callable[[], Self]:
        """What makes a new follower that stands where this one stands now."""


_Follower = TypeVar("_Follower", bound=Follower)


class Trail(Generic[_Follower]):
    """Keeps a follower on a history that grows and is taken back, without ever starting over."""

    def __init__(self, follower: _Follower) -> None:
        self._follower = follower
        self._entries: list[HistoryEntry] = []
        self._counts: dict[HistoryEntry | None, int] = {None: 0}
        self._bookmarks = [follower.bookmark()]

    def at(self, entry: HistoryEntry) -> _Follower:
        """The follower, moved to `entry`. It stands there until the next call."""
        fresh: list[HistoryEntry] = []
        known: HistoryEntry | None = entry
        while known and known not in self._counts:
            fresh.append(known)
            known = known.previous
        if (kept := self._counts[known]) < len(self._entries):
            self._follower = self.after(kept)
            for gone in self._entries[kept:]:
                del self._counts[gone]
            del self._entries[kept:], self._bookmarks[kept // _BETWEEN_BOOKMARKS + 1 :]
        for step in reversed(fresh):
            try:
                self._follower.catch_up(step)
            except BaseException:
                self._follower = self.after(len(self._entries))  # it stopped part-way
                raise
            self._entries.append(step)
            self._counts[step] = len(self._entries)
            if not len(self._entries) % _BETWEEN_BOOKMARKS:
                self._bookmarks.append(self._follower.bookmark())
        return self._follower

    def after(self, count: int) -> _Follower:
        """Another follower, which has taken that many of the entries that this one has."""
        follower = self._bookmarks[count // _BETWEEN_BOOKMARKS]()
        for step in self._entries[count - count % _BETWEEN_BOOKMARKS : count]:
            follower.catch_up(step)
        return follower
