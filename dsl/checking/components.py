"""Checking what is in the box: kinds, choices, zones, states, piece tables and grids."""

import re
from dataclasses import replace
from functools import partial

from rulewright.dsl import typed
from rulewright.dsl.checking import audiences, boards, goods
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.expressions import Expressions
from rulewright.dsl.checking.implied import imply
from rulewright.dsl.checking.operands import without_dice
from rulewright.dsl.diagnostics import (
    Diagnostic,
    RulesError,
    closest,
    fault,
    suggestion,
    used_twice,
)
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op, blank, constant
from rulewright.dsl.graph.model import Variable, Visibility
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Names
from rulewright.dsl.source import NOWHERE
from rulewright.dsl.syntax import tables, tree
from rulewright.dsl.syntax.parser import parse_value
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.variants.ruleset import GLOBALS

_STANDARD_COLUMNS = ("label", "plural", "copies", "code")
_WHOLE_DECIMAL = re.compile(r"([+-]?\d+)[.,]0{1,2}")
# Decimals, thousands, exponents, and the accountant's `(3)` for -3.
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?\d+(([.,'\s]|[eE][+-]?)\d+)+|\(\d+\)")
_BUILT_IN_STATE = (
    Variable(model.ROW, NUMBER, NOWHERE, "internal", model.ANY_PIECE),
    Variable(model.OWNER, PLAYER, NOWHERE, "state", model.ANY_PIECE, label="owner"),
    Variable(model.ZONE, NUMBER, NOWHERE, "internal", model.ANY_PIECE),
    Variable(model.SEEN, NUMBER, NOWHERE, "internal", model.ANY_PIECE),
    Variable(model.PICKER, NUMBER, NOWHERE, "internal", model.ANY_PIECE),
    Variable(model.PHASE, NUMBER, NOWHERE, "internal"),
    Variable(model.LEAVING, NUMBER, NOWHERE, "internal"),
    Variable(model.ENDED, YES_NO, NOWHERE, "internal"),
)


def box_of(kind: str) -> str:
    return f"$box.{kind}"


class Components:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.program = context.program
        imply(context)
        self.defaults: dict[str, Expr] = {}
        self.ignored_columns: set[tuple[str, str]] = set()
        self.columns: dict[str, list[tree.Member]] = {}  # for each kind, what its cells can fill
        for member in self.program.each(tree.Member):
            if member.role != "zone" and not member.each:
                self.columns.setdefault(member.name.rpartition(".")[0], []).append(member)

    def declare(self) -> None:
        """Give every name its type. Nothing here looks inside an expression."""
        context = self.context
        for variable in _BUILT_IN_STATE:
            context.declare(variable)
        self._name_globals()
        for kind in self.program.each(tree.Kind):
            if kind.name != "Player":
                label = kind.label or spoken(kind.name).lower()
                noun = model.Noun(name=kind.name, label=label, stated_plural=kind.plural)
                self.program.kinds[kind.name] = noun
                pieces = Type("piece", kind.name, many=True)
                context.declare(Variable(box_of(kind.name), pieces, kind.span, "zone", label="box"))
        context.check_each(tree.Choices, self._declare_choices)
        context.check_each(typed.Member, self._declare_member)
        context.check_each(typed.Layout, partial(boards.declare_layout, context))
        for grid in self.program.each(tree.Grid):
            with context.reporting():
                squares, label = self._pieces_of(grid.kind), grid.label or spoken(grid.name)
                zone = Variable(grid.name, squares, grid.span, "zone", label=label, numbered=True)
                context.declare(zone)

    def check(self) -> None:
        self.context.check_each(typed.Member, self._check_member)
        self.context.check_each(typed.Row, self._check_row)
        self.context.check_each(typed.Grid, self._check_grid)
        self.context.check_each(typed.Team, partial(boards.check_team, self.expressions))

    def list_concealable(self, turned_down: set[str]) -> None:
        zones = [v for v in self.program.variables.values() if v.role == "zone"]
        for kind in sorted(turned_down | {z.type.of for z in zones if z.visibility != "public"}):
            pieces, span = Type("piece", kind, many=True), self.context.globals[kind].span
            self.context.declare(Variable(model.EVERY + kind, pieces, span, "internal"))

    def _name_globals(self) -> None:
        known = self.context.globals
        for category in GLOBALS:
            for key, new in self.context.declared[category].items():
                if key.isidentifier() and (old := known.setdefault(key, new)) is not new:
                    self._clash(old, new)
        members: dict[str, tree.Declaration] = {}
        for member in self.program.each(tree.Member):
            if "." in member.name and members.setdefault(member.name, member) is not member:
                self._clash(members[member.name], member)

    def _clash(self, one: tree.Declaration, other: tree.Declaration) -> None:
        first, second = sorted((one, other), key=lambda d: (bool(d.span.variant), d.span.line))
        self.context.problems += used_twice(first.name, second.span, first.span).diagnostics

    def _declare_choices(self, choices: tree.Choices) -> None:
        seen: dict[str, tree.Declaration] = {}
        for member in choices.members:
            if seen.setdefault(member.name, member) is not member:
                self._clash(seen[member.name], member)
            self.context.choice_sets.setdefault(member.name, []).append(choices.name)
        self.program.choices[choices.name] = tuple(
            model.Choice(name=member.name, label=member.label or spoken(member.name))
            for member in seen.values()
        )

    def _pieces_of(self, kind: tree.Name) -> Type:
        if (root := self.context.root_of(kind.name)) not in self.program.kinds:
            raise self.context.unknown("kind of piece", kind, self.program.kinds, "The kinds are")
        return Type("piece", root, many=True)

    def _declare_member(self, member: typed.Member) -> None:
        holder, _, name = member.name.rpartition(".")
        if holder != "Player" and (holder or member.role == "attribute"):
            self._pieces_of(tree.Name(member.span, holder))
        if member.role == "zone":
            type_ = self._pieces_of(tree.Name(member.type.span, member.type.name))
        else:
            type_ = self.context.type_named(member.type)
        if holder not in ("", "Player") and name in ("name", "owner", "holder"):
            message = f"Every piece already has `.{name}`."
            raise fault("built-in-attribute", message, member.span)
        label = member.label or spoken(name)
        variable = Variable(member.name, type_, member.span, member.role, holder, label=label)
        if member.role == "attribute":
            if holder == "Player" or type_.base in ("piece", "player"):
                message = "This cannot be printed on a piece, because it is only known in play."
                raise fault("not-printable", message, member.span, f"Write `state {name}: ...`.")
            self.program.printed[member.name] = member.learn(variable=variable).variable
            return
        if type_ == TEXT:
            raise fault("stored-text", "A state cannot hold text.", member.span, "Use `choices`.")
        flags = [flag.name for flag in member.flags]
        for flag in member.flags:
            with self.context.reporting():
                audiences.check_flag(self.context, member, flag)
        seen: Visibility = next(
            (audiences.VISIBILITY[f] for f in flags if f in audiences.VISIBILITY), "public"
        )
        numbered, quiet = "numbered" in flags, "quiet" in flags
        variable = replace(variable, visibility=seen, numbered=numbered, quiet=quiet)
        variable = replace(variable, uncounted="count hidden" in flags)
        if member.each:
            goods.declare(self.context, member, variable)
        else:
            self.context.declare(member.learn(variable=variable).variable)
            audiences.allow_revealing(self.context, variable)

    def _check_member(self, member: typed.Member) -> None:
        name, needing = member.name, self.expressions.needing
        if member.type.capacity:
            self.program.capacities[name] = needing(NUMBER, member.type.capacity, Names()).code
        if member.initial is None:
            return
        if member.role == "zone":
            hint = f"Put pieces there with `pieces {member.type.name} in ...:`."
            raise fault("zone-value", "A zone is filled by tables.", member.initial.span, hint)
        if name in self.program.printed:
            usual = needing(member.variable.type, member.initial, Names())
            member.learn(initial=usual)
            self.defaults[name] = usual.code
        elif variable := self.program.variables.get(name) or next(iter(member.counters), None):
            it, names = None, Names()
            if variable.holder:
                holder = self.context.type_named(tree.TypeName(member.span, variable.holder))
                it = self.context.temporary(holder, member.span)
                names = names.inside(it, "it")
            member.learn(initial=(first := needing(variable.type, member.initial, names)))
            for stored in member.counters or [variable]:
                self.program.initial[stored.name] = (without_dice(first.code), it)

    def _check_row(self, row: typed.Row) -> None:
        kind = self._pieces_of(row.kind).of
        own = [
            m
            for m in self.columns.get(kind, [])
            if not m.subkinds or {*m.subkinds} & {*row.subkinds}
        ]
        columns = {member.name.rpartition(".")[2].lower(): member.name for member in own}
        others = (m.name for m in self.columns.get(kind, []) if m.name not in columns.values())
        printed = self.program.printed
        values = {name: blank(printed[name].type, row.span) for name in others if name in printed}
        for cell in row.cells:
            with self.context.reporting():
                if cell.column in columns:
                    values[columns[cell.column]] = self._cell(cell, columns[cell.column])
                elif cell.column not in _STANDARD_COLUMNS:
                    self._unknown_column(row, cell, [*columns, *_STANDARD_COLUMNS])
        for column, name in columns.items():
            if name in self.program.printed and not row.cell(column):
                values[name] = self.defaults.get(name) or self._blank_cell(row, name)
        label, plural, copies, code = map(row.cell, _STANDARD_COLUMNS)
        shown = label.text if label else _as_a_link(row) or spoken(row.name)
        usual = constant(int(not self.context.is_square(kind)), row.span)
        self.program.rows[row.name] = row.learn(
            noun=model.Noun(name=row.name, label=shown, stated_plural=plural and plural.text),
            drawn_as=code.text if code else row.name,
            starts_in=self._starting_zone(row),
            copies=self._value(copies, NUMBER) if copies else usual,
            values=values,
        )

    def _unknown_column(self, row: tree.Row, cell: tree.Cell, known: list[str]) -> None:
        """A spreadsheet may well have columns of notes. Anything like a misspelling is a fault."""
        kind, source = (*row.subkinds, row.kind.name)[0], cell.span.source
        message = f"A {kind} has no `{cell.column}` for this cell to fill."
        if source is row.kind.span.source or closest(cell.column, known):
            raise fault(
                "unknown-column", message, cell.span, suggestion(cell.column, known, "It can have")
            )
        if (source.name, cell.column) not in self.ignored_columns:
            self.ignored_columns.add((source.name, cell.column))
            self.context.warn("unknown-column", f"{message} The column is left out.", cell.span)

    def _blank_cell(self, row: tree.Row, attribute: str) -> Expr:
        type_, name = self.program.printed[attribute].type, attribute.split(".")[1]
        member = self.context.declared["attribute"][attribute]
        if type_.many or type_ in (TEXT, YES_NO) or getattr(member, "initial", None):
            return blank(type_, row.span)
        hint = f"Fill in that cell, or give `{name}` a usual value with `= ...`."
        related = [("it is declared here", member.span)]
        raise fault("blank-cell", f"`{row.name}` has no `{name}`.", row.span, hint, related)

    def _cell(self, cell: tree.Cell, member: str) -> Expr:
        if member in self.program.printed:
            return self._value(cell, self.program.printed[member].type)
        if member not in self.program.variables:
            raise already_reported()
        return self._value(cell, self.program.variables[member].type)

    def _value(self, cell: tree.Cell, type_: Type) -> Expr:
        text = cell.text
        if type_ == TEXT:
            return Expr(Op.WORDS, TEXT, cell.span, name=text)
        if type_ == NUMBER and (whole := _WHOLE_DECIMAL.fullmatch(text)):
            text = whole[1]
        if type_ == NUMBER and _AMBIGUOUS_NUMBER.fullmatch(text):
            message = f"The column `{cell.column}` takes a number, and this cell has `{text}`."
            hint = "Write a plain whole number, such as 1200 or -3, with no separator or brackets."
            raise fault("wrong-type", message, cell.span, hint)
        if type_ == YES_NO and text in ("0", "1"):
            return constant(int(text), cell.span, YES_NO)
        if type_.base == "choice":
            text = ", ".join(self._choice_named(word.strip(), type_) for word in text.split(","))
        try:
            written = parse_value(text.removeprefix("+"), cell.span)
            return self.expressions.needing(type_, written, Names()).code
        except RulesError as error:
            raise RulesError(self._about_cell(d, cell, type_) for d in error.diagnostics) from None

    def _about_cell(self, cause: Diagnostic, cell: tree.Cell, type_: Type) -> Diagnostic:
        if cause.code == "uses-removed":
            return cause
        message = f"The column `{cell.column}` takes {type_}, and this cell has `{cell.text}`."
        hint = f"{cause.message} {cause.hint}".strip()
        if type_.base == "choice" and not cause.hint.startswith("Did"):
            hint = suggestion("", [c.name for c in self.program.choices[type_.of]], "It can be")
        return replace(cause, message=message, hint=hint)

    def _choice_named(self, word: str, type_: Type) -> str:
        """Spreadsheets capitalise, so a choice may be typed in any case, or by its label."""
        choices = self.program.choices.get(type_.of, ())
        if any(choice.name == word for choice in choices):
            return word
        typed = (word.lower(), tables.identifier(word))
        matches = (c.name for c in choices if c.name.lower() in typed or c.label.lower() in typed)
        return next(matches, word)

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

    def _check_grid(self, grid: typed.Grid) -> None:
        kind = grid.kind.name
        if grid.name not in self.program.variables:
            return
        boards.check_shape(self.context, grid)
        rows = [row for row in self.program.rows.values() if row.kind.name == kind]
        if not any(row.kind.name == kind for row in self.program.each(tree.Row)):
            if grid.squares:
                hint = f"Add a table, `pieces {kind}:`, with a row for each code."
                raise fault("grid-without-rows", f"{kind} has no rows to draw.", grid.span, hint)
            name = kind.lower()
            while name in self.context.declared["pieces"]:  # such as a card called `road`
                name = f"plain_{name}"
            self._check_row(typed.Row(tree.Row(grid.span, name, kind=grid.kind)))
        codes = [row.drawn_as for row in rows]
        grid.learn(
            squares=tuple(self._coded(square, codes) for square in grid.squares),
            when=self.expressions.condition(grid.when, Names()),
            size=tuple(self.expressions.needing(NUMBER, side, Names()) for side in grid.size),
        )

    def _coded(self, square: tree.Square, codes: list[str]) -> tree.Square:
        """A row may be drawn as its name was typed, such as `North Cape`."""
        name = tables.identifier(square.code)
        for code in (square.code, name):
            if code in codes:
                return square.replaced(code=code)
        lost = name if name in self.context.ruleset.removed else square.code
        raise self.context.unknown("code", tree.Name(square.span, lost), codes, "Use")


def _as_a_link(row: tree.Row) -> str:
    """`Ashby to Birch`, for a row that has no name but its two ends."""
    ends = [cell.span.text for column in ("from", "to") if (cell := row.cell(column))]
    written = " to ".join(ends)
    return written.replace("_", " ") if ends[1:] and identifier(written) == row.name else ""
