"""Running a simulation at the command line: progress, Ctrl-C, and the files that it writes."""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from rulewright import simulation
from rulewright.cli.errors import FAULT, INTERRUPTED, Failure
from rulewright.cli.loading import as_typed
from rulewright.cli.saves import require_place
from rulewright.cli.seats import listed
from rulewright.cli.signals import handling
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.game import Rules
from rulewright.interpreter.saves import FORMAT
from rulewright.simulation.experiments import MOST_VALUES
from rulewright.simulation.reports.terminal import show
from rulewright.simulation.running import Options
from rulewright.storage import drafted, write_atomically
from rulewright.terminal.streams import complain, say, say_json

_ENDINGS = (".html", ".htm", ".json", ".csv")
_RANGE = re.compile(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})(?:\s*by\s*([1-9][0-9]{0,9}))?")
_WIDEST = 110


def run_and_report(base: Rules | None, rules: Rules, asked: Mapping[str, Any]) -> None:
    """`asked` has the command's arguments. With no `base` and no sweep, it only simulates."""
    files = list(dict.fromkeys(map(Path, asked["outputs"] or ())))
    sheet = _checked(files)
    with _streamed(sheet) if sheet else nullcontext() as rows:
        with _interruptible() as cancel, _progress_bar() as (progress, training):
            hooks = Options(csv=rows, cancel=cancel, progress=progress, training=training)
            report, failure = _played(base, rules, asked, hooks)
        if not report.trial.games:
            complain("Play was stopped before any game had ended.")
            raise typer.Exit(INTERRUPTED)
    # Files come first, so that a closed pipe cannot lose them.
    try:
        for file in files:
            if file != sheet:
                _write(report, file)
    finally:
        _say(report, as_json=asked["as_json"])
    for file in files:
        complain(f"Wrote {file}.")
    if failure:
        raise failure
    if report.stopped or any(played.failed for played in report.simulations):
        raise typer.Exit(INTERRUPTED if report.stopped else FAULT)


def swept(text: str) -> tuple[str, list[str]]:
    """The setting and the values of `name=0..8`, `name=0..100 by 10` or `name=small,large`."""
    forms = "`name=0..8`, `name=1,5,20` or `name=0..50 by 10`"
    usage = f"`--sweep {text}` needs a setting and its values: {forms}."
    if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*(\S.*)", text)):
        raise UsageError(usage)
    values: list[str] = []
    for entry in map(str.strip, re.split(r",(?![^\[]*\])", match[2])):
        if span := _RANGE.fullmatch(entry):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            way = 1 if first <= last else -1
            values += map(str, range(first, last + way, step * way)[: MOST_VALUES + 1])
        elif not entry or ".." in entry:
            raise UsageError(usage)
        else:
            values.append(entry)
    return match[1], values


def _played(
    base: Rules | None, rules: Rules, asked: Mapping[str, Any], hooks: Options
) -> tuple[simulation.Report, Failure | None]:
    play: Callable[..., simulation.Report] = partial(simulation.simulate, rules)
    if asked["sweep"] is not None:
        play = partial(simulation.sweep, rules, *swept(asked["sweep"]), base=base)
    elif base:
        play = partial(simulation.compare, base, rules)
    given = {
        name: asked[name] for name in ("games", "players", "seed", "engine", "jobs", "cluster")
    }
    try:
        return play(**given, bots=listed(asked["bots"], "--bots"), **hooks), None
    except ValueError as error:
        raise UsageError(error) from None
    except RulesError as error:
        raise RulesError(as_typed(d, "--sweep") for d in error.diagnostics) from None
    except simulation.SimulationError as error:
        failure = Failure(f"error: {error}")
        if error.partial is None:
            raise failure from None
        return error.partial, failure


def _checked(files: Sequence[Path]) -> Path | None:
    """Refuses now what could not be written after an hour's play. Gives the CSV, if any."""
    for file in files:
        if file.suffix.lower() not in _ENDINGS:
            raise UsageError(
                f"The format of {file} is unclear. End its name in .html, .json or .csv."
            )
        require_place(str(file), "-o")
        if _holds_other_work(file):
            raise UsageError(f"{file} exists and is not from a simulation. Choose another name.")
    sheets = [file for file in files if file.suffix.lower() == ".csv"]
    if len(sheets) > 1:
        raise UsageError("Give `-o` only one .csv file.")
    return sheets[0] if sheets else None


def _holds_other_work(file: Path) -> bool:
    """A game's own tables end in .csv too, and a saved game may end in .json."""
    if not file.is_file():
        return False
    with file.open("rb") as existing:
        start = existing.read(200)
    if file.suffix.lower() == ".csv":
        return bool(start) and b"seed,status,winners" not in start
    return FORMAT.encode() in start


@contextmanager
def _streamed(file: Path) -> Iterator[TextIO]:
    """Too large to hold in memory, it grows beside the old file, and replaces it only if whole."""
    with (
        drafted(file) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as rows,
    ):
        yield rows


def _write(report: simulation.Report, file: Path) -> None:
    is_json = file.suffix.lower() == ".json"
    text = json.dumps(report.as_data(), indent=2) + "\n" if is_json else report.html()
    try:
        write_atomically(file, text.encode(errors="replace"))
    except OSError as error:
        raise Failure(f"error: {file} cannot be written: {error.strerror}.") from None


def _say(report: simulation.Report, *, as_json: bool) -> None:
    if as_json:
        say_json(report.as_data())
    elif sys.stdout.isatty():
        console = Console(highlight=False)
        console.width = min(console.width, _WIDEST)
        show(report, console)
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


@contextmanager
def _progress_bar() -> Iterator[tuple[Callable[[int, int], None], Callable[[float], None]]]:
    console = Console(stderr=True)
    doing, keys = TextColumn("{task.description}"), TextColumn("Ctrl-C stops and reports")
    columns = (BarColumn(), doing, TimeRemainingColumn(), keys)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        playing = bar.add_task("", total=0, visible=False)
        learning = bar.add_task("The bots are learning the game", total=1, visible=False)

        def played(games: int, wanted: int) -> None:
            words = f"{games:,} of {wanted:,} games"
            bar.update(playing, completed=games, total=wanted, description=words, visible=True)

        yield played, lambda done: bar.update(learning, completed=done, visible=done < 1)
