"""Piece tables, inline or from a spreadsheet, and drawn grids."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import chain, repeat

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.source import Source, Span
from rulewright.dsl.syntax import tree

Line = Sequence[tuple[str, Span]]

_CELL = re.compile(r"((?:\\\||[^|])*)(\||$)")
_APOSTROPHE = re.compile("['\u2019]")
SQUARE = re.compile(r"([^|!]*)([|!])")
MARKDOWN_RULE = re.compile(r":?-{2,}:?|:-:")


def identifier(text: str) -> str:
    """The name that rules use for a heading or row as typed: `HMS Dover` is `hms_dover`."""
    words = re.findall(r"\w+", _APOSTROPHE.sub("", text.lower()))
    return text.lower() if text.isidentifier() else "_".join(words)


def split_row(text: str, span: Span) -> Line:
    """The cells of a `| a | b |` line. `\\|` is a bar inside a cell."""
    cells = []
    for match in _CELL.finditer(text, 1):
        content = match[1].strip()
        if match[2] or (content and not content.startswith("#")):
            column = span.column + match.start() + len(match[1]) - len(match[1].lstrip())
            place = span.source.span(span.line, column, max(1, len(content)))
            cells.append((content.replace("\\|", "|"), place))
    return cells


def with_rows(table: tree.Pieces, lines: Sequence[Line]) -> tree.Pieces:
    """Fill a table from its lines. Whatever stands above the `name` heading is a title."""
    lines = [line for line in lines if not all(_is_filler(text) for text, _ in line)]
    start = next((at for at, line in enumerate(lines) if _is_heading(line)), None)
    if start is None:
        span = lines[0][0][1] if lines else table.span
        raise fault("table-without-names", "This table needs a column headed `name`.", span)
    columns = [identifier(text) for text, _ in lines[start]]
    for at, (text, span) in enumerate(lines[start]):
        if columns[at] and columns[at] in columns[:at]:
            raise fault("column-twice", f"This table has two columns headed `{text}`.", span)
    return table.replaced(rows=tuple(_row(table, columns, line) for line in lines[start + 1 :]))


def crossed(rows: Sequence[tree.Row], across: Sequence[tree.Cell]) -> Sequence[tree.Row]:
    """Each row once for each cell of a `for each`, if there is one."""
    return [_crossed(row, cell) for cell in across for row in rows] or rows


def spreadsheet_lines(source: Source) -> list[Line]:
    """The lines of a CSV file, split by whichever separator gives a `name` heading."""
    readings = [_split_csv(source, separator) for separator in ",;\t"]

    def heading_width(lines: list[Line]) -> int:
        return next((len(line) for line in lines if _is_heading(line)), 0)

    return max(readings, key=heading_width)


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


def _is_filler(text: str) -> bool:
    return not text or MARKDOWN_RULE.fullmatch(text) is not None


def _is_heading(line: Line) -> bool:
    """The links of a map need no names, since their ends give them some."""
    headings = {text.lower() for text, _ in line}
    return "name" in headings or {"from", "to"} <= headings


def _row(table: tree.Pieces, columns: list[str], line: Line) -> tree.Row:
    cells = {}
    for column, (text, span) in zip(chain(columns, repeat("")), line, strict=False):
        if text and not column:
            raise fault("cell-without-heading", f"`{text}` is in a column with no heading.", span)
        if text:
            cells[column] = tree.Cell(span, column, text)
    typed = cells.pop("name", None)
    if typed is None and "from" in cells and "to" in cells:
        typed = cells["from"].replaced(
            text=identifier(f"{cells['from'].text} to {cells['to'].text}")
        )
    if typed is None:
        raise fault("row-without-name", "This row has no name.", line[0][1])
    name = identifier(typed.text)
    if not name.isidentifier():
        message = f"`{typed.text}` cannot be a name: a name starts with a letter."
        raise fault("bad-row-name", message, typed.span, "Put it in a `label` column instead.")
    if name != typed.text:
        cells.setdefault("label", typed.replaced(column="label"))
    shared = {field: getattr(table, field) for field in ("kind", "zone", "each_player", "notes")}
    return tree.Row(typed.span, name, cells=tuple(cells.values()), **shared)


def _crossed(row: tree.Row, extra: tree.Cell) -> tree.Row:
    """`two` and the suit `clubs` make `two_of_clubs`."""
    ending = " of " + extra.text.replace("_", " ")
    cells = [
        c.replaced(text=c.text + ending) if c.column in ("label", "plural") else c
        for c in row.cells
    ]
    if row.cell(extra.column):
        raise fault("column-twice", f"`for each` already fills in `{extra.column}`.", row.span)
    return row.replaced(name=f"{row.name}_of_{extra.text}", cells=(*cells, extra))


def _split_csv(source: Source, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(source.text), delimiter=separator, skipinitialspace=True)
    lines: list[Line] = []
    first_line = 1
    try:
        for record in reader:
            raw, column, cells = source.lines[first_line - 1], 0, []
            for text in map(str.strip, record):
                column = max(column, raw.find(text, column))
                cells.append((text, source.span(first_line, column + 1, max(1, len(text)))))
                column += len(text)
            lines.append(cells)
            first_line = reader.line_num + 1
    except csv.Error as error:
        message = f"This table cannot be read: {error}."
        raise fault("unreadable-table", message, source.span(first_line)) from None
    return lines
