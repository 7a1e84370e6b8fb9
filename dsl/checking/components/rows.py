"""Checking the rows of tables: which member each column fills, and where the pieces start."""

from collections import defaultdict

from rulewright.dsl import typed
from rulewright.dsl.checking.components.cells import Cells
from rulewright.dsl.checking.context import already_reported
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.diagnostics import closest, fault, series, suggestion
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, blank, constant
from rulewright.dsl.graph.types import NUMBER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.tables.headings import STANDARD_COLUMNS


def box_of(kind: str) -> str:
    return f"$box.{kind}"


class Rows:
    """`defaults` is to be given the usual value of each attribute that has one."""

    def __init__(self, expressions: Expressions) -> None:
        self.context = expressions.context
        self.program = self.context.program
        self.cells = Cells(expressions)
        self.defaults: dict[str, Expr] = {}
        self._told: set[tuple[Span, str]] = set()  # a column of a table is spoken of once
        self._members = defaultdict[str, list[tree.Member]](list)  # by kind, what cells can fill
        for member in self.program.each(tree.Member):
            if member.role != "zone" and not member.each:
                self._members[member.name.rpartition(".")[0]].append(member)

    def check(self, row: typed.Row, kind: str) -> None:
        members, printed = self._members[kind], self.program.printed
        own = [m for m in members if not m.subkinds or {*m.subkinds} & {*row.subkinds}]
        columns = {member.name.rpartition(".")[2].lower(): member.name for member in own}
        others = (m.name for m in members if m.name not in columns.values())
        values = {name: blank(printed[name].type, row.span) for name in others if name in printed}
        for cell in row.cells:
            if cell.column not in columns and cell.column not in STANDARD_COLUMNS:
                with self.context.reporting():
                    self._unknown_column(row, cell, [*columns, *STANDARD_COLUMNS])
        for column, name in columns.items():
            with self.context.reporting():
                if value := self._value(row, row.cell(column), name):
                    values[name] = value
        label, plural, code = map(row.cell, ("label", "plural", "code"))
        shown = label.text if label else _as_a_link(row) or spoken(row.name)
        copies = constant(int(not self.context.is_square(kind)), row.span)
        with self.context.reporting():
            copies = self._copies(row, copies)
        self.program.rows[row.name] = row.learn(
            noun=model.Noun(name=row.name, label=shown, stated_plural=plural and plural.text),
            drawn_as=code.text if code else row.name,
            starts_in=self._starting_zone(row),
            copies=copies,
            values=values,
        )

    def warn_of_namesakes(self) -> None:
        """The rules' `sailor` is only the first of the rows that are called Sailor."""
        alike = defaultdict[tuple[str, str], list[tree.Row]](list)
        for row in self.program.each(tree.Row):
            if row.origin.title:
                alike[row.kind.name, row.origin.title.casefold()].append(row)
        firsts = {rows[0].name: rows for rows in alike.values() if rows[1:]}
        if not firsts:
            return
        declared = self.context.ruleset.each(tree.Declaration)
        nodes = tree.walk(*(written for written in declared if not isinstance(written, tree.Row)))
        used = {n.name.split(".")[0] for n in nodes if isinstance(n, tree.Name | tree.Routine)}
        for name in firsts.keys() & used:
            first, *later = firsts[name]
            if unused := [f"`{row.name}`" for row in later if row.name not in used]:
                message = f"The rules' `{name}` is only the first `{first.origin.title}`."
                hint = f"To reach the rest, also name {series(unused[:5])}."
                self.context.warn("namesakes", message, later[0].span, hint)

    def _value(self, row: tree.Row, cell: tree.Cell | None, member: str) -> Expr | None:
        """`None` leaves a state to start as it does for any piece."""
        is_printed = member in self.program.printed
        variable = (self.program.printed if is_printed else self.program.variables).get(member)
        if variable is None:
            if cell:
                raise already_reported()
            return None
        if cell and not self.cells.is_blank(cell, variable.type):
            return self.cells.value(cell, variable.type)
        if not is_printed:
            return None
        return self.defaults.get(member) or self._blank(row, cell, member, variable.type)

    def _blank(self, row: tree.Row, dash: tree.Cell | None, attribute: str, type_: Type) -> Expr:
        """An attribute with no usual value. A dash says that `nothing` is meant."""
        name, member = attribute.split(".")[1], self.context.declared["attribute"][attribute]
        is_meant = dash and type_ != NUMBER
        if is_meant or type_.many or type_ in (TEXT, YES_NO) or getattr(member, "initial", None):
            return blank(type_, row.span)
        related, origin = [("it is declared here", member.span)], row.origin
        usual = f"give `{name}` a usual value with `= ...`."
        if (heading := origin.headings.get(name.lower())) or not origin.number:
            place = f"cell {heading.column}{origin.number}" if heading and origin.number else ""
            message, hint = f"`{row.name}` has no `{name}`.", f"Fill in {place or 'that cell'}, or "
            raise fault("blank-cell", message, (dash or row).span, hint + usual, related)
        if not self._is_news(row, name):
            raise already_reported()
        span = next(iter(origin.headings.values())).span
        message = f"This table has no column for `{name}`."
        hint = f'Say which it is, under the `pieces` line: `column "Heading" is {name}`. Or {usual}'
        raise fault("missing-column", message, span, hint, related)

    def _copies(self, row: tree.Row, usual: Expr) -> Expr:
        cell = row.cell("copies")
        if cell and not self.cells.is_blank(cell, NUMBER):
            return self.cells.value(cell, NUMBER)
        if cell and usual.value:
            message = f"The dash in {cell.place} is read as an empty cell, which is one copy."
            self.context.warn("doubtful-cell", message, cell.span, "For none, write `0`.")
        return usual

    def _unknown_column(self, row: tree.Row, cell: tree.Cell, known: list[str]) -> None:
        """A spreadsheet may well have columns of notes. Anything like a misspelling is a fault."""
        if not self._is_news(row, cell.column):
            return
        kind, unfilled = (*row.subkinds, row.kind.name)[0], {*known} - {*row.origin.headings}
        message = f"A {kind} has no `{cell.column}` for {cell.place} to fill."
        if not cell.address:
            hint = suggestion(cell.column, known, "It can have")
            if not closest(cell.column, known):
                home = f"add to kind {kind}" if cell.span.variant else f"kind {kind}"
                type_ = "number = 0" if cell.text.removeprefix("-").isdecimal() else 'text = ""'
                hint += f"\nFor a new column, write `{cell.column}: {type_}` under `{home}:`."
            raise fault("unknown-column", message, cell.span, hint)
        if closest(cell.column, unfilled):
            raise fault("unknown-column", message, cell.span, suggestion(cell.column, unfilled))
        heading = " ".join(row.origin.headings.get(cell.column, cell).text.split())
        counts = "copies" in unfilled and cell.text.isdecimal() and heading != "#"
        hint = (
            f'Under the `pieces` line, write `ignore column "{heading}"`, or say what it fills: '
            f'`column "{heading}" is {"copies" if counts else "NAME"}`.'
        )
        self.context.warn("unknown-column", f"{message} The column is left out.", cell.span, hint)

    def _is_news(self, row: tree.Row, column: str) -> bool:
        key = (row.kind.span, column)
        is_news = key not in self._told
        self._told.add(key)
        return is_news

    def _starting_zone(self, row: tree.Row) -> str:
        zones = self.context.declared["zone"]
        if row.zone is None or (row.zone.name == "box" and "box" not in zones):
            return box_of(row.kind.name)
        if row.zone.name not in zones:
            raise self.context.unknown("zone", row.zone, zones, "The zones are")
        zone = self.program.variables.get(row.zone.name)
        if zone is None:
            raise already_reported()
        if zone.type.of != row.kind.name:
            message = f"`{zone.short_name}` holds {zone.type.of} pieces, not {row.kind.name}."
            raise fault("wrong-zone", message, row.zone.span)
        return zone.name


def _as_a_link(row: tree.Row) -> str:
    """`Ashby to Birch`, for a row that has no name but its two ends."""
    ends = [cell.span.text for column in ("from", "to") if (cell := row.cell(column))]
    written = " to ".join(ends)
    return written.replace("_", " ") if ends[1:] and identifier(written) == row.name else ""
