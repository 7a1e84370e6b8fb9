"""What a player aid says of the box: the pieces in brief, who sees what, and what has changed."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.english import names
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, Row, Section, Table
from rulewright.codegen.printing.entries import entry
from rulewright.codegen.printing.figure_tables import figure_tables
from rulewright.codegen.printing.writer import anchor_of
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree

_SMALL_TABLE, _WIDEST = 13, 6  # rows and columns
_TOLD_APART = ("choices", "limit", "seats")
_REMOVED = ("state", "zone", "attribute", "choice", "kind", "grid", "layout", "team", "limit")


class Box:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.writer = book.writer
        self.components = book.components
        self.members = book.members
        self.amendments = book.writer.amendments
        self._tables = {kind: list(self._tables_of(kind)) for kind in book.writer.program.kinds}

    def contents(self) -> Section:
        section = Section("components", "Components", self.components.inventory())
        for kind in self.components.worth_telling():
            section.lines += self.components.in_brief(kind)
            section.tables += [table for table in self._tables[kind.name] if _is_small(table)]
            if self._is_redrawn(kind.name):
                section.pictures += self.book.boards.pictures(kind.name)
            elif drawn := self.book.boards.drawn_squares(kind.name):
                title = capitalised(names.label_of(drawn[0][0]))
                section.lines.append(Line("It is drawn in the rulebook.", title, "bullet"))
        section.lines += [*self.members.every_place(), *self._other_changes()]
        section.lines = _merged(section.lines)
        return section

    def reference(self) -> Iterator[Section]:
        for kind in self.components.worth_telling():
            tables = [table for table in self._tables[kind.name] if not _is_small(table)]
            section = Section(
                anchor_of(kind), self.writer.program.kinds[kind.name].plural, [], tables
            )
            grids = self.book.boards.of_kind(kind.name)
            if any(grid.shape != "squares" for grid in grids) and not self._is_redrawn(kind.name):
                section.pictures += self.book.boards.pictures(kind.name)
            if section:
                yield replace(section, title=capitalised(section.title))

    def with_set_up(self, phases: list[Section]) -> list[Section]:
        """The set-up gains the pieces that house rules change, and the figures that vary."""
        new = filter(self.members.is_new_and_told, self.writer.program.each(typed.Setting))
        told = set(map(self.writer.title, new))
        tables = [_telling(table, told) for table in figure_tables(self.components)]
        lines = [*self.components.changed_pieces(), *self.members.setting_notes()]
        if not self.book.setup_phases:
            phases = [Section("setup", "Set-up", self.components.starting_places()), *phases]
        first, *rest = phases
        first = replace(first, lines=[*first.lines, *lines], tables=[t for t in tables if t.rows])
        return [first, *rest]

    def _is_redrawn(self, kind: str) -> bool:
        return any(grid.span.variant for grid in self.book.boards.of_kind(kind))

    def _tables_of(self, kind: str) -> Iterator[Table]:
        """Rows that are alike share a line. What the cards or the board show is left to them."""
        rows = self.components.rows_of(kind)
        is_drawn = any(grid.shape != "links" for grid in self.book.boards.of_kind(kind))
        shown = {
            self.components.label(r) for r in rows if is_drawn or r.name in self.book.abilities
        }
        for table in self.components.tables(kind, brief=True) if rows else ():
            kept = [row for row in table.rows if row.house_rule or row.cells[0] not in shown]
            has_figures = table.headings[1:] and not table.headings[-1].startswith(
                ("How many", "Each")
            )
            if kept and (has_figures or len(kept) > 2 or any(row.house_rule for row in kept)):
                yield _without_blank_columns(
                    replace(table, rows=list(_grouped(table.headings, kept)))
                )

    def _other_changes(self) -> Iterator[Line]:
        last = {(c.edit.category, c.edit.path): c for c in self.amendments.changes}
        for (category, path), change in last.items():
            mark = self.amendments.mark([change])
            if change.was and not change.now and category in _REMOVED:
                text = self.writer.plain.left_out(change.was, category)
                yield Line(text, style="bullet", house_rule=mark)
            elif isinstance(change.now, tree.Grid) and change.now.squares:
                title = capitalised(names.label_of(change.now))
                yield Line("It is now as in the picture.", title, "bullet", house_rule=mark)
            elif category in _TOLD_APART and (found := entry(self.book, category, path)):
                text = " ".join(line.text for line in found.lines)
                yield Line(text, found.title, "bullet", house_rule=mark)


def _merged(lines: list[Line]) -> list[Line]:
    """A kind and the zone that holds its pieces often have one name, and then share a line."""
    found: dict[object, Line] = {}
    for at, line in enumerate(lines):
        key = (line.title, line.house_rule) if line.title and not line.lines else at
        if first := found.get(key):
            line = replace(first, text=f"{first.text} {line.text}", terms=first.terms + line.terms)
        found[key] = line
    return list(found.values())


def _is_small(table: Table) -> bool:
    return len(table.rows) <= _SMALL_TABLE and len(table.headings) <= _WIDEST


def _grouped(headings: list[str], rows: list[Row]) -> Iterator[Row]:
    alike: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        alike.setdefault((row.house_rule, *row.cells[1:]), []).append(row.cells[0])
    for (mark, *cells), labels in alike.items():
        if labels[1:] and cells and headings[1].startswith(("How many", "Each player")):
            cells[0] += " of each"
        yield Row([_listed(labels), *cells], mark)


def _listed(labels: list[str]) -> str:
    """`Two of clubs, hearts`, for `Two of clubs` and `Two of hearts`."""
    start = labels[0].partition(" of ")[0] + " of "
    return ", ".join([labels[0], *(label.removeprefix(start) for label in labels[1:])])


def _without_blank_columns(table: Table) -> Table:
    columns = zip(table.headings, *(row.cells for row in table.rows), strict=True)
    return table.without([heading for heading, *cells in columns if not any(cells)])


def _telling(table: Table, told: set[str]) -> Table:
    """The text has every fixed figure in its place, so only those that differ are repeated."""
    is_fixed = len(table.headings) == 2
    rows = [row for row in table.rows if not row.cells[0].endswith(" in use")]
    rows = [r for r in rows if not is_fixed or (r.house_rule and r.cells[0] not in told)]
    return replace(table, rows=rows)
