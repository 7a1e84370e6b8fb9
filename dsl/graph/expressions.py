"""Typed expression trees. Unless it `rolls`, evaluating one changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, final

from rulewright.dsl.graph.operations import Op as Op
from rulewright.dsl.graph.types import NOTHING, NUMBER, TEXT, YES_NO, Type
from rulewright.dsl.source import Span


@final
@dataclass(slots=True, eq=False, repr=False)
class Expr:
    """It is equal only to itself. Were it `frozen`, it would be much slower to make."""

    op: Final[Op]
    type: Final[Type]
    span: Final[Span]
    args: Final[tuple["Expr", ...]] = ()
    value: Final[int] = 0
    name: Final[str] = ""

    def with_args(self, args: tuple["Expr", ...]) -> "Expr":
        return Expr(self.op, self.type, self.span, args, self.value, self.name)

    def with_span(self, span: Span) -> "Expr":
        return Expr(self.op, self.type, span, self.args, self.value, self.name)

    def as_type(self, type_: Type) -> "Expr":
        return Expr(self.op, type_, self.span, self.args, self.value, self.name)

    def walk(self) -> Iterator["Expr"]:
        waiting = [self]
        while waiting:
            expr = waiting.pop()
            yield expr
            waiting += expr.args

    @property
    def rolls(self) -> bool:
        """No define rolls, so its own parts tell."""
        return any(part.op.rolls for part in self.walk())

    def __repr__(self) -> str:
        parts = (self.op.name.lower(), self.name, self.value or "", *self.args)
        return f"({' '.join(str(part) for part in parts if part)})"


def constant(value: int, span: Span, type_: Type = NUMBER) -> Expr:
    return Expr(Op.CONST, type_, span, value=value)


def blank(type_: Type, span: Span) -> Expr:
    """What a variable holds before it is given anything: 0, no, `nothing` or an empty list."""
    if type_.base == "text":
        return Expr(Op.WORDS, type_, span)
    if type_.many:
        return Expr(Op.LIST, type_, span)
    return constant(0 if type_.is_plain and not type_.optional else NOTHING, span, type_)


def words(span: Span, *parts: str | Expr) -> Expr:
    """A text of literal stretches and values."""
    said = (Expr(Op.WORDS, TEXT, span, name=p) if isinstance(p, str) else p for p in parts)
    return Expr(Op.TEXT, TEXT, span, tuple(said))


def test(op: Op, *args: Expr) -> Expr:
    return Expr(op, YES_NO, args[0].span, args)


def negation(condition: Expr) -> Expr:
    return condition.args[0] if condition.op is Op.NOT else test(Op.NOT, condition)


def arithmetic(op: Op, *args: Expr) -> Expr:
    return Expr(op, NUMBER, args[0].span, args)


def every(element: Type, span: Span) -> Expr:
    return Expr(Op.EVERY, element.listed, span)


def filtered(source: Expr, item: Expr, condition: Expr) -> Expr:
    """The items of `source` that meet `condition`, in which the temporary `item` is each one."""
    return Expr(Op.FILTER, source.type, source.span, (source, condition), item.value)
