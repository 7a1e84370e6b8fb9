"""What either engine reports of games and playouts."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Literal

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
    its calls of the rule `turn`, or in a game with no such rule, its runs of answers.
    """

    status: Standing
    decisions: int
    scores: tuple[int, ...]
    parts: dict[str, tuple[int, ...]]
    winners: tuple[int, ...]
    measures: dict[str, int | None]
    reached: dict[tuple[str, str], int]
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


@dataclass(frozen=True)
class OutcomeColumns:
    """A column has an entry for each game. In `winners`, bit n is seat n.

    A measure that came out as `nothing` is `NOTHING`.
    """

    status: Column
    decisions: Column
    winners: Column
    scores: list[Column]
    turns: list[Column]
    parts: dict[str, list[Column]]
    measures: dict[str, Column]
    marks: dict[tuple[str, str], Column]


def as_columns(graph: Graph, outcomes: Sequence[Outcome | None]) -> OutcomeColumns:
    """`None` is a game that had a fault."""

    def column(read: Callable[[Outcome], int | None]) -> Column:
        values = (read(outcome) if outcome else 0 for outcome in outcomes)
        return [NOTHING if value is None else value for value in values]

    def by_seat(read: Callable[[Outcome], Sequence[int]]) -> list[Column]:
        rows = (read(outcome) if outcome else [0] * graph.players for outcome in outcomes)
        return list(zip(*rows, strict=True))

    def part(name: str) -> list[Column]:
        return by_seat(lambda outcome: outcome.parts[name])

    def measure(name: str) -> Column:
        return column(lambda outcome: outcome.measures[name])

    def reached(mark: tuple[str, str]) -> Column:
        return column(lambda outcome: outcome.reached.get(mark, 0))

    marks = {mark for outcome in outcomes if outcome for mark in outcome.reached}
    return OutcomeColumns(
        [STANDINGS.index(outcome.status) if outcome else FAULT for outcome in outcomes],
        column(lambda outcome: outcome.decisions),
        column(lambda outcome: sum(1 << seat for seat in outcome.winners)),
        by_seat(lambda outcome: outcome.scores),
        by_seat(lambda outcome: outcome.turns),
        {figure.name: part(figure.name) for figure in graph.score_parts},
        {figure.name: measure(figure.name) for figure in graph.measures},
        {mark: reached(mark) for mark in marks},
    )
