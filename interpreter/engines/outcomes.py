"""What either engine reports of games."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import Graph, Status
from rulewright.dsl.graph.types import NOTHING

FINISHED, UNFINISHED, FAULT = int(Status.FINISHED), int(Status.OUT_OF_DECISIONS), 3
STATUS_NAMES = {FINISHED: "finished", UNFINISHED: "unfinished", FAULT: "failed"}

Standing = Literal["playing", "finished", "unfinished", "fault"]
STANDINGS: tuple[Standing, ...] = ("playing", "finished", "unfinished", "fault")
"""By `Status`, and then `FAULT`."""
Column = Sequence[int]


@dataclass(frozen=True)
class Outcome:
    """Tuples are in seat order. Only a finished game has `winners` and `measures`.

    A counting engine fills in how often each `(role, path)` was `reached`, and each seat's `turns`:
    its calls of the rule `turn`, or in a game with no such rule, its runs of answers. Of the
    endings, only the last one reached counts.
    """

    status: Standing
    decisions: int
    scores: tuple[int, ...]
    parts: dict[str, tuple[int, ...]]
    winners: tuple[int, ...]
    measures: dict[str, int | None]
    reached: dict[tuple[str, str], int]
    turns: tuple[int, ...]


def share_of_win(winners: int, seat: int, sides: Sequence[int]) -> float:
    """Of a mask of winners. A side's win is whole for each member, and is shared with others."""
    return (winners & sides[seat]).bit_count() / winners.bit_count() if winners >> seat & 1 else 0.0


class RecordLayout:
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
        self.marks: dict[tuple[str, str], int] = {m: self._take(1) for m in dict.fromkeys(marks)}
        self.turns = self._take(players) if counting else None
        self.last_to_answer = self._take(1) if counting else None

    def outcome(self, record: Sequence[int]) -> Outcome:
        def by_seat(at: int) -> tuple[int, ...]:
            return tuple(record[at : at + self.players])

        status, mask = STANDINGS[record[self.STATUS]], record[self.WINNERS]
        measures = {name: record[at] for name, at in self.measures.items()}
        return Outcome(
            status,
            record[self.DECISIONS],
            by_seat(self.SCORES),
            {name: by_seat(at) for name, at in self.parts.items()},
            tuple(seat for seat in range(1, self.players + 1) if mask >> seat & 1),
            {n: None if v == NOTHING or status == "fault" else v for n, v in measures.items()},
            {mark: record[at] for mark, at in self.marks.items()},
            by_seat(self.turns) if self.turns else (0,) * self.players,
        )

    def record(self, outcome: Outcome | None) -> list[int]:
        """The reverse of `outcome`. `None` is a game that had a fault."""
        if outcome is None:
            return [FAULT, *[0] * (self.size - 1)]
        winners = sum(1 << seat for seat in outcome.winners)
        record = [STANDINGS.index(outcome.status), outcome.decisions, winners]
        record += chain(outcome.scores, *outcome.parts.values())
        record += (NOTHING if value is None else value for value in outcome.measures.values())
        record += (outcome.reached.get(mark, 0) for mark in self.marks)
        return [*record, *outcome.turns, 0][: self.size]

    def _take(self, count: int) -> int:
        self.size += count
        return self.size - count


@dataclass(frozen=True)
class OutcomeColumns:
    """The records of many games, laid end to end. A column has an entry for each game."""

    layout: RecordLayout
    words: "array[int]"

    def __len__(self) -> int:
        return len(self.words) // self.layout.size

    def first(self, games: int) -> "OutcomeColumns":
        return OutcomeColumns(self.layout, self.words[: games * self.layout.size])

    def records(self, first: int, last: int) -> memoryview:
        return memoryview(self.words)[first * self.layout.size : last * self.layout.size]

    def column(self, at: int) -> Column:
        return self.words[at :: self.layout.size]

    def by_seat(self, first: int) -> list[Column]:
        return [self.column(first + n) for n in range(self.layout.players)]

    @property
    def status(self) -> Column:
        return self.column(RecordLayout.STATUS)

    @property
    def decisions(self) -> Column:
        return self.column(RecordLayout.DECISIONS)

    @property
    def winners(self) -> Column:
        """Bit n is seat n."""
        return self.column(RecordLayout.WINNERS)

    @property
    def scores(self) -> list[Column]:
        return self.by_seat(RecordLayout.SCORES)
