"""Draw piles, whose order can be changed in a world with no need to replay it."""

from collections.abc import Iterator
from functools import lru_cache

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import EVERY, Graph
from rulewright.dsl.limits import LIST_LENGTH
from rulewright.interpreter.tabletop import Tabletop
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.course import Course


def loose_piles(course: Course, table: Tabletop) -> list[tuple[int, int]]:
    """Each such zone's address, and how many pieces at its bottom nothing has looked at.

    They lie as they were shuffled, and have one back.
    """
    m, piles, depths = course.position, [], _depths_read(table.graph)
    for address, zone in table.zones.items():
        most = m[address] - depths.get(zone.variable.name, LIST_LENGTH)
        for number, at in script.choices_of(m[address + 1], course.steps) if most > 1 else ():
            step, count = course.steps[number], 0
            for each in script.shuffle_at(step, at)[:most] if step[at] == script.SHUFFLED else ():
                piece = m[address + 1 + count]
                is_alike = m[table.owners + piece] == m[table.owners + m[address + 1]]
                if piece != step[each + script.VALUE] or m[table.seen + piece] or not is_alike:
                    break
                count += 1
            piles.append((address, count))
            break
    return piles


@lru_cache(maxsize=16)
def _depths_read(graph: Graph) -> dict[str, int]:
    """For each hidden zone, how far down from the top a formula looks without taking pieces."""
    zones = {
        n: v for n, v in graph.variables.items() if (v.role, v.visibility) == ("zone", "hidden")
    }
    depths = {name: 0 for name, zone in zones.items() if not zone.numbered}
    formulas = [function.body for function in graph.functions.values()]
    formulas += (expr for node in graph.nodes for expr in _looked_at(node))
    for name, depth in (read for formula in formulas for read in _reads(formula)):
        for zone in depths:
            if name in (zone, EVERY + zones[zone].type.of):
                depths[zone] = max(depths[zone], depth if name == zone else LIST_LENGTH)
    return {
        name: depth for name, depth in depths.items() if zones[name].type.of not in _clued(graph)
    }


def _clued(graph: Graph) -> set[str]:
    return {node.piece.type.of for node in graph.nodes if isinstance(node, nodes.Clue)}


def _looked_at(node: nodes.Node) -> Iterator[Expr]:
    """To move a zone or its top, to move to it and to shuffle it is not to look."""
    moved = node.pieces if isinstance(node, nodes.Move) else None
    for expr in node.expressions():
        if expr is moved:
            while expr.op in (Op.TOP, Op.LAST) or (expr.op is Op.LIST and len(expr.args) == 1):
                yield from expr.args[1:]
                expr = expr.args[0]
        is_handled = expr.op is Op.READ and (moved or expr is node.footprint().zone)
        yield from expr.args if is_handled else [expr]


def _reads(formula: Expr) -> Iterator[tuple[str, int]]:
    waiting = [(formula, LIST_LENGTH)]
    while waiting:
        expr, depth = waiting.pop()
        if expr.op is Op.READ and depth:
            yield expr.name, depth
        inner = {Op.COUNT: 0, Op.LAST: 1}.get(expr.op, LIST_LENGTH)
        if expr.op is Op.TOP and expr.args[1].op is Op.CONST:
            inner = max(expr.args[1].value, 0)
        waiting += ((arg, LIST_LENGTH if at else inner) for at, arg in enumerate(expr.args))
