"""Pictures of a measured table, scaled to characters, with a legend."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

from rich.cells import cell_len
from rich.text import Text

from rulewright.interpreter.pictures import MarkView, PictureView
from rulewright.terminal.palette import Palette

_TALLEST = 24
_CHARACTER_HEIGHT = 2  # in character widths
_ARROWS = "→↘↓↙←↖↑↗"
_HEADINGS = ("E", "SE", "S", "SW", "W", "NW", "N", "NE")
_LONGEST_SIGN = 3


class MeasuredDrawing:
    """Each mark is a short sign with an arrow for its heading. Signs move aside, never overlap."""

    def __init__(self, picture: PictureView, palette: Palette, width: int) -> None:
        assert picture.size
        self._picture, self._palette = picture, palette
        across, down = (max(1, side) for side in picture.size)
        self._unit = max(across / (width - 2), down / _TALLEST / _CHARACTER_HEIGHT)
        self._columns = max(_LONGEST_SIGN + 2, round(across / self._unit))
        self._rows = max(1, round(down / self._unit / _CHARACTER_HEIGHT))
        self._ink: dict[tuple[int, int], tuple[str, str]] = {}
        self._lettered: set[tuple[int, int]] = set()
        self._signs = list(self._signed())
        for mark in picture.marks:
            self._shade(mark)
        for mark, sign in reversed(self._signs):
            self._letter(mark, sign + ("" if (way := _way(mark)) is None else _ARROWS[way]))

    def lines(self) -> Iterator[Text]:
        yield Text(f"┌{'─' * self._columns}┐", "dim")
        for y in range(self._rows):
            row = (self._ink.get((x, y), " ") for x in range(self._columns))
            yield Text.assemble(("│", "dim"), *row, ("│", "dim"))
        yield Text(f"└{'─' * self._columns}┘", "dim")

    def scale(self) -> str:
        assert self._picture.size
        across, down = self._picture.size
        column, row = (f"{self._unit * n:.{0 if self._unit >= 5 else 2}f}" for n in (1, 2))
        return f"{across} by {down}, from the top left. A character is {column} by {row}."

    def legend(self) -> Iterator[Text]:
        for mark, sign in self._signs:
            way, palette = _way(mark), self._palette
            whose = f"{palette.names[mark.player - 1]}'s " if mark.player else ""
            what = mark.name.replace("_", " ") if mark.text.strip() == sign else mark.text
            where = f" {mark.x},{mark.y}" + ("" if way is None else f" {_HEADINGS[way]}")
            key = (f"{sign:<{_LONGEST_SIGN}}", palette.style(mark.player) or "bold")
            yield Text.assemble(key, " ", whose, what, (where, "dim"))

    def _signed(self) -> Iterator[tuple[MarkView, str]]:
        """A short text that no other mark has is its own sign. Others are numbered."""
        marks = [mark for mark in self._picture.marks if mark.text.strip()]
        uses = Counter(mark.text.strip() for mark in marks)
        taken = set(uses)
        for mark in marks:
            text = mark.text.strip()
            short = len(text) == cell_len(text) <= _LONGEST_SIGN
            if short and uses[text] == 1 and not mark.player:
                yield mark, text
                continue
            initial = next((c for c in text.lower() if c.isascii() and c.isalpha()), "#")
            stem = self._palette.letter(mark.player) if mark.player else initial
            own = text.split()[-1]
            numbers = [own] * (own.isdigit() and len(own) < _LONGEST_SIGN)
            numbers += map(str, range(1, len(taken) + 2))
            sign = next(stem + number for number in numbers if stem + number not in taken)
            taken.add(sign)
            yield mark, sign

    def _place(self, x: float, y: float) -> tuple[int, int]:
        """The character at a point, or the nearest one if the point is off the table."""
        column, row = int(x / self._unit), int(y / self._unit / _CHARACTER_HEIGHT)
        return min(max(column, 0), self._columns - 1), min(max(row, 0), self._rows - 1)

    def _shade(self, mark: MarkView) -> None:
        """The disc of a round thing, and the length of one that points somewhere."""
        style = self._palette.style(mark.player)
        if mark.radius:
            self._ink[self._place(mark.x, mark.y)] = ("░", style)
            for x, y in product(range(self._columns), range(self._rows)):
                middle = ((x + 0.5) * self._unit, (y + 0.5) * self._unit * _CHARACTER_HEIGHT)
                if math.dist(middle, (mark.x, mark.y)) <= mark.radius:
                    self._ink[x, y] = ("░", style)
        elif not mark.text.strip():
            self._ink[self._place(mark.x, mark.y)] = ("•", style)
        if mark.toward:
            (x, y), (to_x, to_y) = self._place(mark.x, mark.y), self._place(*mark.toward)
            steps = max(abs(to_x - x), abs(to_y - y))
            for step in range(1, steps + 1):
                at = (round(x + (to_x - x) * step / steps), round(y + (to_y - y) * step / steps))
                self._ink[at] = ("•", style)

    def _letter(self, mark: MarkView, sign: str) -> None:
        x, y = self._place(mark.x, mark.y)
        x -= (len(sign) - 1) // 2
        free = (
            (left, row)
            for left, row in product(range(self._columns - len(sign) + 1), range(self._rows))
            if not any((left + n, row) in self._lettered for n in range(-1, len(sign) + 1))
        )
        spot = min(free, key=lambda at: math.hypot(at[0] - x, 2 * (at[1] - y)), default=None)
        for offset, character in enumerate(sign) if spot else ():
            assert spot
            at = (spot[0] + offset, spot[1])
            self._ink[at] = (character, self._palette.style(mark.player) or "bold")
            self._lettered.add(at)


def _way(mark: MarkView) -> int | None:
    """The nearest of eight headings, clockwise from east."""
    if mark.toward is None or mark.toward == (mark.x, mark.y):
        return None
    angle = math.atan2(mark.toward[1] - mark.y, mark.toward[0] - mark.x)
    return round(angle / (math.pi / 4)) % 8
