"""The code for boards. Their tables are known before play, so nearly all is looked up."""

from collections.abc import Callable

from rulewright.codegen.wasm.context import Items, Sink
from rulewright.codegen.wasm.evaluation.scalars import Builder, checked
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import (
    ANY_WIDE,
    Bounds,
    Word,
    below,
    equal,
    is_nothing,
    negation,
    select,
    truth,
    word,
)
from rulewright.codegen.wasm.runtime import trails
from rulewright.dsl.graph.boards import Grid
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING

_STEPS_WITHOUT_A_BRANCH = 2


def _square_at(scope: Scope, grid: Grid, row: Word, column: Word) -> Word:
    out, size = scope.out, grid.rows * grid.columns
    down, across = out.pin(row - 1), out.pin(column - 1)
    inside = out.pin(below(down, grid.rows) & below(across, grid.columns))
    index = select(inside, down * grid.columns + across, size)
    low, high = max(index.bounds.least, 0), min(index.bounds.high, size)
    squares = {(r - 1) * grid.columns + c - 1: piece for piece, (r, c) in grid.squares.items()}
    return scope.looked_up(squares, index.within(Bounds(low, high)), NOTHING)


def _cell(scope: Scope, expr: Expr) -> Word:
    return _square_at(scope, scope.graph.grids[expr.name], *map(scope.value, expr.args))


def _axis(scope: Scope, square: Word, axis: int) -> Word:
    places = (each for grid in scope.graph.grids.values() for each in grid.squares.items())
    return scope.looked_up({piece: place[axis] for piece, place in places}, square, NOTHING)


def _coordinate(scope: Scope, expr: Expr) -> Word:
    return scope.present(_axis(scope, scope.required(expr.args[0]), expr.value))


def _related(scope: Scope, expr: Expr) -> Items:
    square, neighbours = scope.required(expr.args[0]), scope.graph.relations[expr.name]
    if square.known is not None:
        return scope.context.constant_list(neighbours.get(square.known, ()))
    pieces = range(square.bounds.low, square.bounds.high + 1)
    width = max(map(len, neighbours.values()), default=0)
    rows = ([*neighbours.get(piece, ()), *[0] * width][:width] for piece in pieces)
    first = scope.context.memory.constant(each for row in rows for each in row)
    count = scope.looked_up({piece: len(near) for piece, near in neighbours.items()}, square, 0)
    at = scope.out.pin((square - pieces.start) * width + first)
    return Items(at, count, scope.facts.of_type(expr.type))


def line(scope: Scope, expr: Expr, sink: Sink) -> int:
    out, bounds = scope.out, scope.facts.of_type(expr.type)
    start, down, across = scope.required(expr.args[0]), *map(scope.pinned, expr.args[1:3])
    grids = [
        g for g in scope.graph.grids.values() if scope.graph.variables[g.name].type == expr.type
    ]
    most = max((max(grid.rows, grid.columns) - 1 for grid in grids), default=0)
    scope = scope.knowing(expr.args[0], start)

    def passes(square: Word) -> Word:
        return truth(scope.bind(expr.value, square.within(bounds)).value(expr.args[3]))

    # Most lines stop within a step or two, at random, so those are better taken with no branch.
    with out.aside() as trial:
        passes(start)
    is_plain = trial.cheap and down.known is not None and across.known is not None
    last, goes_on = start, word(1)
    for _ in range(min(most, _STEPS_WITHOUT_A_BRANCH) * is_plain):
        onward = out.pin(_step(scope, grids, last, down, across))
        last = out.pin(select(is_nothing(onward), last, onward).within(bounds))
        goes_on = out.pin(goes_on & negation(is_nothing(onward)) & passes(last))
        sink(last, goes_on)
    with out.when(word(0) if is_plain and most <= _STEPS_WITHOUT_A_BRANCH else goes_on):
        square = out.variable(last)
        with out.block() as done, out.loop() as again:
            out.set(square, _step(scope, grids, square.within(bounds), down, across))
            out.jump(done, is_nothing(square))
            out.jump(done, negation(passes(square)))
            sink(square.within(bounds), word(1))
            out.jump(again)
    return most


def _step(scope: Scope, grids: list[Grid], square: Word, down: Word, across: Word) -> Word:
    out = scope.out
    if down.known is not None and across.known is not None:
        onward = {p: g.step(p, down.known, across.known) for g in grids for p in g.squares}
        return scope.looked_up(onward, square, NOTHING)
    row, column = (out.pin(_axis(scope, square, n) + by) for n, by in enumerate((down, across)))
    found = word(NOTHING)
    for grid in grids:
        on_it = scope.looked_up(dict.fromkeys(grid.squares, 1), square, 0)
        found = out.pin(select(on_it, _square_at(scope, grid, row, column), found))
    blocked, walls = equal(found, square), sorted(wall for grid in grids for wall in grid.walls)
    while walls:
        # One wall of each square at a time.
        beyond = dict(walls)
        blocked |= equal(found, scope.looked_up(beyond, square, NOTHING))
        walls = [(near, far) for near, far in walls if beyond[near] != far]
    return select(blocked, NOTHING, found)


def _trail(scope: Scope, expr: Expr) -> Word:
    links = scope.items(expr.args[0])
    scope.out.code.loops += 1
    used = scope.context.memory.room(links.most + 1)
    return checked(scope, scope.run(trails.longest, links.at, links.count, used).within(ANY_WIDE))


VALUES: dict[Op, Builder] = {Op.CELL: _cell, Op.COORDINATE: _coordinate, Op.TRAIL: _trail}
ITEMS: dict[Op, Callable[[Scope, Expr], Items | None]] = {Op.RELATED: _related}
