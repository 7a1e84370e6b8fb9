"""The evaluator's operations on lists.

`for m[at] in items` stores each item in the temporary that the body's closure reads. The hottest
operations are loops, because on lists this short a comprehension's own call costs more.
"""

import operator
from collections.abc import Sized
from typing import Any, TypeVar

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING
from rulewright.dsl.lowering.simplify import constant_items
from rulewright.interpreter.evaluation.evaluator import (
    Builder,
    Closure,
    Evaluator,
    is_metered,
    metered,
    overflow,
    simple,
)
from rulewright.interpreter.tabletop import Memory

_SHORT = 500
_Items = TypeVar("_Items", bound=Sized)


def _bounded(items: _Items, expr: Expr) -> _Items:
    if len(items) > limits.LIST_LENGTH:
        message = f"This list would have over {limits.LIST_LENGTH:,} items."
        raise fault("list-too-long", message, expr.span)
    return items


def _literal(evaluator: Evaluator, expr: Expr) -> Closure:
    if (known := constant_items(expr)) is not None:
        fixed = list(known)
        return metered(lambda m: fixed, expr) if len(fixed) > _SHORT else lambda m: fixed
    if expr.op is Op.RANGE:
        low, high = evaluator.closures(expr)
        return metered(lambda m: list(_bounded(range(low(m), high(m) + 1), expr)), expr)
    parts = [(evaluator.closure(arg), arg.type.many) for arg in expr.args]
    if len(parts) == 1 and not parts[0][1]:
        only = parts[0][0]
        return lambda m: [] if (item := only(m)) == NOTHING else [item]

    def join(m: Memory) -> list[int]:
        items: list[int] = []
        for part, many in parts:
            if many:
                items += part(m)
            elif (item := part(m)) != NOTHING:
                items.append(item)
        return _bounded(items, expr)

    return join


def _index(source: Closure, position: Closure) -> Closure:
    def index(m: Memory) -> Any:
        items, at = source(m), position(m)
        return items[at - 1] if 0 < at <= len(items) else NOTHING

    return index


def _only(evaluator: Evaluator, expr: Expr) -> Closure:
    (source,) = evaluator.closures(expr)

    def only(m: Memory) -> Any:
        if len(items := source(m)) == 1:
            return items[0]
        message = f"This needs one piece, and `{expr.span.text}` has {len(items)} copies."
        raise fault("not-unique", message, expr.span, "Say which, with `first(...)` or `where`.")

    return only


def _top(source: Closure, count: Closure) -> Closure:
    def top(m: Memory) -> Any:
        items, wanted = source(m), count(m)
        return items[-wanted:] if wanted > 0 else []

    return top


def _position(source: Closure, wanted: Closure) -> Closure:
    def position(m: Memory) -> Any:
        items, item = source(m), wanted(m)
        return items.index(item) + 1 if item in items else NOTHING

    return position


def _rotate(source: Closure, first: Closure) -> Closure:
    def rotate(m: Memory) -> Any:
        items, item = source(m), first(m)
        at = items.index(item) if item in items else 0
        return items[at:] + items[:at]

    return rotate


def _without(source: Closure, unwanted: Closure) -> Closure:
    def without(m: Memory) -> list[int]:
        items, taken = source(m), dict[int, int]()
        for item in unwanted(m):
            taken[item] = taken.get(item, 0) + 1
        kept = []
        for item in items:
            if taken.get(item):
                taken[item] -= 1
            else:
                kept.append(item)
        return kept

    return without


def _sum(evaluator: Evaluator, expr: Expr) -> Closure:
    (source,) = evaluator.closures(expr)

    def total(m: Memory) -> int:
        if abs(result := int(sum(source(m)))) > LARGEST:
            raise overflow(expr)
        return result

    return total


def _count(evaluator: Evaluator, expr: Expr) -> Closure:
    if expr.args[0].op is Op.READ and not evaluator.watching:
        length = expr.args[0]
        if not length.args:
            return operator.itemgetter(evaluator.table.slots[length.name].origin)
        address = evaluator.address(length)
        return lambda m: m[address(m)]
    (source,) = evaluator.closures(expr)
    return lambda m: len(source(m))


def _column(evaluator: Evaluator, expr: Expr, temporary: int) -> int | None:
    """If `expr` is a stored attribute of the item, the address to add the item to."""
    if expr.op is not Op.READ or not expr.args or expr.type.many or evaluator.watching:
        return None
    holder = expr.args[0]
    is_item = holder.op is Op.TEMPORARY and holder.value == temporary
    return evaluator.table.slots[expr.name].origin if is_item else None


def _binder(evaluator: Evaluator, expr: Expr) -> tuple[Closure, Closure, int]:
    """The list, the body, and where the body finds each item."""
    return _items(evaluator, expr), evaluator.closure(expr.args[1]), evaluator.temporary(expr.value)


def _items(evaluator: Evaluator, expr: Expr) -> Closure:
    """The list that `expr` goes through."""
    items = evaluator.closure(expr.args[0])
    return metered(items, expr) if is_metered(expr, evaluator.table) else items


def _quick_filter(evaluator: Evaluator, expr: Expr) -> Closure | None:
    """The commonest tests, `it is x` and `it.a is x`, need no call for each item."""
    condition, at = expr.args[1], evaluator.temporary(expr.value)
    wanted = condition.op is not Op.NOT
    comparison = condition if wanted else condition.args[0]
    if comparison.op is not Op.EQUAL:
        return None
    left, right = comparison.args
    other, column = evaluator.fixed_address(right), _column(evaluator, left, expr.value)
    if other is None or other == at or (column is None and evaluator.fixed_address(left) != at):
        return None

    source = _items(evaluator, expr)

    def matching(m: Memory) -> list[int]:
        kept = []
        for item in source(m):
            if ((item if column is None else m[column + item]) == m[other]) is wanted:
                kept.append(item)
        return kept

    return matching


def _filter(evaluator: Evaluator, expr: Expr) -> Closure:
    if quick := _quick_filter(evaluator, expr):
        return quick
    source, body, at = _binder(evaluator, expr)

    def passing(m: Memory) -> list[int]:
        kept = []
        for m[at] in source(m):
            if body(m):
                kept.append(m[at])
        return kept

    return passing


def _map(evaluator: Evaluator, expr: Expr) -> Closure:
    source, body, at = _binder(evaluator, expr)
    value = expr.args[1]
    if value.op is Op.PRINTED and value.type.is_plain and value.args[0].name == model.ROW:
        cells = evaluator.graph.printed[value.name]
        if (rows := _column(evaluator, value.args[0], expr.value)) is not None:
            return lambda m: [cells[m[rows + x]] for x in source(m)]
    if not value.type.many:
        return lambda m: [item for m[at] in source(m) if (item := body(m)) != NOTHING]

    def spliced(m: Memory) -> list[int]:
        items: list[int] = []
        for m[at] in source(m):
            items += body(m)
            _bounded(items, expr)
        return items

    return spliced


def _ranked(evaluator: Evaluator, expr: Expr) -> Closure:
    source, body, at = _binder(evaluator, expr)
    sorting = expr.op is Op.SORT

    def ranked(m: Memory) -> Any:
        """With one item or none there is nothing to compare, and no key is worked out."""
        items = source(m)
        if len(items) < 2:
            return items
        keys = [body(m) for m[at] in items]
        if sorting:
            return [items[n] for n in sorted(range(len(keys)), key=keys.__getitem__)]
        lowest = min(keys)
        return [item for item, key in zip(items, keys, strict=True) if key == lowest]

    return ranked


def _any(evaluator: Evaluator, expr: Expr) -> Closure:
    source, body, at = _binder(evaluator, expr)

    if quick := _quick_filter(evaluator, expr):
        return lambda m: len(quick(m)) > 0

    def found(m: Memory) -> bool:
        for m[at] in source(m):  # noqa: SIM110 (a generator would double the time)
            if body(m):
                return True
        return False

    return found


def _reach(evaluator: Evaluator, expr: Expr) -> Closure:
    (start, onward), at = evaluator.closures(expr), evaluator.temporary(expr.value)

    onward = metered(onward, expr)

    def reach(m: Memory) -> list[int]:
        reached = list(dict.fromkeys(start(m)))
        known = set(reached)
        for m[at] in reached:
            for item in onward(m):
                if item not in known:
                    known.add(item)
                    reached.append(item)
            _bounded(reached, expr)
        return reached

    return reach


def _contains(source: Closure, wanted: Closure) -> Closure:
    def contains(m: Memory) -> bool:
        items = source(m)
        return wanted(m) in items

    return contains


BUILDERS: dict[Op, Builder] = {
    Op.LIST: _literal,
    Op.RANGE: _literal,
    Op.COUNT: _count,
    Op.CONTAINS: simple(_contains),
    Op.INDEX: simple(_index),
    Op.LAST: simple(lambda source: lambda m: items[-1] if (items := source(m)) else NOTHING),
    Op.ONLY: _only,
    Op.TOP: simple(_top),
    Op.POSITION: simple(_position),
    Op.UNIQUE: simple(lambda source: lambda m: list(dict.fromkeys(source(m)))),
    Op.REVERSE: simple(lambda source: lambda m: source(m)[::-1]),
    Op.WITHOUT: simple(_without),
    Op.ROTATE: simple(_rotate),
    Op.SUM: _sum,
    Op.MINIMUM: simple(lambda source: lambda m: min(source(m), default=NOTHING)),
    Op.MAXIMUM: simple(lambda source: lambda m: max(source(m), default=NOTHING)),
    Op.FILTER: _filter,
    Op.MAP: _map,
    Op.SORT: _ranked,
    Op.LOWEST: _ranked,
    Op.ANY: _any,
    Op.REACH: _reach,
}
