"""Refusing formulas that would take too long, or go too deep, once their defines are counted in."""

from typing import NamedTuple

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import TEXT
from rulewright.dsl.source import Span


class _Extent(NamedTuple):
    depth: int
    work: int


class Complexity:
    def __init__(self) -> None:
        self._defines: dict[str, _Extent] = {}

    def check(self, formula: Expr, span: Span, name: str, *, is_define: bool = False) -> None:
        """Each define that the formula calls must have been checked before it.

        A setting that is a text counts as a define, since it is written out at each use.
        """
        extent = self._extent(formula)
        if extent.depth > limits.FORMULA_DEPTH:
            message = f"`{name}` is worked out more than {limits.FORMULA_DEPTH} levels deep."
            hint = (
                "Each define, modifier, forbid and option adds levels. Join some, or use a table."
            )
            raise fault("too-deep", message, span, hint)
        if extent.work > limits.FORMULA_WORK:
            message = f"Working out `{name}` once takes over {limits.FORMULA_WORK:,} operations."
            hint = "A define is worked out afresh at each use. Keep its value in a `state` instead."
            raise fault("too-much-work", message, span, hint)
        if is_define:
            self._defines[name] = extent

    def _extent(self, formula: Expr) -> _Extent:
        found: dict[int, _Extent] = {}
        for part in reversed(list(formula.walk())):
            inner = [found[id(arg)] for arg in part.args]
            if part.op is Op.CALL or (part.op is Op.SETTING and part.type == TEXT):
                inner.append(self._defines[part.name])
            work = [extent.work for extent in inner]
            if part.op is Op.IF:
                work.remove(min(work[1:]))
            depth = max((extent.depth for extent in inner), default=0)
            found[id(part)] = _Extent(depth + 1, sum(work) + 1)
        return found[id(formula)]
