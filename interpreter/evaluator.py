"""Expressions, turned once into closures over a `Memory`. No closure changes a list it is given."""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING, TEXT, Type
from rulewright.interpreter import boards, lists
from rulewright.interpreter.closures import Builder, Closure, of_nothing, overflow, simple
from rulewright.interpreter.tabletop import Memory, Tabletop

Fragments = list[tuple[Type, Any]]
"""A text: its literal stretches and its values, which each reader is shown in their own way."""


class Evaluator:
    """With `watching`, closures narrow `Machine.audience` to the seats that know all they read."""

    def __init__(self, table: Tabletop, *, watching: bool = False) -> None:
        self.table = table
        self.graph = table.graph
        self.watching = watching
        self.function = cache(self._function)

    def closure(self, expr: Expr) -> Closure:
        return _BUILDERS[expr.op](self, expr)

    def closures(self, expr: Expr) -> list[Closure]:
        return [self.closure(arg) for arg in expr.args]

    def temporary(self, number: int) -> int:
        return self.graph.layout.size + number

    def fixed_address(self, expr: Expr) -> int | None:
        """Where a single value lies, if that is the same all game."""
        if expr.op is Op.TEMPORARY:
            return self.temporary(expr.value)
        if expr.op is Op.READ and not (expr.args or expr.type.many or self.watching):
            return self.table.slots[expr.name].origin
        return None

    def address(self, place: Expr) -> Closure:
        """The address that a `READ` reads."""
        slot = self.table.slots[place.name]
        origin, stride = slot.origin, slot.stride
        if not place.args:
            return lambda m: origin
        holder = self.closure(place.args[0])

        def address(m: Memory) -> int:
            number: int = holder(m)
            if number == NOTHING:
                raise of_nothing(place)
            return origin + number * stride

        return address

    def _function(self, name: str) -> Closure:
        return self.closure(self.graph.functions[name].body)

    def _constant(self, expr: Expr) -> Closure:
        value = [(TEXT, expr.name)] if expr.op is Op.WORDS else expr.value
        return lambda m: value

    def _text(self, expr: Expr) -> Closure:
        parts = [(arg.type, self.closure(arg)) for arg in expr.args]

        def text(m: Memory) -> Fragments:
            fragments: Fragments = []
            for type_, part in parts:
                fragments += part(m) if type_ == TEXT else [(type_, part(m))]
            return fragments

        return text

    def _read(self, expr: Expr) -> Closure:
        if (fixed := self.fixed_address(expr)) is not None:
            return operator.itemgetter(fixed)
        if self.watching:
            return self._watched_read(expr)
        slot, many = self.table.slots[expr.name], expr.type.many
        origin, stride = slot.origin, slot.stride
        if not expr.args:
            return lambda m: m[origin + 1 : origin + 1 + m[origin]]
        holder, holder_at = self.closure(expr.args[0]), self.fixed_address(expr.args[0])

        # `nothing` is so far below zero that as a holder it falls outside the memory.
        def read_one(m: Memory) -> Any:
            try:
                return m[origin + (m[holder_at] if holder_at else holder(m))]
            except IndexError:
                raise of_nothing(expr) from None

        def read_many(m: Memory) -> Any:
            at = origin + (m[holder_at] if holder_at else holder(m)) * stride
            try:
                return m[at + 1 : at + 1 + m[at]]
            except IndexError:
                raise of_nothing(expr) from None

        return read_many if many else read_one

    def _watched_read(self, expr: Expr) -> Closure:
        table, address = self.table, self.address(expr)
        variable, slot = self.graph.variables[expr.name], table.slots[expr.name]
        on_face = variable.name == model.ROW or (
            variable.role == "state" and variable.holder in self.graph.kinds
        )

        def read(m: Memory) -> Any:
            machine, at = m[-1], address(m)
            holder = (at - slot.origin) // slot.stride
            if on_face:
                machine.audience &= (
                    table.followers(m, holder) if machine.pointing else m[table.seen + holder]
                )
            if variable.role == "state":
                machine.audience &= table.state_audience(m, variable, holder)
            machine.audience &= machine.secrets.get(at, table.everyone)
            return table.read(m, variable, holder)

        return read

    def _printed(self, expr: Expr) -> Closure:
        row = self.closure(expr.args[0])
        shape: Callable[[Any], Any] = list if expr.type.many else int
        if expr.type == TEXT:
            shape = lambda words: [(TEXT, words)]  # noqa: E731
        cells = {number: shape(cell) for number, cell in self.graph.printed[expr.name].items()}

        def printed(m: Memory) -> Any:
            try:
                return cells[row(m)]
            except KeyError:
                raise of_nothing(expr) from None

        return printed

    def _let(self, expr: Expr) -> Closure:
        (value, body), at = self.closures(expr), self.temporary(expr.value)

        def let(m: Memory) -> Any:
            m[at] = value(m)
            return body(m)

        return let

    def _call(self, expr: Expr) -> Closure:
        arguments, body = self.closures(expr), self.function(expr.name)
        addresses = [self.temporary(n) for n in self.graph.functions[expr.name].parameters]

        first, end = (addresses[0], addresses[-1] + 1) if addresses else (0, 0)

        def call(m: Memory) -> Any:
            # All are evaluated before any is stored, since an argument may call this too.
            m[first:end] = [argument(m) for argument in arguments]
            return body(m)

        return call

    def _arithmetic(self, expr: Expr) -> Closure:
        (left, right), apply = self.closures(expr), expr.op.fold
        assert apply
        if expr.op is Op.SUBTRACT and (expr.args[0].op, expr.args[0].value) == (Op.CONST, 0):
            return lambda m: -right(m)

        if expr.op is Op.ADD and expr.args[1].op is Op.CONST:
            return self._increase(expr, left, expr.args[1].value)

        def arithmetic(m: Memory) -> int:
            try:
                result = apply(left(m), right(m))
            except ZeroDivisionError:
                message = f"`{expr.span.text}` divides by zero."
                raise fault("division-by-zero", message, expr.span) from None
            if -LARGEST <= result <= LARGEST:
                return result
            raise overflow(expr)

        return arithmetic

    @staticmethod
    def _increase(expr: Expr, number: Closure, amount: int) -> Closure:
        def increase(m: Memory) -> Any:
            if -LARGEST <= (result := number(m) + amount) <= LARGEST:
                return result
            raise overflow(expr)

        return increase

    def _root(self, expr: Expr) -> Closure:
        (number,) = self.closures(expr)

        def root(m: Memory) -> int:
            if (value := number(m)) < 0:
                raise fault("negative-root", "A negative number has no square root.", expr.span)
            return math.isqrt(value)

        return root

    def _comparison(self, expr: Expr) -> Closure:
        left, right = self.closures(expr)
        if expr.args[1].op is Op.CONST:
            value = expr.args[1].value
            return (
                (lambda m: left(m) == value) if expr.op is Op.EQUAL else (lambda m: left(m) < value)
            )
        if expr.op is Op.EQUAL:
            return lambda m: left(m) == right(m)
        return lambda m: left(m) < right(m)

    def _or_else(self, expr: Expr) -> Closure:
        value, fallback = self.closures(expr)
        if expr.type.many:
            return lambda m: value(m) or fallback(m)
        return lambda m: fallback(m) if (found := value(m)) == NOTHING else found

    def required(self, expr: Expr, whole: Expr | None = None) -> Closure:
        """The closure of `expr`, with a fault if it gives `nothing`."""
        value = self.closure(expr)

        def require(m: Memory) -> Any:
            if (found := value(m)) != NOTHING:
                return found
            if whole:
                raise of_nothing(whole)
            message = f"`{expr.span.text}` is `nothing`, where {expr.type} is needed."
            raise fault("is-nothing", message, expr.span, "Give a fallback with `or else`.")

        return require

    def _about_piece(self, expr: Expr) -> Closure:
        table, piece = self.table, self.required(expr.args[0], expr)
        if expr.op is Op.HOLDER:
            return lambda m: table.zone_owner(m, table.zone_of(m, piece(m)))
        if expr.op is Op.IN_BOX:
            return lambda m: table.zone_of(m, piece(m)).variable.name.startswith("$box")
        seat = self.required(expr.args[1], expr)
        return lambda m: m[table.seen + piece(m)] >> seat(m) & 1

    def _roll(self, expr: Expr) -> Closure:
        (sides,) = self.closures(expr)

        def roll(m: Memory) -> Any:
            if (count := sides(m)) < 1:
                raise fault("bad-die", f"A die cannot have {count} sides.", expr.span)
            return m[-1].roll(count, expr.span)

        return roll


_BUILDERS: dict[Op, Builder] = {
    Op.CONST: Evaluator._constant,
    Op.WORDS: Evaluator._constant,
    Op.TEXT: Evaluator._text,
    Op.READ: Evaluator._read,
    Op.TEMPORARY: Evaluator._read,
    Op.PRINTED: Evaluator._printed,
    Op.LET: Evaluator._let,
    Op.CALL: Evaluator._call,
    **dict.fromkeys(
        (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO), Evaluator._arithmetic
    ),
    Op.ABSOLUTE: simple(lambda number: lambda m: abs(number(m))),
    Op.ROOT: Evaluator._root,
    Op.EQUAL: Evaluator._comparison,
    Op.LESS: Evaluator._comparison,
    Op.NOT: simple(lambda test: lambda m: not test(m)),
    Op.AND: simple(lambda left, right: lambda m: left(m) and right(m)),
    Op.OR: simple(lambda left, right: lambda m: left(m) or right(m)),
    Op.IF: simple(lambda test, yes, no: lambda m: yes(m) if test(m) else no(m)),
    Op.OR_ELSE: Evaluator._or_else,
    Op.REQUIRE: lambda evaluator, expr: evaluator.required(expr.args[0]),
    **dict.fromkeys((Op.HOLDER, Op.IN_BOX, Op.KNOWS), Evaluator._about_piece),
    Op.ROLL: Evaluator._roll,
    **lists.BUILDERS,
    **boards.BUILDERS,
}
