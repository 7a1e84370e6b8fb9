"""The operations of expressions, each with all that an analysis needs to know of it."""

import math
import operator
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from rulewright.dsl.graph.types import NOTHING


class Origin(Enum):
    """Where the items of a result come from, which bounds both what they are and how many."""

    COMPUTED = auto()  # any values of its type; as a list, no more than that type usually has
    CONSTANT = auto()
    ITEM = auto()  # one item of the first operand
    SUBLIST = auto()  # some of the first operand, in order
    REORDERED = auto()  # all of the first operand
    EITHER = auto()  # one of the last two operands
    JOINED = auto()  # all of every operand
    MAPPED = auto()  # the last operand, once for each item of the first
    BODY = auto()  # the last operand
    CALLED = auto()  # the body of the function `name`
    BOUND = auto()  # whatever the temporary was bound to
    STORED = auto()  # the variable `name`
    PRINTED = auto()  # a cell of the attribute `name`
    COUNTED = auto()  # the numbers from the first operand to the second
    ADJACENT = auto()  # an entry in the relation `name`


class Operation(NamedTuple):
    """In a `signature`, a `value` is no list, and `any` may be one. A result with `?` can be
    `nothing`. An operand with `*` comes any number of times, and in one with `(it)` the temporary
    numbered `Expr.value` is bound.
    """

    signature: str
    help: str
    origin: Origin = Origin.COMPUTED
    fold: Callable[..., int] | None = None  # works it out from constants
    reads: tuple[str, ...] = ()  # the built-in variables that it looks at without naming them
    rolls: bool = False
    distinct: bool = False  # no item of the result comes twice
    positional: bool = False  # it picks by place alone, so onlookers can follow it
    lowered: bool = False  # lowering replaces it, and no engine meets it

    @property
    def takes_list(self) -> bool:
        return self.signature.startswith("list")

    @property
    def binds_each(self) -> bool:
        """Whether its second operand is evaluated with the temporary bound to items of a list."""
        return self.takes_list and "(it)" in self.signature


def _item_at(items: list[int], at: int) -> int:
    return items[at - 1] if at > 0 else NOTHING


_, _ARITHMETIC = Operation, "number, number -> number"
_ITEM, _SUBLIST, _REORDERED = Origin.ITEM, Origin.SUBLIST, Origin.REORDERED


class Op(Operation, Enum):
    __hash__ = object.__hash__

    CONST = _("-> value", "The constant `value`", Origin.CONSTANT)
    LIST = _("any* -> list", "Lists are spliced in, and `nothing` left out", Origin.JOINED)
    WORDS = _("-> text", "The literal text `name`")
    TEXT = _("any* -> text", "Text is only ever shown, so only the interpreter makes it")

    SETTING = _("-> any", "The setting `name`", lowered=True)
    EVERY = _("-> list", "Every value of the list's element type", lowered=True)
    ROW_NAMED = _("-> value", "The row `name`", lowered=True)
    SEAT = _("-> player", "The player in seat `value`", lowered=True)

    READ = _("value* -> any", "The variable or zone `name`, of any holder given", Origin.STORED)
    PRINTED = _("value -> any", "The printed attribute `name` of a row", Origin.PRINTED)
    TEMPORARY = _("-> any", "The temporary `value`", Origin.BOUND)
    LET = _("any, any(it) -> any", "The second, with the first bound", Origin.BODY)
    CALL = _("any* -> any", "The function `name`", Origin.CALLED)

    ADD = _(_ARITHMETIC, "The sum", fold=operator.add)
    SUBTRACT = _(_ARITHMETIC, "The difference", fold=operator.sub)
    MULTIPLY = _(_ARITHMETIC, "The product", fold=operator.mul)
    DIVIDE = _(_ARITHMETIC, "The quotient, rounded down", fold=operator.floordiv)
    MODULO = _(_ARITHMETIC, "The remainder, with the sign of the divisor", fold=operator.mod)
    ABSOLUTE = _("number -> number", "The number without its sign", fold=abs)
    ROOT = _("number -> number", "The square root, rounded down", fold=math.isqrt)
    EQUAL = _("any, any -> test", "Whether two values or two lists are equal", fold=operator.eq)
    LESS = _("value, value -> test", "Whether the first is the lower", fold=operator.lt)
    NOT = _("test -> test", "The opposite", fold=operator.not_)
    AND = _("test, test -> test", "Both; it stops at a no")
    OR = _("test, test -> test", "Either; it stops at a yes")
    IF = _("test, any, any -> any", "The second if the test holds, else the third", Origin.EITHER)
    OR_ELSE = _("any, any -> any", "The second if the first is `nothing` or empty", Origin.EITHER)
    REQUIRE = _("value -> value", "A fault if it is `nothing`, worded by any `name`", _ITEM, int)

    COUNT = _("list -> number", "How many items there are", fold=len)
    CONTAINS = _("list, value -> test", "Whether it is in the list", fold=operator.contains)
    INDEX = _("list, number -> value?", "The item there, from 1", _ITEM, _item_at, positional=True)
    LAST = _("list -> value?", "The last item", _ITEM, operator.itemgetter(-1), positional=True)
    ONLY = _("list -> value", "A fault unless there is exactly one item", _ITEM)
    TOP = _("list, number -> list", "That many from the end", _SUBLIST, positional=True)
    POSITION = _("list, value -> number?", "Where the item first comes, from 1")
    UNIQUE = _("list -> list", "The list without repeats", _SUBLIST, distinct=True)
    REVERSE = _("list -> list", "The list backwards", _REORDERED, positional=True)
    WITHOUT = _("list, list -> list", "Each of the second takes out its first match", _SUBLIST)
    RANGE = _("value, value -> list", "From low to high", Origin.COUNTED, distinct=True)
    ROTATE = _("list, value -> list", "It starts at the value, if that is there", _REORDERED)
    SUM = _("list -> number", "The total", fold=sum)
    MINIMUM = _("list -> number?", "The lowest", _ITEM, min)
    MAXIMUM = _("list -> number?", "The highest", _ITEM, max)

    FILTER = _("list, test(it) -> list", "The items that pass", _SUBLIST)
    MAP = _("list, any(it) -> list", "The results, spliced as in `LIST`", Origin.MAPPED)
    SORT = _("list, value(it) -> list", "Lowest key first; ties keep their order", _REORDERED)
    LOWEST = _("list, value(it) -> list", "All that tie for the lowest key", _SUBLIST)
    ANY = _("list, test(it) -> test", "Whether one passes; it stops at the first")
    REACH = _("list, list(it) -> list", "All that the steps lead to, breadth first", distinct=True)
    DISTANCE = _("list, list(it), value -> number?", "How many such steps lead to the value")
    TRAIL = _(
        "list -> number", "The longest way that takes no link twice: each is end, end, length"
    )

    HOLDER = _("piece -> player?", "Whose zone it is in", reads=("$zone", "$owner"))
    IN_BOX = _("piece -> test", "Whether it is out of play", reads=("$zone",))
    KNOWS = _("piece, value -> test", "Whether the seat has seen it; 0: face up", reads=("$seen",))
    CELL = _("number, number -> piece?", "The square at a row and column of the grid `name`")
    COORDINATE = _("piece -> number", "A square's row if `value` is 0, else its column")
    RELATED = _("value -> list", "Its entry in the relation `name`", Origin.ADJACENT, distinct=True)
    LINE = _("piece, number, number, test(it) -> list", "Steps down and across", distinct=True)
    ROLL = _("number -> number", "A roll of a die with that many sides", rolls=True)
