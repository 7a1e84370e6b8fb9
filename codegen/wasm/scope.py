"""Writing the code for expressions. A single value is a `Word`; a list is `Items` or a `Source`.

Faults may be met in another order than in the interpreter, but never skipped or added.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rulewright.codegen.wasm import boards, lists, reductions, scalars, streams
from rulewright.codegen.wasm.assembly import Function
from rulewright.codegen.wasm.runtime import decisions
from rulewright.codegen.wasm.translation import Routine
from rulewright.codegen.wasm.unit import Items, Source, Unit, bounds_of
from rulewright.codegen.wasm.words import EMPTY, Bounds, Operand, Word, is_nothing, word
from rulewright.dsl import limits
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import Type

_VALUES = scalars.BUILDERS | reductions.BUILDERS | boards.VALUES
_ITEMS = lists.BUILDERS | boards.ITEMS
_INLINED_SIZE = 40
_LONGEST_CODE = 300


@dataclass(frozen=True)
class Define:
    """A define as a function. One that gives a list writes it at its last argument."""

    function: Function
    result: Bounds
    most: int


class Scope:
    """The temporaries that are bound at one place in a function."""

    def __init__(
        self, unit: Unit, out: Function, bound: Mapping[int, Word | Items] | None = None
    ) -> None:
        self.unit = unit
        self.out = out
        self.bound = bound or {}
        self.facts = unit.facts
        self.graph = unit.graph

    def bind(self, temporary: int, value: Word | Items) -> "Scope":
        held = self.out.pin(value) if isinstance(value, Word) else value
        return Scope(self.unit, self.out, {**self.bound, temporary: held})

    def value(self, expr: Expr) -> Word:
        value = _VALUES[expr.op](self, expr)
        return self.out.pin(value) if len(value.code) > _LONGEST_CODE else value

    def pinned(self, expr: Expr) -> Word:
        return self.out.pin(self.value(expr))

    def required(self, expr: Expr) -> Word:
        """The value, with a fault if it is `nothing`."""
        value = self.pinned(expr)
        self.out.fault(is_nothing(value))
        return word(0) if value.bounds.is_empty else value.within(value.bounds.present)

    def items(self, expr: Expr) -> Items:
        build = _ITEMS.get(expr.op)
        return (build and build(self, expr)) or streams.collected(self, expr)

    def source(self, expr: Expr, metered: bool = False) -> Source:
        return streams.source(self, expr, metered)

    def evaluated(self, expr: Expr) -> Word | Items:
        return self.items(expr) if expr.type.many else self.pinned(expr)

    def entered(self, expr: Expr) -> "tuple[Scope, Expr] | None":
        """The body of a `LET`, or of a call that is worth writing out, and its scope."""
        if expr.op is Op.LET:
            return self.bind(expr.value, self.evaluated(expr.args[0])), expr.args[1]
        if not self.writes_out(expr):
            return None
        function, arguments = self.graph.functions[expr.name], map(self.evaluated, expr.args)
        bound = dict(zip(function.parameters, arguments, strict=True))
        return Scope(self.unit, self.out, bound), function.body

    def writes_out(self, expr: Expr) -> bool:
        if expr.op is not Op.CALL:
            return expr.op is Op.LET
        return self.facts.size(self.graph.functions[expr.name].body) <= _INLINED_SIZE

    def call(self, expr: Expr) -> Word | Items:
        arguments = [self.evaluated(arg) for arg in expr.args]
        return self.apply(expr.name, [arg.type for arg in expr.args], arguments)

    def apply(
        self, name: str, types: Sequence[Type], arguments: Sequence[Word | Items]
    ) -> Word | Items:
        """Call a define as a function."""
        out, key = self.out, (name, *((type_, type_.optional) for type_ in types))
        if key not in self.unit.defines:
            self.unit.defines[key] = self._define(name, types)
        define = self.unit.defines[key]
        words = [w for a in arguments for w in ([a] if isinstance(a, Word) else [a.at, a.count])]
        out.code.faults += define.function.code.faults > 0
        out.code.loops += 1
        if not self.graph.functions[name].body.type.many:
            return out.call(define.function.name, words).within(define.result)
        at = word(self.unit.memory.room(define.most + 1))
        count = out.call(define.function.name, [*words, at]).within(Bounds(0, define.most))
        return Items(at, count, define.result)

    def _define(self, name: str, types: Sequence[Type]) -> Define:
        function, unit = self.graph.functions[name], self.unit
        count = sum(1 + type_.many for type_ in types) + function.body.type.many
        out = unit.function(f"define{len(unit.functions)}", count)
        parameters, scope = iter(out.parameters), Scope(unit, out)
        for temporary, type_ in zip(function.parameters, types, strict=True):
            first, bounds = next(parameters), self.facts.of_type(type_)
            if type_.many:
                length = next(parameters).within(Bounds(0, limits.LIST_LENGTH))
                scope = scope.bind(temporary, Items(first, length, bounds))
            else:
                scope = scope.bind(temporary, first.within(bounds))
        trials, unit.trials = unit.trials, 0
        if function.body.type.many:
            result = scope.items(function.body)
            lists.copy(scope, next(parameters), result)
            out.give(result.count)
            define = Define(out, result.bounds, result.most)
        else:
            out.give(value := scope.value(function.body))
            define = Define(out, value.bounds, 0)
        unit.trials = trials
        return define

    def run(self, routine: Routine, *arguments: Operand) -> Word:
        """Call the runtime."""
        return self.unit.runtime.call(self.out, routine, *arguments)

    def register(self, name: str) -> Word:
        return self.out.load(self.unit.runtime.register(name))

    def set_register(self, name: str, value: Operand) -> None:
        self.out.store(self.unit.runtime.register(name), 0, value)

    def charge(self, items: Operand) -> None:
        """Count work as the interpreter does. Skipping it with the rest of a search is no loss."""
        faults = self.out.code.faults
        self.run(decisions.charge, items)
        self.out.code.faults = faults

    def looked_up(self, table: Mapping[int, int], key: Word, missing: int) -> Word:
        """An entry of a table that is known now. The key is not `nothing`."""
        keys = range(key.bounds.low, key.bounds.high + 1)
        values = [table.get(each, missing) for each in keys]
        bounds = bounds_of(values) if values else EMPTY
        if bounds.is_empty or (bounds.low == bounds.high and not bounds.optional):
            return key.within(bounds)
        return self.out.load(key, self.unit.memory.constant(values) - keys.start, bounds)
