"""What is kept of the games played. Its size does not depend on how many there were."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from rulewright.interpreter.engines.interface import Engine
from rulewright.interpreter.engines.outcomes import FAULT, UNFINISHED, OutcomeColumns
from rulewright.interpreter.engines.readings import JOINED, Count, Reading, Way
from rulewright.simulation.figures import WINNERS, OfWinners
from rulewright.simulation.statistics import Moments, Paired, histogram

TOUCHED, SKILL = "touched", "skill"
"""Trials of a comparison: whether a game went another way, and a lone trained bot's wins."""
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
        self.seeds = sorted(self.seeds + later.seeds)[:SEEDS_KEPT] if later.seeds else self.seeds


@dataclass
class Tally:
    """The games of one ruleset. `pairs` sets them against the base's, where both finished.

    `trials` and `counts` hold what other experiments found, by keys of their own.
    """

    games: int = 0
    blind_decisions: int = 0
    failed: Setbacks = field(default_factory=Setbacks)
    unfinished: Setbacks = field(default_factory=Setbacks)
    moments: dict[str, Moments] = field(default_factory=dict)
    histograms: dict[str, Counter[int]] = field(default_factory=dict)
    pairs: dict[str, Paired] = field(default_factory=dict)
    trials: dict[Hashable, Moments] = field(default_factory=dict)
    counts: Counter[Hashable] = field(default_factory=Counter)

    @property
    def finished(self) -> int:
        return self.games - self.failed.count - self.unfinished.count

    def absorb(self, later: "Tally") -> None:
        self.games += later.games
        self.blind_decisions += later.blind_decisions
        self.failed.absorb(later.failed)
        self.unfinished.absorb(later.unfinished)
        for own, more in (
            (self.moments, later.moments),
            (self.histograms, later.histograms),
            (self.pairs, later.pairs),
            (self.trials, later.trials),
            (self.counts, later.counts),
        ):
            _add_each(own, more)


def _add_each(own: dict[Any, Any], more: Mapping[Any, Any]) -> None:
    for key, value in more.items():
        own[key] = own[key] + value if key in own else value


@dataclass(frozen=True)
class Played:
    """Games under one ruleset and one seating, and how their figures are found.

    The `engine` counts values, so that the work here does not grow with the number of games.
    """

    seeds: range
    records: OutcomeColumns
    engine: Engine
    readings: Mapping[str, Reading]
    of_winners: Mapping[str, OfWinners]

    def tally(self) -> Tally:
        plan = [Count(reading) for reading in (WINNERS, *self.readings.values())]
        winners, *others = self.engine.count(self.records, None, plan)
        counts = dict(zip(self.readings, others, strict=True))
        counts |= {key: _mapped(winners, value) for key, value in self.of_winners.items()}
        scores = (counts[f"score.{seat}"] for seat in range(1, self.records.layout.players + 1))
        shapes = {key: counts[key] for key in ("margin", "decisions")}
        shapes["score"] = sum(scores, Counter())
        tally = Tally(
            len(self.seeds),
            moments={key: Moments.of(each) for key, each in counts.items()},
            histograms={key: histogram(each) for key, each in shapes.items()},
        )
        if winners.total() < len(self.seeds):
            tally.failed = Setbacks.of(FAULT, self.seeds, self.records)
            tally.unfinished = Setbacks.of(UNFINISHED, self.seeds, self.records)
        return tally

    def pairs(self, base: "Played") -> dict[str, Paired]:
        shared = [key for key in self.readings if key in base.readings]
        plan = [Count(WINNERS, 1, WINNERS, JOINED)]
        for key in shared:
            own, other = self.readings[key], base.readings[key]
            plan += [Count(own, 0, other, 1), Count(own, 1, other, -1)]
        winners, *counts = self.engine.count(self.records, base.records, plan)
        pairs = {
            key: Paired(Moments.of(before).total, Moments.of(change))
            for key, before, change in zip(shared, counts[::2], counts[1::2], strict=True)
        }
        for key in self.of_winners.keys() & base.of_winners.keys():
            pairs[key] = _paired(winners, base.of_winners[key], self.of_winners[key])
        return pairs

    def touched(self, base: OutcomeColumns) -> Moments:
        """For each game, whether its length, winners or scores differ from its twin's."""
        course = Reading(Way.COURSE)
        (changes,) = self.engine.count(self.records, base, [Count(course, 1, course, -1)])
        return Moments.of(_mapped(changes, bool))


def _paired(joined: Counter[int], before: OfWinners, after: OfWinners) -> Paired:
    change = _mapped(joined, lambda both: after(both % JOINED) - before(both // JOINED))
    return Paired(sum(before(both // JOINED) * n for both, n in joined.items()), Moments.of(change))


def _mapped(counts: Counter[int], value: Callable[[int], int]) -> Counter[int]:
    mapped = Counter[int]()
    for each, times in counts.items():
        mapped[int(value(each))] += times
    return mapped
