"""All that the bots that think are given of a decision. None of it rests on a secret."""

from array import array
from collections import defaultdict
from functools import lru_cache

from rulewright.bots.mind import Mind
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.control import reachable
from rulewright.dsl.graph.model import POSITION, Graph
from rulewright.interpreter.chance import seed_generator
from rulewright.interpreter.game_state import GameState
from rulewright.interpreter.worlds.sampling import Sampler, World
from rulewright.interpreter.worlds.sight import has_secrets


class Insight:
    def __init__(self, mind: Mind, state: GameState, seat: int) -> None:
        self.mind, self.seat, self._state = mind, seat, state

    def instinct(self, stage: int) -> tuple[list[int], list[float]]:
        """The network's odds and preference for each option. It reads only what the seat sees."""
        engine = self.mind.engine(stage)
        engine.load(self._state.machine.image())
        return engine.odds(self.seat)

    def only_world(self) -> World | None:
        """The position, in a game with no secrets."""
        if _outlook(self.mind.executable.graph)[0]:
            return None
        machine = self._state.machine
        words = machine.words()
        seed_generator(words, 0)
        return World(array("i", words))

    def is_lucky(self) -> bool:
        """Whether there are secrets, or a shuffle or a roll can still come."""
        hides, lucky = _outlook(self.mind.executable.graph)
        return hides or self._state.machine.memory[POSITION] in lucky

    def sampler(self, own: Sampler | None) -> Sampler:
        """The bot's `own`, if that has followed this game, and otherwise one for it to keep."""
        shared = self._state.sampler(self.seat, self.mind.retracer)
        return own if own and own.follows(shared) else shared.fork()


@lru_cache(maxsize=16)
def _outlook(graph: Graph) -> tuple[bool, frozenset[int]]:
    """Whether it has secrets, and the nodes with luck ahead. A rule may return to any caller."""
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
    lucky: list[int | str] = [at for at, node in enumerate(graph.nodes) if node.is_luck]
    ahead = (at for at in reachable(lucky, earlier.__getitem__) if isinstance(at, int))
    return has_secrets(graph), frozenset(ahead)
