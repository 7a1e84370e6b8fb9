"""What every part of the checker shares: the names in force, and the faults found so far."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from rulewright.dsl import typed
from rulewright.dsl.checking.complexity import Complexity
from rulewright.dsl.diagnostics import Diagnostic, RulesError, fault, suggestion, warning
from rulewright.dsl.graph import turns, types
from rulewright.dsl.graph.boards import Tiling
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant, every
from rulewright.dsl.graph.model import TEAM, Variable
from rulewright.dsl.graph.types import Type
from rulewright.dsl.program import Program
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Ruleset

_Sort = TypeVar("_Sort", bound=tree.Declaration)
SPOT_TYPE = "a spot"  # a name for `Spot` that no game can have taken
_BUILT_IN_TYPES = {
    "number": types.NUMBER,
    "yes/no": types.YES_NO,
    "text": types.TEXT,
    "Player": types.PLAYER,
}


def already_reported() -> RulesError:
    """Stops checking something that depends on a fault, without adding a second message."""
    return RulesError([])


class Context:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.program = Program(ruleset)
        self.declared = self.program.declared
        self.problems: list[Diagnostic] = []
        self.complexity = Complexity()
        self.globals: dict[str, tree.Declaration] = {}
        self.later_names: set[str] = set()  # while in a `before` trigger, those its target makes
        self.choice_sets: dict[str, list[str]] = {}  # for each choice, the sets that have it
        self.signatures: dict[str, tree.Routine] = {}  # every rule that `do` can name
        self.is_closed = False  # once it is, a formula can bring in no new state
        self._exits = 0

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Note a fault in the block and carry on after it, so that one run finds them all."""
        try:
            yield
        except RulesError as error:
            self.problems += error.diagnostics

    def check_each(self, sort: type[_Sort], check: Callable[[_Sort], object]) -> None:
        for declaration in self.program.each(sort):
            with self.reporting():
                check(declaration)

    def warn(self, code: str, message: str, span: Span, hint: str = "") -> None:
        self.program.warnings.append(warning(code, message, span, hint))

    def temporary(self, type_: Type, span: Span) -> Expr:
        return self.program.temporary(type_, span)

    def declare(self, variable: Variable, holder: Expr | None = None) -> Expr:
        """Add a variable to the state, and give the expression that reads it."""
        self.program.variables[variable.name] = variable
        args = (holder,) if holder else ()
        return Expr(Op.READ, variable.type, variable.span, args, name=variable.name)

    def turn_order(self, span: Span) -> Expr:
        """From now on, every `take turns` of players can have its order changed."""
        if turns.ORDER.name not in self.program.variables:
            if self.is_closed:
                message, hint = (
                    "These rules keep no order of turns.",
                    "Use `players_after(player)`.",
                )
                raise fault("no-turns", message, span, hint)
            room = arithmetic(Op.COUNT, every(types.PLAYER, span))
            for variable in turns.VARIABLES:
                self.declare(replace(variable, span=span))
                self.program.capacities[variable.name] = arithmetic(
                    Op.MULTIPLY, room, constant(4, span)
                )
        return turns.read(span)[0]

    def new_exit(self, sort: str) -> str:
        self._exits += 1
        return f"{sort} {self._exits}"

    def is_square(self, kind: str) -> bool:
        return any(grid.kind.name == kind for grid in self.program.each(tree.Grid))

    def root_of(self, kind: str) -> str:
        """The kind that a subkind is part of. Any other name is its own."""
        return getattr(self.declared["subkind"].get(kind), "root", kind)

    def is_team(self, kind: str) -> bool:
        return kind == TEAM and bool(self.declared["team"])

    def shapes_of(self, kind: str) -> dict[str, str]:
        """By name, the shape of each board whose places are of this kind."""
        return {g.name: g.shape for g in self.program.each(tree.Grid) if g.kind.name == kind}

    def is_on_grid(self, kind: str) -> bool:
        return any(shape in ("squares", "hexagons") for shape in self.shapes_of(kind).values())

    def tiling_of(self, kind: str) -> Tiling | None:
        layouts = self.program.each(typed.Layout)
        return next((layout.tiling for layout in layouts if layout.kind.name == kind), None)

    def type_of(self, attribute: str) -> Type:
        return self.program.printed[attribute].type

    @cached_property
    def revealed(self) -> set[str]:
        """The last word of whatever a `reveal` names."""
        parts = tree.walk(*self.ruleset.each(tree.Declaration))
        shown = (part.pieces for part in parts if isinstance(part, tree.Reveal))
        words = (each.name if isinstance(each, tree.Field) else each for each in shown)
        return {word.name for word in words if isinstance(word, tree.Name)}

    def unused_name(self, name: str) -> str:
        return f"{name}#{len(self.program.variables)}" if name in self.program.variables else name

    def type_named(self, written: tree.TypeName) -> Type:
        name, kinds = written.name, self.declared["kind"]
        first, space, rest = name.partition(" ")
        name = self.root_of(first) + space + rest
        if name in _BUILT_IN_TYPES:
            found = _BUILT_IN_TYPES[name]
        elif name in kinds:
            found = Type("piece", name)
        elif name.removesuffix(" name") in kinds:
            found = Type("name", name.removesuffix(" name"))
        elif name in self.declared["choices"]:
            found = Type("choice", name)
        elif name in ("Spot", SPOT_TYPE) and self.declared["layout"]:
            found = types.SPOT
        else:
            known = [*_BUILT_IN_TYPES, *kinds, *self.declared["choices"]]
            raise self.unknown("type", tree.Name(written.span, name), known, "The types are")
        if written.many and found.base == "text":
            raise fault("list-of-text", "A list cannot hold text.", written.span)
        return found.listed if written.many else found

    def unknown(
        self, what: str, name: tree.Name, known: Iterable[str], listing: str = ""
    ) -> RulesError:
        message = f"There is no {what} called `{name.name}`."
        if gone := self.ruleset.removed.get(name.name):
            related = [(f"`{gone.variant}` takes it away here", gone)]
            return fault("uses-removed", message, name.span, "Remove or replace this too.", related)
        hint = suggestion(name.name, known, listing)
        return fault(f"unknown-{what.split()[0]}", message, name.span, hint)
