"""What a bot is, and what it is given."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from rulewright.bots.insight import Insight
from rulewright.interpreter.game import Game
from rulewright.interpreter.views import View


@dataclass(frozen=True)
class Situation:
    """All that a bot gets. `name` and `options` are those of its decision.

    `view()` is the seat's view. `sample(seed)` is a game that the seat cannot tell from the real
    one, which the bot may play on as it likes.
    """

    seat: int
    name: str
    options: tuple[str, ...]
    view: Callable[[], View]
    sample: Callable[[int], Game]
    _insight: Insight = field(repr=False)
    _preferred: Callable[[str], tuple[str, ...]] = field(repr=False)


def insight_of(situation: Situation) -> Insight:
    """For the built-in bots. It is no part of what users' bots are promised."""
    return situation._insight  # noqa: SLF001


def preferred_by(situation: Situation, strategy: str) -> tuple[str, ...]:
    """The options that a strategy of the rules leaves. Nor is this promised."""
    return situation._preferred(strategy)  # noqa: SLF001


class Bot(Protocol):
    def choose(self, situation: Situation) -> str:
        """One of `situation.options`."""


BotMaker = Callable[[random.Random], Bot]
"""Makes a bot for one seat of one game, from the only randomness that it should use."""


class BotError(Exception):
    """A user's bot could not be loaded, raised an exception, or gave an answer not on offer."""
