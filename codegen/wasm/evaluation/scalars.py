"""The code for operations that give one value and go through no list."""

from collections.abc import Callable
from functools import partial
from math import isqrt

from rulewright.codegen.wasm import ranged_values
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import (
    TRUTH,
    Bounds,
    Word,
    below,
    equal,
    is_nothing,
    larger,
    less,
    negation,
    select,
    widened,
    word,
)
from rulewright.codegen.wasm.runtime import base, lists, scripts, zones
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING

Builder = Callable[[Scope, Expr], Word]
_INSTRUCTIONS = {Op.ADD: "add", Op.SUBTRACT: "sub", Op.MULTIPLY: "mul"}


def place(scope: Scope, read: Expr) -> tuple[Word, int]:
    """The address that a `READ` reads, as its varying and its constant part."""
    slot = scope.context.table.slots[read.name]
    holder = scope.required(read.args[0]) if read.args else word(0)
    return scope.out.pin(holder * slot.stride), slot.origin


def checked(scope: Scope, exact: Word) -> Word:
    """A wide result as a number, with a fault if it overflows."""
    low, high = exact.bounds.low, exact.bounds.high
    if low < -LARGEST or high > LARGEST:
        exact = scope.out.pin(exact)
        scope.out.fault(negation(below(exact + LARGEST, 2 * LARGEST + 1)))
    bounds = Bounds(max(low, -LARGEST), min(high, LARGEST))
    return word(0) if bounds.is_empty else ranged_values.narrowed(exact).within(bounds)


def _unchanging(scope: Scope, read: Expr) -> dict[int, int] | None:
    """Each piece's row or owner, if that stays as it starts."""
    changing = {model.ROW: scope.facts.hiding, model.OWNER: scope.facts.changing_hands}
    if read.op is not Op.READ or read.name not in changing:
        return None
    kind = scope.graph.kinds.get(read.args[0].type.of)
    if kind is None or kind.name in changing[read.name]:
        return None
    origin = scope.context.table.slots[read.name].origin
    return {piece: scope.graph.layout.opening[origin + piece] for piece in kind.pieces}


def _read(scope: Scope, expr: Expr) -> Word:
    if isinstance(known := scope.bound.get(expr.name), Word):
        return known
    if (column := _unchanging(scope, expr)) is not None:
        return scope.looked_up(column, scope.required(expr.args[0]), NOTHING)
    if expr.name == model.ROW:
        return scope.out.load(*place(scope, expr), scope.facts.bounds(expr.type.element))
    bounds = scope.facts.of_type(scope.graph.variables[expr.name].type)
    return scope.out.load(*place(scope, expr), bounds.maybe if expr.type.optional else bounds)


def printed(scope: Scope, expr: Expr, cells: dict[int, int]) -> Word:
    """What `cells` has for the row of a `PRINTED`."""
    row, blank = expr.args[0], next(iter(cells.values()), 0)
    if (rows := _unchanging(scope, row)) is not None:
        by_piece = {piece: cells[number] for piece, number in rows.items()}
        return scope.looked_up(by_piece, scope.required(row.args[0]), blank)
    return scope.looked_up(cells, scope.required(row), blank)


def _printed(scope: Scope, expr: Expr) -> Word:
    cells = scope.graph.printed[expr.name].items()
    return printed(scope, expr, {row: cell if isinstance(cell, int) else 0 for row, cell in cells})


def _text(scope: Scope, expr: Expr) -> Word:
    """Text is never shown here, but making it can still be a fault."""
    for part in expr.args:
        scope.evaluated(part)
    return word(0)


def _arithmetic(scope: Scope, expr: Expr) -> Word:
    name, (a, b) = _INSTRUCTIONS[expr.op], map(scope.value, expr.args)
    exact = ranged_values.exact_bounds(name, a, b)
    if exact.low >= -LARGEST and exact.high <= LARGEST:
        return ranged_values.binary(name, a, b)
    if name == "mul" or b.known in (None, NOTHING) or a.known is not None or a.bounds.optional:
        return checked(scope, ranged_values.binary(name, widened(a), b))
    # With a constant on the right, one comparison finds an overflow.
    a, change = scope.out.pin(a), b.bounds.low * (1 if name == "add" else -1)
    scope.out.fault(less(LARGEST - change, a) if change > 0 else less(a, -LARGEST - change))
    return (a + change).within(Bounds(max(exact.low, -LARGEST), min(exact.high, LARGEST)))


def _division(scope: Scope, expr: Expr) -> Word:
    """WebAssembly rounds toward zero, and the language down."""
    out, (a, b) = scope.out, map(scope.pinned, expr.args)
    out.fault(equal(b, 0))
    if b.known == 0:
        return b
    if a.known is not None and b.known is not None:
        return word(divmod(a.known, b.known)[expr.op is Op.MODULO])
    quotient = out.variable(Word(f"(i32.div_s {a.code} {b.code})"))
    remainder = out.variable(a - quotient * b)
    positive = a.bounds.least >= 0 and b.bounds.least >= 0
    behind = negation(equal(remainder, 0)) & less(ranged_values.binary("xor", a, b), 0)
    behind = word(0) if positive else behind
    if expr.op is Op.DIVIDE:
        largest = min(max(abs(a.bounds.low), abs(a.bounds.high)), LARGEST)
        return (quotient - behind).within(Bounds(0 if positive else -largest, largest))
    bounds = Bounds(min(b.bounds.low + 1, 0), max(b.bounds.high - 1, 0))
    return (remainder + select(behind, b, 0)).within(bounds)


def _absolute(scope: Scope, expr: Expr) -> Word:
    number = scope.pinned(expr.args[0])
    size = larger(number, word(0) - number)
    return size.within(Bounds(max(size.bounds.low, 0), max(size.bounds.high, 0)))


def _root(scope: Scope, expr: Expr) -> Word:
    """A 64-bit float is precise enough that no root is rounded up to a whole number."""
    number = scope.pinned(expr.args[0])
    scope.out.fault(less(number, 0))
    root = f"(i32.trunc_sat_f64_s (f64.sqrt (f64.convert_i32_s {number.code})))"
    return scope.out.pin(Word(root, Bounds(0, isqrt(LARGEST))))


def _equal(scope: Scope, expr: Expr) -> Word:
    if not expr.args[0].type.many:
        return equal(*map(scope.value, expr.args))
    a, b = map(scope.items, expr.args)
    return scope.run(lists.same, a.at, a.count, b.at, b.count).within(TRUTH)


def _choice(scope: Scope, expr: Expr) -> Word:
    """`IF`, `AND` or `OR`."""
    test, *sides = expr.args
    ways: list[Callable[[], Word]] = [partial(scope.value, side) for side in sides]
    if expr.op is not Op.IF:
        ways.insert(expr.op is Op.AND, lambda: word(expr.op is Op.OR))
    return scope.out.either(scope.value(test), ways[0], ways[1])


def _or_else(scope: Scope, expr: Expr) -> Word:
    value = scope.pinned(expr.args[0])
    present = value.within(value.bounds.present)
    return scope.out.either(is_nothing(value), lambda: scope.value(expr.args[1]), lambda: present)


def _zone_of(scope: Scope, expr: Expr) -> Word:
    return scope.out.load(scope.required(expr.args[0]), scope.context.table.places)


def _holder(scope: Scope, expr: Expr) -> Word:
    return scope.run(zones.zone_owner, _zone_of(scope, expr)).within(scope.facts.of_type(expr.type))


def _in_box(scope: Scope, expr: Expr) -> Word:
    facts = scope.out.load(_zone_of(scope, expr), scope.context.memory.constants.zone_facts)
    return ranged_values.truth(facts & base.IS_BOX)


def _knows(scope: Scope, expr: Expr) -> Word:
    piece, seat = map(scope.required, expr.args)
    return scope.out.load(piece, scope.context.table.seen) >> seat & 1


def _roll(scope: Scope, expr: Expr) -> Word:
    sides = scope.pinned(expr.args[0])
    scope.out.fault(less(sides, 1))
    return (scope.run(scripts.roll, sides) + 1).within(Bounds(1, max(sides.bounds.high, 1)))


BUILDERS: dict[Op, Builder] = {
    Op.CONST: lambda _scope, expr: word(expr.value),
    Op.WORDS: _text,
    Op.TEXT: _text,
    Op.READ: _read,
    Op.PRINTED: _printed,
    **dict.fromkeys((Op.TEMPORARY, Op.LET, Op.CALL), Scope.named),
    **dict.fromkeys(_INSTRUCTIONS, _arithmetic),
    Op.DIVIDE: _division,
    Op.MODULO: _division,
    Op.ABSOLUTE: _absolute,
    Op.ROOT: _root,
    Op.EQUAL: _equal,
    Op.LESS: lambda scope, expr: less(*map(scope.value, expr.args)),
    Op.NOT: lambda scope, expr: negation(scope.value(expr.args[0])),
    **dict.fromkeys((Op.IF, Op.AND, Op.OR), _choice),
    Op.OR_ELSE: _or_else,
    Op.REQUIRE: lambda scope, expr: scope.required(expr.args[0]),
    Op.HOLDER: _holder,
    Op.IN_BOX: _in_box,
    Op.KNOWS: _knows,
    Op.ROLL: _roll,
}
