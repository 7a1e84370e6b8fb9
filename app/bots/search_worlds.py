"""All that the search bot knows: the rules, and worlds that its seat cannot tell apart."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from weakref import WeakKeyDictionary

from rulewright.bots.engines import new_engine
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.control import reachable
from rulewright.dsl.graph.model import GENERATOR, POSITION, Graph
from rulewright.interpreter.engine import Engine
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.outcomes import Tally

_PROFILED_GAMES = 12
_WORLDS_COMPARED = 4


@dataclass(frozen=True)
class RulesProfile:
    """What the rules alone tell: by reading the graph, and from a few random games.

    `usual_lead` is the mean gap between the highest and the lowest score. `luck_ahead` has the
    nodes from which a shuffle, a roll or a sealed decision can still be reached.
    """

    lowest_wins: bool
    usual_lead: float
    luck_ahead: frozenset[int]


_PROFILES: "WeakKeyDictionary[Executable, RulesProfile]" = WeakKeyDictionary()


class TrialEngine:
    """An engine to try things out in, which is only built once a bot asks. For one thread."""

    def __init__(self, executable: Executable, engine: str) -> None:
        self._executable, self._name = executable, engine

    @cached_property
    def engine(self) -> Engine:
        return new_engine(self._name, self._executable)

    @cached_property
    def profile(self) -> RulesProfile:
        if self._executable not in _PROFILES:
            _PROFILES[self._executable] = _profiled(self.engine, self._executable.graph)
        return _PROFILES[self._executable]


class Worlds:
    """One seat's sampler at one decision. Every method samples before it looks."""

    def __init__(self, trials: TrialEngine, position: "array[int]", seat: int) -> None:
        self.trials, self.seat = trials, seat
        self._position = position

    def playouts(
        self, options: Sequence[int], worlds: range, seed: int, horizon: int | None
    ) -> list[Tally]:
        lowest_wins, engine = self.trials.profile.lowest_wins, self.trials.engine
        engine.load(self._position)
        return engine.playouts(self.seat, options, worlds, seed, horizon, lowest_wins)

    def only_world(self, seed: int) -> "array[int] | None":
        """The position, if samples show nothing to be hidden and no luck lies ahead."""
        if self._position[POSITION] in self.trials.profile.luck_ahead:
            return None
        engine = self.trials.engine
        engine.load(self._position)
        world = engine.sample(self.seat, seed)
        others = (engine.sample(self.seat, seed + more) for more in range(1, _WORLDS_COMPARED))
        table = slice(GENERATOR + 4, None)
        return world if all(other[table] == world[table] for other in others) else None


def _profiled(engine: Engine, graph: Graph) -> RulesProfile:
    outcomes = []
    for seed in range(_PROFILED_GAMES):
        with suppress(RulesError):
            outcomes.append(engine.random_game(seed))
    ahead = sum(o.scores[seat - 1] - fmean(o.scores) for o in outcomes for seat in o.winners)
    lead = fmean([max(o.scores) - min(o.scores) for o in outcomes] or [0])
    return RulesProfile(ahead < -1e-9, max(1.0, lead), _luck_ahead(graph))


def _luck_ahead(graph: Graph) -> frozenset[int]:
    """Errs toward luck: a rule is taken to return to any of its callers."""
    earlier: defaultdict[int | str, list[int | str]] = defaultdict(list)
    for index, node in enumerate(graph.nodes):
        onward: list[int | str] = [node.next, *node.footprint().jumps]
        if isinstance(node, nodes.Return):
            onward.append(node.routine)
        elif isinstance(node, nodes.Call):
            onward.append(graph.routines[node.callee].entry)
            earlier[node.next].append(node.callee)
        for following in onward:
            earlier[following].append(index)
    lucky: list[int | str] = [at for at, node in enumerate(graph.nodes) if _is_luck(node)]
    return frozenset(at for at in reachable(lucky, earlier.__getitem__) if isinstance(at, int))


def _is_luck(node: nodes.Node) -> bool:
    footprint = node.footprint()
    sealed = footprint.conceals and bool(footprint.questions)
    return footprint.shuffles or sealed or any(expr.rolls for expr in node.expressions())
