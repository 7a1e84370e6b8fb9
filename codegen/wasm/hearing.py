"""The code by which a seat witnesses dice, moves and speech, while a script is retraced for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulewright.codegen.wasm.evaluation import streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import Word, is_present, negation, word
from rulewright.codegen.wasm.runtime import scripts, sight, zones
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.worlds.sight import name_key, named_piece, spoken_values


@contextmanager
def rolls_into(scope: Scope, node: nodes.Assign) -> Iterator[None]:
    """Round an assignment: a roll that goes straight into a state is as secret as that state."""
    memory, target = scope.context.memory, node.target
    state = scope.graph.variables[target.name]
    if not (
        memory.constants.thinks and state.is_secret_state and (target.rolls or node.value.rolls)
    ):
        yield
        return
    veiled = word(1)
    if not target.rolls:
        holder = scope.required(target.args[0]) if target.args else word(0)
        sees = zones.sees_state if state.holder in scope.graph.kinds else sight.sees_own_state
        veiled = negation(scope.run(sees, memory.state(state), holder, scope.register("seat")))
    scope.set_register("veiled", veiled)
    yield
    scope.set_register("veiled", 0)


@contextmanager
def watched(scope: Scope, node: nodes.Move) -> Iterator[None]:
    """Round a move."""
    out, named = scope.out, named_piece(node, scope.graph)
    if not (scope.context.memory.constants.thinks and named):
        yield
        return
    piece = out.variable(NOTHING)
    with out.when(scope.register("retracing")):
        out.set(piece, scope.value(named))
    yield
    with out.when(is_present(piece)):
        scope.run(scripts.glimpse, piece)


def hear(scope: Scope, node: nodes.Say, seats_of: Callable[[Scope, Expr], Word]) -> None:
    if not (scope.context.memory.constants.thinks and node.saying):
        return
    out = scope.out
    with out.when(scope.register("retracing")):
        seats = seats_of(scope, node.audience) if node.audience else word(-1)
        with out.when(seats >> scope.register("seat") & 1):
            digest = out.variable(name_key(node.saying.span.text))

            def add(value: Word, *_: Word) -> None:
                out.set(digest, scope.run(sight.blend, digest, value))

            for part in spoken_values(node.saying, scope.graph):
                if part.type.many:
                    streams.each(scope, scope.items(part), add)
                add(word(0) if part.type.many else scope.pinned(part))
            scope.set_register("heard", scope.register("heard") + digest)
