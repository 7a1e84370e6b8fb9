"""The evaluator's operations on grids. A piece of a grid's kind that is elsewhere has no place."""

from typing import TYPE_CHECKING

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.closures import Builder, Closure
from rulewright.interpreter.tabletop import Memory

if TYPE_CHECKING:
    from rulewright.interpreter.evaluator import Evaluator

_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))


class Geometry:
    def __init__(self, graph: Graph) -> None:
        grids = graph.grids.values()
        self.places = {p: (g.name, *at) for g in grids for p, at in g.squares.items()}
        self.squares = {place: piece for piece, place in self.places.items()}
        self.walls = {wall for grid in grids for wall in grid.walls}
        self.neighbours = {
            piece: [n for side in _SIDES if (n := self.step(piece, *side)) != NOTHING]
            for piece in self.places
        }

    def step(self, square: int, down: int, across: int) -> int:
        """The square that far away. Only a wall directly between the two blocks the way."""
        if square not in self.places or not (down or across):
            return NOTHING
        grid, row, column = self.places[square]
        found = self.squares.get((grid, row + down, column + across), NOTHING)
        return NOTHING if (square, found) in self.walls else found


def _cell(evaluator: "Evaluator", expr: Expr) -> Closure:
    (row, column), squares, grid = evaluator.closures(expr), evaluator.geometry.squares, expr.name
    return lambda m: squares.get((grid, row(m), column(m)), NOTHING)


def _coordinate(evaluator: "Evaluator", expr: Expr) -> Closure:
    square, places, axis = (
        evaluator.required(expr.args[0], expr),
        evaluator.table.squares,
        expr.value,
    )

    def coordinate(m: Memory) -> int:
        if (place := places.get(square(m))) is None:
            raise fault("off-grid", f"`{expr.span.text}` is of a piece on no grid.", expr.span)
        return place[axis]

    return coordinate


def _neighbours(evaluator: "Evaluator", expr: Expr) -> Closure:
    square, neighbours = evaluator.required(expr.args[0], expr), evaluator.geometry.neighbours
    return lambda m: neighbours.get(square(m), [])


def _line(evaluator: "Evaluator", expr: Expr) -> Closure:
    start, step = evaluator.required(expr.args[0], expr), evaluator.geometry.step
    (_, down, across, going), at = evaluator.closures(expr), evaluator.temporary(expr.value)

    def line(m: Memory) -> list[int]:
        square, way, squares = start(m), (down(m), across(m)), []
        while (square := step(square, *way)) != NOTHING:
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
