"""Boards, as constant tables. A piece of a board's kind that is elsewhere has no place."""

from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.graph.types import NOTHING


class Board(Frozen):
    """The zone `name`, of any shape. `places` has each piece on it, with its name in options."""

    name: str
    places: dict[int, str]
    neighbours: dict[int, tuple[int, ...]]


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
