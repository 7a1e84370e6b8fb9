"""Finding the loops of a routine again, since WebAssembly has no `goto`.

Lowering only ever enters a loop at its head, so each is the head and all that lead back to it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rulewright.dsl.graph.control import reachable

Vertex = TypeVar("Vertex")


@dataclass(frozen=True)
class Part(Generic[Vertex]):
    """One vertex, or with `inner`, the loop that it heads. The head is the first inner part."""

    head: Vertex
    members: Sequence[Vertex]
    inner: "Sequence[Part[Vertex]]" = ()


class Structure(Generic[Vertex]):
    """`parts` are in an order in which every edge goes forward, or back to the head of a loop."""

    def __init__(self, entry: Vertex, successors: Callable[[Vertex], Sequence[Vertex]]) -> None:
        self.predecessors: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
        self._latches: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
        finished: list[Vertex] = []
        is_open = {entry: True}
        path = [(entry, reversed(successors(entry)))]
        while path:
            vertex, onward = path[-1]
            for successor in onward:
                self.predecessors[successor].append(vertex)
                if successor not in is_open:
                    is_open[successor] = True
                    path.append((successor, reversed(successors(successor))))
                    break
                if is_open[successor]:
                    self._latches[successor].append(vertex)
            else:
                is_open[vertex] = False
                finished.append(path.pop()[0])
        self.parts = self._parts(finished[::-1])

    def _parts(self, order: Sequence[Vertex]) -> list[Part[Vertex]]:
        parts: list[Part[Vertex]] = []
        placed: set[Vertex] = set()
        for vertex in order:
            if vertex in placed:
                continue
            if vertex not in self._latches:
                parts.append(Part(vertex, [vertex]))
                continue
            body = self._loop(vertex)
            members = [each for each in order if each in body]
            parts.append(Part(vertex, members, [Part(vertex, [vertex]), *self._parts(members[1:])]))
            placed |= body
        return parts

    def _loop(self, head: Vertex) -> set[Vertex]:
        starts = [head, *self._latches[head]]
        return reachable(starts, lambda vertex: () if vertex == head else self.predecessors[vertex])
