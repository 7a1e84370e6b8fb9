"""The code for lists that lie in memory. Where it can, it points at words already there."""

from collections.abc import Callable
from dataclasses import replace

from rulewright.codegen.wasm import ranged_values
from rulewright.codegen.wasm.context import Items, Sink, bounds_of
from rulewright.codegen.wasm.evaluation import scalars, streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.facts import Shape
from rulewright.codegen.wasm.ranged_values import (
    EMPTY,
    Bounds,
    Word,
    equal,
    less,
    negation,
    select,
    word,
)
from rulewright.codegen.wasm.runtime import lists as runtime
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING
from rulewright.dsl.limits import LIST_LENGTH
from rulewright.dsl.lowering.simplify import constant_items

Builder = Callable[[Scope, Expr], Items | None]
_WRITTEN_OUT = 16


def copy(scope: Scope, to: Word, items: Items) -> None:
    """The two may overlap if `to` is the lower."""
    if items.count.known is not None and items.most <= _WRITTEN_OUT:
        for n in range(items.most):
            scope.out.store(to, n, streams.item_at(scope, items, word(n)))
    else:
        routine = runtime.copy_few if items.most <= runtime.MANY else runtime.copy
        scope.run(routine, to, items.at, items.count)


def snapshot(scope: Scope, items: Items) -> Items:
    """A list that stays as it is while the state changes."""
    if items.at.bounds.least >= scope.graph.layout.size:
        return items
    copy(scope, to := _room(scope, items.most), items)
    return replace(items, at=to)


def distinct(scope: Scope, items: Items) -> Items:
    out, bounds = scope.out, items.bounds
    if bounds.high - bounds.low >= 64:
        to = _room(scope, items.most)
        count = scope.run(runtime.unique, to, items.at, items.count)
        return Items(to, count.within(Bounds(0, items.most)), bounds)
    met = out.variable(word(0, True))

    def new_ones(sink: Sink) -> int:
        def keep(item: Word, _present: Word) -> None:
            bit = out.pin(word(1, True) << item - bounds.low)
            sink(item, out.snapshot(equal(met & bit, 0)))
            out.set(met, met | bit)

        return streams.each(scope, items, keep)

    return streams.stored(scope, new_ones)


def listed_at(scope: Scope, at: Word, plus: int, most: int, bounds: Bounds) -> Items:
    """A list that is stored as its length and then its items."""
    count = scope.out.load(at, plus, Bounds(0, most))
    return Items(scope.out.pin(at + (plus + 1)), count, bounds)


def _room(scope: Scope, most: int) -> Word:
    return word(scope.context.memory.room(most + 1))


def _read(scope: Scope, expr: Expr) -> Items:
    (offset, origin), variable = scalars.place(scope, expr), scope.graph.variables[expr.name]
    fixed = variable.role == "zone" and variable.type.of not in scope.facts.moving
    if fixed and offset.known is not None:
        opening, at = scope.graph.layout.opening, origin + offset.known
        return scope.context.constant_list(opening[at + 1 : at + 1 + opening[at]] if at > 0 else ())
    most = scope.context.table.slots[expr.name].capacity
    return listed_at(scope, offset, origin, most, scope.facts.of_type(variable.type))


def _printed(scope: Scope, expr: Expr) -> Items:
    printed = scope.graph.printed[expr.name].items()
    cells = {row: cell for row, cell in printed if isinstance(cell, tuple)}
    places = {row: scope.context.memory.constant([len(cell), *cell]) for row, cell in cells.items()}
    every = [item for cell in cells.values() for item in cell]
    most, bounds = max(map(len, cells.values()), default=0), bounds_of(every) if every else EMPTY
    return listed_at(scope, scalars.printed(scope, expr, places), 0, most, bounds)


def _literal(scope: Scope, expr: Expr) -> Items | None:
    known = constant_items(expr)
    return None if known is None else scope.context.constant_list(known)


def _either(
    scope: Scope, condition: Word, yes: Callable[[], Items], no: Callable[[], Items]
) -> Items:
    if condition.known is not None:
        return yes() if condition.known else no()
    out, sides = scope.out, list[Items]()
    at = out.local()

    def side(build: Callable[[], Items]) -> Word:
        sides.append(items := build())
        out.set(at, items.at)
        return items.count

    count = out.either(condition, lambda: side(yes), lambda: side(no), eager=False)
    a, b = sides
    return Items(at.within(a.at.bounds | b.at.bounds), count, a.bounds | b.bounds)


def _if(scope: Scope, expr: Expr) -> Items:
    test, yes, no = expr.args
    return _either(scope, scope.value(test), lambda: scope.items(yes), lambda: scope.items(no))


def _or_else(scope: Scope, expr: Expr) -> Items:
    items = scope.items(expr.args[0])
    return _either(scope, equal(items.count, 0), lambda: scope.items(expr.args[1]), lambda: items)


def _top(scope: Scope, expr: Expr) -> Items:
    out, items, wanted = scope.out, scope.items(expr.args[0]), scope.pinned(expr.args[1])
    count = out.pin(ranged_values.smaller(out.pin(ranged_values.larger(wanted, 0)), items.count))
    skipped = (items.count - count).within(Bounds(0, items.most))
    return Items(out.pin(items.at + skipped), count, items.bounds)


def _unique(scope: Scope, expr: Expr) -> Items:
    items = scope.items(expr.args[0])
    return (
        items if Shape.DISTINCT in scope.facts.shape(expr.args[0], {}) else distinct(scope, items)
    )


def _turned(scope: Scope, expr: Expr) -> Items:
    """`REVERSE` or `ROTATE`."""
    items, first = scope.items(expr.args[0]), [scope.pinned(arg) for arg in expr.args[1:]]
    if (known := items.known) and first and len(known) <= _WRITTEN_OUT:
        # Every rotation of a short list is a stretch of it written twice.
        twice = scope.context.memory.constant([*known, *known])
        start = word(twice)
        for n, value in reversed(list(enumerate(known))):
            start = scope.out.pin(select(equal(first[0], value), twice + n, start))
        return Items(start, items.count, items.bounds)
    to = _room(scope, items.most)
    scope.run(runtime.rotate if first else runtime.reverse, to, items.at, items.count, *first)
    return Items(to, items.count, items.bounds)


def _drops_its_first(scope: Scope, listed: Expr, unwanted: Expr) -> bool:
    """As in `players_after`: a known list is turned to start with a value, which is left out."""
    if (listed.op, unwanted.op) != (Op.ROTATE, Op.LIST) or len(unwanted.args) != 1:
        return False
    (whole, first), (dropped,) = listed.args, unwanted.args
    known = constant_items(whole)
    if not (known and first.op is dropped.op is Op.TEMPORARY and first.value == dropped.value):
        return False
    bounds = scope.value(first).bounds
    return not bounds.optional and list(known) == list(range(bounds.low, bounds.high + 1))


def _without(scope: Scope, expr: Expr) -> Items:
    items = scope.items(expr.args[0])
    if _drops_its_first(scope, *expr.args):
        return Items(scope.out.pin(items.at + 1), items.count - 1, items.bounds)
    unwanted = scope.items(expr.args[1])
    to = _room(scope, items.most)
    count = scope.run(runtime.without, to, items.at, items.count, unwanted.at, unwanted.count)
    return Items(to, count.within(Bounds(0, items.most)), items.bounds)


def _ranked(scope: Scope, expr: Expr) -> Items:
    """With one item or none there is nothing to compare, and no key is worked out."""
    out, items = scope.out, scope.items(expr.args[0])

    def key(item: Word) -> Word:
        return scope.bind(expr.value, item).pinned(expr.args[1])

    def sort() -> Items:
        to, keys, count = _room(scope, items.most), _room(scope, items.most), out.variable(0)

        def note(item: Word, _present: Word) -> None:
            out.store(count, keys.bounds.low, key(item))
            out.set(count, count + 1)

        streams.each(scope, items, note, metered=True)
        scope.run(runtime.sort_by_keys, to, items.at, keys, items.count)
        return Items(to, items.count, items.bounds)

    def lowest() -> Items:
        to, best, count = _room(scope, items.most), out.variable(LARGEST), out.variable(0)

        def compare(item: Word, _present: Word) -> None:
            rank = key(item)
            out.set(count, select(less(rank, best), 0, count))
            out.set(best, ranged_values.smaller(best, rank))
            out.store(count, to.bounds.low, item)
            out.set(count, count + equal(rank, best))

        streams.each(scope, items, compare, metered=True)
        return Items(to, count.within(Bounds(1, items.most)), items.bounds)

    ranking = sort if expr.op is Op.SORT else lowest
    return _either(scope, less(1, items.count), ranking, lambda: items)


def distance(scope: Scope, expr: Expr) -> Word:
    out, goal = scope.out, scope.pinned(expr.args[2])
    found, steps, further = out.variable(NOTHING), out.variable(-1), out.variable(0)

    def is_goal(item: Word, done: Word, count: Word) -> Word:
        """`further` is where the items start that are one more step away."""
        out.set(steps, steps + equal(done, further))
        out.set(further, select(equal(done, further), count, further))
        out.set(found, select(equal(item, goal), steps, NOTHING))
        return equal(item, goal)

    _reach(scope, expr, is_goal)
    return found.within(Bounds(0, LIST_LENGTH, True))


def _reach(scope: Scope, expr: Expr, stops: Callable[..., Word] = lambda *_: word(0)) -> Items:
    """`stops` is given each item in turn, how many came before it, and how many are found."""
    out, bounds = scope.out, scope.facts.of_type(expr.args[0].type)
    most = min(max(bounds.high - bounds.low + 1, 0), LIST_LENGTH)
    dense = most < LIST_LENGTH
    marks = scope.context.memory.room(2 * most if dense else runtime.HASH_SIZE << runtime.HASH_BITS)
    start, to = scope.source(expr.args[0]), _room(scope, most).bounds.low
    stamp, count, done = scope.run(runtime.new_stamp), out.variable(0), out.variable(0)

    def add(item: Word, present: Word) -> None:
        out.store(count, to, item)
        if dense:
            place = (item - bounds.low) * 2
            mark = out.load(place, marks, wide=True)
            out.store(place, marks, select(present, stamp, mark))
            out.set(count, count + (present & negation(equal(mark, stamp))))
            return
        with out.when(present):
            tally = scope.run(runtime.tally, marks, runtime.HASH_BITS, stamp, item)
            out.set(count, count + equal(out.load(tally), 0))
            out.store(tally, 0, 1)
            out.fault(less(LIST_LENGTH, count))

    start(add)
    with out.block() as finished, out.loop() as again:
        out.jump(finished, equal(done, count))
        inner = scope.bind(expr.value, item := out.load(done, to, bounds))
        out.jump(finished, stops(item, done, count))
        inner.source(expr.args[1], True)(add)
        scope.set_register("effort", scope.register("effort") + 1)
        out.set(done, done + 1)
        out.jump(again)
    return Items(word(to), count.within(Bounds(0, most)), bounds)


BUILDERS: dict[Op, Builder] = {
    Op.READ: _read,
    Op.PRINTED: _printed,
    Op.LIST: _literal,
    Op.RANGE: _literal,
    **dict.fromkeys((Op.TEMPORARY, Op.LET, Op.CALL), Scope.named),
    Op.IF: _if,
    Op.OR_ELSE: _or_else,
    Op.TOP: _top,
    Op.UNIQUE: _unique,
    Op.REVERSE: _turned,
    Op.ROTATE: _turned,
    Op.WITHOUT: _without,
    Op.SORT: _ranked,
    Op.LOWEST: _ranked,
    Op.REACH: _reach,
}
