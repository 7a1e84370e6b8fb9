"""The root of the typed tree: a ruleset once checked, the same for any number of players."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rulewright.dsl import typed
from rulewright.dsl.displays import Showing
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import Type
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Ruleset, each_of

_Sort = TypeVar("_Sort", bound=tree.Declaration)
_TYPED = {
    sort.__bases__[-1]: sort
    for sort in (
        *(typed.Setting, typed.Member, typed.Define, typed.Modifier, typed.Row, typed.Grid),
        *(typed.Layout, typed.Team),
        *(typed.Routine, typed.Trigger, typed.Restriction, typed.Example, typed.Rounds),
        *(typed.Reaction, typed.Strategy, typed.Automa),
    )
}


class Program:
    """`declared` is as in a `Ruleset`, with typed declarations. The other tables index it.

    `places` has each expression and statement that the checker met, with a fault or without.
    """

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.declared = {
            category: {name: _unchecked(written) for name, written in declarations.items()}
            for category, declarations in ruleset.declared.items()
        }
        self.places: list[typed.Placed] = []
        self.kinds: dict[str, model.Noun] = {}
        self.choices: dict[str, tuple[model.Choice, ...]] = {}
        self.settings: dict[str, Expr] = {}
        self.variables: dict[str, model.Variable] = {}
        self.capacities: dict[str, Expr] = {}
        self.initial: dict[str, tuple[Expr, Expr | None]] = {}  # a state's value, and `it`
        self.printed: dict[str, model.Variable] = {}
        self.rows: dict[str, typed.Row] = {}
        self.functions: dict[str, model.Function] = {}
        self.routines: dict[str, typed.Routine] = {}
        self.examples: dict[str, typed.Example] = {}
        self.pictures: list[model.Picture] = []
        self.showings: list[Showing] = []
        self.score_parts: list[model.Figure] = []
        self.measures: list[model.Figure] = []
        self.decision_limit: Expr | None = None
        self.requirements: dict[str, Expr] = {}  # by their messages
        self.rounds: typed.Rounds | None = None
        self.changes_owners = False
        self.temporaries = 0
        self.warnings = list(ruleset.warnings)

    def each(self, sort: type[_Sort]) -> Iterator[_Sort]:
        return each_of(self.declared, sort)

    def rows_of(self, kind: str) -> list[typed.Row]:
        return [row for row in self.rows.values() if row.kind.name == kind]

    def temporary(self, type_: Type, span: Span) -> Expr:
        self.temporaries += 1
        return Expr(Op.TEMPORARY, type_, span, value=self.temporaries - 1)

    def reachable(self, names: Iterable[str]) -> set[str]:
        """The routines named, and all that they call, however indirectly."""
        found = set(names)
        waiting = list(found)
        while waiting:
            fresh = self.routines[waiting.pop()].calls - found
            found |= fresh
            waiting += fresh
        return found


def _unchecked(written: tree.Declaration) -> tree.Declaration:
    sort = _TYPED.get(type(written))
    return sort(written) if sort else written
