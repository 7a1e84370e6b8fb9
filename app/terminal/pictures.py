"""A view's pictures, each under its title."""

from collections.abc import Collection, Iterable, Iterator

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from rulewright.codegen.diagram.boards.text import Ink, TextDrawing
from rulewright.interpreter.pictures import PictureView
from rulewright.interpreter.words.wording import capitalised
from rulewright.terminal.measured import MeasuredDrawing
from rulewright.terminal.palette import Palette
from rulewright.terminal.squares import SquareDrawing


def pictures(
    shown: Iterable[PictureView], palette: Palette, width: int, offered: Collection[str] = ()
) -> Iterator[RenderableType]:
    for picture in shown:
        title = Text.assemble((capitalised(picture.label), "bold"))
        if picture.size:
            yield from _measured(picture, palette, width, title)
        elif picture.aspect:
            yield title
            yield from _shaped(picture, palette, width, offered)
        elif picture.marks:
            yield title
            yield from SquareDrawing(picture, palette, width, offered).lines()
        else:
            continue
        yield ""


def _measured(
    picture: PictureView, palette: Palette, width: int, title: Text
) -> Iterator[RenderableType]:
    """The legend stands beside the drawing if it fits there, and otherwise below."""
    drawing = MeasuredDrawing(picture, palette, width)
    lines, legend = list(drawing.lines()), list(drawing.legend())
    yield Text.assemble(title, (f"  {drawing.scale()}", "dim"))
    room = width - lines[0].cell_len - 1
    if legend and len(legend) <= len(lines) and all(line.cell_len <= room for line in legend):
        both = Table.grid(padding=(0, 1, 0, 0))
        both.add_row(Group(*lines), Group(*legend))
        yield both
    else:
        yield from lines
        if legend:
            yield Columns(legend, padding=(0, 2), column_first=True)


def _shaped(
    picture: PictureView, palette: Palette, width: int, offered: Collection[str]
) -> Iterator[RenderableType]:
    """A board too wide for the screen comes in bands of columns."""
    players = [(name, palette.letter(seat)) for seat, name in enumerate(palette.names, 1)]
    drawing = TextDrawing(picture, players, offered)
    rows = list(drawing.rows())

    def style(ink: Ink) -> str:
        return palette.style(ink.seat) or ("bold" if ink.offered else "dim" * ink.faint)

    for start in range(0, len(rows[0]) if rows else 0, width):
        for row in rows:
            yield Text.assemble(
                *((ink.character, style(ink)) for ink in row[start : start + width])
            )
    key = [
        Text(f"{palette.letter(s)} ", palette.style(s)) + palette.name(s) for s in drawing.seats()
    ]
    if key := [*key, *(Text(entry, "dim") for entry in drawing.key())]:
        yield Text("   ").join(key)
