"""Where things go on the paper. All measures are in millimetres from a page's top left."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN = 5.0  # what printers cannot reach
POSTER_MARGIN, OVERLAP = 10.0, 10.0
_MARK, _MARK_GAP, _BETWEEN_BLOCKS, _FOLD_GAP = 3.0, 1.0, 10.0, 3.0

Segment = tuple[float, float, float, float]


class Cut(NamedTuple):
    """One thing to cut out. Its `front` and `back` are numbers of specs."""

    front: int
    back: int | None
    width: float
    height: float
    group: str


class Placed(NamedTuple):
    """`x` and `y` are those of its middle, and it is turned clockwise by `turn` degrees."""

    spec: int
    x: float
    y: float
    turn: int
    outlined: bool = True


@dataclass
class Page:
    """`top` is the room above all its things, and `left` that beside them."""

    caption: str = ""
    placed: list[Placed] = field(default_factory=list)
    marks: list[Segment] = field(default_factory=list)
    fold: bool = False
    top: float = 0
    left: float = 0


class _Block(NamedTuple):
    """Rows of things of one size. A cell has their bleed, and is as they lie, turned or not."""

    cuts: Sequence[Cut]
    columns: int
    cell: tuple[float, float]
    turn: int

    @property
    def rows(self) -> int:
        return math.ceil(len(self.cuts) / self.columns)

    @property
    def height(self) -> float:
        return self.rows * self.cell[1]


class Imposer:
    def __init__(self, paper: str, backs: str, bleed: float) -> None:
        self._width, self._height = PAPERS[paper]
        self._backs, self._bleed = backs, bleed

    def fits(self, cut: Cut) -> bool:
        return self._best(cut)[0] > 0

    def pages(self, cuts: Sequence[Cut]) -> list[Page]:
        """All have backs, or none has. For duplex, each page is followed by its backs."""
        pages = []
        for blocks in self._filled(cuts):
            front, back = self._laid(blocks)
            if cuts[0].back is None:
                pages.append(front)
            elif self._backs == "fold":
                front.placed += back.placed
                pages.append(front)
            else:
                front.caption += f" · two-sided, flipped on the {self._backs} edge"
                pages += [front, back]
        return pages

    def _room(self, cut: Cut) -> float:
        if cut.back is not None and self._backs == "fold":
            return self._width / 2 - MARGIN - _FOLD_GAP
        return self._width - 2 * MARGIN

    def _best(self, cut: Cut) -> tuple[int, int, tuple[float, float], int]:
        """How many fit a page, in how many columns, of what cell, and with what turn."""
        upright = (cut.width + 2 * self._bleed, cut.height + 2 * self._bleed)
        ways = []
        for cell, turn in ((upright, 0), (upright[::-1], 90)):
            columns = int(self._room(cut) / cell[0] + 1e-6)
            rows = int((self._height - 2 * MARGIN) / cell[1] + 1e-6)
            ways.append((columns * rows, columns, cell, turn))
        return max(ways, key=lambda way: way[0])

    def _filled(self, cuts: Sequence[Cut]) -> Iterator[list[_Block]]:
        by_size: dict[tuple[float, float], list[Cut]] = {}
        for cut in cuts:
            by_size.setdefault((cut.width, cut.height), []).append(cut)
        blocks, room = list[_Block](), self._height - 2 * MARGIN
        for alike in by_size.values():
            (_, columns, cell, turn), done = self._best(alike[0]), 0
            while done < len(alike):
                if (rows := int(room / cell[1] + 1e-6)) < 1:
                    yield blocks
                    blocks, room = [], self._height - 2 * MARGIN
                    continue
                blocks.append(_Block(alike[done : done + rows * columns], columns, cell, turn))
                done, room = done + rows * columns, room - blocks[-1].height - _BETWEEN_BLOCKS
        yield from [blocks] * bool(blocks)

    def _laid(self, blocks: list[_Block]) -> tuple[Page, Page]:
        groups = ", ".join(dict.fromkeys(cut.group for block in blocks for cut in block.cuts))
        is_folded = blocks[0].cuts[0].back is not None and self._backs == "fold"
        height = sum(block.height + _BETWEEN_BLOCKS for block in blocks) - _BETWEEN_BLOCKS
        top = min((self._height - height) / 2, 3 * MARGIN)
        front = Page(groups, fold=is_folded, top=top, left=self._width)
        back = Page()
        for block in blocks:
            across, down = block.cell
            width = block.columns * across
            left = self._width / 2 - (width + _FOLD_GAP if is_folded else width / 2)
            for at, cut in enumerate(block.cuts):
                row, column = divmod(at, block.columns)
                x, y = left + (column + 0.5) * across, top + (row + 0.5) * down
                front.placed.append(Placed(cut.front, x, y, block.turn))
                if cut.back is not None:
                    back.placed.append(self._behind(cut.back, x, y, block.turn))
            front.marks += self._marks(block, left, top)
            front.left, top = min(front.left, left), top + block.height + _BETWEEN_BLOCKS
        return front, back

    def _behind(self, spec: int, x: float, y: float, turn: int) -> Placed:
        """It lands behind its front, the same way up, once the paper is turned or folded."""
        if self._backs == "short":
            return Placed(spec, x, self._height - y, (180 - turn) % 360, outlined=False)
        return Placed(spec, self._width - x, y, -turn % 360, outlined=False)

    def _marks(self, block: _Block, left: float, top: float) -> Iterator[Segment]:
        """At both ends of each line to cut along."""
        (across, down), bleed = block.cell, self._bleed
        columns = min(block.columns, len(block.cuts))
        right, bottom = left + columns * across, top + block.height

        def lines(start: float, count: int, step: float) -> list[float]:
            edges = ((at * step + bleed, (at + 1) * step - bleed) for at in range(count))
            return sorted({round(start + edge, 3) for pair in edges for edge in pair})

        for x in lines(left, columns, across):
            yield x, top - _MARK_GAP - _MARK, x, top - _MARK_GAP
            yield x, bottom + _MARK_GAP, x, bottom + _MARK_GAP + _MARK
        for y in lines(top, block.rows, down):
            yield left - _MARK_GAP - _MARK, y, left - _MARK_GAP, y
            yield right + _MARK_GAP, y, right + _MARK_GAP + _MARK, y


class Window(NamedTuple):
    """The part of something large that one page shows. Rows and columns count from 1."""

    x: float
    y: float
    width: float
    height: float
    row: int
    column: int
    rows: int
    columns: int
    sideways: bool


def windows(width: float, height: float, paper: str) -> Iterator[Window]:
    """On the fewest pages, in equal parts. Each repeats `OVERLAP` of its neighbours."""

    def count(length: float, side: float) -> int:
        return max(1, math.ceil((length - OVERLAP) / (side - 2 * POSTER_MARGIN - OVERLAP) - 1e-6))

    short, long = PAPERS[paper]
    ways = [(count(width, short), count(height, long), False)]
    ways.append((count(width, long), count(height, short), True))
    columns, rows, sideways = min(ways, key=lambda way: way[0] * way[1])
    across, down = (width - OVERLAP) / columns, (height - OVERLAP) / rows
    for row in range(rows):
        for column in range(columns):
            box = (column * across, row * down, across + OVERLAP, down + OVERLAP)
            yield Window(*box, row + 1, column + 1, rows, columns, sideways)
