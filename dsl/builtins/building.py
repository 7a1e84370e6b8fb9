"""What built-ins are written with."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from rulewright.dsl.conversions import Temporaries
from rulewright.dsl.graph.boards import Tiling
from rulewright.dsl.graph.expressions import Expr, Op, filtered
from rulewright.dsl.graph.types import Type
from rulewright.dsl.source import Span

_Body = Callable[..., Expr]


class Surroundings(Temporaries, Protocol):
    """What a built-in may ask of the game."""

    def turn_order(self, span: Span) -> Expr: ...

    def shapes_of(self, kind: str) -> dict[str, str]: ...
    def tiling_of(self, kind: str) -> Tiling | None: ...
    def type_of(self, attribute: str) -> Type: ...


class Use(NamedTuple):
    """One use of a built-in. `item` is the temporary for `it`, if it binds one."""

    span: Span
    context: Surroundings
    item: Expr | None = None

    def make(self, op: Op, type_: Type, *args: Expr, value: int = 0, name: str = "") -> Expr:
        return Expr(op, type_, self.span, args, self.item.value if self.item else value, name)


def let(context: Temporaries, values: Sequence[Expr], body: _Body) -> Expr:
    """`body` is given a temporary for each value."""
    names = [context.temporary(value.type, value.span) for value in values]
    found = body(*names)
    for name, value in reversed(list(zip(names, values, strict=True))):
        found = Expr(Op.LET, found.type, found.span, (value, found), name.value)
    return found


def each(context: Temporaries, items: Expr, body: _Body) -> Expr:
    item = context.temporary(items.type.element, items.span)
    value = body(item)
    return Expr(Op.MAP, value.type.listed, items.span, (items, value), item.value)


def where(context: Temporaries, items: Expr, body: _Body) -> Expr:
    item = context.temporary(items.type.element, items.span)
    return filtered(items, item, body(item))


def listing(*items: Expr) -> Expr:
    return Expr(Op.LIST, items[0].type.listed, items[0].span, items)


def either(condition: Expr, yes: Expr, no: Expr) -> Expr:
    return Expr(Op.IF, yes.type, yes.span, (condition, yes, no))
