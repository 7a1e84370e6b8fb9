"""The bot that plays by a `strategy` of the rules."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rulewright.bots.random_bot import RandomBot
from rulewright.bots.situation import BotMaker, Situation, preferred_by
from rulewright.dsl.graph.model import Graph
from rulewright.interpreter.machine import Executable


class StrategyBot(RandomBot):
    """It picks at random among the options that the strategy's priorities leave."""

    def __init__(self, stream: random.Random, strategy: str) -> None:
        super().__init__(stream)
        self._strategy = strategy

    def choose(self, situation: Situation) -> str:
        options = preferred_by(situation, self._strategy)
        return options[self.pick(len(options))]


@dataclass(frozen=True)
class Follower:
    """The maker of a `StrategyBot`."""

    strategy: str

    def __call__(self, stream: random.Random) -> StrategyBot:
        return StrategyBot(stream, self.strategy)


def with_strategies(executable: Executable, makers: Sequence[BotMaker]) -> Executable:
    """The same game with the strategies' seats as automas, which random play then plays alike."""
    followers = [(n, m.strategy) for n, m in enumerate(makers, 1) if isinstance(m, Follower)]
    extra = tuple(pair for pair in followers if pair[0] not in executable.graph.automas)
    return _seated(executable.graph, extra) if extra else executable


@lru_cache(maxsize=16)
def _seated(graph: Graph, followers: tuple[tuple[int, str], ...]) -> Executable:
    return Executable(graph.replaced(automas=graph.automas | dict(followers)))
