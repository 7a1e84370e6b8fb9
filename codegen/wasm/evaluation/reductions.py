"""The code for operations that go through a list and give one value."""

from collections.abc import Callable
from functools import reduce

from rulewright.codegen.wasm import ranged_values
from rulewright.codegen.wasm.assembly import Fragment
from rulewright.codegen.wasm.context import Source
from rulewright.codegen.wasm.evaluation import scalars, streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import (
    EMPTY,
    TRUTH,
    Bounds,
    Word,
    equal,
    negation,
    select,
    word,
)
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING

_WORTH_STOPPING = 60  # lines


def _search(scope: Scope, listed: Source, test: Callable[[Word, Word], Word]) -> Word:
    """Whether `test` holds for an item. A test with any effect is not run after the first yes.

    The list itself is left unfinished only if no fault could lie in the rest of it.
    """
    out, own_faults = scope.out, 0
    found, skips, stops = out.variable(0), list[tuple[Fragment, str]](), list[Fragment]()

    def attempt(item: Word, present: Word) -> None:
        nonlocal own_faults
        with out.aside() as code:
            out.set(found, found | test(item, present))
        own_faults += code.faults
        if code.straight:
            out.place(code)
        else:
            with out.block() as skip:
                skips.append((out.gap(), skip))
                out.place(code)
        stops.append(out.gap())

    with out.aside() as whole:
        listed(attempt)
    if whole.straight and whole.size <= _WORTH_STOPPING:
        out.place(whole)
    elif whole.faults != own_faults:
        for gap, skip in skips:
            with out.aside(gap):
                out.jump(skip, found)
        out.place(whole)
    else:
        with out.block() as done:
            for gap in stops:
                with out.aside(gap):
                    out.jump(done, found)
            out.place(whole)
    return found.within(TRUTH)


def _any(scope: Scope, expr: Expr) -> Word:
    listed, test = streams.passes(scope, expr)

    def holds(item: Word, present: Word) -> Word:
        return ranged_values.truth(scope.out.either(present, lambda: test(item), lambda: word(0)))

    return _search(scope, listed, holds)


def _contains(scope: Scope, expr: Expr) -> Word:
    zone, wanted = expr.args
    if zone.op is Op.READ and scope.graph.variables[zone.name].role == "zone":
        (offset, origin), piece = scalars.place(scope, zone), scope.pinned(wanted)

        def is_there() -> Word:
            return equal(scope.out.load(piece, scope.context.table.places), offset + origin)

        return scope.out.either(ranged_values.is_nothing(piece), lambda: word(0), is_there)
    listed, value = scope.source(zone), scope.pinned(wanted)
    return _search(scope, listed, lambda item, present: present & equal(item, value))


def _position(scope: Scope, expr: Expr) -> Word:
    out, listed, value = scope.out, scope.source(expr.args[0]), scope.pinned(expr.args[1])
    passed, place = out.variable(0), out.variable(NOTHING)

    def is_it(item: Word, present: Word) -> Word:
        out.set(passed, passed + present)
        match = out.snapshot(present & equal(item, value))
        out.set(place, select(match & ranged_values.is_nothing(place), passed, place))
        return match

    _search(scope, listed, is_it)
    return place.within(Bounds(1, LARGEST, True))


def _first(scope: Scope, listed: Source) -> Word:
    out, bounds = scope.out, EMPTY
    first = out.variable(NOTHING)

    def keep(item: Word, present: Word) -> Word:
        nonlocal bounds
        bounds |= item.bounds
        out.set(first, select(present & ranged_values.is_nothing(first), item, first))
        return present

    _search(scope, listed, keep)
    return first.within(bounds.maybe)


def _index(scope: Scope, expr: Expr) -> Word:
    listed, out = expr.args[0], scope.out
    is_first = expr.op is Op.INDEX and (expr.args[1].op, expr.args[1].value) == (Op.CONST, 1)
    if is_first and streams.is_streamed(scope, listed):
        return _first(scope, scope.source(listed))
    items = scope.items(listed)
    index = out.pin((scope.value(expr.args[1]) if expr.op is Op.INDEX else items.count) - 1)
    inside = out.pin(ranged_values.below(index, items.count))
    if inside.known == 0 or items.most == 0:
        return word(NOTHING)
    safe = index if index.known is not None else select(inside, index, 0)
    return select(inside, streams.item_at(scope, items, safe), NOTHING)


def _only(scope: Scope, expr: Expr) -> Word:
    items = scope.items(expr.args[0])
    scope.out.fault(negation(equal(items.count, 1)))
    return streams.item_at(scope, items, word(0)) if items.most else word(NOTHING)


def _count(scope: Scope, expr: Expr) -> Word:
    if not streams.is_streamed(scope, expr.args[0]):
        return scope.items(expr.args[0]).count
    listed, count = scope.source(expr.args[0]), scope.out.variable(0)
    most = listed(lambda _item, present: scope.out.set(count, count + present))
    return count.within(Bounds(0, most))


def _equal(scope: Scope, expr: Expr) -> Word:
    """Whether a list is empty is known from its first item."""
    left, right = expr.args
    tests_emptiness = (left.op, right.op, right.value) == (Op.COUNT, Op.CONST, 0)
    if tests_emptiness and streams.is_streamed(scope, left.args[0]):
        return negation(_search(scope, scope.source(left.args[0]), lambda _item, present: present))
    return scalars.BUILDERS[Op.EQUAL](scope, expr)


def _sum(scope: Scope, expr: Expr) -> Word:
    out, listed = scope.out, scope.source(expr.args[0])
    total = out.variable(word(0, True))
    most, each = streams.watched(
        listed, lambda item, present: out.set(total, total + item * present)
    )
    return scalars.checked(
        scope, total.within(Bounds(min(each.low, 0) * most, max(each.high, 0) * most))
    )


def _extreme(scope: Scope, expr: Expr) -> Word:
    out, listed = scope.out, expr.args[0]
    better = ranged_values.smaller if expr.op is Op.MINIMUM else ranged_values.larger
    sure = all(part.type.is_plain and not part.type.optional for part in listed.args)
    if listed.op is Op.LIST and listed.args and sure:
        return reduce(lambda a, b: out.pin(better(a, b)), map(scope.pinned, listed.args))
    source = scope.source(listed)
    best, some = out.variable(LARGEST if expr.op is Op.MINIMUM else NOTHING), out.variable(0)

    def compare(item: Word, present: Word) -> None:
        out.set(best, select(present, better(best, item), best))
        out.set(some, some | present)

    bounds = streams.watched(source, compare)[1]
    return select(some, best, NOTHING).within(bounds.maybe)


BUILDERS: dict[Op, scalars.Builder] = {
    Op.ANY: _any,
    Op.CONTAINS: _contains,
    Op.POSITION: _position,
    Op.INDEX: _index,
    Op.LAST: _index,
    Op.ONLY: _only,
    Op.COUNT: _count,
    Op.EQUAL: _equal,
    Op.SUM: _sum,
    Op.MINIMUM: _extreme,
    Op.MAXIMUM: _extreme,
}
