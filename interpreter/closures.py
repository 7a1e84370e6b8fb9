"""What the parts of the evaluator share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import LARGEST
from rulewright.interpreter.tabletop import WORK, Memory

if TYPE_CHECKING:
    from rulewright.interpreter.evaluator import Evaluator

Closure = Callable[[Memory], Any]
Builder = Callable[["Evaluator", Expr], Closure]


def simple(make: Callable[..., Closure]) -> Builder:
    """The builder for an operation that needs only the closures of its arguments."""
    return lambda evaluator, expr: make(*evaluator.closures(expr))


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
