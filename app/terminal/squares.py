"""Pictures on squares: boards, and maps made of tiles."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from rich.text import Text

from rulewright.dsl.graph.boards import square_name
from rulewright.interpreter.pictures import MarkView, PictureView
from rulewright.terminal.palette import Palette

_WALL = "cyan"
_LONGEST_GAP = 3
_NARROWEST_CUT = 4
# Where walls meet, by which of up (1), down (2), left (4) and right (8) they run.
_JOINTS = " ║║║═╝╗╣═╚╔╠═╩╦╬"


class SquareDrawing:
    """`offered` are the names of the options. Squares among them are pointed out."""

    def __init__(
        self, picture: PictureView, palette: Palette, width: int, offered: Collection[str] = ()
    ) -> None:
        self._picture, self._palette = picture, palette
        stacks: defaultdict[tuple[int, int], list[MarkView]] = defaultdict(list)
        for mark in picture.marks:
            stacks[mark.x, mark.y].append(mark)
        self._signs = _own_signs(stacks.values())
        self._lettered = set(self._signs)
        self._cells = {at: self._cell(stack) for at, stack in stacks.items()}
        self._offered = places_of(offered, picture)
        self._walls = {frozenset(pair) for pair in picture.walls}
        self._columns = _axis({x for x, _ in stacks})
        self._rows = _axis({y for _, y in stacks})
        # A row or two that start at 1 are a track, where coordinates would only distract.
        self._axes = bool(picture.grids) or not (set(self._rows) <= {1, 2} and 1 in self._columns)
        self._margin = max((len(str(y)) for y in self._rows), default=0) * self._axes + 1
        self._room = width - self._margin
        longest = max((cell.cell_len for cell in self._cells.values()), default=1)
        longest = max([longest, *(len(self._heading(x)) for x in self._columns)])
        pitch = self._room // max(1, len(self._columns))
        # Where brackets would not fit, cells stand closer and a star marks an option.
        self._tight = longest + 2 + bool(self._walls) > pitch
        self._between = " " * (self._tight or bool(self._walls))
        self._wide = longest + 2
        if self._tight:
            self._wide = max(pitch - 1, min(longest, _NARROWEST_CUT))
            starred = (self._cells[at].cell_len + 1 for at in self._offered)
            self._wide = max(self._wide, min(max(starred, default=0), _NARROWEST_CUT))

    def lines(self) -> Iterator[Text]:
        """A picture too wide for the screen comes in bands of columns."""
        band = max(1, self._room // (self._wide + len(self._between)))
        for start in range(0, len(self._columns), band):
            yield from self._band(self._columns[start : start + band])
        if key := list(self._key()):
            yield Text("   ").join(key)

    def _band(self, columns: list[int]) -> Iterator[Text]:
        between = self._between
        headings = (f"{self._heading(x):^{self._wide}}{between}" for x in columns)
        if self._axes:
            yield Text(" " * self._margin + "".join(headings), "dim")
        for y in self._rows:
            line = Text.assemble((f"{y:>{self._margin - 1}} " if self._axes else " ", "dim"))
            for x in columns:
                line += self._framed(x, y)
                line.append("║" if self._parted(x, y, x + 1, y) else between, _WALL)
            yield line
            if self._walls and y != self._rows[-1]:
                below = "".join(self._below(x, y) for x in columns)
                yield Text(" " * self._margin + below, _WALL)

    def _heading(self, x: int) -> str:
        return square_name(1, x)[:-1].upper() if self._picture.grids and x > 0 else str(x)

    def _cell(self, stack: list[MarkView]) -> Text:
        """The top mark, then the letter of every player who has a mark there."""
        text, palette = _one_line(stack[-1].text), self._palette
        cell = Text.assemble((text, palette.style(stack[-1].player)))
        seats = dict.fromkeys(mark.player for mark in reversed(stack) if mark.player)
        for seat in () if self._signs else seats:
            if palette.names[seat - 1] not in text.split():
                self._lettered.add(seat)
                if (seat, text) != (stack[-1].player, palette.letter(seat)):
                    cell.append(palette.letter(seat), palette.style(seat))
        return cell

    def _framed(self, x: int, y: int) -> Text:
        cell = self._cells.get((x, y), Text())
        offered = (x, y) in self._offered
        if cell.cell_len > self._wide - offered:
            ending, cell = cell[-1:], cell.copy()
            cell.truncate(self._wide - offered - ending.cell_len, overflow="ellipsis")
            cell += ending
        if offered:
            opening, closing = ("", "*") if self._tight else ("[", "]")
            cell = Text.assemble(opening, cell, closing, style="reverse")
        spare = self._wide - cell.cell_len
        return Text.assemble(" " * (spare // 2), cell, " " * (spare - spare // 2))

    def _parted(self, *pair: int) -> bool:
        return frozenset({pair[:2], pair[2:]}) in self._walls

    def _below(self, x: int, y: int) -> str:
        up, down = (self._parted(x, row, x + 1, row) for row in (y, y + 1))
        left, right = (self._parted(column, y, column, y + 1) for column in (x, x + 1))
        joint = _JOINTS[up + 2 * down + 4 * left + 8 * right]
        return ("═" if left else " ") * self._wide + joint

    def _key(self) -> Iterator[Text]:
        palette = self._palette
        for seat in sorted(self._lettered):
            sign = self._signs.get(seat, palette.letter(seat))
            yield Text.assemble((sign, palette.style(seat)), " ", palette.names[seat - 1])
        if self._offered:
            yield Text(f"{'*' if self._tight else '[ ]'} can be chosen", "dim")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _own_signs(stacks: Collection[list[MarkView]]) -> dict[int, str]:
    """Each player's sign, if the marks alone tell them apart, as noughts and crosses do."""
    if any(mark.player not in (None, stack[-1].player) for stack in stacks for mark in stack):
        return {}
    tops = {(stack[-1].player, _one_line(stack[-1].text)) for stack in stacks}
    signs = {seat: text for seat, text in tops if seat}
    owned = [(seat, text) for seat, text in tops if seat or text in signs.values()]
    distinct = len(owned) == len(signs) == len(set(signs.values()))
    plain = all(len(text) == 1 and text.isalpha() for text in signs.values())
    return signs if distinct and plain else {}


def places_of(names: Collection[str], picture: PictureView) -> set[tuple[int, int]]:
    """Only a name that belongs to one square can point it out."""
    places = defaultdict(set)
    for mark in () if picture.size else picture.marks:
        if mark.name in names and not mark.name.lstrip("-").isdigit():
            places[mark.name].add((mark.x, mark.y))
    return {at for found in places.values() if len(found) == 1 for at in found}


def _axis(used: set[int]) -> list[int]:
    """From the least to the greatest, with one empty line standing for a long empty stretch."""
    axis = set(used)
    for low, high in pairwise(sorted(used)):
        axis.update(range(low, high) if high - low <= _LONGEST_GAP + 1 else [low + 1])
    return sorted(axis)
