"""The cells of tables and drawn grids that are typed in the rules."""

import re
from collections.abc import Sequence

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.typography import letters_of

_CELL = re.compile(r"((?:\\\||[^|])*)(\||$)")
_APOSTROPHE = re.compile("['\u2019]")
SQUARE = re.compile(r"([^|!]*)([|!])")
MARKDOWN_RULE = re.compile(r":?-{2,}:?|:-:")


def identifier(text: str, *, marks: bool = True) -> str:
    """The name that rules use for a heading or row as typed: `HMS Dover` is `hms_dover`.

    Vowel signs and other `marks` stay with their letters.
    """
    if text.isidentifier():
        return text.lower()
    letter = letters_of(text) if marks else r"\w"
    return "_".join(re.findall(rf"\w{letter}*", _APOSTROPHE.sub("", text.lower())))


def column_letters(position: int) -> str:
    """A column as a spreadsheet heads it: 0 is `A`, and 26 is `AA`."""
    above, letter = divmod(position, 26)
    return (column_letters(above - 1) if above else "") + chr(ord("A") + letter)


def split_row(text: str, span: Span) -> list[tuple[str, Span]]:
    """The cells of a `| a | b |` line. `\\|` is a bar inside a cell."""
    cells = []
    for match in _CELL.finditer(text, 1):
        content = match[1].strip()
        if match[2] or (content and not content.startswith("#")):
            column = span.column + match.start() + len(match[1]) - len(match[1].lstrip())
            place = span.source.span(span.line, column, max(1, len(content)))
            cells.append((content.replace("\\|", "|"), place))
    return cells


def typed_lines(rows: Sequence[tuple[str, Span]]) -> tuple[tree.Line, ...]:
    """Each line of a table that is more than blanks or a Markdown rule."""
    lines = []
    for row in rows:
        cells = tuple(
            tree.Cell(span, column_letters(position), text)
            for position, (text, span) in enumerate(split_row(*row))
            if text
        )
        if not all(MARKDOWN_RULE.fullmatch(cell.text) for cell in cells):
            lines.append(tree.Line(cells[0].span, cells))
    return tuple(lines)


def crossed(rows: Sequence[tree.Row], across: Sequence[tree.Cell]) -> Sequence[tree.Row]:
    """Each row once for each cell of a `for each`, if there is one."""
    return [_crossed(row, cell) for cell in across for row in rows] or rows


def grid_squares(rows: Sequence[tuple[str, Span]]) -> tuple[tree.Square, ...]:
    """The squares of a drawn grid. `.` or a blank is a gap; `!` and `==` are walls."""
    squares: dict[tuple[int, int], tree.Square] = {}
    row = width = 0
    for text, span in rows:
        cells = list(SQUARE.finditer(text, 1))
        codes = [cell[1].strip() for cell in cells]
        width = width or len(cells)
        if len(cells) != width:
            message = f"This line is {len(cells)} wide, but the first line is {width} wide."
            raise fault("ragged-grid", message, span, "Write `.` where there is no square.")
        if not "".join(codes).strip("="):
            for column, code in enumerate(codes, 1):
                if code and (row, column) in squares:
                    squares[row, column] = squares[row, column].replaced(wall_below=True)
            continue
        row += 1
        for column, (cell, code) in enumerate(zip(cells, codes, strict=True), 1):
            if code not in ("", "."):
                place = span.source.span(span.line, span.column + cell.start(), len(cell[1]))
                squares[row, column] = tree.Square(place, row, column, code, cell[2] == "!", False)
    return tuple(squares.values())


def _crossed(row: tree.Row, extra: tree.Cell) -> tree.Row:
    """`two` and the suit `clubs` make `two_of_clubs`."""
    ending = " of " + extra.text.replace("_", " ")
    cells = [
        c.replaced(text=c.text + ending) if c.column in ("label", "plural") else c
        for c in row.cells
    ]
    if row.cell(extra.column):
        raise fault("column-twice", f"`for each` already fills in `{extra.column}`.", row.span)
    origin = row.origin._replace(title=row.origin.title and row.origin.title + ending)
    return row.replaced(name=f"{row.name}_of_{extra.text}", cells=(*cells, extra), origin=origin)
