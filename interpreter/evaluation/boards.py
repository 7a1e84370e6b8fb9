"""The evaluator's operations on boards."""

from collections import defaultdict

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING
from rulewright.interpreter.evaluation.evaluator import (
    Builder,
    Closure,
    Evaluator,
    metered,
    overflow,
)
from rulewright.interpreter.tabletop import Memory


def _cell(evaluator: Evaluator, expr: Expr) -> Closure:
    (row, column), cells = evaluator.closures(expr), evaluator.graph.grids[expr.name].cells
    return lambda m: cells.get((row(m), column(m)), NOTHING)


def _coordinate(evaluator: Evaluator, expr: Expr) -> Closure:
    square, axis = evaluator.required(expr.args[0], expr), expr.value
    places = {p: at for grid in evaluator.graph.grids.values() for p, at in grid.squares.items()}

    def coordinate(m: Memory) -> int:
        if (place := places.get(square(m))) is None:
            raise fault("off-grid", f"`{expr.span.text}` is of a piece on no grid.", expr.span)
        return place[axis]

    return coordinate


def _related(evaluator: Evaluator, expr: Expr) -> Closure:
    key = evaluator.required(expr.args[0], expr)
    table = {each: list(items) for each, items in evaluator.graph.relations[expr.name].items()}
    return lambda m: table.get(key(m), [])


def _distance(evaluator: Evaluator, expr: Expr) -> Closure:
    (start, onward, goal), at = evaluator.closures(expr), evaluator.temporary(expr.value)
    onward = metered(onward, expr)

    def distance(m: Memory) -> int:
        wanted, steps = goal(m), dict.fromkeys(start(m), 0)
        reached = list(steps)
        for place in reached:
            if place == wanted:
                return steps[place]
            m[at] = place
            for near in onward(m):
                if near not in steps:
                    steps[near] = steps[place] + 1
                    reached.append(near)
        return NOTHING

    return distance


def _trail(evaluator: Evaluator, expr: Expr) -> Closure:
    """Tries every trail, and is charged for the whole list at each end that it comes to."""
    (listed,) = evaluator.closures(expr)

    def longest(m: Memory) -> int:
        links, ways = listed(m), defaultdict(list)
        charge = metered(lambda _: links, expr)
        for at in range(0, len(links), 3):
            one, other, length = links[at : at + 3]
            for end, far in {one: other, other: one}.items():
                ways[end].append((1 << at // 3, far, length))
        best, waiting = 0, [(end, 0, 0) for end in ways]
        while waiting:
            end, used, total = waiting.pop()
            charge(m)
            best = max(best, total)
            waiting += [(far, used | bit, total + n) for bit, far, n in ways[end] if not used & bit]
        if best > LARGEST:
            raise overflow(expr)
        return best

    return longest


def _line(evaluator: Evaluator, expr: Expr) -> Closure:
    start = evaluator.required(expr.args[0], expr)
    grids = {square: grid for grid in evaluator.graph.grids.values() for square in grid.squares}
    (_, down, across, going), at = evaluator.closures(expr), evaluator.temporary(expr.value)

    def line(m: Memory) -> list[int]:
        square, way, squares = start(m), (down(m), across(m)), []
        while square in grids and (square := grids[square].step(square, *way)) != NOTHING:
            m[at] = square
            if not going(m):
                break
            squares.append(square)
        return squares

    return line


BUILDERS: dict[Op, Builder] = {
    Op.CELL: _cell,
    Op.COORDINATE: _coordinate,
    Op.RELATED: _related,
    Op.DISTANCE: _distance,
    Op.TRAIL: _trail,
    Op.LINE: _line,
}
