"""What Judge asks of a worker. A run that is told to stop reports on the games so far."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from rulewright.bots import maker_of
from rulewright.interpreter.game import Rules
from rulewright.titles import title_of
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Selection
from rulewright.workbench.writing.checking import edition_of
from rulewright.worker_pool import Line

if TYPE_CHECKING:
    from rulewright.simulation import Report

_SETTLED_PACE = 0.1  # the part of the games after which their pace tells the time left


class Trial(Message):
    games: int | None = Field(default=None, ge=2, le=100_000_000)
    seconds: float | None = Field(default=None, gt=0, le=24 * 3_600)
    bot: str = "random"
    seed: int | None = None


class ComparisonRequest(Trial):
    before: Selection
    after: Selection


class BalanceRequest(Trial):
    selection: Selection


class TuningRequest(Trial):
    """`vary` has the least and the greatest value of each setting or cell."""

    selection: Selection
    vary: dict[str, Annotated[list[int], Field(min_length=2, max_length=2)]]
    aims: list[str]


def compare(asked: ComparisonRequest, line: Line) -> Json:
    """A setting that only the house rule has is no part of the rules without it."""
    from rulewright import simulation

    after = asked.after.load_for_players()
    before = asked.before.without_strays().load_for_players()
    return _run(asked, asked.after, after, line, simulation.compare, before, after)[1]


def balance(asked: BalanceRequest, line: Line) -> Json:
    from rulewright import simulation

    rules = asked.selection.load_for_players()
    return _run(asked, asked.selection, rules, line, simulation.balance, rules)[1]


def tune(asked: TuningRequest, line: Line) -> Json:
    """`best` has the values that came nearest."""
    from rulewright import simulation

    rules = asked.selection.load_for_players()
    vary = {name: range(min(ends), max(ends) + 1) for name, ends in asked.vary.items()}
    report, state = _run(
        asked, asked.selection, rules, line, simulation.tune, rules, vary, asked.aims
    )
    assert isinstance(report, simulation.Tuning)
    return state | {"best": dict(report.best.values) if report.best else None}


def _run(
    asked: Trial,
    selection: Selection,
    rules: Rules,
    line: Line,
    experiment: Callable[..., "Report"],
    *arguments: Any,
) -> tuple["Report", Json]:
    """One core is left for the tables."""
    from rulewright.simulation import SimulationError
    from rulewright.simulation.workers import cores

    maker_of(asked.bot, rules, python=False)  # a request must never name code to import
    progress = _Progress(line, asked.seconds)
    line.report({"title": title_of(rules), "edition": edition_of(rules)})
    try:
        report = experiment(
            *arguments,
            asked.games,
            seconds=asked.seconds,
            players=selection.players,
            bots=asked.bot,
            seed=asked.seed,
            jobs=max(1, cores() - 1),
            progress=progress.played,
            training=progress.learned,
            cancel=line.stop.is_set,
        )
    except (ValueError, SimulationError) as error:
        raise Refusal(422, str(error)) from None
    status = "cancelled" if line.stop.is_set() or report.stopped else "done"
    html = report.html() if report.trial.games else None
    return report, {"status": status, "done": progress.done, "html": html}


class _Progress:
    """The time left is by the pace of play, since learning and tuning can outlast the clock."""

    def __init__(self, line: Line, seconds: float | None) -> None:
        self._line, self._began, self.done = line, time.monotonic(), 0
        if seconds:
            line.report({"seconds_left": seconds})

    def learned(self, part: float) -> None:
        if not self.done:
            self._began = time.monotonic()
        self._line.report({"learned": part})

    def played(self, done: int, total: int) -> None:
        self.done, news = done, dict[str, float](done=done, total=total)
        if done > total * _SETTLED_PACE:
            news["seconds_left"] = (time.monotonic() - self._began) * (total - done) / done
        self._line.report(news)
