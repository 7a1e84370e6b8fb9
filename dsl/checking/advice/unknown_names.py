"""Saying what an author may have meant by a name that means nothing."""

import re
from dataclasses import replace
from functools import cached_property

from rulewright.dsl.builtins import FUNCTIONS
from rulewright.dsl.checking.advice.within_reach import whose
from rulewright.dsl.checking.context import Context
from rulewright.dsl.diagnostics import RulesError, fault, suggestion
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree

_FAULTS_WITH_HINTS = 50  # a hint goes through every name, and a table may have thousands of faults
_WORDS_FOR_NOTHING = ("nobody", "none", "null", "nil")
_SQUARE = re.compile(r"[a-oq-zA-Z][1-9][0-9]?")
_MEMBER = re.compile(r"\.(\w+)")
_SPREADSHEET_CALLS = {
    "if": "a if test else b",
    "countif": "count(list where test)",
    "sumif": "sum(item.value for item in list where test)",
    "average": "sum(list) / count(list)",
    "len": "count(list)",
    "randbetween": "roll(sides)",
}


class UnknownNames:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.excused: tree.Node | None = None  # it may mean nothing, so no hint is sought

    def function(self, node: tree.Call) -> RulesError:
        name, declared = node.function.name, self.context.declared
        if name in declared["rule"]:
            hint = f"Write `let result = do {name}(...)` on a line of its own."
            return fault("rule-as-value", f"`{name}` is a rule, not a define.", node.span, hint)
        if instead := _SPREADSHEET_CALLS.get(name.lower()):
            message = f"There is no define or built-in called `{name}`."
            return fault("unknown-define", message, node.function.span, f"Write `{instead}`.")
        known = [*declared["define"], *FUNCTIONS]
        return self.context.unknown("define or built-in", node.function, known)

    def name(self, node: tree.Name, names: Names, likely: list[str]) -> RulesError:
        if node is self.excused:
            return RulesError([])
        context, name, own = self.context, node.name, names.visible()
        if len(context.problems) > _FAULTS_WITH_HINTS:
            return context.unknown("name", node, ())
        holders = [member.name for member in context.ruleset.each(tree.Member)]
        hint = ""
        if name == "it":
            hint = "`it` is each item in turn, after `where`, `sorted by` or `with highest`."
        elif name == "box":
            hint = "Write `move ... to box`, or `Card where it is in box`."
        elif name == "empty":
            hint = "Write `empty(...)` around the list: `empty(player.hand)`."
        elif name.lower() in _WORDS_FOR_NOTHING:
            hint = "Write `nothing`."
        elif grid := self._grid_of(name):
            hint = f"In a rule, a square is `cell({grid}, row, column)`, counted from 1."
        elif name in context.later_names:
            hint = "It gets its value later. Use `after`, or lay the trigger on a later step."
        elif name in context.declared["rule"]:
            hint = f"`{name}` is a rule. Run it with `do {name}(...)`."
        elif holder := next((h for h in holders if h.endswith(f".{name}")), None):
            kind = holder.split(".")[0]
            hint = f"Each {kind} has one. {whose(name, kind, own.values())}"
        elif made := self._made_above(node):
            hint = (
                f"The `{name}` of line {made.span.line} ended with its block. To keep a value, "
                "`let` it before the block and `set` it inside, or give each player a `state`."
            )
        elif (kind := self._kind_spelt(name)) and (
            member := _MEMBER.match(node.span.source_line, node.span.end_column - 1)
        ):
            hint = whose(member[1], kind, own.values())
        if hint and name not in context.ruleset.removed:
            return fault("unknown-name", f"`{name}` means nothing here.", node.span, hint)
        known = [*own, *likely, *context.globals, *context.choice_sets, "players", "nothing"]
        error = context.unknown("name", node, known)
        alike = [row for row in context.declared["pieces"] if name.lower() in row.split("_")]
        hint = suggestion("", alike, "Pieces go by the names in their table:")
        hint = hint or suggestion("", sorted(own), "The names that this rule has here:")
        return RulesError(replace(found, hint=found.hint or hint) for found in error.diagnostics)

    def _kind_spelt(self, name: str) -> str:
        """A kind's own name is the list of them all, which is never what `ship.sails` means."""
        kinds = ("Player", *self.context.declared["kind"])
        return next((kind for kind in kinds if kind.lower() == name.lower()), "")

    def _grid_of(self, name: str) -> str:
        grids = self.context.ruleset.each(tree.Grid)
        return next((grid.name for grid in grids), "") if _SQUARE.fullmatch(name) else ""

    def _made_above(self, node: tree.Name) -> tree.Name | None:
        """A `let` or choice of that name, earlier in the same rule."""
        for made, holder in self._made.get(node.name, ()):
            if made.span.line < node.span.line and any(n is node for n in tree.walk(holder)):
                return made
        return None

    @cached_property
    def _made(self) -> dict[str, list[tuple[tree.Name, tree.Node]]]:
        ruleset, found = self.context.ruleset, dict[str, list[tuple[tree.Name, tree.Node]]]()
        for holder in (*ruleset.each(tree.Routine), *ruleset.each(tree.Trigger)):
            for node in tree.walk(holder):
                if isinstance(node, tree.Let | tree.Choose):
                    found.setdefault(node.name.name, []).append((node.name, holder))
        return found
