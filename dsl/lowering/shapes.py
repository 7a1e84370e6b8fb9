"""The places of each shape of board, before they are numbered as pieces."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, pairwise
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.graph.boards import Outline, Point, middle, rectangle, square_name
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

HEX_ASPECT = math.sqrt(3)
_HEXAGON = ((0, -4), (6, -2), (6, 2), (0, 4), (-6, 2), (-6, -2))
# By how many sides a cell has, the names of its corners, and of the edges clockwise from each.
_CORNERS = {
    4: ("north-west", "north-east", "south-east", "south-west"),
    6: ("north", "north-east", "south-east", "south", "south-west", "north-west"),
}
_EDGES = {
    4: ("north", "east", "south", "west"),
    6: ("north-east", "east", "south-east", "south-west", "west", "north-west"),
}
_WIDE, _HIGH = 8, 4  # a square
_MAP_ACROSS, _MAP_DOWN = 12, 5
_BESIDE_A_NAME = 10  # characters, for what is in a town and for a link to the next
_BENDS, _CLEARANCE = (0, 4, -4, 8, -8), 2.5  # in steps across, which are half a step down
_SPACES_IN_A_ROW = 9


class Place(NamedTuple):
    """`square` is its row and column, on a grid."""

    row: typed.Row
    name: str
    label: str
    outline: Outline
    square: tuple[int, int] = (0, 0)


def squares(drawn: Iterable[tuple[tree.Square, typed.Row]]) -> Iterator[Place]:
    for square, row in drawn:
        outline = rectangle(square.column * _WIDE, square.row * _HIGH, _WIDE, _HIGH)
        yield _cell(row, square.row, square.column, outline)


def hexagons(drawn: Iterable[tuple[tree.Square, typed.Row]]) -> Iterator[Place]:
    """A column of the drawing is half a hexagon wide. Letters count along each row."""
    along = Counter[int]()
    for square, row in drawn:
        along[square.row] += 1
        outline = tuple((6 * square.column + x, 6 * square.row + y) for x, y in _HEXAGON)
        yield _cell(row, square.row, along[square.row], outline)


def _cell(row: typed.Row, down: int, across: int, outline: Outline) -> Place:
    name = square_name(down, across)
    return Place(row, name, name.upper(), outline, (down, across))


def borders(cells: Sequence[Place], row: typed.Row, *, corners: bool) -> Iterable[Place]:
    """The corners, or else the edges. Each is named for the first cell that has it.

    A hex has both a corner and an edge to its north-east, and their names must differ.
    """
    found: dict[frozenset[Point], Place] = {}
    for cell in cells:
        ways = (_CORNERS if corners else _EDGES)[len(cell.outline)]
        for way, side in zip(ways, sides_of(cell.outline), strict=True):
            outline, name = side[:1] if corners else side, f"{cell.name}_{way.replace('-', '')}"
            label = f"{cell.label} {way} {'corner' if corners else 'edge'}"
            place = Place(row, name if corners else f"{name}_edge", label, outline)
            found.setdefault(frozenset(outline), place)
    return found.values()


def towns(drawn: Sequence[tuple[tree.Square, typed.Row]]) -> Iterator[Place]:
    """The columns are wide enough for the names that stand side by side."""
    across = _MAP_ACROSS
    for (left, one), (right, other) in pairwise(drawn):
        if left.row == right.row:
            room = len(one.noun.label + other.noun.label) // 2 + _BESIDE_A_NAME
            across = max(across, room // (right.column - left.column))
    for square, row in drawn:
        point = (square.column * across, square.row * _MAP_DOWN)
        yield Place(row, row.name, row.noun.label, (point,))


def link(row: typed.Row, start: Place, end: Place) -> Place:
    label = row.noun.label if row.cell("label") else f"{start.label} to {end.label}"
    return Place(row, row.name, label, start.outline + end.outline)


def bends(links: Sequence[Place], towns: Sequence[Place]) -> Iterator[Point]:
    """A point for each link to pass, so that it hides behind no town and no link beside it."""
    taken = set[tuple[frozenset[Point], Point]]()
    for link in links:
        start, end = (complex(x, 2 * y) for x, y in sorted(link.outline))
        others = (town.outline[0] for town in towns if town.outline[0] not in link.outline)
        near = [complex(x, 2 * y) for x, y in others]
        aside, (x, y) = 1j * (end - start) / abs(end - start), middle(link.outline)
        ways = [(x + round(far * aside.real), y + round(far * aside.imag / 2)) for far in _BENDS]
        free = [way for way in ways if (frozenset(link.outline), way) not in taken] or ways
        clear = (way for way in free if _is_clear(start, complex(way[0], 2 * way[1]), end, near))
        taken.add((frozenset(link.outline), bend := next(clear, free[0])))
        yield bend


def _is_clear(start: complex, bend: complex, end: complex, towns: Sequence[complex]) -> bool:
    for tip in (start, end):
        for town in towns if tip != bend else ():
            along = min(1, max(0, ((town - tip) / (bend - tip)).real))
            if abs(tip + along * (bend - tip) - town) < _CLEARANCE:
                return False
    return True


def spaces(rows: Sequence[typed.Row], kind: str, *, ring: bool) -> Iterator[Place]:
    """A space goes by its number, unless it is the only one of its row."""
    uses, noun = Counter(row.name for row in rows), spoken(kind).lower()
    for number, row, outline in zip(count(1), rows, _around(len(rows)) if ring else _winding()):
        if uses[row.name] == 1 < len(uses):
            yield Place(row, row.name, row.noun.label, outline)
        else:
            yield Place(row, f"{noun.replace(' ', '_')}_{number}", f"{noun} {number}", outline)


def _winding() -> Iterator[Outline]:
    """To and fro, with one space at each bend, so that only neighbours touch."""
    for lap in count():
        columns = range(_SPACES_IN_A_ROW)[:: -1 if lap % 2 else 1]
        for x, y in [*((x, 2 * lap) for x in columns), (columns[-1], 2 * lap + 1)]:
            yield rectangle(x * _WIDE, y * _HIGH, _WIDE, _HIGH)


def _around(length: int) -> Iterator[Outline]:
    """Clockwise round a rectangle. Of an odd number, the last is twice the size."""
    half = (length + 1) // 2
    right = min(_SPACES_IN_A_ROW - 1, (half + 1) // 2)
    bottom = half - right
    path = [*((x, 0) for x in range(right)), *((right, y) for y in range(bottom))]
    path += [(right - x, bottom - y) for x, y in path]
    for number, (x, y) in enumerate(path[:length], 1):
        end_x, end_y = path[-1] if number == length else (x, y)
        wide, high = (x - end_x + 1) * _WIDE, (y - end_y + 1) * _HIGH
        yield rectangle(end_x * _WIDE, end_y * _HIGH, wide, high)


def sides_of(outline: Outline) -> list[Outline]:
    return list(zip(outline, outline[1:] + outline[:1], strict=True))


def sharing(parts: Iterable[Iterable[object]]) -> Iterator[tuple[int, int]]:
    """Given the parts of each place, the pairs of places that have a part in common."""
    having = defaultdict(list)
    for at, own in enumerate(parts):
        for part in own:
            having[part].append(at)
    return (pair for places in having.values() for pair in combinations(places, 2))
