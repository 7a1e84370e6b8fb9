"""Writing the code for expressions. A single value is a `Word`; a list is `Items` or a `Source`.

Faults may be met in another order than in the interpreter, but never skipped or added.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from rulewright.codegen.wasm.assembly import Function
from rulewright.codegen.wasm.context import Context, Items, Source, bounds_of
from rulewright.codegen.wasm.ranged_values import EMPTY, Operand, Word, is_nothing, word
from rulewright.codegen.wasm.runtime import decisions
from rulewright.codegen.wasm.translation import Routine
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import Type

_INLINED_SIZE, _INLINED_LIST_SIZE = 40, 80  # a list that is written out need not be copied back

Bound = Mapping[int | str, Word | Items]
"""Temporaries by their numbers, and any variables that have been read already by their names."""


class Scope(ABC):
    """The temporaries that are bound at one place in a function.

    The code for each operation is written against this, and `ExpressionWriter` ties it together.
    """

    def __init__(self, context: Context, out: Function, bound: Bound | None = None) -> None:
        self.context = context
        self.out = out
        self.bound = bound or {}
        self.facts = context.facts
        self.graph = context.graph

    def bind(self, temporary: int, value: Word | Items) -> Self:
        held = self.out.pin(value) if isinstance(value, Word) else value
        return type(self)(self.context, self.out, {**self.bound, temporary: held})

    def knowing(self, expr: Expr, value: Word) -> Self:
        """For the rest of one formula, in which nothing changes: a plain name has this value."""
        if expr.args or expr.op not in (Op.READ, Op.TEMPORARY):
            return self
        key = expr.name if expr.op is Op.READ else expr.value
        return type(self)(self.context, self.out, {**self.bound, key: value})

    @abstractmethod
    def value(self, expr: Expr) -> Word: ...

    @abstractmethod
    def items(self, expr: Expr) -> Items: ...

    @abstractmethod
    def source(self, expr: Expr, metered: bool = False) -> Source: ...

    def pinned(self, expr: Expr) -> Word:
        return self.out.pin(self.value(expr))

    def required(self, expr: Expr) -> Word:
        return self.present(self.pinned(expr))

    def present(self, value: Word) -> Word:
        """The value, with a fault if it is `nothing`."""
        self.out.fault(is_nothing(value))
        return word(0) if value.bounds.is_empty else value.within(value.bounds.present)

    def evaluated(self, expr: Expr) -> Word | Items:
        return self.items(expr) if expr.type.many else self.pinned(expr)

    def entered(self, expr: Expr) -> tuple[Self, Expr] | None:
        """The body of a `LET`, or of a call that is worth writing out, and its scope."""
        if expr.op is Op.LET:
            return self.bind(expr.value, self.evaluated(expr.args[0])), expr.args[1]
        if not self.writes_out(expr):
            return None
        function, arguments = self.graph.functions[expr.name], map(self.evaluated, expr.args)
        bound: Bound = dict(zip(function.parameters, arguments, strict=True))
        return type(self)(self.context, self.out, bound), function.body

    def writes_out(self, expr: Expr) -> bool:
        if expr.op is not Op.CALL:
            return expr.op is Op.LET
        most = _INLINED_LIST_SIZE if expr.type.many else _INLINED_SIZE
        return self.facts.size(self.graph.functions[expr.name].body) <= most

    def named(self, expr: Expr) -> Any:
        """A temporary, a `LET` or a call: a `Word` or `Items`, as its type says."""
        if expr.op is Op.TEMPORARY:
            return self.bound[expr.value]
        if inner := self.entered(expr):
            return inner[0].items(inner[1]) if expr.type.many else inner[0].value(inner[1])
        arguments = [self.evaluated(arg) for arg in expr.args]
        return self.apply(expr.name, [arg.type for arg in expr.args], arguments)

    @abstractmethod
    def apply(self, name: str, types: Sequence[Type], arguments: Sequence[Word | Items]) -> Any:
        """Call a define as a function. It gives what `named` does."""

    def run(self, routine: Routine, *arguments: Operand) -> Word:
        """Call the runtime."""
        return self.context.runtime.call(self.out, routine, *arguments)

    def register(self, name: str) -> Word:
        return self.out.load(self.context.runtime.register(name))

    def set_register(self, name: str, value: Operand) -> None:
        self.out.store(self.context.runtime.register(name), 0, value)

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
        return self.out.load(key, self.context.memory.constant(values) - keys.start, bounds)
