"""What a designer aims for, and how near some games came to it."""

import math
import re
from dataclasses import dataclass

from rulewright.dsl.diagnostics import suggestion
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.balancing.worths import Appraiser
from rulewright.simulation.figures import figures_of
from rulewright.simulation.results import SimulationData
from rulewright.simulation.statistics import Interval
from rulewright.simulation.tally import Tally

LEVEL, WORTH = "level", "worth."
_NAMES = {"length": "decisions", "turns": "turns.1", "wins": "won", "win_rate": "won"}
_NUMBER = r"([-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?)\s*(%?)"
_FORM = re.compile(rf"\s*([\w.]+)\s*(?:=\s*{_NUMBER}\s*(?:\.\.\s*{_NUMBER})?)?\s*")
_FORMS = "`level`, `length=40`, `won=60%`, `worth.ROW=5%` or `margin=3..6`"
_NEAR_SHARE, _NEAR_PART = 0.02, 0.05
_PULL_TO_THE_MIDDLE = 0.01


@dataclass(frozen=True)
class Aim:
    """The figure `key` should lie from `low` to `high`. For `LEVEL` it is the greatest edge."""

    text: str
    key: str
    low: float
    high: float
    is_share: bool

    @property
    def tolerance(self) -> float:
        return _NEAR_SHARE if self.is_share else _NEAR_PART * max(abs(self.low), abs(self.high), 1)


@dataclass(frozen=True)
class Attained:
    aim: Aim
    value: float
    interval: Interval

    @property
    def miss(self) -> float:
        """In tolerances."""
        return max(self.aim.low - self.value, self.value - self.aim.high, 0) / self.aim.tolerance

    @property
    def loss(self) -> float:
        off_centre = abs(self.value - (self.aim.low + self.aim.high) / 2) / self.aim.tolerance
        return self.miss**2 + _PULL_TO_THE_MIDDLE * off_centre

    @property
    def is_met(self) -> bool:
        return self.miss <= 1

    @property
    def may_be_met(self) -> bool:
        return self.interval[0] <= self.aim.high and self.aim.low <= self.interval[1]


def aim_of(text: str, rules: Rules, players: int) -> Aim:
    match = _FORM.fullmatch(text)
    if not match or (match[1].lower() == LEVEL) != (match[2] is None):
        raise ValueError(f"The aim `{text}` is unclear. Write it like {_FORMS}.")
    graph, key = compiled_game(rules).graph(players), _NAMES.get(match[1].lower(), match[1])
    if match[2] is None:
        if graph.together:
            raise ValueError("These players have no rivals to be level with. Try `won=60%`.")
        return Aim(LEVEL, LEVEL, 0, 0, True)
    shares = {figure.key: figure.share for figure in figures_of(rules, players)}
    shares |= {WORTH + row.name: True for row in graph.rows}
    if key == "won" and key not in shares:
        raise ValueError("Only those who play together have one rate of wins. Try `wins.1=50%`.")
    if key not in shares:
        hint = suggestion(key, [*shares, *_NAMES]) or f"Write an aim like {_FORMS}."
        raise ValueError(f"There is no figure `{key}` to aim for. {hint}")
    low, high = sorted(float(end) for end in (match[2], match[4] or match[2]))
    if shares[key] and (match[3] or match[5] or max(-low, high) > 1):
        low, high = low / 100, high / 100
    return Aim("".join(text.split()), key, low, high, shares[key])


def attained(aim: Aim, rules: Rules, played: SimulationData, tally: Tally) -> Attained | None:
    """`None` if the games gave no such figure."""
    if aim.key.startswith(WORTH):
        graph = compiled_game(rules).graph(played.trial.players)
        number = [WORTH + row.name for row in graph.rows].index(aim.key)
        worth = Appraiser(graph, tally, "wins").row(number)
        return Attained(aim, worth.worth, worth.interval) if worth.measured_by else None
    if aim.key == LEVEL and played.finished:
        even = played.even_share
        wins = [e for e in played.figures.values() if e.figure.group == "wins"]
        farthest = max(wins, key=lambda estimate: abs(estimate.mean - even))
        gap, (low, high) = abs(farthest.mean - even), farthest.interval or (0, 1)
        return Attained(aim, gap, (max(0, gap - (high - low) / 2), gap + (high - low) / 2))
    found = played.figures.get(aim.key)
    return Attained(aim, found.mean, found.interval or (found.mean,) * 2) if found else None


def loss_of(results: tuple[Attained | None, ...]) -> float:
    return sum(math.inf if result is None else result.loss for result in results)
