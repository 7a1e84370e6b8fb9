"""A job as it is sent to a worker, and the playing of one batch of it."""

import threading
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from typing import Any

from rulewright.bots.imported import guarded
from rulewright.bots.registry import UnknownBot, maker_of
from rulewright.bots.seating import seating_of
from rulewright.bots.situation import BotMaker
from rulewright.dsl.variants.loading import Library
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.errors import SimulationError
from rulewright.simulation.figures import Figure, columns_of, figures_of
from rulewright.simulation.playing import Arena
from rulewright.simulation.reports import spreadsheet
from rulewright.simulation.tally import Played, Tally

Ingredients = tuple[Library, str, tuple[str, ...], dict[str, str]]
_thread = threading.local()


def ingredients_of(rules: Rules) -> Ingredients:
    """The arguments that make the same `Rules` again, with no need of the disk."""
    compiled = compiled_game(rules)
    return compiled.archive.sealed(), compiled.game, compiled.variants, compiled.settings


@cache
def _version() -> str:
    return metadata.version("rulewright")


@dataclass(frozen=True)
class Arm:
    """One ruleset of a job. It travels as its texts, and is compiled where it is first played."""

    label: str
    again: str
    """The command that plays one game again, but for the seed at its end."""
    source: Ingredients
    compiled: Rules | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Arm, (self.label, self.again, self.source)

    def rules(self) -> Rules:
        return self.compiled or Rules(*self.source)


@dataclass(frozen=True)
class Job:
    """The first arm is the base. With `columns`, each batch brings its rows of the CSV."""

    arms: tuple[Arm, ...]
    bots: tuple[str | BotMaker, ...]
    engine: str
    columns: tuple[str, ...] = ()
    version: str = field(default_factory=_version)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def portable(self) -> bool:
        return all(isinstance(bot, str) for bot in self.bots)


@dataclass(frozen=True)
class Batch:
    seeds: range
    tallies: list[Tally]
    rows: str
    seconds: float


def play_batch(job: Job, seeds: range, poll: Callable[[], None] = lambda: None) -> Batch:
    prepared = arenas(job)
    for arena, _ in prepared:
        arena.prepare(lambda _done: poll())
    start, played = time.monotonic(), []
    for arena, figures in prepared:
        arena.mind.blind_decisions = 0
        records = arena.play(seeds, poll)
        columns = columns_of(figures, records, arena.sides)
        played.append(Played(seeds, records, columns, arena.mind.blind_decisions))
    tallies = [games.tally(played[0] if at else None) for at, games in enumerate(played)]
    rows = ""
    if job.columns:
        sheets = zip(job.arms, prepared, played, strict=True)
        rows = spreadsheet.rows(job.columns, [(a.label, a.again, f, p) for a, (_, f), p in sheets])
    return Batch(seeds, tallies, rows, time.monotonic() - start)


def arenas(job: Job) -> list[tuple[Arena, list[Figure]]]:
    """Each thread keeps those of the last job that it played."""
    if getattr(_thread, "job", None) != job.name:
        if job.version != _version():
            raise SimulationError(
                f"A worker has Rulewright {_version()}, and this is {job.version}. "
                "Install the same version on all of them."
            )
        every = [arm.rules() for arm in job.arms]
        try:
            makers = [makers_for(rules, job.bots) for rules in every]
        except UnknownBot as error:
            raise SimulationError(f"{error}\nEvery worker must be able to load it.") from None
        seated = zip(every, makers, strict=True)
        made = [(Arena(r, bots, job.engine), figures_of(r, len(bots))) for r, bots in seated]
        _thread.job, _thread.arenas = job.name, made
    kept: list[tuple[Arena, list[Figure]]] = _thread.arenas
    return kept


def bot_name(bot: str | BotMaker) -> str:
    if isinstance(bot, str):
        return bot
    return f"{bot.__module__}:{getattr(bot, '__qualname__', type(bot).__name__)}"


def makers_for(rules: Rules, bots: Sequence[str | BotMaker]) -> list[BotMaker]:
    """There is a bot for each seat, but any that an automa has in these rules is left out."""
    return [
        maker_of(bot, rules, python=True) if isinstance(bot, str) else guarded(bot_name(bot), bot)
        for bot in seating_of(rules, len(bots), bots)
    ]
