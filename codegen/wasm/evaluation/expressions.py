"""The scope that finds the code for each operation, and writes defines as functions."""

from collections.abc import Sequence
from typing import Any

from rulewright.codegen.wasm.assembly import Fragment
from rulewright.codegen.wasm.context import Define, Items, Source
from rulewright.codegen.wasm.evaluation import boards, lists, reductions, scalars, streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import Bounds, Word, equal, larger, negation, word
from rulewright.dsl import limits
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import PLAYER, Type

VALUES = scalars.BUILDERS | reductions.BUILDERS | boards.VALUES | {Op.DISTANCE: lists.distance}
ITEMS = lists.BUILDERS | boards.ITEMS
_LONGEST_CODE = 300


class ExpressionWriter(Scope):
    def value(self, expr: Expr) -> Word:
        value = VALUES[expr.op](self, expr)
        return self.out.pin(value) if len(value.code) > _LONGEST_CODE else value

    def items(self, expr: Expr) -> Items:
        build = ITEMS.get(expr.op)
        return (build and build(self, expr)) or streams.collected(self, expr)

    def source(self, expr: Expr, metered: bool = False) -> Source:
        return streams.source(self, expr, metered)

    def apply(self, name: str, types: Sequence[Type], arguments: Sequence[Word | Items]) -> Any:
        out, key = self.out, (name, *((type_, type_.optional) for type_ in types))
        if key not in self.context.defines:
            self.context.defines[key] = self._define(name, types)
        define = self.context.defines[key]
        words = [w for a in arguments for w in ([a] if isinstance(a, Word) else [a.at, a.count])]
        out.code.faults += define.function.code.faults > 0
        out.code.loops += 1
        if not self.graph.functions[name].body.type.many:
            return out.call(define.function.name, words).within(define.result)
        at = word(self.context.memory.room(define.most + 1))
        count = out.call(define.function.name, [*words, at]).within(Bounds(0, define.most))
        return Items(at, count, define.result)

    def _define(self, name: str, types: Sequence[Type]) -> Define:
        function, context = self.graph.functions[name], self.context
        count = sum(1 + type_.many for type_ in types) + function.body.type.many
        out = context.function(f"define{len(context.functions)}", count)
        parameters, scope = iter(out.parameters), ExpressionWriter(context, out)
        for temporary, type_ in zip(function.parameters, types, strict=True):
            first, bounds = next(parameters), self.facts.of_type(type_)
            if type_.many:
                length = next(parameters).within(Bounds(0, limits.LIST_LENGTH))
                scope = scope.bind(temporary, Items(first, length, bounds))
            else:
                scope = scope.bind(temporary, first.within(bounds))
        trials, context.trials = context.trials, 0
        if function.body.type.many:
            result = scope.items(function.body)
            lists.copy(scope, next(parameters), result)
            out.give(result.count)
            define = Define(out, result.bounds, result.most)
        else:
            with out.aside() as code:
                value = scope.value(function.body)
            if code.loops and list(types) in ([], [PLAYER]):
                _remembering(scope, code, value)
            else:
                out.place(code)
                out.give(value)
            define = Define(out, value.bounds, 0)
        context.trials = trials
        return define


def _remembering(scope: Scope, code: Fragment, value: Word) -> None:
    """The rest of a define of at most one player. While the game stands `still`, it runs once.

    Its work is charged each time, as the interpreter would.
    """
    out, room = scope.out, scope.context.memory.room
    moments, values, works = (room(scope.graph.players + 1) for _ in range(3))
    seat = out.pin(larger(out.parameters[0], 0)) if out.parameters else word(0)
    still, before = scope.register("still"), scope.register("work")
    with out.when(negation(equal(still, 0)) & equal(out.load(seat, moments), still)):
        scope.charge(out.load(seat, works))
        out.give(out.load(seat, values))
    out.place(code)
    value = out.pin(value)
    with out.when(still):
        out.store(seat, moments, still)
        out.store(seat, values, value)
        out.store(seat, works, scope.register("work") - before)
    out.give(value)
