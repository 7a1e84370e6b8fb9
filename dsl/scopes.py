"""The names that a rule or an expression has of its own."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.source import Span


class Local(NamedTuple):
    """It has no `value` if its own line had a fault.

    It is `made` if a line of the rule gave it, and it is not just an alias such as `it`.
    """

    name: str
    span: Span
    value: Expr | None
    settable: bool = False
    traceable: bool = False
    made: bool = False

    @property
    def code(self) -> Expr:
        """Its `value`, in rules that have no fault."""
        assert self.value
        return self.value


class Scope(NamedTuple):
    """The names in force at one place: the latest, and those before it. It never changes."""

    latest: Local | None = None
    earlier: "Scope | None" = None

    def locals(self) -> dict[str, Local]:
        """In the order in which they were made, without those that only the checker can spell."""
        found, scope = [], self
        while scope.latest and scope.earlier:
            found.append(scope.latest)
            scope = scope.earlier
        return {local.name: local for local in reversed(found) if " " not in local.name}


class Names:
    """The checker's working copy of a scope, which grows as it reads a block."""

    def __init__(self, *locals_: Local, outer: "Names | None" = None) -> None:
        self.outer = outer
        self.block: dict[str, Local] = {}
        self.scope: Scope = outer.scope if outer else Scope()
        for local in locals_:
            self.add(local)

    def add(self, local: Local) -> None:
        self.block[local.name] = local
        self.scope = Scope(local, self.scope)

    def blocks(self) -> Iterator[dict[str, Local]]:
        """From the innermost outwards."""
        names: Names | None = self
        while names:
            yield names.block
            names = names.outer

    def get(self, name: str) -> Local | None:
        return next((block[name] for block in self.blocks() if name in block), None)

    def visible(self) -> dict[str, Local]:
        return {name: x for block in [*self.blocks()][::-1] for name, x in block.items()}

    def inside(self, value: Expr, *aliases: str) -> "Names":
        return Names(*(Local(alias, value.span, value) for alias in aliases), outer=self)

    def so_far(self) -> "Names":
        """A copy that the rest of this block adds nothing to."""
        return Names(*self.block.values(), outer=self.outer)
