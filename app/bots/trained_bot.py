"""The bot that plays by a network, which has learned the game by playing against itself."""

import random
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from rulewright.bots import networks
from rulewright.bots.random_bot import RandomBot
from rulewright.bots.situation import BotMaker, Situation, insight_of


class TrainedBot(RandomBot):
    """It draws by the network's odds, just as the fast engine does in whole games."""

    def __init__(self, stream: random.Random, stage: int) -> None:
        super().__init__(stream)
        self._stage = stage

    def choose(self, situation: Situation) -> str:
        if len(situation.options) == 1:
            return super().choose(situation)
        totals = list(accumulate(insight_of(situation).instinct(self._stage)[0]))
        return situation.options[bisect_right(totals, self.pick(totals[-1]))]


@dataclass(frozen=True)
class Trained:
    """The maker of a `TrainedBot`."""

    stage: int

    def __call__(self, stream: random.Random) -> TrainedBot:
        return TrainedBot(stream, self.stage)


def configured(argument: str) -> BotMaker:
    stages = {str(stage + 1): stage for stage in range(networks.LAST + 1)} | {"": networks.LAST}
    if argument not in stages:
        last = networks.LAST + 1
        raise ValueError(f"After the colon comes how long it has trained, from 1 to {last}.")
    return Trained(stages[argument])
