"""What a view has for drawing, and the marks that a layout of tiles starts with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rulewright.dsl.graph.boards import SPOT_STEPS, Outline, Spot, Tiling, middle, rectangle
from rulewright.interpreter.tabletop import read_list
from rulewright.interpreter.words.naming import UNSEEN
from rulewright.interpreter.words.wording import Wording

_TILE_WIDTH, _TILE_HEIGHT = 8, 4


@dataclass(frozen=True)
class MarkView:
    """One thing drawn. `x` runs to the right and `y` down; `name` is as in a decision's options.

    On a shaped board it has its place's `outline`: one point, two for a line, or more for an area.
    A triangle is a quarter of a tile. The first mark of a place has the place's `label`, and
    places that are alike share a `tint`.
    """

    name: str
    text: str
    x: int
    y: int
    player: int | None = None
    toward: tuple[int, int] | None = None
    radius: int | None = None
    outline: Outline = ()
    label: str = ""
    tint: int | None = None


@dataclass(frozen=True)
class PictureView:
    """Marks on squares, later over earlier, or with a `size`, on a measured table.

    `walls` holds the two squares, as `(x, y)`, that each wall parts. With an `aspect`, it is of a
    shaped board, and a step down is that many times a step across. Each wall is then its two ends.
    """

    label: str
    size: tuple[int, int] | None
    marks: tuple[MarkView, ...]
    walls: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = ()
    grids: tuple[str, ...] = ()
    aspect: float | None = None


def outlined(
    name: str,
    outline: Outline,
    text: str = "",
    player: int | None = None,
    label: str = "",
    tint: int | None = None,
) -> MarkView:
    return MarkView(name, text, *middle(outline), player, None, None, outline, label, tint)


def spot_outline(number: int) -> Outline:
    east, south, _ = Spot.numbered(number)
    return rectangle(east * _TILE_WIDTH, south * _TILE_HEIGHT, _TILE_WIDTH, _TILE_HEIGHT)


def open_cells(taken: Iterable[int]) -> list[int]:
    """Those beside the spots where tiles lie, or the centre of an empty layout."""
    cells = {spot // 4 for spot in taken}
    return sorted({cell + step for cell in cells for step in SPOT_STEPS} - cells or {0})


def tile_marks(wording: Wording, tiling: Tiling) -> Iterator[MarkView]:
    """The tiles with their edges, and the open spots with the ways that a tile's top can face."""
    table, graph, m = wording.table, wording.graph, wording.m
    tiles = read_list(m, table.slots[tiling.name].origin)
    spots = {tile: table.read(m, graph.variables[tiling.spot], tile) for tile in tiles}
    for cell in open_cells(spots.values()):
        spot, outline = Spot.numbered(4 * cell), spot_outline(4 * cell)
        yield outlined("" if tiling.sides else spot.name, outline, label=spot.label)
        for turn, arrow in enumerate("↑→↓←" if tiling.sides else ""):
            yield outlined(spot._replace(turn=turn).name, _quarter(outline, turn), arrow)
    for at, (tile, spot) in enumerate(spots.items(), 1):
        outline, face = spot_outline(spot), wording.face(tile)
        text = "" if tiling.sides or face == UNSEEN else graph.rows[face].label
        yield outlined(wording.piece(tile), outline, text, label=str(at), tint=0)
        for way, side in enumerate(tiling.sides if face != UNSEEN else ()):
            type_, value = graph.attributes[side].type, graph.printed[side][face]
            assert isinstance(value, int)
            quarter = _quarter(outline, (way + spot) % 4)
            yield outlined("", quarter, wording.words(type_, value), tint=value)


def _quarter(square: Outline, way: int) -> Outline:
    return square[way], square[(way + 1) % 4], middle(square)
