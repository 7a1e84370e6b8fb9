"""One sheet of an XLSX or ODS workbook as CSV text, which a saved game can hold like any table.

calamine reads the values. It gives an empty cell for a formula's error, and makes room for every
cell between the furthest two, so the sheets' XML is looked over and marked before it sees them.
"""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault, suggestion
from rulewright.dsl.encoding import decode
from rulewright.dsl.source import Source
from rulewright.dsl.tables.delimited import BREAK_IN_CELL

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _OLD_OR_LOCKED)

Merge = tuple[int, int, int]  # a column, and the first and last rows that one cell covers in it
_SAVE_AGAIN = "Open it, and save it as XLSX or ODS, with no password."
_XLSX_CELL = re.compile(rb"<((?:\w+:)?)c\b([^<>]*+)(?<!/)>((?:(?!</?\1c\b).)*+)</\1c>", re.DOTALL)
_XLSX_PLACE = re.compile(rb"""\br=["'](?:([A-Z]{1,3}))?(\d{1,9})["']""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*+)>")


def read_sheet(path: Path, name: str, wanted: str = "") -> Source:
    """The sheet called `wanted`, or else the first that is neither hidden nor empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        marked, ods_merges = _marked(path, name)
        book = CalamineWorkbook.from_filelike(marked)
        title, *others = _candidates(book, name, wanted)
        sheet = book.get_sheet_by_name(title, load_merged_cells=ods_merges is None)
        if ods_merges is None:
            merges = [(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
        else:
            merges = ods_merges.get(book.sheet_names.index(title), [])
        text = _as_csv(sheet, merges)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        message = f"{name} cannot be read as a workbook."
        raise fault("unreadable-workbook", message, hint=_SAVE_AGAIN) from None
    shown = f"{name}[{title}]" if book.sheet_names[1:] else name
    return Source(shown, decode(text.encode(), shown), other_sheets=tuple(others))


def _candidates(book: "CalamineWorkbook", name: str, wanted: str) -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        titles = [sheet.name for sheet in sheets]
        found = [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]
        message, hint = f"has no sheet called `{wanted}`", suggestion(wanted, titles, "It has")
    else:
        shown = (sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)
        found = [t for t in shown if book.get_sheet_by_name(t, load_merged_cells=False).start]
        message, hint = "has nothing on its sheets", ""
    if not found:
        raise fault("missing-sheet", f"{name} {message}.", hint=hint)
    return found[:1] if wanted else found


def _as_csv(sheet: "CalamineSheet", merges: list[Merge]) -> str:
    """A cell that is merged down a column counts for each row that has anything else in it."""
    rows = [[_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    filled, room = [any(row) for row in rows], limits.SHEET_CELLS
    for column, top, bottom in merges:
        for at in range(top + 1, min(bottom + 1, len(rows), top + room)):
            room -= 1
            if filled[at] and column < len(rows[at]):
                rows[at][column] = rows[at][column] or rows[top][column]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row, is_filled in zip(rows, filled, strict=True):
        writer.writerow(row if is_filled else [])
        if text.tell() > limits.FILE_BYTES:
            break  # to be refused like any other file of that size
    return text.getvalue()


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{value + 0:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return re.sub(r"\r?\n|\r", BREAK_IN_CELL, str(value))


def _marked(path: Path, name: str) -> tuple[io.BytesIO, dict[int, list[Merge]] | None]:
    """The workbook without its pictures and with its errors as text, and by sheet, ODS's merges."""
    marked, merges = io.BytesIO(), None
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(marked, "w") as copy:
        parts = {
            part.filename: part
            for part in book.infolist()
            if part.filename.lower().endswith((".xml", ".rels", "mimetype"))
        }
        if sum(part.file_size for part in parts.values()) > limits.WORKBOOK_BYTES:
            message = f"{name} unpacks to over {limits.WORKBOOK_BYTES:,} bytes."
            raise fault("file-too-large", message, hint="Copy the table to a workbook of its own.")
        for inner, part in parts.items():
            with book.open(part) as file:
                xml = file.read(part.file_size)
            if inner == "content.xml":
                merges = _ods_merges(xml, name)
                xml = _ODS_TAG.sub(_ods_error_as_text, xml)
            elif b"sheetData" in xml:
                _measure_xlsx(xml, name)
                xml = _XLSX_CELL.sub(_xlsx_error_as_text, xml)
            copy.writestr(inner, xml)
    marked.seek(0)
    return marked, merges


def _xlsx_error_as_text(cell: re.Match[bytes]) -> bytes:
    prefix, attributes, content = cell.groups()
    sort = re.search(rb"""\st=["'](\w+)["']""", attributes)
    is_formula = re.search(rb"<(\w+:)?f\b", content)
    if sort and sort[1] == b"e":
        attributes = attributes.replace(sort[0], b"")
    elif is_formula and not re.search(rb"<(\w+:)?v\b[^<>/]*>[^<]", content) and not sort:
        content = b"<%sv>#UNCALCULATED!</%sv>" % (prefix, prefix)
    else:
        return cell[0]
    return b'<%sc%s t="str">%s</%sc>' % (prefix, attributes, content, prefix)


def _measure_xlsx(xml: bytes, name: str) -> None:
    """Places that the file leaves unsaid follow those before them."""
    row = column = height = width = 0
    for tag in re.finditer(rb"<(?:\w+:)?(row|c)\b([^<>]*+)>", xml):
        place = _XLSX_PLACE.search(tag[2])
        if tag[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        column += 1
        if place and place[1]:
            row, column = int(place[2]), _column_number(place[1])
        if not tag[2].endswith(b"/"):
            height, width = max(height, row), max(width, column)
    if height * width > limits.SHEET_CELLS:
        raise _too_wide(name, height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _ods_error_as_text(tag: re.Match[bytes]) -> bytes:
    """As a text with no value, such a cell is read by what it shows."""
    if b'calcext:value-type="error"' not in tag[2]:
        return tag[0]
    return re.sub(rb'office:string-value=""|calcext:value-type="error"', b"", tag[0])


def _ods_merges(xml: bytes, name: str) -> dict[int, list[Merge]]:
    """calamine lists those of XLSX alone. A sheet that is too wide is refused on the way."""
    merges, sizes = dict[int, list[Merge]](), dict[int, tuple[int, int]]()
    for sheet, top, left, bottom, right, spanned in _ods_values(xml):
        height, width = sizes.get(sheet, (0, 0))
        height, width = sizes[sheet] = max(height, bottom), max(width, right)
        if height * width > limits.SHEET_CELLS:
            raise _too_wide(name, height, width)
        if spanned > 1:
            merges.setdefault(sheet, []).append((left, top, top + spanned - 1))
    return merges


def _ods_values(xml: bytes) -> Iterator[tuple[int, int, int, int, int, int]]:
    """For each run of filled cells: its sheet, its bounds, and how many rows it is merged over."""

    def count(attribute: bytes, attributes: bytes) -> int:
        found = re.search(rb"""table:number-%s=["'](\d{1,12})""" % attribute, attributes)
        return int(found[1]) if found else 1

    sheet, top, bottom, right = -1, 0, 0, 0
    for tag, attributes in (found.groups() for found in _ODS_TAG.finditer(xml)):
        if tag == b"table":
            sheet, bottom = sheet + 1, 0
        elif tag == b"table-row":
            top, bottom, right = bottom, bottom + count(b"rows-repeated", attributes), 0
        else:
            left, right = right, right + count(b"columns-repeated", attributes)
            if b"office:" in attributes or b"table:formula" in attributes:
                yield sheet, top, left, bottom, right, count(b"rows-spanned", attributes)


def _too_wide(name: str, height: int, width: int) -> RulesError:
    message = (
        f"A sheet of {name} reaches row {height:,} and column {width:,}, "
        f"which is over {limits.SHEET_CELLS:,} cells."
    )
    return fault("file-too-large", message, hint="Press Ctrl+End to find its last cell.")
