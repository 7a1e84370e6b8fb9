"""What can be told about a game from its graph, before any play."""

from collections.abc import Iterable
from typing import assert_never

from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.operations import Origin
from rulewright.dsl.graph.types import NOTHING, Type
from rulewright.interpreter.worlds.sight import has_secrets

_WIDEST_RANGE = 10_000


def dice(graph: Graph) -> list[Expr]:
    """The number of sides of each `roll`."""
    parts = (part for node in graph.nodes for expr in node.expressions() for part in expr.walk())
    return [part.args[0] for part in parts if part.op.rolls]


def has_chance(graph: Graph) -> bool:
    """Secrets count, because a pick among unseen pieces is random."""
    return any(node.is_luck for node in graph.nodes) or has_secrets(graph)


def plain_names(graph: Graph, type_: Type) -> list[str]:
    """The values of a choice, player, row name or piece type, with all copies of a row as one."""
    if type_.base == "choice":
        return [choice.name for choice in graph.choices[type_.of]]
    if type_.base == "player":
        return [f"p{seat}" for seat in range(1, graph.players + 1)]
    if type_.base not in ("piece", "name"):
        return []
    on_boards = graph.place_names(type_.of) if type_.base == "piece" else []
    if on_boards and len(on_boards) == graph.kinds[type_.of].count:
        return on_boards
    return [*on_boards, *(row.name for row in graph.rows if row.kind == type_.of)]


def possible_numbers(graph: Graph, expr: Expr) -> set[int] | None:
    """All the numbers that a number or a list could hold, or `None` if only play can tell."""

    def among(parts: Iterable[Expr]) -> set[int] | None:
        found = [possible_numbers(graph, part) for part in parts]
        return None if None in found else {n for numbers in found for n in numbers or ()}

    match expr.op.origin:
        case Origin.CONSTANT:
            return {expr.value} - {NOTHING}
        case Origin.JOINED:
            return among(expr.args)
        case Origin.ITEM | Origin.SUBLIST | Origin.REORDERED:
            return among(expr.args[:1])
        case Origin.EITHER:
            return among(expr.args[-2:])
        case Origin.BODY | Origin.MAPPED:
            return among(expr.args[-1:])
        case Origin.CALLED:
            return among([graph.functions[expr.name].body])
        case Origin.PRINTED:
            cells = graph.printed[expr.name].values()
            listed = (cell if isinstance(cell, tuple) else (cell,) for cell in cells)
            return {int(n) for numbers in listed for n in numbers} - {NOTHING}
        case Origin.COUNTED:
            ends = among(expr.args)
            if not ends or max(ends) - min(ends) > _WIDEST_RANGE:
                return None
            return set(range(min(ends), max(ends) + 1))
        case Origin.COMPUTED | Origin.BOUND | Origin.STORED | Origin.ADJACENT:
            return None
    assert_never(expr.op.origin)
