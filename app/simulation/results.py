"""The figures of a finished run, which reports read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rulewright.simulation.figures import Figure
from rulewright.simulation.statistics import Interval


@dataclass(frozen=True)
class Trial:
    """How the games were played. With fewer `games` than were `wanted`, play was stopped."""

    players: int
    bots: tuple[str, ...]
    engine: str
    seed: int
    games: int
    wanted: int


@dataclass(frozen=True)
class Estimate:
    """A figure over the finished games. `used_in` is the share of them in which it was not 0."""

    figure: Figure
    games: int
    mean: float
    interval: Interval | None
    deviation: float
    least: float
    most: float
    used_in: float


@dataclass(frozen=True)
class Difference:
    """A figure over the `games` that finished under both rules with the same seed.

    `interval` allows for the number of comparisons, and `interval_alone` does not. The change is
    `clear` if the first leaves out zero and there are enough games to trust it.
    """

    figure: Figure
    games: int
    before: float
    after: float
    change: float
    interval: Interval | None
    interval_alone: Interval | None
    clear: bool
    identical: bool


@dataclass(frozen=True)
class Setback:
    """A game that `failed` or is `unfinished`. The first few that failed have their `message`."""

    status: str
    seed: int
    command: str
    message: str = ""


class ReportData:
    trial: Trial

    @property
    def simulations(self) -> tuple["SimulationData", ...]:
        """One for each ruleset that was played, the base first."""
        raise NotImplementedError

    @property
    def stopped(self) -> bool:
        return self.trial.games < self.trial.wanted


@dataclass(frozen=True)
class SimulationData(ReportData):
    """Games under one ruleset. `figures` is by key, such as `wins.1`, `margin` or `step.turn.draw`.

    `setbacks` has the first thousand games that failed, and the first thousand left unfinished.
    `blind_decisions` counts those for which `search` found no world to look ahead in.
    """

    trial: Trial
    label: str
    title: str
    game: str
    variants: tuple[str, ...]
    settings: dict[str, Any]
    notices: tuple[str, ...]
    finished: int
    failed: int
    unfinished: int
    figures: dict[str, Estimate]
    histograms: dict[str, Counter[int]]
    setbacks: tuple[Setback, ...]
    blind_decisions: int = 0

    @property
    def win_rates(self) -> list[float]:
        """In seat order. A shared victory is split between its winners."""
        return [e.mean for e in self.figures.values() if e.figure.group == "wins"]


@dataclass(frozen=True)
class ComparisonData(ReportData):
    """`differences` has the figures that both rulesets have. `tests` were allowed for."""

    trial: Trial
    base: SimulationData
    variant: SimulationData
    pairs: int
    tests: int
    differences: dict[str, Difference]

    @property
    def changes(self) -> list[Difference]:
        """The differences that are clear."""
        return [difference for difference in self.differences.values() if difference.clear]


@dataclass(frozen=True)
class SweepData(ReportData):
    """A comparison with the base for each value of one setting, written as in the rules."""

    trial: Trial
    base: SimulationData
    setting: str
    comparisons: Mapping[str, ComparisonData]
