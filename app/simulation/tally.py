"""What is kept of the games played. Its size does not depend on how many there were."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, compress
from operator import and_

from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.outcomes import FAULT, FINISHED, UNFINISHED, OutcomeColumns
from rulewright.simulation.figures import Columns
from rulewright.simulation.statistics import Moments, Paired, histogram

SEEDS_KEPT = 1_000


@dataclass
class Setbacks:
    """Games that went wrong in one way, and the seeds of the first of them."""

    count: int = 0
    seeds: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, status: int, seeds: range, records: OutcomeColumns) -> "Setbacks":
        found = list(compress(seeds, map(status.__eq__, records.status)))
        return cls(len(found), found[:SEEDS_KEPT])

    def absorb(self, later: "Setbacks") -> None:
        self.count += later.count
        self.seeds += later.seeds[: SEEDS_KEPT - len(self.seeds)]


@dataclass
class Tally:
    """The games of one ruleset. `pairs` sets them against the base's, where both finished."""

    games: int = 0
    blind_decisions: int = 0
    failed: Setbacks = field(default_factory=Setbacks)
    unfinished: Setbacks = field(default_factory=Setbacks)
    moments: dict[str, Moments] = field(default_factory=dict)
    histograms: dict[str, Counter[int]] = field(default_factory=dict)
    pairs: dict[str, Paired] = field(default_factory=dict)

    @property
    def finished(self) -> int:
        return self.games - self.failed.count - self.unfinished.count

    def absorb(self, later: "Tally") -> None:
        self.games += later.games
        self.blind_decisions += later.blind_decisions
        self.failed.absorb(later.failed)
        self.unfinished.absorb(later.unfinished)
        for key, moments in later.moments.items():
            self.moments[key] = self.moments.get(key, Moments()) + moments
        for key, counts in later.histograms.items():
            self.histograms.setdefault(key, Counter()).update(counts)
        for key, paired in later.pairs.items():
            self.pairs[key] = self.pairs.get(key, Paired()) + paired


@dataclass(frozen=True)
class Played:
    """A batch of games under one ruleset."""

    seeds: range
    records: OutcomeColumns
    columns: Columns
    blind_decisions: int = 0

    def tally(self, base: "Played | None") -> Tally:
        finished = self.finished_games()
        kept = {key: _only(self.having(key, finished), c) for key, c in self.columns.items()}
        tally = Tally(
            len(self.seeds),
            self.blind_decisions,
            Setbacks.of(FAULT, self.seeds, self.records),
            Setbacks.of(UNFINISHED, self.seeds, self.records),
            {key: Moments.of(column) for key, column in kept.items()},
            {key: histogram(kept[key]) for key in ("margin", "decisions")},
        )
        scores = (_only(finished, column) for column in self.records.scores)
        tally.histograms["score"] = histogram(chain.from_iterable(scores))
        if base:
            both = bytes(map(and_, finished, base.finished_games()))
            for key in self.columns.keys() & base.columns.keys():
                known = base.having(key, self.having(key, both))
                before, after = _only(known, base.columns[key]), _only(known, self.columns[key])
                tally.pairs[key] = Paired.of(before, after)
        return tally

    def finished_games(self) -> bytes:
        return bytes(map(FINISHED.__eq__, self.records.status))

    def having(self, key: str, games: bytes) -> bytes:
        """Those of the games that have the figure: a measure may be `nothing` in some."""
        if not key.startswith("measure."):
            return games
        return bytes(map(and_, games, map(NOTHING.__ne__, self.columns[key])))


def _only(wanted: bytes, column: Sequence[int]) -> Sequence[int]:
    return list(compress(column, wanted)) if 0 in wanted else column
