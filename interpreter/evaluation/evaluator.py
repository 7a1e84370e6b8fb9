"""Expressions, turned once into closures over a `Memory`. No closure changes a list it is given."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import LARGEST, NOTHING, Type
from rulewright.interpreter.tabletop import WORK, Memory, Tabletop

PIECE_COST = 5  # moving or shuffling a piece, against testing an item of a list
_SMALL_ZONE = 80

Closure = Callable[[Memory], Any]
Builder = Callable[["Evaluator", Expr], Closure]
Fragments = list[tuple[Type, Any]]
"""A text: its literal stretches and its values, which each reader is shown in their own way."""


class Evaluator:
    """With `watching`, closures narrow `Machine.audience` to the seats that know all they read."""

    def __init__(
        self, table: Tabletop, builders: Mapping[Op, Builder], *, watching: bool = False
    ) -> None:
        self._builders = builders
        self.table = table
        self.graph = table.graph
        self.watching = watching
        self.function = cache(self._function)

    def closure(self, expr: Expr) -> Closure:
        return self._builders[expr.op](self, expr)

    def closures(self, expr: Expr) -> list[Closure]:
        return [self.closure(arg) for arg in expr.args]

    def temporary(self, number: int) -> int:
        return self.graph.layout.size + number

    def fixed_address(self, expr: Expr) -> int | None:
        """Where a single value lies, if that is the same all game."""
        if expr.op is Op.TEMPORARY:
            return self.temporary(expr.value)
        if expr.op is Op.READ and not (expr.args or expr.type.many or self.watching):
            return self.table.slots[expr.name].origin
        return None

    def address(self, place: Expr) -> Closure:
        """The address that a `READ` reads."""
        slot = self.table.slots[place.name]
        origin, stride = slot.origin, slot.stride
        if not place.args:
            return lambda m: origin
        holder = self.closure(place.args[0])

        def address(m: Memory) -> int:
            number: int = holder(m)
            if number == NOTHING:
                raise of_nothing(place)
            return origin + number * stride

        return address

    def _function(self, name: str) -> Closure:
        return self.closure(self.graph.functions[name].body)

    def required(self, expr: Expr, whole: Expr | None = None) -> Closure:
        """The closure of `expr`, with a fault if it gives `nothing`."""
        value = self.closure(expr)

        def require(m: Memory) -> Any:
            if (found := value(m)) != NOTHING:
                return found
            if whole and whole.op is Op.REQUIRE:
                raise fault("cannot-be", whole.name, whole.span)
            if whole:
                raise of_nothing(whole)
            message = f"`{expr.span.text}` is `nothing`, where {expr.type} is needed."
            raise fault("is-nothing", message, expr.span, "Give a fallback with `or else`.")

        return require


def simple(make: Callable[..., Closure]) -> Builder:
    """The builder for an operation that needs only the closures of its arguments."""
    return lambda evaluator, expr: make(*evaluator.closures(expr))


def is_metered(expr: Expr, table: Tabletop) -> bool:
    """For an operation that goes through a list. One simple pass over a small zone is free."""
    source, body = expr.args
    small = source.op is Op.READ and table.slots[source.name].capacity <= _SMALL_ZONE
    return not small or any(part.type.many or part.op is Op.CALL for part in body.walk())


def metered(source: Closure, expr: Expr, cost: int = 1) -> Closure:
    """Charges for each item of a list, so that heavy or nested work cannot run on for long."""

    def items(m: Memory) -> Any:
        found = source(m)
        m[WORK] += len(found) * cost
        if m[WORK] > limits.ITEMS_BETWEEN_DECISIONS:
            message = (
                f"Over {limits.ITEMS_BETWEEN_DECISIONS:,} items were gone through with no decision."
            )
            raise fault("endless", message, expr.span, "Check that every loop here can end.")
        return found

    return items


def of_nothing(expr: Expr) -> RulesError:
    whole = expr.span.text
    subject, dot, _ = whole.rpartition(".")
    message = f"`{whole}` has no value, because `{subject}` is `nothing`."
    hint = "Test for it first with `is not nothing`, or give a fallback with `or else`."
    return fault(
        "of-nothing", message if dot else f"`{whole}` is given `nothing`.", expr.span, hint
    )


def overflow(expr: Expr) -> RulesError:
    message = f"`{expr.span.text}` comes to more than {LARGEST:,} either side of zero."
    return fault("overflow", message, expr.span)
