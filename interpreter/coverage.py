"""Which parts of the rules no example and no random game reaches."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import POSITION
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.interpreter.examples import ExampleResult
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine


@dataclass(frozen=True)
class RulePart:
    """`role` is `phase`, `rule`, `event`, `ability`, `trigger`, `step` or `option`."""

    role: str
    path: str
    file: str
    line: int
    variant: str | None


def parts_of(game: CompiledGame) -> Iterator[RulePart]:
    for holder in (*game.ruleset.each(tree.Routine), *game.ruleset.each(tree.Trigger)):
        found: list[tuple[str, str, tree.Node]] = [
            (holder.role if isinstance(holder, tree.Routine) else "trigger", holder.name, holder)
        ]
        found += [(role, f"{holder.name}.{path}", n) for role, path, _, n in named_parts(holder)]
        for role, path, node in found:
            if role != "decision":
                yield RulePart(role, path, node.span.source.name, node.span.line, node.span.variant)


def unreached(rules: Rules, examples: Iterable[ExampleResult], games: int = 20) -> list[RulePart]:
    """Plays up to `games` seeded random games, going round the player counts."""
    game = compiled_game(rules)
    visits = _Visits({(part.role, part.path): part for part in parts_of(game)})
    for key in (key for example in examples if example.passed for key in example.reached):
        visits.waiting.pop(key, None)
    for seed in range(games):
        if not visits.waiting:
            break
        executable = game.built(Executable, game.players[seed % len(game.players)])
        machine = Machine(executable, executable.opening(seed), None, visits)
        rng = random.Random(seed)
        machine.run(machine.memory[POSITION])
        while offers := machine.offers():
            machine.answer(offers[0], rng.randrange(len(offers[0].names)))
    return list(visits.waiting.values())


class _Visits(Listener[Machine]):
    def __init__(self, waiting: dict[tuple[str, str], RulePart]) -> None:
        self.waiting = waiting

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        self.waiting.pop((node.role, node.path), None)
