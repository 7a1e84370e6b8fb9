"""A job as it is sent to a worker."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from typing import Any

from rulewright.bots.imported import guarded
from rulewright.bots.registry import maker_of
from rulewright.bots.seating import seating_of
from rulewright.bots.situation import BotMaker
from rulewright.dsl.pipeline import Ingredients
from rulewright.interpreter.game import Rules

Seating = tuple[str | BotMaker, ...]


@cache
def version() -> str:
    return metadata.version("rulewright")


@dataclass(frozen=True)
class Arm:
    """One ruleset of a job. It travels as its texts, and is compiled where it is first played."""

    label: str
    again: tuple[str, ...]
    """For each seating, the command that plays one game again, but for the seed at its end."""
    source: Ingredients
    compiled: Rules | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Arm, (self.label, self.again, self.source)

    def rules(self) -> Rules:
        return self.compiled or Rules(*self.source)


@dataclass(frozen=True)
class Job:
    """The first arm is the base. A game's seed picks its seating, from each in turn.

    With `columns`, each batch brings its rows of the CSV. For the seeds in `examined`, a comparison
    plays some further games. A `study` is of the rows with those names, or of all if it is empty.
    """

    arms: tuple[Arm, ...]
    seatings: tuple[Seating, ...]
    engine: str
    columns: tuple[str, ...] = ()
    examined: range = range(0)
    study: tuple[str, ...] | None = None
    version: str = field(default_factory=version)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def portable(self) -> bool:
        return all(isinstance(bot, str) for bot in self.seatings[0])

    @property
    def rotated(self) -> list[str]:
        """The bots that move through the seats, once for each seat that they hold."""
        by_seat = zip(*self.seatings, strict=True)
        return [bot_name(bots[0]) for bots in by_seat if len(set(bots)) > 1]

    def command(self, arm: Arm, seed: int) -> str:
        """It plays that game again."""
        return f"{arm.again[seed % len(self.seatings)]} {seed}"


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
