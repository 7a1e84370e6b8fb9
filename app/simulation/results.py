"""The figures of a finished run, which reports read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulewright.simulation.figures import Figure
from rulewright.simulation.statistics import FEWEST_GAMES, RISK, Interval, wilson_interval


@dataclass(frozen=True)
class Trial:
    """How the games were played. With fewer `games` than were `wanted`, play was stopped.

    If it was `timed`, the clock settled the number of games.
    """

    players: int
    bots: tuple[str, ...]
    engine: str
    seed: int
    games: int
    wanted: int
    rotated: bool = False
    timed: bool = field(default=False, compare=False)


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

    @property
    def rivals(self) -> int:
        """How many seats or teams compete."""
        return max(1, len(self._contenders))

    @property
    def even_share(self) -> float:
        return sum(wins.mean for wins in self._contenders) / self.rivals

    def favoured_seats(self, by: float = 0) -> list[int]:
        """Those clearly that far above an even share. A team's first seat stands for it."""
        risk, bar = RISK / max(1, len(self.win_rates)), self.even_share + by
        enough = self._contenders if self.finished >= FEWEST_GAMES else ()
        above = (e for e in enough if wilson_interval(e.mean, e.games, risk)[0] > bar)
        return [wins.figure.seat or 0 for wins in above]

    @property
    def _contenders(self) -> list[Estimate]:
        return [e for e in self.figures.values() if e.figure.group == "wins" and not e.figure.idle]

    @property
    def endings(self) -> list[Estimate]:
        """The ways in which games ended, the commonest first."""
        reached = (e for e in self.figures.values() if e.figure.group == "ending" and e.mean)
        return sorted(reached, key=lambda estimate: -estimate.mean)

    @property
    def out_of_rounds(self) -> int:
        """The finished games that reached no goal, and merely ran out of rounds."""
        return sum(round(e.mean * e.games) for e in self.endings if e.figure.cuts_short)


@dataclass(frozen=True)
class ComparisonData(ReportData):
    """`differences` has the figures that both rulesets have. `tests` were allowed for.

    `touched` is the share of games that go another way under the variant, between players who play
    alike. `skill` is the share that one trained bot wins against random ones.
    """

    trial: Trial
    base: SimulationData
    variant: SimulationData
    pairs: int
    tests: int
    differences: dict[str, Difference]
    touched: Estimate | None = None
    skill: Difference | None = None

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
