"""The record that the module writes of each game, and how Python reads it."""

from array import array
from collections.abc import Sequence

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.outcomes import STANDINGS, Column, Outcome, OutcomeColumns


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

    def columns(self, records: "array[int]") -> OutcomeColumns:
        """Of records laid end to end, with no work for each game."""

        def column(at: int) -> Column:
            return records[at :: self.size]

        def by_seat(first: int) -> list[Column]:
            return [column(first + n) for n in range(self.players)]

        return OutcomeColumns(
            column(self.STATUS),
            column(self.DECISIONS),
            column(self.WINNERS),
            by_seat(self.SCORES),
            by_seat(self.turns) if self.turns else [[0] * len(column(0))] * self.players,
            {name: by_seat(at) for name, at in self.parts.items()},
            {name: column(at) for name, at in self.measures.items()},
            {mark: column(at) for mark, at in self.marks.items()},
        )

    def _take(self, count: int) -> int:
        self.size += count
        return self.size - count
