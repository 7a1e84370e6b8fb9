"""Lists that are never stored: each item goes straight from where it is made to where it is used.

A chain of `where`s and comprehensions, and the count, sum or search at its end, is thus one loop.
"""

from collections.abc import Callable, Sequence
from functools import partial

from rulewright.codegen.wasm import ranged_values
from rulewright.codegen.wasm.assembly import Fragment
from rulewright.codegen.wasm.context import Items, Sink, Source
from rulewright.codegen.wasm.evaluation import boards
from rulewright.codegen.wasm.evaluation.scope import Scope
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
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.limits import LIST_LENGTH
from rulewright.dsl.lowering.simplify import constant_items
from rulewright.interpreter.evaluation.evaluator import is_metered

YES = word(1)
_UNROLLED_ITEMS = 16
_UNROLLED_LINES = 130
_NESTED_TRIALS = 3
_LONG = 200


def source(scope: Scope, expr: Expr, metered: bool = False) -> Source:
    """A list with dice in it is worked out at once, to keep the rolls in order."""
    if is_streamed(scope, expr) and not expr.rolls:
        return lambda sink: _stream(scope, expr, sink)
    items = scope.items(expr)
    return lambda sink: each(scope, items, sink, metered)


def is_streamed(scope: Scope, expr: Expr) -> bool:
    if expr.op in (Op.LIST, Op.RANGE):
        few = len(expr.args) <= _UNROLLED_ITEMS and not any(arg.type.many for arg in expr.args)
        return few and constant_items(expr) is None
    return expr.op in (Op.FILTER, Op.MAP, Op.LINE) or scope.writes_out(expr)


def each(scope: Scope, items: Items, sink: Sink, metered: bool = False) -> int:
    out = scope.out
    if items.most == 0:
        return 0
    if items.count.known is not None and items.most <= _UNROLLED_ITEMS:
        getters = [lambda n=n: item_at(scope, items, word(n)) for n in range(items.most)]
        if _unrolled(scope, getters, sink, metered):
            return items.most
    if metered:
        scope.charge(items.count)
    elif items.most > _LONG:
        scope.set_register("effort", scope.register("effort") + items.count)
    at, end = out.variable(items.at), out.pin(items.at + items.count)
    with out.block() as done:
        out.jump(done, equal(items.count, 0))
        with out.loop() as again:
            sink(out.load(at, 0, items.bounds), YES)
            out.set(at, at + 1)
            out.jump(again, negation(equal(at, end)))
    return items.most


def item_at(scope: Scope, items: Items, index: Word) -> Word:
    """The index counts from 0, and is in range."""
    if items.known is not None and index.known is not None:
        return word(items.known[index.known])
    if items.at.known is not None:
        return scope.out.load(index, items.at.known, items.bounds)
    if index.known is not None:
        return scope.out.load(items.at, index.known, items.bounds)
    return scope.out.load(items.at + index, 0, items.bounds)


def offer(scope: Scope, value: Word, present: Word, sink: Sink) -> None:
    """Feed a value to a sink, unless it is `nothing`."""
    value = scope.out.pin(value)
    if value.bounds.is_empty or present.known == 0:
        return
    if value.bounds.optional:
        there = scope.out.pin(ranged_values.is_present(value))
        stand_in = select(there, value, value.bounds.low).within(value.bounds.present)
        value, present = scope.out.pin(stand_in), scope.out.pin(present & there)
    sink(value, present)


def _unrolled(
    scope: Scope, getters: Sequence[Callable[[], Word]], sink: Sink, metered: bool = False
) -> bool:
    """Write the sink out for each item, unless that comes to too much code."""
    context, out = scope.context, scope.out
    if context.trials >= _NESTED_TRIALS and len(getters) > 1:
        return False
    context.trials += 1
    with out.aside() as code:
        for done, get in enumerate(getters, 1):
            offer(scope, get(), YES, sink)
            if too_long := len(getters) > 1 and code.size * len(getters) > _UNROLLED_LINES * done:
                break
    context.trials -= 1
    if too_long:
        return False
    if metered and code.loops:
        scope.charge(len(getters))
    out.place(code)
    return True


def passes(scope: Scope, expr: Expr) -> tuple[Source, Callable[[Word], Word]]:
    """The list of a `FILTER`, `MAP` or `ANY`, and what gives its body for an item."""
    listed, body = expr.args

    def value(item: Word) -> Word:
        with scope.out.aside() as code:
            result = scope.bind(expr.value, item).value(body)
        if code.loops and is_streamed(scope, listed):
            scope.charge(1)
        scope.out.place(code)
        return result

    return scope.source(listed, is_metered(expr, scope.context.table)), value


def _stream(scope: Scope, expr: Expr, sink: Sink) -> int:
    if inner := scope.entered(expr):
        return inner[0].source(inner[1])(sink)
    return STREAMS[expr.op](scope, expr, sink)


def _filter(scope: Scope, expr: Expr, sink: Sink) -> int:
    listed, test = passes(scope, expr)

    def keep(item: Word, present: Word) -> None:
        kept = scope.out.either(present, lambda: test(item), lambda: word(0))
        offer(scope, item, scope.out.pin(ranged_values.truth(kept)), sink)

    return listed(keep)


def _map(scope: Scope, expr: Expr, sink: Sink) -> int:
    out = scope.out
    if expr.args[1].type.many:
        return _spliced(scope, expr, sink)
    listed, value = passes(scope, expr)

    def convert(item: Word, present: Word) -> None:
        with out.aside() as code:
            result = value(item)
        with out.when(YES if code.cheap else present):
            out.place(code)
            offer(scope, result, present if code.cheap else YES, sink)

    return listed(convert)


def _spliced(scope: Scope, expr: Expr, sink: Sink) -> int:
    out, longest = scope.out, 0
    start, total, checks = out.gap(), out.local(), list[tuple[Fragment, Word]]()

    def counted(item: Word, present: Word) -> None:
        checks.append((out.gap(), present))
        sink(item, present)

    def expand(item: Word, present: Word) -> None:
        nonlocal longest
        with out.when(present):
            if is_streamed(scope, expr.args[0]):
                scope.charge(1)
            longest = max(longest, scope.bind(expr.value, item).source(expr.args[1])(counted))

    most = scope.source(expr.args[0], True)(expand) * longest
    if most > LIST_LENGTH:
        with out.aside(start):
            out.set(total, 0)
        for check, present in checks:
            with out.aside(check):
                out.set(total, total + present)
                out.fault(less(LIST_LENGTH, total))
        out.code.faults += 1
        out.code.straight = False
    return min(most, LIST_LENGTH)


def _listed(scope: Scope, expr: Expr, sink: Sink) -> int:
    values = [scope.pinned(arg) for arg in expr.args]
    if not _unrolled(scope, [lambda value=value: value for value in values], sink):
        each(scope, stored(scope, partial(_joined, scope, values)), sink)
    return len(values)


def _range(scope: Scope, expr: Expr, sink: Sink) -> int:
    out, (low, high) = scope.out, map(scope.pinned, expr.args)
    count = out.pin(ranged_values.larger(ranged_values.widened(high) - low + 1, 0))
    out.fault(less(LIST_LENGTH, count))
    most = min(count.bounds.high, LIST_LENGTH)
    if most == 0:
        return 0
    scope.charge(ranged_values.narrowed(count))
    number = out.variable(low - 1)
    with out.when(negation(equal(count, 0))), out.loop() as again:
        out.set(number, number + 1)
        sink(number.within(Bounds(low.bounds.low, high.bounds.high)), YES)
        out.jump(again, less(number, high))
    return most


def collected(scope: Scope, expr: Expr) -> Items:
    """Any list that has no quicker way into memory."""
    if expr.op is Op.LIST:
        return stored(scope, partial(_joined, scope, expr.args))
    return stored(scope, lambda sink: _stream(scope, expr, sink))


def _joined(scope: Scope, parts: Sequence[Expr | Word], sink: Sink) -> int:
    most = 0
    for part in parts:
        if isinstance(part, Expr) and part.type.many:
            most += scope.source(part)(sink)
        else:
            offer(scope, scope.value(part) if isinstance(part, Expr) else part, YES, sink)
            most += 1
    return most


def watched(listed: Source, sink: Sink) -> tuple[int, Bounds]:
    """The most items that were fed to the sink, and their bounds."""
    bounds = EMPTY

    def watch(item: Word, present: Word) -> None:
        nonlocal bounds
        bounds |= item.bounds
        sink(item, present)

    return listed(watch), bounds


def stored(scope: Scope, listed: Source) -> Items:
    """Every item is written, and the end moves on only past those that are there."""
    out, count, writes = scope.out, scope.out.variable(0), list[tuple[Fragment, Word]]()

    def store(item: Word, present: Word) -> None:
        writes.append((out.gap(), item))
        out.code.straight = False
        out.set(count, count + present)

    most, bounds = watched(listed, store)
    at = scope.context.memory.room(most + 1)
    for write, item in writes:
        with out.aside(write):
            out.store(count, at, item)
    out.fault(less(LIST_LENGTH, count.within(Bounds(0, most))))
    return Items(word(at), count.within(Bounds(0, min(most, LIST_LENGTH))), bounds)


STREAMS: dict[Op, Callable[[Scope, Expr, Sink], int]] = {
    Op.FILTER: _filter,
    Op.MAP: _map,
    Op.LIST: _listed,
    Op.RANGE: _range,
    Op.LINE: boards.line,
}
