"""Working out the boards for one player count: their places, and the tables between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise

from rulewright.dsl import limits, typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import boards
from rulewright.dsl.graph.boards import Board, Grid, Point, Relation
from rulewright.dsl.lowering import shapes
from rulewright.dsl.lowering.shapes import Place
from rulewright.dsl.lowering.simplify import Simplifier
from rulewright.dsl.syntax import tree

_LONGEST_SIDE = 200
_DRAWN = {"squares": shapes.squares, "hexagons": shapes.hexagons, "map": shapes.towns}


class BoardMaker:
    """`chosen` has, of each board's drawings, the first that suits the settings."""

    def __init__(self, simplify: Simplifier) -> None:
        self.simplify, self.program = simplify, simplify.program
        self.places = cache(self._places)
        self.chosen: dict[str, typed.Grid] = {}
        for grid in self.program.each(typed.Grid):
            if not grid.when or simplify.known(grid.when.code, "The `when` of a grid").value:
                self.chosen.setdefault(grid.name, grid)
        for grid in self.program.each(typed.Grid):
            if grid.name not in self.chosen:
                message = f"No drawing of `{grid.name}` suits these settings."
                raise fault("no-grid", message, grid.span)

    def board(self, name: str, first: int) -> Board:
        """Its places are the pieces from `first` on."""
        grid, places = self.chosen[name], dict(enumerate(self.places(name), first))
        near: dict[int, set[int]] = {piece: set() for piece in places}
        for one, other in self._pairs(grid):
            near[first + one].add(first + other)
            near[first + other].add(first + one)
        walls = _walls(grid, places)
        for one, other in walls:
            near[one].discard(other)
        plain = grid.shape == "squares" and not self._laid_on(name)
        base = self.chosen[grid.base.name] if grid.base else grid
        bends = shapes.bends([*places.values()], self.places(base.name))
        board = Board(
            name=name,
            places={piece: place.name for piece, place in places.items()},
            labels={piece: place.label for piece, place in places.items()},
            neighbours={piece: tuple(sorted(others)) for piece, others in near.items()},
            outlines={} if plain else {piece: place.outline for piece, place in places.items()},
            bends=dict(enumerate(bends, first)) if grid.shape == "links" else {},
            family=base.name,
            aspect=shapes.HEX_ASPECT if base.shape == "hexagons" else 2,
        )
        if grid.shape not in ("squares", "hexagons"):
            return board
        squares = {piece: place.square for piece, place in places.items()}
        return Grid(
            **vars(board),
            squares=squares,
            cells={square: piece for piece, square in squares.items()},
            rows=max((row for row, _ in squares.values()), default=0),
            columns=max((column for _, column in squares.values()), default=0),
            walls=walls,
        )

    def _places(self, name: str) -> list[Place]:
        grid = self.chosen[name]
        rows = [row for row in self.program.rows.values() if row.kind.name == grid.kind.name]
        if grid.base:
            under = self.places(grid.base.name)
            if grid.shape == "links":
                return [self._link(row, grid, under) for row in rows]
            return list(shapes.borders(under, rows[0], corners=grid.shape == "corners"))
        by_code = {row.drawn_as: row for row in reversed(rows)}
        drawn = [(square, by_code[square.code]) for square in grid.squares]
        drawn += ((square, rows[0]) for square in self._plain(grid))
        if grid.shape in _DRAWN:
            return list(_DRAWN[grid.shape](drawn))
        if grid.shape == "ring" and len(drawn) < 3:
            hint = "For fewer, write `track`."
            raise fault("short-ring", "A ring has at least 3 spaces.", grid.span, hint)
        listed = [row for _, row in drawn]
        return list(shapes.spaces(listed, grid.kind.name, ring=grid.shape == "ring"))

    def _plain(self, grid: typed.Grid) -> Iterator[tree.Square]:
        """The squares that a board given by its size would be drawn with."""
        most = _LONGEST_SIDE if len(grid.size) == 2 else limits.PIECES
        size = [self.simplify.number(side.code, "A side", most, 1) for side in grid.size]
        down, across = [1, *size][-2:] if size else (0, 0)
        for row in range(1, down + 1):
            for n in range(1, across + 1):
                column = 2 * n + row if grid.shape == "hexagons" else n
                yield tree.Square(grid.span, row, column, "", False, False)

    def _link(self, row: typed.Row, links: typed.Grid, towns: list[Place]) -> Place:
        ends = []
        for end in ("from", "to"):
            cell = row.values[f"{links.kind.name}.{end}"]
            number = self.simplify.known(cell, "The end of a link").value
            ends += [t for t in towns if self.simplify.row_numbers[t.row.name] == number]
        if len(ends) < 2 or ends[0] is ends[1]:
            message = f"`{row.name}` must join two places that are drawn on the map."
            raise fault("loose-link", message, row.span, "Correct its `from` or `to`.")
        return shapes.link(row, *ends)

    def _laid_on(self, name: str) -> list[typed.Grid]:
        return [grid for grid in self.chosen.values() if grid.base and grid.base.name == name]

    def _pairs(self, grid: typed.Grid) -> Iterable[tuple[int, int]]:
        """The neighbours, by their indexes among the board's places."""
        outlines = [place.outline for place in self.places(grid.name)]
        if grid.shape in ("track", "ring"):
            return pairwise([*range(len(outlines)), *[0] * (grid.shape == "ring")])
        if grid.shape in ("edges", "links"):
            return shapes.sharing(outlines)
        if grid.shape in ("squares", "hexagons"):
            return shapes.sharing(map(frozenset, shapes.sides_of(each)) for each in outlines)
        joining = [grid.base] if grid.base else self._laid_on(grid.name)
        lines = (place.outline for board in joining for place in self.places(board.name))
        index = {point: at for at, (point,) in enumerate(outlines)}
        return ((index[a], index[b]) for line in lines for a, b in shapes.sides_of(line))


def _walls(grid: typed.Grid, places: Mapping[int, Place]) -> tuple[tuple[int, int], ...]:
    numbers, walls = {place.square: piece for piece, place in places.items()}, []
    for square in grid.squares:
        row, column = square.row, square.column
        sides = {(row, column + 1): square.wall_right, (row + 1, column): square.wall_below}
        for beyond, walled in sides.items():
            if walled and beyond in numbers:
                pair = (numbers[row, column], numbers[beyond])
                walls += [pair, pair[::-1]]
    return tuple(walls)


def relations(every: Mapping[str, Board]) -> dict[str, Relation]:
    """Places of two boards touch if the outline of one is a part of the other's.

    The ends of an edge are given as numbers, since its corners need not be a board.
    """
    found: dict[str, Relation] = {boards.NEIGHBOURS: {}, boards.ENDS: {}}
    numbers: dict[tuple[str, Point], int] = {}
    for board in every.values():
        found[boards.NEIGHBOURS] |= board.neighbours
        at_point = defaultdict(list)
        for piece, outline in board.outlines.items():
            for point in outline:
                at_point[point].append(piece)
        for piece, outline in board.outlines.items():
            if len(outline) == 1:
                numbers[board.family, outline[0]] = piece
        touching = found[boards.TOUCHING + board.name] = dict(board.neighbours)
        for other in (b for b in every.values() if b.family == board.family and b is not board):
            for piece, outline in other.outlines.items():
                near = sorted({place for point in outline for place in at_point[point]})
                pairs = ((place, set(board.outlines[place]), set(outline)) for place in near)
                touching[piece] = tuple(place for place, a, b in pairs if a <= b or b <= a)
    for board in every.values():
        for piece, outline in board.outlines.items():
            if len(outline) == 2:
                points = ((board.family, point) for point in outline)
                ends = (numbers.setdefault(p, limits.PIECES + len(numbers)) for p in points)
                found[boards.ENDS][piece] = tuple(ends)
    return found
