"""Counting out the pieces for one player count."""

from collections import Counter
from typing import NamedTuple

from rulewright.dsl import limits, typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.boards import Board, Grid, square_name
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.lowering.simplify import Simplifier, constant_items
from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tree

_LONGEST_SIDE = 200
_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))


class Piece(NamedTuple):
    row: typed.Row
    owner: int
    zone: str


def cell_value(value: Expr) -> model.Cell:
    items = constant_items(value)
    if items is not None:
        return tuple(items)
    return value.name if value.op is Op.WORDS else value.value


class Inventory:
    """Pieces are numbered kind by kind: a kind's grids in reading order, then its tables."""

    def __init__(self, program: Program, simplify: Simplifier) -> None:
        self.program = program
        self.simplify = simplify
        self.pieces: list[Piece] = []
        self.kinds: dict[str, model.Kind] = {}
        self.boards: dict[str, Board] = {}
        for name, noun in program.kinds.items():
            first = len(self.pieces)
            self._add_kind(name)
            count = len(self.pieces) - first
            self.kinds[name] = model.Kind(**vars(noun), first=first, count=count)
        simplify.learn_kinds(self.kinds)

    def rows(self) -> tuple[model.Row, ...]:
        copies = Counter(piece.row.name for piece in self.pieces)
        return tuple(
            model.Row(**vars(row.noun), kind=row.kind.name, copies=copies[name])
            for name, row in self.program.rows.items()
        )

    def printed(self) -> dict[str, dict[int, model.Cell]]:
        return {
            attribute: {
                number: cell_value(self.simplify.known(row.values[attribute], "A cell"))
                for number, row in enumerate(self.program.rows.values())
                if attribute in row.values
            }
            for attribute in self.program.printed
        }

    def _add_kind(self, kind: str) -> None:
        rows = [row for row in self.program.rows.values() if row.kind.name == kind]
        drawings = [grid for grid in self.program.each(typed.Grid) if grid.kind.name == kind]
        for grid in drawings:
            chosen = (
                not grid.when or self.simplify.known(grid.when.code, "The `when` of a grid").value
            )
            if chosen and grid.name not in self.boards:
                self._add_grid(grid, rows)
        for grid in drawings:
            if grid.name not in self.boards:
                message = f"No drawing of `{grid.name}` suits these settings."
                raise fault("no-grid", message, grid.span)
        for row in rows:
            copies = self.simplify.number(row.copies, "The number of copies", limits.PIECES)
            each = row.each_player
            for owner in range(1, self.simplify.players + 1) if each else [NOTHING]:
                self._add([Piece(row, owner, row.starts_in)] * copies, row)

    def _add_grid(self, grid: typed.Grid, rows: list[typed.Row]) -> None:
        squares = grid.squares
        if grid.size:
            down, across = (
                self.simplify.number(n.code, "A side", _LONGEST_SIDE, 1) for n in grid.size
            )
            squares = tuple(
                tree.Square(grid.span, row, column, rows[0].drawn_as, False, False)
                for row in range(1, down + 1)
                for column in range(1, across + 1)
            )
        by_code = {row.drawn_as: row for row in reversed(rows)}
        numbers = {(s.row, s.column): len(self.pieces) + at for at, s in enumerate(squares)}
        self._add([Piece(by_code[s.code], NOTHING, grid.name) for s in squares], grid)
        walls = []
        for square in squares:
            row, column = square.row, square.column
            sides = {(row, column + 1): square.wall_right, (row + 1, column): square.wall_below}
            for beyond, walled in sides.items():
                if walled and beyond in numbers:
                    pair = (numbers[row, column], numbers[beyond])
                    walls += [pair, pair[::-1]]
        walled_off, neighbours = set(walls), {}
        for (row, column), number in numbers.items():
            near = (numbers.get((row + down, column + across)) for down, across in _SIDES)
            neighbours[number] = tuple(
                n for n in near if n is not None and (number, n) not in walled_off
            )
        self.boards[grid.name] = Grid(
            name=grid.name,
            places={number: square_name(*place) for place, number in numbers.items()},
            neighbours=neighbours,
            cells=numbers,
            rows=max((square.row for square in squares), default=0),
            columns=max((square.column for square in squares), default=0),
            squares={number: place for place, number in numbers.items()},
            walls=tuple(walls),
        )

    def _add(self, pieces: list[Piece], source: tree.Node) -> None:
        self.pieces += pieces
        if len(self.pieces) > limits.PIECES:
            message = f"With these the game has over {limits.PIECES:,} pieces."
            raise fault("too-many-pieces", message, source.span)
