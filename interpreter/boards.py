"""The evaluator's operations on boards."""

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.evaluator import Builder, Closure, Evaluator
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


def _neighbours(evaluator: Evaluator, expr: Expr) -> Closure:
    square, neighbours = evaluator.required(expr.args[0], expr), evaluator.table.neighbours
    return lambda m: neighbours.get(square(m), [])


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
    Op.NEIGHBOURS: _neighbours,
    Op.LINE: _line,
}
