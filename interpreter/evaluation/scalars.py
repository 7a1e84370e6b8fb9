"""The evaluator's operations that go through no list and need no board."""

import math
import operator
from collections.abc import Callable
from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING, TEXT
from rulewright.interpreter.evaluation.evaluator import (
    Builder,
    Closure,
    Evaluator,
    Fragments,
    of_nothing,
    overflow,
    simple,
)
from rulewright.interpreter.tabletop import Memory


def _constant(evaluator: Evaluator, expr: Expr) -> Closure:
    value = [(TEXT, expr.name)] if expr.op is Op.WORDS else expr.value
    return lambda m: value


def _text(evaluator: Evaluator, expr: Expr) -> Closure:
    parts = [(arg.type, evaluator.closure(arg)) for arg in expr.args]

    def text(m: Memory) -> Fragments:
        fragments: Fragments = []
        for type_, part in parts:
            fragments += part(m) if type_ == TEXT else [(type_, part(m))]
            if len(fragments) > limits.TEXT_PARTS:
                message = f"This text is made of over {limits.TEXT_PARTS:,} parts."
                raise fault("too-much-text", message, expr.span, "Does it keep doubling?")
        return fragments

    return text


def _read(evaluator: Evaluator, expr: Expr) -> Closure:
    if (fixed := evaluator.fixed_address(expr)) is not None:
        return operator.itemgetter(fixed)
    if evaluator.watching:
        return _watched_read(evaluator, expr)
    slot, many = evaluator.table.slots[expr.name], expr.type.many
    origin, stride = slot.origin, slot.stride
    if not expr.args:
        return lambda m: m[origin + 1 : origin + 1 + m[origin]]
    holder, holder_at = evaluator.closure(expr.args[0]), evaluator.fixed_address(expr.args[0])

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


def _watched_read(evaluator: Evaluator, expr: Expr) -> Closure:
    table, address = evaluator.table, evaluator.address(expr)
    variable, slot = evaluator.graph.variables[expr.name], table.slots[expr.name]
    on_face = variable.name == model.ROW or (
        variable.role == "state" and variable.holder in evaluator.graph.kinds
    )

    def read(m: Memory) -> Any:
        machine, at = m[-1], address(m)
        holder = (at - slot.origin) // slot.stride
        if on_face:
            machine.audience &= (
                table.followers(m, holder) if machine.pointing else m[table.seen + holder]
            )
        if variable.uncounted:
            machine.audience &= table.audience(m, table.zones[at])
        if variable.role == "state":
            machine.audience &= table.state_audience(m, variable, holder)
        machine.audience &= machine.secrets.get(at, table.everyone)
        return table.read(m, variable, holder)

    return read


def _printed(evaluator: Evaluator, expr: Expr) -> Closure:
    row = evaluator.closure(expr.args[0])
    shape: Callable[[Any], Any] = list if expr.type.many else int
    if expr.type == TEXT:
        shape = lambda words: [(TEXT, words)]  # noqa: E731
    cells = {number: shape(cell) for number, cell in evaluator.graph.printed[expr.name].items()}

    def printed(m: Memory) -> Any:
        try:
            return cells[row(m)]
        except KeyError:
            raise of_nothing(expr) from None

    return printed


def _let(evaluator: Evaluator, expr: Expr) -> Closure:
    (value, body), at = evaluator.closures(expr), evaluator.temporary(expr.value)

    def let(m: Memory) -> Any:
        m[at] = value(m)
        return body(m)

    return let


def _call(evaluator: Evaluator, expr: Expr) -> Closure:
    arguments, body = evaluator.closures(expr), evaluator.function(expr.name)
    addresses = [evaluator.temporary(n) for n in evaluator.graph.functions[expr.name].parameters]

    first, end = (addresses[0], addresses[-1] + 1) if addresses else (0, 0)

    def call(m: Memory) -> Any:
        # All are evaluated before any is stored, since an argument may call this too.
        m[first:end] = [argument(m) for argument in arguments]
        return body(m)

    return call


def _arithmetic(evaluator: Evaluator, expr: Expr) -> Closure:
    (left, right), apply = evaluator.closures(expr), expr.op.fold
    assert apply
    if expr.op is Op.SUBTRACT and (expr.args[0].op, expr.args[0].value) == (Op.CONST, 0):
        return lambda m: -right(m)

    if expr.op is Op.ADD and expr.args[1].op is Op.CONST:
        return _increase(expr, left, expr.args[1].value)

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


def _increase(expr: Expr, number: Closure, amount: int) -> Closure:
    def increase(m: Memory) -> Any:
        if -LARGEST <= (result := number(m) + amount) <= LARGEST:
            return result
        raise overflow(expr)

    return increase


def _root(evaluator: Evaluator, expr: Expr) -> Closure:
    (number,) = evaluator.closures(expr)

    def root(m: Memory) -> int:
        if (value := number(m)) < 0:
            raise fault("negative-root", "A negative number has no square root.", expr.span)
        return math.isqrt(value)

    return root


def _comparison(evaluator: Evaluator, expr: Expr) -> Closure:
    left, right = evaluator.closures(expr)
    if expr.args[1].op is Op.CONST:
        value = expr.args[1].value
        return (lambda m: left(m) == value) if expr.op is Op.EQUAL else (lambda m: left(m) < value)
    if expr.op is Op.EQUAL:
        return lambda m: left(m) == right(m)
    return lambda m: left(m) < right(m)


def _or_else(evaluator: Evaluator, expr: Expr) -> Closure:
    value, fallback = evaluator.closures(expr)
    if expr.type.many:
        return lambda m: value(m) or fallback(m)
    return lambda m: fallback(m) if (found := value(m)) == NOTHING else found


def _about_piece(evaluator: Evaluator, expr: Expr) -> Closure:
    table, piece = evaluator.table, evaluator.required(expr.args[0], expr)
    if expr.op is Op.HOLDER:
        return lambda m: table.zone_owner(m, table.zone_of(m, piece(m)))
    if expr.op is Op.IN_BOX:
        return lambda m: table.zone_of(m, piece(m)).variable.name.startswith("$box")
    seat = evaluator.required(expr.args[1], expr)
    return lambda m: m[table.seen + piece(m)] >> seat(m) & 1


def _roll(evaluator: Evaluator, expr: Expr) -> Closure:
    (sides,) = evaluator.closures(expr)

    def roll(m: Memory) -> Any:
        if (count := sides(m)) < 1:
            raise fault("bad-die", f"A die cannot have {count} sides.", expr.span)
        return m[-1].roll(count, expr.span)

    return roll


BUILDERS: dict[Op, Builder] = {
    Op.CONST: _constant,
    Op.WORDS: _constant,
    Op.TEXT: _text,
    Op.READ: _read,
    Op.TEMPORARY: _read,
    Op.PRINTED: _printed,
    Op.LET: _let,
    Op.CALL: _call,
    **dict.fromkeys((Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO), _arithmetic),
    Op.ABSOLUTE: simple(lambda number: lambda m: abs(number(m))),
    Op.ROOT: _root,
    Op.EQUAL: _comparison,
    Op.LESS: _comparison,
    Op.NOT: simple(lambda test: lambda m: not test(m)),
    Op.AND: simple(lambda left, right: lambda m: left(m) and right(m)),
    Op.OR: simple(lambda left, right: lambda m: left(m) or right(m)),
    Op.IF: simple(lambda test, yes, no: lambda m: yes(m) if test(m) else no(m)),
    Op.OR_ELSE: _or_else,
    Op.REQUIRE: lambda evaluator, expr: evaluator.required(
        expr.args[0], expr if expr.name else None
    ),
    **dict.fromkeys((Op.HOLDER, Op.IN_BOX, Op.KNOWS), _about_piece),
    Op.ROLL: _roll,
}
