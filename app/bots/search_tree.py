"""Monte-Carlo tree search that also proves results, for positions with no secrets and no luck.

Random playouts alone walk into any trap that takes one exact reply to spring.
"""

import math
from array import array
from dataclasses import dataclass, field

from rulewright.bots.search_worlds import TrialEngine
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.outcomes import share_of_win

_EXPLORATION = 0.6

Shares = list[float]


@dataclass(slots=True, eq=False)
class _Node:
    """`totals` and `proven` hold each seat's share of the win. `seat` is to move."""

    image: "array[int] | None" = None
    seat: int = 0
    options: int = 0
    visits: int = 0
    totals: Shares = field(default_factory=list)
    proven: Shares | None = None
    children: list["_Node"] = field(default_factory=list)

    def worth(self, seat: int) -> float:
        return self.proven[seat - 1] if self.proven else self.totals[seat - 1] / self.visits


class Tree:
    def __init__(self, trials: TrialEngine, seed: int, horizon: int | None) -> None:
        self._lowest_wins = trials.profile.lowest_wins
        self._engine, self._seed, self._horizon = trials.engine, seed, horizon
        self._players = self._spent = 0
        self._sides = trials.engine.graph.sides

    def best(self, world: "array[int]", seat: int, options: int, budget: int) -> int:
        """Each position added to the tree costs one playout of the budget."""
        self._engine.load(world)
        self._players = len(self._engine.outcome().scores)
        root = _Node(world, seat, options, totals=[0.0] * self._players)
        while self._spent < budget and not root.proven:
            self._grow(root)

        def trust(index: int) -> float:
            child = root.children[index]
            return child.worth(seat) - (0 if child.proven else 0.5 / math.sqrt(child.visits))

        # The order breaks ties, so that play does not always open the same way.
        order = [(self._seed + at) % options for at in range(options)]
        return max(order, key=trust)

    def _grow(self, root: _Node) -> None:
        path = [root]
        while path[-1].children:
            path.append(_most_promising(path[-1]))
        leaf = path[-1]
        if leaf.proven:
            visits, totals = 1, leaf.proven
        else:
            leaf.children = self._children(leaf)
            visits = len(leaf.children)
            totals = [
                sum(shares) for shares in zip(*(c.totals for c in leaf.children), strict=True)
            ]
        self._spent += visits
        for node in reversed(path):
            node.visits += visits
            node.totals = [mine + more for mine, more in zip(node.totals, totals, strict=True)]
            node.proven = node.proven or _proof(node)

    def _children(self, node: _Node) -> list[_Node]:
        assert node.image
        engine, seat, world = self._engine, node.seat, range(self._spent, self._spent + 1)
        engine.load(node.image)
        options = range(node.options)
        tallies = engine.playouts(
            seat, options, world, self._seed, self._horizon, self._lowest_wins
        )
        children = [self._child(node.image, index) for index in options]
        for child, tally in zip(children, tallies, strict=True):
            # A playout gives only the mover's share. Other sides are taken to split the rest.
            rest = (1 - tally.wins) / max(1, len(set(self._sides)) - 2)
            guess = [tally.wins if side == self._sides[seat] else rest for side in self._sides[1:]]
            child.visits, child.totals = 1, child.proven or guess
        return children

    def _child(self, image: "array[int]", index: int) -> _Node:
        engine = self._engine
        winners: tuple[int, ...] = ()
        engine.load(image)
        try:
            engine.answer(index)
            if pending := engine.pending:
                return _Node(engine.image(), pending[0].seat, pending[0].options)
            winners = engine.outcome().winners
        except RulesError:
            pass
        seats = range(1, self._players + 1)
        mask = sum(1 << seat for seat in winners)
        return _Node(proven=[share_of_win(mask, seat, self._sides) for seat in seats])


def _most_promising(node: _Node) -> _Node:
    """An unproven node has an unproven child, and only those can still teach anything."""
    doubt = _EXPLORATION * math.sqrt(math.log(node.visits))

    def promise(child: _Node) -> float:
        return child.worth(node.seat) + (0 if child.proven else doubt / math.sqrt(child.visits))

    return max(node.children, key=promise)


def _proof(node: _Node) -> Shares | None:
    proven = [child.proven for child in node.children if child.proven]
    best = max(proven, key=lambda shares: shares[node.seat - 1], default=None)
    settled = best and (best[node.seat - 1] == 1 or len(proven) == len(node.children))
    return best if settled else None
