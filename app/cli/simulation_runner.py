"""Running an experiment at the command line: its arguments, progress, Ctrl-C and its report."""

import re
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import typer
from rich.console import Console

from rulewright import simulation
from rulewright.cli.errors import FAULT, INTERRUPTED, Failure
from rulewright.cli.loading import as_typed
from rulewright.cli.progress import games_bar
from rulewright.cli.report_files import ENDINGS, ReportFiles
from rulewright.cli.seats import listed
from rulewright.cli.signals import handling
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.simulation.experiments import MOST_VALUES
from rulewright.simulation.options import Options
from rulewright.simulation.public_results import page_of
from rulewright.simulation.reports.terminal import show
from rulewright.terminal.streams import complain, say, say_json

Experiment = Callable[..., simulation.Report]
"""It takes `games` and the `Options`."""

_PASSED_ON = ("games", "players", "seed", "engine", "jobs", "cluster", "rotate")
_RANGE = re.compile(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})(?:\s*by\s*([1-9][0-9]{0,9}))?")
_TIME = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*(?:(s|m|h)(?:ec|econd|in|inute|our|r)?s?)?\s*")
_SECONDS_IN = {"s": 1, "m": 60, "h": 3_600}
_SECONDS_TO_REPORT, _MOST_FOR_OVERHEADS = 2, 0.1  # the second is a part of the time
_WIDEST = 110


def run_and_report(
    experiment: Experiment, asked: Mapping[str, Any], endings: Collection[str] = ENDINGS
) -> None:
    """`asked` has the command's arguments, and `endings` are those of the files it can write."""
    seconds, files = _seconds(asked["time"]), ReportFiles(asked["outputs"] or (), endings)
    with files.rows() as rows:
        with _interruptible() as cancel, games_bar() as (progress, training):
            hooks = Options(csv=rows, cancel=cancel, progress=progress, training=training)
            report, failure = _played(experiment, asked, hooks | {"seconds": seconds})
        if not report.trial.games:
            complain("Play was stopped before any game had ended.")
            raise typer.Exit(INTERRUPTED)
    files.write(report)  # first, so that a closed pipe cannot lose them
    _say(report, as_json=asked["as_json"])
    for file in files.written():
        complain(f"Wrote {file}.")
    if failures := [*files.failures(), *filter(None, [failure])]:
        raise Failure("\n".join(failures))
    if report.stopped or any(played.failed for played in report.simulations):
        raise typer.Exit(INTERRUPTED if report.stopped else FAULT)


def swept(text: str, option: str = "--sweep", most: int = MOST_VALUES) -> tuple[str, list[str]]:
    """The name and the values of `name=0..8`, `name=0..100 by 10` or `name=small,large`.

    A range is cut off just past `most` values, which is enough to have it refused.
    """
    forms = "`name=0..8`, `name=1,5,20` or `name=0..50 by 10`"
    usage = f"`{option} {text}` needs a setting and its values: {forms}."
    if not (match := re.fullmatch(r"\s*([\w.]+)\s*=\s*(\S.*)", text)):
        raise UsageError(usage)
    values: list[str] = []
    for entry in map(str.strip, re.split(r",(?![^\[]*\])", match[2])):
        if span := _RANGE.fullmatch(entry):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            way = 1 if first <= last else -1
            values += map(str, range(first, last + way, step * way)[: most + 1])
        elif not entry or ".." in entry:
            raise UsageError(usage)
        else:
            values.append(entry)
    return match[1], values


def _seconds(text: str | None) -> float | None:
    """What is left of the command's time for play, apart from starting and reporting."""
    if text is None:
        return None
    if not ((match := _TIME.fullmatch(text.lower())) and float(match[1])):
        raise UsageError(f"`--for {text}` needs a time, such as `30s`, `2m` or `1h`.")
    whole = float(match[1]) * _SECONDS_IN[match[2] or "s"]
    return whole - min(time.process_time() + _SECONDS_TO_REPORT, whole * _MOST_FOR_OVERHEADS)


def _played(
    experiment: Experiment, asked: Mapping[str, Any], more: Options
) -> tuple[simulation.Report, str]:
    given = {name: asked[name] for name in _PASSED_ON if name in asked}
    try:
        return experiment(**given, bots=listed(asked["bots"], "--bots"), **more), ""
    except ValueError as error:
        raise UsageError(error) from None
    except RulesError as error:
        raise RulesError(as_typed(d, "--sweep") for d in error.diagnostics) from None
    except simulation.SimulationError as error:
        if error.partial is None:
            raise Failure(f"error: {error}") from None
        return error.partial, f"error: {error}"


def _say(report: simulation.Report, *, as_json: bool) -> None:
    if as_json:
        say_json(report.as_data())
    elif sys.stdout.isatty():
        console = Console(highlight=False)
        console.width = min(console.width, _WIDEST)
        show(page_of(report), console)
    else:
        say(report)


@contextmanager
def _interruptible() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C, or `kill`, ends play and keeps what was played. A second gives up."""
    pressed = threading.Event()

    def press(*_: object) -> None:
        if pressed.is_set():
            raise KeyboardInterrupt
        pressed.set()

    with handling(("SIGINT", "SIGTERM"), press):
        yield pressed.is_set
