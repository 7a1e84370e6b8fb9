"""Giving each table its rows, once the game and its variants say what kinds and names there are."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import Diagnostic, RulesError, fault, series, warning
from rulewright.dsl.report import Report
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.builder import as_edit
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.tables.delimited import read_lines
from rulewright.dsl.tables.headings import Headings
from rulewright.dsl.tables.naming import Namer, Title
from rulewright.dsl.tables.rows import SPREADSHEET_ERROR, Body, Draft

# The sorts of declaration whose names a row cannot share.
_NAMED_IN_FORMULAS = (tree.Kind, tree.Choices, tree.Setting, tree.Define, tree.Grid, tree.Rounds)


class _Table(NamedTuple):
    verb: str
    pieces: tree.Pieces
    body: Body
    titles: list[Title]


class TableReader:
    """Reads the tables of a game, then of each variant. Mistakes and doubts gather in `found`."""

    def __init__(self, found: Report) -> None:
        self.found = found
        self._namer = Namer()

    def with_rows(
        self, items: Sequence[tree.Node], beneath: Sequence[tree.Node]
    ) -> tuple[tree.Node, ...]:
        """The items of one game or variant. `beneath` has those of all that it builds on."""
        known = _Known([*_edits(beneath), *_edits(items)])
        tables = {
            at: table
            for at, item in enumerate(items)
            for edit in _edits([item])
            if isinstance(edit.new, tree.Pieces)
            and (table := self._table(edit.verb, edit.new, known))
        }
        added = [table for table in tables.values() if table.verb == "add"]
        for table in added:
            if table.pieces.across:  # its names are only the first halves of those in the game
                Namer().name(table.titles, set())
        whole = [title for table in added if not table.pieces.across for title in table.titles]
        self._namer.name(whole, known.names)
        filled = list(items)
        for at, table in tables.items():
            if table.verb != "add":
                self._namer.recall(table.titles)
            pairs = zip(table.body.drafts, table.titles, strict=True)
            pieces = table.pieces.replaced(rows=tuple(_row(table, *pair) for pair in pairs))
            filled[at] = pieces if items[at] is table.pieces else items[at].replaced(new=pieces)
        return tuple(filled)

    def _table(self, verb: str, pieces: tree.Pieces, known: "_Known") -> _Table | None:
        kind, problems = pieces.kind.name, self.found.unread_lines
        source = pieces.source or pieces.span.source
        meaning = Headings(kind, known.members(kind), pieces.columns, literal=source.literal)
        try:
            lines = read_lines(source, meaning.merit, problems) if pieces.source else pieces.lines
        except RulesError as error:
            problems += error.diagnostics
            self.found.lost_words.update(re.findall(r"\w+", source.text.lower()))
            return None
        sheets = ""
        if source.other_sheets:
            names = series([f"`{name}`" for name in source.other_sheets])
            sheets = f'It also has {names}. Name the one you mean after the file: `sheet "NAME"`.'
        if meaning.position(lines) is None:
            (message, hint), span = meaning.missing(), lines[0].span if lines else pieces.span
            problems.append(Diagnostic("table-without-names", message, span, sheets or hint))
            self.found.lost_words.update(identifier(c.text) for ln in lines for c in ln.cells)
            return None
        if sheets and pieces.file:
            message = f"Only the first sheet of {pieces.file.name} is read."
            self.found.warnings.append(warning("which-sheet", message, pieces.file.span, sheets))
        body = Body(lines, meaning, self.found)
        if body.is_file and not body.drafts:
            message = "This table has headings, and no rows under them."
            self.found.warnings.append(warning("empty-table", message, lines[-1].span))
        if verb == "add" and body.is_file and not source.literal and kind not in known.on_boards:
            body.gather_copies()
        counted = [draft for draft in body.drafts if draft.copies] * (kind not in known.on_boards)
        if len(counted) > limits.PIECES:
            message = f"With this row the table has over {limits.PIECES:,} pieces."
            raise fault("too-many-pieces", message, counted[limits.PIECES].line.span)
        titles = [self._title(known.lineage(kind)[-1], draft, body) for draft in body.drafts]
        if verb != "add" and (nameless := [t for t in titles if not t.text]):
            message = f"To {verb} a row, this table needs its name."
            span = body.drafts[titles.index(nameless[0])].line.span
            problems.append(Diagnostic("row-without-name", message, span))
            return None
        return _Table(verb, pieces, body, titles)

    def _title(self, kind: str, draft: Draft, body: Body) -> Title:
        cell, cells = draft.title, draft.cells
        if cell and cell.span.source.literal:
            return Title(kind, cell.text, fixed=True, name=identifier(cell.text, marks=False))
        if cell and SPREADSHEET_ERROR.fullmatch(cell.text):
            message = f"The name in {cell.place} is the error `{cell.text}`."
            hint = "Mend its formula in the spreadsheet, and save the file again."
            self.found.unread_lines.append(Diagnostic("cell-error", message, cell.span, hint))
        if cell is None and "from" in cells and "to" in cells:
            return Title(kind, identifier(f"{cells['from'].text} to {cells['to'].text}"))
        cell = cell or (None if "name" in body.headings else cells.get("label"))
        text = " ".join(cell.text.split()) if cell else ""
        # What is typed in the rules as a name stays as it is, and a clash is its author's to mend.
        fixed = not body.is_file and text.isidentifier() and text == identifier(text)
        return Title(kind, text, fixed, text if fixed else "")


class _Known:
    """What one game or variant can know of, as far as its tables need it."""

    def __init__(self, edits: list[tree.Edit]) -> None:
        removed = {edit.path for edit in edits if edit.verb == "remove"}
        made = [edit.new for edit in edits if isinstance(edit.new, tree.Declaration)]
        self._kinds = {new.name: new for new in made if isinstance(new, tree.Kind)}
        self._members = [new for new in made if isinstance(new, tree.Member)]
        self._members += (m for new in made if isinstance(new, tree.Kind) for m in new.members)
        self.on_boards = {new.kind.name for new in made if isinstance(new, tree.Grid)}
        named = (n.name for n in made if isinstance(n, (*_NAMED_IN_FORMULAS, tree.Member)))
        self.names = {*named, "players"} - removed

    def lineage(self, kind: str) -> list[str]:
        found = [kind]
        while (above := getattr(self._kinds.get(found[-1]), "parent", None)) and (
            above.name not in found
        ):
            found.append(above.name)
        return found

    def members(self, kind: str) -> dict[str, str | None]:
        """The label of each attribute and state that a cell can fill."""
        holders = self.lineage(kind)
        return {
            member.name.rpartition(".")[2]: member.label
            for member in self._members
            if member.role != "zone" and member.name.rpartition(".")[0] in holders
        }


def _edits(items: Sequence[tree.Node]) -> Iterator[tree.Edit]:
    for item in items:
        if isinstance(item, tree.Declaration):
            yield as_edit(item.span, "add", item)
        elif isinstance(item, tree.Edit):
            yield item


def _row(table: _Table, draft: Draft, title: Title) -> tree.Row:
    cells, pieces = dict(draft.cells), table.pieces
    if draft.title and title.name != title.text:
        cells.setdefault("label", draft.title.replaced(column="label", text=title.text))
    return tree.Row(
        (draft.title or cells.get("from") or draft.line).span,
        title.name,
        cells=tuple(cells.values()),
        **{field: getattr(pieces, field) for field in ("kind", "zone", "each_player", "notes")},
        origin=tree.Origin(title.text, draft.line.number, table.body.headings),
    )
