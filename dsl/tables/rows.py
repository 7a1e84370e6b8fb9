"""Which lines of a table are pieces, and which are comments, totals or headings again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulewright.dsl.diagnostics import Diagnostic, warning
from rulewright.dsl.report import Report
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.pasting import CODE_FENCE
from rulewright.dsl.syntax.tables import MARKDOWN_RULE, column_letters
from rulewright.dsl.tables.headings import IGNORED, Headings

SPREADSHEET_ERROR = re.compile(
    r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|ERROR!|UNCALCULATED!)|Err:\d{3}"
)
_TOTALS = "totals?|sum|summe|gesamt|totaal|totale|totaux|somme|suma|итого|合計"
_TOTAL = re.compile(rf"(grand |sub[ -]?)?({_TOTALS})( cards)? ?[:=]?", re.IGNORECASE)
_NEARLY_TOTAL = re.compile(rf"\b(sub)?({_TOTALS})\b", re.IGNORECASE)
_WHOLE = re.compile(r"([+-]?\d{1,12})([.,]0*)?")


@dataclass
class Draft:
    """A row before it has a name. `title` is its cell in the name column."""

    line: tree.Line
    title: tree.Cell | None
    cells: dict[str, tree.Cell]

    @property
    def copies(self) -> int | None:
        """`None` if it is a formula, or no number at all."""
        return self.number("copies") if "copies" in self.cells else 1

    def number(self, column: str) -> int | None:
        found = column in self.cells and _WHOLE.fullmatch(self.cells[column].text)
        return int(found[1]) if found else None


class Body:
    """The `drafts` of one table, and by the column that it fills, each of its `headings`."""

    def __init__(self, lines: Sequence[tree.Line], meaning: Headings, found: Report) -> None:
        self.found = found
        start = meaning.position(lines) or 0
        self._head = head = lines[start]
        self.is_file = bool(head.width)
        below = [line for line in lines[start + 1 :] if not _is_a_rule(line)]
        self._columns = meaning.meanings(head, below, found.unread_lines)
        self.headings = {self._columns[cell.column]: cell for cell in head.cells}
        self.headings.pop(IGNORED, None)
        self._unheaded: set[str] = set()
        if not meaning.literal:
            below = [line for line in below if not _is_a_fence(line)]
            below = [line for line in self._without_comments(below) if line.cells != head.cells]
        self.drafts = [draft for draft in map(self._draft, below) if draft.title or draft.cells]
        if not meaning.literal:
            self.drafts = list(self._without_totals(self.drafts))
            self._point_out_oddities()

    def gather_copies(self) -> None:
        """Some tables have a line for each card in the deck. Those that are alike are one row."""
        firsts: dict[object, Draft] = {}
        for at, draft in enumerate(self.drafts):
            count = draft.copies
            face = [(cell.column, cell.text) for cell in draft.cells.values()]
            key: object = at
            if draft.title and count is not None and count >= 0:
                key = (draft.title.text, *(pair for pair in face if pair[0] != "copies"))
            if (first := firsts.setdefault(key, draft)) is not draft and first.title:
                total = str((first.copies or 0) + (count or 0))
                cell = first.cells.get("copies", first.title)
                first.cells["copies"] = cell.replaced(column="copies", text=total)
        self.drafts = list(firsts.values())

    def _without_comments(self, lines: list[tree.Line]) -> Iterator[tree.Line]:
        """A first column may be all `#12` or `#ff0000`, and then `#` alone starts no comment."""
        margin = self._head.cells[0].column
        firsts = [line.cells[0] for line in lines if line.cells[1:] and line.cell(margin)]
        is_for_names = self._columns[margin] == "name"
        has_codes = all(cell.text[0] == "#" for cell in firsts) and not is_for_names
        for line in lines:
            first = line.cells[0]
            is_first = (len(first.column), first.column) <= (len(margin), margin)
            is_code = has_codes and line.cells[1:] and re.fullmatch(r"#\w+", first.text)
            is_value = is_code or SPREADSHEET_ERROR.fullmatch(first.text)
            if first.text[0] != "#" or not is_first or is_value:
                yield line
            elif line.cells[1:] and re.match(r"#(\d|[0-9a-fA-F]{6}$)", first.text):
                message = f"{_row(line)} starts with `#`, so it is a comment and is left out."
                hint = "If it is a piece, take out the `#`, or put another column first."
                self._warn("comment-row", message, first.span, hint)

    def _draft(self, line: tree.Line) -> Draft:
        cells = {}
        for cell in line.cells:
            if cell.column not in self._columns:
                self._without_heading(cell)
            elif (column := self._columns[cell.column]) != IGNORED:
                cells[column] = cell.replaced(column=column)
        return Draft(line, cells.pop("name", None), cells)

    def _without_heading(self, cell: tree.Cell) -> None:
        """A spreadsheet pads its rows alike, so a longer line was split in the wrong place."""
        message = f"`{cell.text}` is in a column with no heading."
        last = column_letters(max(0, self._head.width - 1))
        if not self.is_file or (len(cell.column), cell.column) > (len(last), last):
            hint = "If a cell has a comma in it, put quotes round the cell." * self.is_file
            problem = Diagnostic("cell-without-heading", message, cell.span, hint)
            self.found.unread_lines.append(problem)
        elif cell.column not in self._unheaded:
            self._unheaded.add(cell.column)
            message += f" Column {cell.column} is left out."
            self._warn("cell-without-heading", message, cell.span)

    def _without_totals(self, drafts: list[Draft]) -> Iterator[Draft]:
        whole, section, rows = Counter[str](), Counter[str](), 0
        for draft in drafts:
            numbers = {c: n for c in draft.cells if (n := draft.number(c)) is not None}
            summed = {c for c, n in numbers.items() if n and n in (whole[c], section[c])}
            is_last = draft is drafts[-1]
            if rows and self._is_a_total(draft, summed if rows > 1 else set(), is_last=is_last):
                message = f"{_row(draft.line)} looks like a row of totals, so it is left out."
                hint = "Start it with `#` to say so. If it is a piece, give it another name."
                self._warn("total-row", message, draft.line.span, hint)
                section.clear()
                continue
            if self.is_file and draft.title and _TOTAL.fullmatch(draft.title.text):
                message = f"`{draft.title.text}` is taken for a piece, as it adds nothing up."
                hint = "If it is a row of totals, start it with `#`."
                self._warn("total-row", message, draft.title.span, hint)
            rows += 1
            for sums in (whole, section):
                sums.update({"copies": 1} | numbers)
            yield draft

    def _is_a_total(self, draft: Draft, summed: set[str], *, is_last: bool) -> bool:
        title = (draft.title or draft.line.cells[0]).text
        others = [cell.text for cell in draft.cells.values() if cell.text != title]
        has_words = any(re.search(r"[^\W\d]", text) and text[0] not in "=#" for text in others)
        if _TOTAL.fullmatch(title):
            is_bare = not has_words and (is_last or any(text[0] == "=" for text in others))
            return bool(summed) or (self.is_file and is_bare)
        adds_up = "copies" in summed if "copies" in self.headings else len(summed) == len(others)
        is_unnamed = "name" in self.headings and not draft.title
        is_sparse = is_last and not draft.title and 2 * len(others) < len(self.headings)
        is_suspect = is_unnamed or is_sparse or bool(_NEARLY_TOTAL.search(title))
        return self.is_file and is_suspect and bool(summed) and adds_up and not has_words

    def _point_out_oddities(self) -> None:
        """Rows that count as pieces, though they may be notes or the headings of sections."""
        named = [draft for draft in self.drafts if draft.title]
        full = [draft for draft in named if draft.cells]
        all_counted = bool(full) and all("copies" in draft.cells for draft in full)
        hint = "If it is a note or a heading, start it with `#`."
        for draft in self.drafts:
            if named and not draft.title and not {"from", "to"} <= draft.cells.keys():
                message = f"{_row(draft.line)} has no name, so it gets a number."
                self._warn("row-without-name", message, draft.line.span, hint)
            elif self.is_file and all_counted and not draft.cells and len(self.headings) > 2:
                message = f"{_row(draft.line)} has only a name, and counts as one piece."
                self._warn("row-without-cells", message, draft.line.span, hint)

    def _warn(self, code: str, message: str, span: Span, hint: str = "") -> None:
        self.found.warnings.append(warning(code, message, span, hint))


def _row(line: tree.Line) -> str:
    return f"Row {line.number}" if line.number else "This row"


def _is_a_rule(line: tree.Line) -> bool:
    return all(MARKDOWN_RULE.fullmatch(cell.text) for cell in line.cells)


def _is_a_fence(line: tree.Line) -> bool:
    """A table that was copied from a chat may end in one."""
    return len(line.cells) == 1 and bool(CODE_FENCE.fullmatch(line.cells[0].text))
