"""Which answers the other seats witness.

`quietly` only leaves out the log's line, so such an answer is public if what follows shows it.
"""

from functools import lru_cache

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.control import Control, reachable, read_by
from rulewright.dsl.graph.model import Graph


@lru_cache(maxsize=32)
def unshown_answers(graph: Graph) -> dict[int, bool]:
    """The `Ask`s of the quiet answers that nothing shows, or not before another seat is asked.

    With each is whether it is still to be used when that seat is.
    """
    control, found = Control(graph.nodes), {}
    for index, node in enumerate(graph.nodes):
        if type(node) is nodes.Ask and not (node.question.announced or node.question.secret):
            is_shown, is_kept = _Follower(graph, control, node).follow()
            if is_kept or not is_shown:
                found[index] = is_kept
    return found


def is_witnessed(graph: Graph, index: int) -> bool:
    """Whether others see the answer at this node, though a piece may stay face down."""
    node = graph.nodes[index]
    is_open = type(node) is nodes.Ask and not node.question.secret
    return is_open and index not in unshown_answers(graph)


class _Follower:
    """Goes on from one decision, with the names that hold its answer or were made from it."""

    def __init__(self, graph: Graph, control: Control, ask: nodes.Ask) -> None:
        self._graph, self._control, self._ask = graph, control, ask
        self._names = {ask.question.target.name}
        self._is_shown = self._is_kept = False

    def follow(self) -> tuple[bool, bool]:
        reachable([self._ask.next], self._onward)
        return self._is_shown, self._is_kept

    def _onward(self, index: int) -> tuple[int, ...]:
        node, footprint = self._graph.nodes[index], self._control.footprints[index]
        if self._names & read_by(node) and not footprint.questions:
            if any(map(self._is_visible, self._steered_by(index))):
                self._is_shown = True
                return ()
            self._names |= {write.name for write in footprint.writes}
        own = repr(self._ask.question.chooser)
        if any(repr(question.chooser) != own for question in footprint.questions):
            self._is_kept |= bool(self._names & self._control.live(index))
        return () if node is self._ask else node.successors()

    def _steered_by(self, index: int) -> list[nodes.Node]:
        """The node, and for a fork all that lies before its ways meet."""
        graph_nodes, ahead = self._graph.nodes, {index}
        if self._control.footprints[index].jumps:
            fork = self._control.fork(index)
            join = fork.join if fork else None
            ahead = reachable(ahead, lambda at: set(graph_nodes[at].successors()) - {join})
            self._names |= fork.decided if fork else set()
        return [graph_nodes[at] for at in ahead]

    def _is_visible(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.Assign):
            state = self._graph.variables[node.target.name]
            return state.role != "local" and not state.is_secret
        is_aside = isinstance(node, nodes.Say) and node.audience is not None
        return not (is_aside or isinstance(node, nodes.Branch | nodes.Switch | nodes.Mark))
