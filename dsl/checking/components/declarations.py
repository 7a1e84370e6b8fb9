"""Checking what is in the box: kinds, choices, zones, states, piece tables and grids."""

from dataclasses import replace
from functools import partial

from rulewright.dsl import typed
from rulewright.dsl.checking import audiences, goods
from rulewright.dsl.checking.components import boards
from rulewright.dsl.checking.components.implied import imply
from rulewright.dsl.checking.components.rows import Rows, box_of
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import without_dice
from rulewright.dsl.diagnostics import (
    fault,
    used_twice,
)
from rulewright.dsl.graph import model
from rulewright.dsl.graph.model import Variable, Visibility
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Names
from rulewright.dsl.source import NOWHERE
from rulewright.dsl.syntax import tables, tree
from rulewright.dsl.variants.ruleset import GLOBALS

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


class Components:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.program = context.program
        imply(context)
        self.rows = Rows(expressions)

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
        self.rows.warn_of_namesakes()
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
            self.rows.defaults[name] = usual.code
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
        self.rows.check(row, self._pieces_of(row.kind).of)

    def _check_grid(self, grid: typed.Grid) -> None:
        kind = grid.kind.name
        if grid.name not in self.program.variables:
            return
        boards.check_shape(self.context, grid)
        rows = self.program.rows_of(kind)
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
