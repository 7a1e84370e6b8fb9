"""The choices that were really made in a game, as the events of a script."""

from array import array
from collections.abc import Sequence
from typing import Any

from rulewright.interpreter.history import HistoryEntry, Replayer
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.retracing import Image
from rulewright.interpreter.worlds.script import ANSWERED, OPTIONS, SIZE, Events

Choice = tuple[int, int]
"""An event's sort and value."""


class Chronicle:
    """`rounds` has the choices up to each time that the rules ran on. The last is still open.

    `origin` is the position before any of them, with no seed in it.
    """

    def __init__(
        self, executable: Executable, words: list[int], past: Sequence[Events] | None
    ) -> None:
        """A sample's `words` are not a new game's, and come after the steps of a `past`."""
        self.executable = executable
        self.origin: Image = array("i", executable.opening(0))
        self.rounds: list[list[Choice]] = [[]]
        for step in past or ():
            self.rounds[-1] += script.choices(step)
            self.rounds += [[]] * (step[-SIZE + OPTIONS] == script.RAN_ON)
        self._replayer = Replayer(executable, words)
        self._replayer.machine = _Scribe(executable, words, self.rounds, past is not None)

    def catch_up(self, entry: HistoryEntry) -> bool:
        """It is false, and nothing is done, if the entry lies on another path."""
        return self._replayer.catch_up(entry)


def in_order_for(seat: int, choices: list[Choice]) -> list[Choice]:
    """Sealed answers can come in any order. A script has the seat's own first, then by seats."""

    def turn(choice: Choice) -> tuple[bool, bool, int]:
        answerer = script.answerer(choice[0])
        return answerer < 0, answerer != seat, max(answerer, 0)

    is_sealed = len({script.answerer(sort) for sort, _ in choices if sort >= ANSWERED}) > 1
    return sorted(choices, key=turn) if is_sealed else choices


class _Scribe(Machine):
    def __init__(
        self, executable: Executable, words: list[int], rounds: list[list[Choice]], is_paused: bool
    ) -> None:
        super().__init__(executable, words)
        self._rounds, self._is_paused = rounds, is_paused

    def run(self, position: int) -> None:
        if not self._is_paused:
            super().run(position)
            self._rounds.append([])
        self._is_paused = False

    def answer(self, offer: Offer, index: int) -> None:
        sort = script.answered(offer.seat, offer.compiled.of_pieces)
        self._rounds[-1].append((sort, offer.groups[index][0]))
        super().answer(offer, index)

    def _chance(self, action: Any, count: int, pieces: list[int]) -> list[int]:
        numbers = super()._chance(action, count, pieces)
        sort = {"roll": script.ROLLED, "pick": script.TAKEN, "shuffle": script.SHUFFLED}[action]
        self._rounds[-1] += [(sort, pieces[at] if pieces else at + 1) for at in numbers]
        return numbers
