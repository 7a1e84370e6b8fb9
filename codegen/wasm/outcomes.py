"""What the fast engine reports of games and playouts."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Literal, NamedTuple

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.types import NOTHING

Standing = Literal["playing", "finished", "unfinished", "fault"]
_STANDINGS: tuple[Standing, ...] = ("playing", "finished", "unfinished", "fault")


class Pending(NamedTuple):
    """An open decision, and how many options it has."""

    seat: int
    question: nodes.Question
    options: int


@dataclass(frozen=True)
class Outcome:
    """Tuples are in seat order. Only a finished game has `winners` and `measures`.

    A counting engine fills in how often each `(role, path)` was `reached`, how often each seat was
    `asked` each decision, and each seat's `turns`. A turn is a call of the rule `turn` for that
    player, or in a game with no such rule, a run of one seat's answers. After a fault, all are 0.
    """

    status: Standing
    decisions: int
    scores: tuple[int, ...]
    parts: dict[str, tuple[int, ...]]
    winners: tuple[int, ...]
    measures: dict[str, int | None]
    reached: dict[tuple[str, str], int]
    asked: dict[str, tuple[int, ...]]
    turns: tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """Sums over the playouts of one option.

    A shared win counts in part. `margin` is the seat's score less the best of the others'. Those
    that were `cut` short were judged on score. `faults` bring no win and no margin.
    """

    played: int = 0
    wins: float = 0
    margin: int = 0
    cut: int = 0
    faults: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


class Columns:
    """Where each figure lies in a game's record. The counters come last."""

    STATUS, DECISIONS, WINNERS, SCORES = range(4)

    def __init__(self, graph: Graph, counting: bool) -> None:
        self.players = players = graph.players
        self.size = self.SCORES + players
        self.parts = {part.name: self._take(players) for part in graph.score_parts}
        self.measures = {measure.name: self._take(1) for measure in graph.measures}
        self.counters = self.size
        counted = graph.nodes[::-1] if counting else ()
        marks = ((node.role, node.path) for node in counted if isinstance(node, nodes.Mark))
        paths = (question.path for node in counted for question in node.footprint().questions)
        self.marks: dict[tuple[str, str], int] = {m: self._take(1) for m in dict.fromkeys(marks)}
        self.asked = {path: self._take(players) for path in dict.fromkeys(paths)}
        self.turns = self._take(players) if counting else None
        self.last_to_answer = self._take(1) if counting else None

    def outcome(self, record: Sequence[int]) -> Outcome:
        def by_seat(at: int) -> tuple[int, ...]:
            return tuple(record[at : at + self.players])

        status, mask = _STANDINGS[record[self.STATUS]], record[self.WINNERS]
        measures = {name: record[at] for name, at in self.measures.items()}
        return Outcome(
            status,
            record[self.DECISIONS],
            by_seat(self.SCORES),
            {name: by_seat(at) for name, at in self.parts.items()},
            tuple(seat for seat in range(1, self.players + 1) if mask >> seat & 1),
            {n: None if v == NOTHING or status == "fault" else v for n, v in measures.items()},
            {mark: record[at] for mark, at in self.marks.items()},
            {path: by_seat(at) for path, at in self.asked.items()},
            by_seat(self.turns) if self.turns else (0,) * self.players,
        )

    def _take(self, count: int) -> int:
        self.size += count
        return self.size - count


class Batch:
    """The outcomes of some games. Its columns have an entry for each game, and are quick."""

    def __init__(self, seeds: Sequence[int], records: "array[int]", columns: Columns) -> None:
        self.seeds = seeds
        self._records = records
        self._columns = columns

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, index: int) -> Outcome:
        at = range(0, len(self._records), self._columns.size)[index]
        return self._columns.outcome(self._records[at : at + self._columns.size])

    def __iter__(self) -> Iterator[Outcome]:
        return map(self.__getitem__, range(len(self)))

    @property
    def statuses(self) -> "array[int]":
        """Values of `model.Status`, or `FAULT`."""
        return self._column(Columns.STATUS)

    @property
    def decisions(self) -> "array[int]":
        return self._column(Columns.DECISIONS)

    @property
    def winner_masks(self) -> "array[int]":
        """Bit n is seat n."""
        return self._column(Columns.WINNERS)

    def scores(self, seat: int) -> "array[int]":
        return self._of_seat(Columns.SCORES, seat)

    def part(self, name: str, seat: int) -> "array[int]":
        return self._of_seat(self._columns.parts[name], seat)

    def measure(self, name: str) -> "array[int]":
        """`NOTHING` where it has no value or the game is unfinished."""
        return self._column(self._columns.measures[name])

    def reached(self, role: str, path: str) -> "array[int]":
        return self._column(self._columns.marks[role, path])

    def asked(self, path: str, seat: int) -> "array[int]":
        return self._of_seat(self._columns.asked[path], seat)

    def turns(self, seat: int) -> "array[int]":
        if self._columns.turns is None:
            raise ValueError("Only a counting engine counts turns.")
        return self._of_seat(self._columns.turns, seat)

    def _of_seat(self, first: int, seat: int) -> "array[int]":
        if not 1 <= seat <= self._columns.players:
            raise ValueError(f"There is no seat {seat}.")
        return self._column(first + seat - 1)

    def _column(self, at: int) -> "array[int]":
        return self._records[at :: self._columns.size]
