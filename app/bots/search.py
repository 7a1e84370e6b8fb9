"""The bot that looks ahead, in worlds that its seat cannot tell from the real one."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rulewright.bots.engines import FAST
from rulewright.bots.insight import Insight
from rulewright.bots.plain_playouts import PlainPlayouts
from rulewright.bots.situation import BotMaker, Situation, insight_of
from rulewright.interpreter.worlds.sampling import Sampler, World
from rulewright.text import counted

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.thinking import Branch, ThinkingEngine

DEFAULT_BUDGET = 1_000
LARGEST_BUDGET = 1_000_000
_BUDGETS_FOR_STAGES = (50, 500)  # a bot that thinks for longer is worth training for longer
_PLAYOUTS_IN_A_WORLD, _MOST_WORLDS = 12, 48
_PLAYOUTS_FOR_AN_OPTION = 4  # with fewer to spare, only the network's favourites are tried
_INSTINCT_WORTH = 2.5  # of a preference, beside the sum of an option's playouts
_GLANCES = 8

Worths = Callable[[Sequence[int], range], list[float]]


@dataclass(frozen=True)
class Searcher:
    """The maker of a `SearchBot`. `budget` is the number of playouts for each decision."""

    budget: int
    stage: int

    def __call__(self, stream: random.Random) -> "SearchBot":
        return SearchBot(stream, self.budget, self.stage)


class SearchBot:
    """It keeps its worlds and its tree from one decision to the next."""

    def __init__(self, stream: random.Random, budget: int, stage: int) -> None:
        self._stream, self._budget, self._stage = stream, budget, stage
        self._sampler: Sampler | None = None
        self._engine: ThinkingEngine | None = None

    def choose(self, situation: Situation) -> str:
        options, insight = situation.options, insight_of(situation)
        if len(options) == 1:
            return options[0]
        worlds, seed = self._worlds(insight), self._stream.getrandbits(31)
        is_fast = insight.mind.engine_name == FAST
        instinct = insight.instinct(self._stage)[1] if is_fast else [0.0] * len(options)
        if not worlds:
            insight.mind.blind_decisions += 1
            return options[self._favourites(instinct)[0]]
        if not is_fast:
            plain = PlainPlayouts(insight.mind, insight.seat, worlds, seed)
            return options[self._by_halving(plain.worths, instinct)[0]]
        engine = insight.mind.engine(self._stage)
        if engine is not self._engine:
            self._engine = engine
            engine.forget(insight.seat)
        engine.imagine(insight.seat, worlds, seed, is_lucky := insight.is_lucky())
        branches = [] if is_lucky else engine.grow_tree(self._budget)
        ranked = _by_trust(branches) or self._by_halving(engine.worths, instinct)
        safe = (option for option in ranked if not engine.loses_at_once(option, _GLANCES))
        return options[next(safe, ranked[0])]

    def _worlds(self, insight: Insight) -> list[World]:
        if world := insight.only_world():
            return [world]
        self._sampler = insight.sampler(self._sampler)
        count = min(self._budget // _PLAYOUTS_IN_A_WORLD + 1, _MOST_WORLDS)
        return self._sampler.worlds(count, self._stream)

    def _favourites(self, instinct: Sequence[float]) -> list[int]:
        order = self._stream.sample(range(len(instinct)), len(instinct))
        return sorted(order, key=lambda option: -instinct[option])

    def _by_halving(self, worths: Worths, instinct: Sequence[float]) -> list[int]:
        """Best first. Each round plays those left in the same new worlds, and drops half."""
        ranked, budget, used = self._favourites(instinct), self._budget, 0
        spare = _PLAYOUTS_FOR_AN_OPTION if any(instinct) else 1
        left = min(len(ranked), max(budget // spare, 2))
        worth = [_INSTINCT_WORTH * preference for preference in instinct]
        while 1 < left <= budget:
            count = max(1, budget // math.ceil(math.log2(left)) // left)
            tried = ranked[:left]
            for option, more in zip(tried, worths(tried, range(used, used + count)), strict=True):
                worth[option] += more
            ranked[:left] = sorted(tried, key=lambda option: -worth[option])
            budget, used, left = budget - count * left, used + count, math.ceil(left / 2)
        return ranked


def _by_trust(branches: Sequence["Branch"]) -> list[int]:
    """Sure wins come first and sure losses last. Between them, the most visited lead."""

    def trust(option: int) -> tuple[int, int, float]:
        visits, worth, proven = branches[option]
        return (proven == 1) - (proven == 0), visits, worth

    is_settled = all(branch.proven is not None for branch in branches)
    ranked = sorted(range(len(branches)), key=trust, reverse=True)
    return sorted(ranked, key=lambda n: -(branches[n].proven or 0)) if is_settled else ranked


def blind_decisions(count: int) -> str:
    return (
        f"For {counted(count, 'decision', commas=True)}, `search` could imagine no other way in "
        "which the game might have gone, so it chose without looking ahead."
    )


def configured(argument: str) -> BotMaker:
    argument = argument or str(DEFAULT_BUDGET)
    if not (argument.isdecimal() and len(argument) < 10 and 1 <= int(argument) <= LARGEST_BUDGET):
        raise ValueError(
            f"After the colon comes the playouts for each decision, 1 to {LARGEST_BUDGET}, "
            "as in `search:200`."
        )
    return Searcher(int(argument), sum(int(argument) >= least for least in _BUDGETS_FOR_STAGES))
