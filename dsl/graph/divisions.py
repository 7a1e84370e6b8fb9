"""Divisions that fail whenever they are reached, as the settings or the players make them by 0."""

from collections.abc import Iterator

from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Graph


def divisions_by_zero(graph: Graph) -> Iterator[Diagnostic]:
    """One that a test of those same numbers keeps from being reached is left alone."""
    waiting = [graph.functions[name].body for name in ("$score", "$winners")]
    waiting += [expr for node in _reachable(graph) for expr in node.expressions()]
    called, found = set[str](), {}
    while waiting:
        expr = waiting.pop()
        if expr.op in (Op.DIVIDE, Op.MODULO) and (expr.args[1].op, expr.args[1].value) == (
            Op.CONST,
            0,
        ):
            found[str(expr.span)] = expr.span
        if expr.op is Op.CALL and expr.name not in called:
            called.add(expr.name)
            waiting.append(graph.functions[expr.name].body)
        waiting += _evaluated(expr)
    for span in found.values():
        hint = "Test the number with `if` first, or divide by `max(1, ...)`."
        yield Diagnostic("divides-by-zero", "This divides by zero.", span, hint)


def _reachable(graph: Graph) -> Iterator[nodes.Node]:
    waiting, seen = [graph.entry], {-1, graph.entry}
    while waiting:
        yield (node := graph.nodes[waiting.pop()])
        following = {*node.successors()}
        if isinstance(node, nodes.Branch) and (holds := _settled(node.condition)) is not None:
            following = {node.next if holds else node.otherwise}
        if isinstance(node, nodes.Call):
            following.add(graph.routines[node.callee].entry)
        waiting += following - seen
        seen |= following


def _evaluated(expr: Expr) -> tuple[Expr, ...]:
    holds = _settled(expr.args[0]) if expr.op in (Op.IF, Op.AND, Op.OR) else None
    if holds is None:
        return expr.args
    if expr.op is Op.IF:
        return expr.args[0], expr.args[1 if holds else 2]
    return expr.args if holds == (expr.op is Op.AND) else expr.args[:1]


def _settled(test: Expr) -> bool | None:
    """What a test must come to, if play has no say in it."""
    if test.op is Op.CONST:
        return bool(test.value)
    if test.op is Op.NOT:
        return None if (inner := _settled(test.args[0])) is None else not inner
    if test.op not in (Op.AND, Op.OR):
        return None
    sides, deciding = {*map(_settled, test.args)}, test.op is Op.OR
    return deciding if deciding in sides else None if None in sides else not deciding
