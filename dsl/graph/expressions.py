"""Typed expression trees. Apart from `ROLL`, evaluating one changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final, final

from rulewright.dsl.graph.types import NOTHING, NUMBER, YES_NO, Type
from rulewright.dsl.source import Span


class Op(Enum):
    """Each comment gives the arguments. `value` is a temporary's number where one is bound."""

    CONST = auto()  # `value`
    LIST = auto()  # items: lists among them are spliced in, and `nothing` is left out
    WORDS = auto()  # the literal text `name`
    TEXT = auto()  # parts, of any type. Text is only ever shown, so only the interpreter makes it.

    # Lowering replaces these four with constants.
    SETTING = auto()  # `name`
    EVERY = auto()  # every value of the list's element type
    ROW_NAMED = auto()  # the row `name`
    SEAT = auto()  # the player in seat `value`

    READ = auto()  # [holder]: the variable or zone `name`
    PRINTED = auto()  # row: the printed attribute `name`
    TEMPORARY = auto()  # `value`
    LET = auto()  # bound value, body
    CALL = auto()  # arguments: the function `name`

    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()  # rounds down
    MODULO = auto()  # has the sign of the divisor
    ABSOLUTE = auto()
    ROOT = auto()  # rounds down
    EQUAL = auto()  # two values, or two lists
    LESS = auto()
    NOT = auto()
    AND = auto()
    OR = auto()
    IF = auto()  # condition, value, otherwise
    OR_ELSE = auto()  # value, replacement for `nothing` or an empty list
    REQUIRE = auto()  # value: a fault if it is `nothing`

    COUNT = auto()
    CONTAINS = auto()  # list, value
    INDEX = auto()  # list, position from 1
    LAST = auto()
    ONLY = auto()  # list: a fault unless it has exactly one item
    TOP = auto()  # list, count
    POSITION = auto()  # list, value
    UNIQUE = auto()
    REVERSE = auto()
    WITHOUT = auto()  # list, list: each item of the second takes out its first match
    RANGE = auto()  # low, high
    ROTATE = auto()  # list, value: starts at the value, if it is there
    SUM = auto()
    MINIMUM = auto()
    MAXIMUM = auto()

    # list, body: the body is evaluated for each item in order, bound to the temporary.
    FILTER = auto()
    MAP = auto()  # spliced like LIST
    SORT = auto()  # stable, lowest key first
    LOWEST = auto()  # all that tie
    ANY = auto()  # stops at the first yes
    REACH = auto()  # breadth first from the list, without repeats; the body gives the next items

    HOLDER = auto()  # piece
    IN_BOX = auto()  # piece
    KNOWS = auto()  # piece, seat: seat 0 asks whether it is face up
    CELL = auto()  # row, column: a square of the grid `name`
    COORDINATE = auto()  # square: its row if `value` is 0, else its column
    NEIGHBOURS = auto()  # square: up, left, right, down, where no wall stands between
    LINE = auto()  # square, rows down, columns across, condition on the temporary
    ROLL = auto()  # sides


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

    def as_type(self, type_: Type) -> "Expr":
        return Expr(self.op, type_, self.span, self.args, self.value, self.name)

    def walk(self) -> Iterator["Expr"]:
        waiting = [self]
        while waiting:
            expr = waiting.pop()
            yield expr
            waiting += expr.args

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
