"""What the checker found around the cursor, once its line has been made to parse."""

from contextlib import suppress

from rulewright.assist.analysis import Knowledge
from rulewright.assist.cursor import Cursor
from rulewright.assist.declared import Entries, Entry
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph.types import Type
from rulewright.dsl.scopes import Names, Scope
from rulewright.dsl.syntax import tree


class Surroundings:
    def __init__(self, knowledge: Knowledge, cursor: Cursor) -> None:
        self._checker = (knowledge.with_text(cursor.mended) if cursor.trail else knowledge).checker
        self._scope = Scope()
        for node in cursor.trail:
            if place := self._place(node):
                self._scope = place.scope

    def names(self) -> Entries:
        return {
            name: Entry("name", name, tree.Name(x.span, name), type=x.value and x.value.type)
            for name, x in self._scope.locals().items()
        }

    def type_of(self, node: tree.Node | None) -> Type | None:
        place = node and self._place(node)
        return place.type if isinstance(place, typed.Value) else None

    def _place(self, node: tree.Node) -> typed.Placed | None:
        """The checker gives a line up at its first fault, so it may need asking for the rest."""
        if not self._recorded(node) and isinstance(node, tree.Expression):
            with suppress(RulesError, RecursionError):
                self._checker.expressions.value(node, Names(*self._scope.locals().values()))
        return self._recorded(node)

    def _recorded(self, node: tree.Node) -> typed.Placed | None:
        at, span = str(node.span), node.span
        near = (place for place in self._checker.program.places if place.span.line == span.line)
        here = (p for p in near if str(p.span) == at and p.span.end_column == span.end_column)
        return next(here, None)
