"""Boards, as constant tables. A piece of a board's kind that is elsewhere has no place."""

import re
from collections import Counter
from typing import NamedTuple

from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.graph.types import NOTHING

Point = tuple[int, int]
"""Across and down, in characters of a drawing in text."""
Outline = tuple[Point, ...]
"""One point for a corner or a place of a map, two for an edge or a link, and more for an area."""
Relation = dict[int, tuple[int, ...]]

# The relations. With `TOUCHING` goes the name of the board whose places it gives.
NEIGHBOURS, ENDS, TOUCHING, MEMBERS, TEAM_OF = "neighbours", "ends", "touching ", "members", "team"


class Board(Frozen):
    """The zone `name`, of any shape. `places` has each piece on it, with its name in options.

    Unless it is only squares, it has `outlines`, and is drawn with the others of its `family`. The
    drawing is true if a step down is `aspect` times a step across.
    """

    name: str
    places: dict[int, str]
    labels: dict[int, str]
    neighbours: Relation
    outlines: dict[int, Outline]
    bends: dict[int, Point]  # each link is drawn by way of this point
    family: str = ""
    aspect: float = 2


class Grid(Board):
    """`squares` maps each piece to its row and column, and `cells` maps those back.

    `walls` has both orders of each pair.
    """

    rows: int
    columns: int
    squares: dict[int, tuple[int, int]]
    cells: dict[tuple[int, int], int]
    walls: tuple[tuple[int, int], ...]

    def step(self, square: int, down: int, across: int) -> int:
        """The square that far away. Only a wall directly between the two blocks the way."""
        row, column = self.squares[square]
        found = self.cells.get((row + down, column + across), NOTHING)
        return found if abs(down) + abs(across) > 1 or found in self.neighbours[square] else NOTHING


def square_name(row: int, column: int) -> str:
    """As in a spreadsheet: column `a`, row 1 is the top left."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return f"{letters}{row}"


class Tiling(Frozen):
    """A zone of tiles. `sides` are the attributes of their edges, clockwise from the top, if any.

    The state `spot` holds where each lies and how it is turned, as a number: see `Spot.numbered`.
    """

    name: str
    spot: str
    sides: tuple[str, ...]


SPOT_ROW = 2**15  # over twice as many as a line of tiles can go either way
SPOT_STEPS = (-SPOT_ROW, 1, SPOT_ROW, -1)
"""What is added to a spot's cell, which is its number over 4, to go north, east, south and west."""
_TURNS = (
    ("", ""),
    ("_right", ", turned right"),
    ("_around", ", turned around"),
    ("_left", ", turned left"),
)


class Spot(NamedTuple):
    """Where a tile lies, from the first one, and how many quarter turns clockwise it is given."""

    east: int
    south: int
    turn: int = 0

    @classmethod
    def numbered(cls, number: int) -> "Spot":
        south, east = divmod(number // 4 + SPOT_ROW // 2, SPOT_ROW)
        return cls(east - SPOT_ROW // 2, south, number % 4)

    @classmethod
    def named(cls, name: str) -> "Spot":
        steps = Counter({way: int(count) for way, count in re.findall(r"([nesw])(\d+)", name)})
        turn = max(at for at, (ending, _) in enumerate(_TURNS) if name.endswith(ending))
        return cls(steps["e"] - steps["w"], steps["s"] - steps["n"], turn)

    @property
    def name(self) -> str:
        return "_".join(self._bearings).lower() + _TURNS[self.turn][0]

    @property
    def label(self) -> str:
        return " ".join(self._bearings) + _TURNS[self.turn][1]

    @property
    def _bearings(self) -> list[str]:
        ways = (("NS"[self.south > 0], self.south), ("WE"[self.east > 0], self.east))
        return [f"{way}{abs(steps)}" for way, steps in ways if steps] or ["centre"]


def rectangle(left: int, top: int, width: int, height: int) -> Outline:
    """Clockwise from the top left."""
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


def middle(outline: Outline) -> Point:
    across, down = (sum(axis) // len(outline) for axis in zip(*outline, strict=True))
    return across, down
