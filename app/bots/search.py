"""The bot that tries each option in sampled worlds, and takes the one that does best."""

import math
import random
from functools import partial

from rulewright.bots.search_tree import Tree
from rulewright.bots.search_worlds import Worlds
from rulewright.bots.situation import BotMaker, Situation, worlds_of
from rulewright.interpreter.outcomes import Tally

DEFAULT_BUDGET = 1_000
LARGEST_BUDGET = 1_000_000
HORIZON = 300
# What a usual lead in score is worth, beside a win. It guides play where wins are rare or sure.
_LEAD_WORTH = 0.5


class SearchBot:
    """`budget` is the number of playouts for each decision."""

    def __init__(self, stream: random.Random, budget: int = DEFAULT_BUDGET) -> None:
        self._stream, self._budget = stream, budget

    def choose(self, situation: Situation) -> str:
        return situation.options[self.pick(worlds_of(situation), len(situation.options))]

    def pick(self, worlds: Worlds, options: int) -> int:
        if options == 1:
            return 0
        seed = self._stream.getrandbits(31)
        if options <= self._budget and (world := worlds.only_world(seed)):
            tree = Tree(worlds.trials, seed, HORIZON)
            return tree.best(world, worlds.seat, options, self._budget)
        return self._by_halving(worlds, options, seed)

    def _by_halving(self, worlds: Worlds, options: int, seed: int) -> int:
        """Each round plays the options that are left in the same new worlds, and drops half."""
        left = self._stream.sample(range(options), min(options, self._budget))
        worth, usual_lead = dict.fromkeys(left, 0.0), worlds.trials.profile.usual_lead
        budget, used = self._budget, 0
        while len(left) > 1 and budget >= len(left):
            count = max(1, budget // math.ceil(math.log2(len(left))) // len(left))
            tallies = worlds.playouts(left, range(used, used + count), seed, HORIZON)
            for option, tally in zip(left, tallies, strict=True):
                worth[option] += _worth(tally, usual_lead)
            budget, used = budget - count * len(left), used + count
            left = sorted(left, key=lambda option: -worth[option])[: math.ceil(len(left) / 2)]
        return left[0]


def _worth(tally: Tally, usual_lead: float) -> float:
    return tally.wins + _LEAD_WORTH * tally.margin / usual_lead


def configured(argument: str) -> BotMaker:
    if not argument:
        return SearchBot
    if not (argument.isdecimal() and len(argument) < 10 and 1 <= int(argument) <= LARGEST_BUDGET):
        raise ValueError(
            f"After the colon comes the playouts for each decision, 1 to {LARGEST_BUDGET}, "
            "as in `search:200`."
        )
    return partial(SearchBot, budget=int(argument))
