"""The figures of a study, which its report reads."""

from dataclasses import dataclass
from typing import Literal

from rulewright.simulation.results import Estimate, ReportData, SimulationData, Trial
from rulewright.simulation.statistics import Interval

Unit = Literal["wins", "points"]
Verdict = Literal["too strong", "never worth it"]
TAKING, PLAYING, DEALT, KEPT = "taking", "playing", "dealt", "kept"
FORCED = {TAKING: "made_to_take", PLAYING: "made_to_play"}


@dataclass(frozen=True)
class Effect:
    """What one experiment changed for a player, in the report's unit and in `points` of lead.

    `widened` allows for the number of experiments, and `interval` does not.
    """

    games: int
    worth: float
    interval: Interval
    widened: Interval
    points: float


@dataclass(frozen=True)
class Worth:
    """A row of pieces, or a named option of the decision `kind`.

    `worth` is that of the effect that it is `measured_by`. One that came up too seldom has none:
    its worth is then 0, and its interval takes in all. `offered` and `taken` are times a game.
    """

    name: str
    label: str
    kind: str
    worth: float
    interval: Interval
    measured_by: str | None
    effects: dict[str, Effect]
    offered: float
    taken: float
    verdict: Verdict | None = None

    @property
    def effect(self) -> Effect:
        return self.effects[self.measured_by or ""]


@dataclass(frozen=True)
class Rung:
    """One side is played by `bot` and the others by `rival`. Its worth is that side's wins.

    Players who are all on one side have their result in the report's unit.
    """

    bot: str
    rival: str
    result: Effect


@dataclass(frozen=True)
class Shape:
    """Those about the lead are `None` if scores name no leader before the end.

    `decided` is the part of a game after which the winner always led. `leader_wins` has, for each
    tenth of a game, how often whoever leads then goes on to win.
    """

    no_choice: float
    lead_changes: Estimate | None
    comebacks: Estimate | None
    decided: Estimate | None
    leader_wins: dict[int, Estimate]


@dataclass(frozen=True)
class BalanceData(ReportData):
    """`pieces` and `options` have the strongest first.

    The `unit` of worth is a share of wins, or points where winning tells nothing, as when every
    game has the same winners. `favoured` has the seats with an edge that matters.
    """

    trial: Trial
    games: SimulationData
    unit: Unit
    favoured: tuple[int, ...]
    pieces: tuple[Worth, ...]
    options: tuple[Worth, ...]
    ladder: tuple[Rung, ...]
    shape: Shape
    has_luck: bool
