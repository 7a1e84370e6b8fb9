"""The ways through each routine, and the locals that matter along them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Function

_Place = TypeVar("_Place")


class Fork(NamedTuple):
    """The ways out of a branch meet at `join`, where the locals in `decided` may tell of it."""

    join: int
    decided: frozenset[str]


def reached(expr: Expr, functions: Mapping[str, Function]) -> Iterator[Expr]:
    """Each part of an expression, and of the defines that it uses."""
    entered, waiting = set[str](), [expr]
    while waiting:
        for part in waiting.pop().walk():
            yield part
            if part.op is Op.CALL and part.name not in entered:
                entered.add(part.name)
                waiting.append(functions[part.name].body)


def reachable(
    starts: Iterable[_Place], onward: Callable[[_Place], Iterable[_Place]]
) -> set[_Place]:
    """`starts`, and all that any number of steps `onward` lead to."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = set(onward(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found


def read_by(node: nodes.Node) -> set[str]:
    """The variables that it reads itself. No define can read a local."""
    exprs = list(node.expressions())
    if replaced := node.footprint().replaces:
        exprs.remove(replaced)
    return {part.name for expr in exprs for part in expr.walk() if part.op is Op.READ}


class Control:
    """Each routine is worked out when it is first asked about."""

    def __init__(self, graph_nodes: Sequence[nodes.Node]) -> None:
        self.nodes = graph_nodes
        self.footprints = [node.footprint() for node in graph_nodes]
        self._successors = [node.successors() for node in graph_nodes]
        self._replaced = [each.replaces.name if each.replaces else "" for each in self.footprints]
        self.members: defaultdict[str, list[int]] = defaultdict(list)
        for index, node in enumerate(graph_nodes):
            self.members[node.routine].append(index)
        self._live: dict[int, set[str]] = {}
        self._unavoidable: dict[int, int] = {}
        self._forks: dict[int, Fork | None] = {}

    def live(self, index: int) -> set[str]:
        """The variables whose values, on arriving at a node, its routine may still read."""
        if index not in self._live:
            members = self.members[self.nodes[index].routine]
            live = {at: read_by(self.nodes[at]) for at in members}
            size = -1
            while size != (size := sum(map(len, live.values()))):
                for at in members:
                    for following in self._successors[at]:
                        live[at] |= live[following] - {self._replaced[at]}
            self._live.update(live)
        return self._live[index]

    def fork(self, index: int) -> Fork | None:
        """For a `Branch` or `Switch`. It is `None` if the ways out never meet."""
        if index not in self._forks:
            joins = self._on_every_way_out(index) & ~(1 << index)
            after = self._successors
            ahead = reachable(after[index], lambda at: () if joins >> at & 1 else after[at])
            assigned = {self._replaced[at] for at in ahead - {index} if not joins >> at & 1}
            forks = (
                Fork(at, frozenset(assigned & self.live(at))) for at in ahead if joins >> at & 1
            )
            self._forks[index] = next(forks, None)
        return self._forks[index]

    def _on_every_way_out(self, index: int) -> int:
        """A mask of the node's post-dominators. A way that ends in a fault does not count."""
        if index not in self._unavoidable:
            members = self.members[self.nodes[index].routine]
            masks, before = dict.fromkeys(members, -1), dict[int, int]()
            while masks != before:
                before = dict(masks)
                for at in members:
                    mask = 0 if type(self.nodes[at]) in (nodes.Return, nodes.Finish) else -1
                    for following in self._successors[at]:
                        mask &= masks[following]
                    masks[at] = mask | 1 << at
            self._unavoidable.update(masks)
        return max(self._unavoidable[index], 0)
