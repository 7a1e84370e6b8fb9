"""Splitting a CSV file into lines of cells. A workbook's sheet arrives as such a file too."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from rulewright.dsl.diagnostics import Diagnostic, fault
from rulewright.dsl.source import Source
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.tables import column_letters

BREAK_IN_CELL = "\u2028"
"""A line break that does not end the line, so that a sheet's lines are numbered as its rows."""

LINES_SEARCHED = 200  # for the headings
_BREAKS = re.compile(f"[{BREAK_IN_CELL}\x0b]")
_CLOSE_IT = 'End the cell with a second `"`. If the quote is part of its text, write it as `""`.'


class _Record(NamedTuple):
    line: int
    texts: list[str]
    open_quote: int | None = None  # the position of the cell that has one


def read_lines(
    source: Source, merit: Callable[[list[str]], int], problems: list[Diagnostic]
) -> list[tree.Line]:
    """The lines, split by the separator that gives the headings of most `merit`.

    If none has any, it is the one that splits the usual line into the most cells.
    """

    def fit(separator: str) -> tuple[int, int, int]:
        filled = (record.texts for record in _records(source, separator) if any(record.texts))
        rated = [(merit(texts), len(texts)) for texts in islice(filled, LINES_SEARCHED)]
        best, width = max(rated, default=(0, 0))
        widths = sorted(width for _, width in rated) or [0]
        return best, width if best else 0, widths[len(widths) // 2]

    lines = []
    for number, record in enumerate(_records(source, max(",;\t", key=fit)), 1):
        if not any(map(str.strip, record.texts)):
            continue
        lines.append(line := _line(source, number, record))
        if record.open_quote is not None:
            cell = line.cell(column_letters(record.open_quote)) or line.cells[0]
            message = (
                f"Cell {cell.address} opens a quote and does not close it, "
                "so the rows below would become part of it."
            )
            problems.append(Diagnostic("open-quote", message, cell.span, _CLOSE_IT))
    return lines


def _records(source: Source, separator: str) -> Iterator[_Record]:
    typed, at = source.lines, 0
    while at < len(typed):
        ahead = (typed[n] + "\n" for n in range(at, len(typed)))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True)
        try:
            texts = next(reader)
        except csv.Error as error:
            message = f"This table cannot be read: {error}."
            hint = "Look for a quote that is never closed."
            raise fault("unreadable-table", message, source.span(at + 1), hint) from None
        own = typed[at : at + reader.line_num]
        broken = next((n for n, text in enumerate(texts) if "\n" in text), None)
        if source.literal or '"' not in own[0]:
            yield _Record(at + 1, texts)
        elif broken is None:
            yield _Record(at + 1, _with_quotations(texts, own[0], separator))
        elif _is_well_quoted(own, separator) and not _swallows_rows(texts, broken, separator):
            yield _Record(at + 1, texts)
        else:
            first = texts[broken].partition("\n")[0]
            yield _Record(at + 1, [*texts[:broken], *f'"{first}'.split(separator)], broken)
            own = own[:1]
        at += len(own)


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    tidied = (re.sub(f'" +(?={separator}|$)', '"', line) + "\n" for line in lines)
    try:
        next(csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _with_quotations(texts: list[str], line: str, separator: str) -> list[str]:
    """A cell typed as `"Land ho!" he cried` keeps its quotes."""
    plain = [text.strip() for text in line.split(separator)]
    if len(plain) != len(texts):
        return texts
    pairs = zip(texts, plain, strict=True)
    return [text if as_typed.endswith('"') else as_typed for text, as_typed in pairs]


def _swallows_rows(texts: list[str], at: int, separator: str) -> bool:
    """Whether a cell's later lines are really rows, caught between two stray quotes."""
    first, *middle, last = texts[at].split("\n")
    own = [*texts[:at], *first.split(separator)]
    rows = [line.split(separator) for line in middle if line]
    rows.append([*last.split(separator), *texts[at + 1 :]])
    if len(own) < 2 or any(len(row) != len(own) for row in rows):
        return False
    columns = zip(own, *rows, strict=True)
    return separator == "\t" or any(all(t.strip().isdigit() for t in c) for c in columns)


def _line(source: Source, number: int, record: _Record) -> tree.Line:
    cells, line, column = [], record.line, 0
    for position, typed in enumerate(record.texts):
        if text := typed.strip():
            opening = text.partition("\n")[0]
            column = max(column, source.lines[line - 1].find(opening, column))
            span, letters = source.span(line, column + 1, len(opening)), column_letters(position)
            text = _BREAKS.sub("\n", text)
            cells.append(tree.Cell(span, letters, text, address=f"{letters}{number}"))
            column += len(opening)
        if breaks := typed.count("\n"):
            line, column = min(line + breaks, len(source.lines)), 0
    return tree.Line(cells[0].span, tuple(cells), len(record.texts), number=number)
