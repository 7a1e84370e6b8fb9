"""The state of a `take turns` whose order can change. A game has it only if its rules ask."""

from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import PLAYER, YES_NO
from rulewright.dsl.source import NOWHERE, Span

# Those who are still in, from whoever is due next. The one whose turn it is comes last.
ORDER = Variable("turn order", PLAYER.listed, NOWHERE, "state", label="turn order")
# A player is here once for each turn that they have yet to miss.
MISSING = Variable(
    "turns to miss", PLAYER.listed, NOWHERE, "state", label="turns to miss", quiet=True
)
TAKER = Variable("$taker", PLAYER, NOWHERE, "internal")  # `nothing` outside every loop
EXTRA = Variable("$extra", YES_NO, NOWHERE, "internal")  # whether the taker goes again
VARIABLES = (ORDER, MISSING, TAKER, EXTRA)


def read(span: Span) -> list[Expr]:
    return [Expr(Op.READ, variable.type, span, name=variable.name) for variable in VARIABLES]


def listed(*players: Expr) -> Expr:
    return Expr(Op.LIST, PLAYER.listed, players[0].span, players)


def without(players: Expr, player: Expr) -> Expr:
    return Expr(Op.WITHOUT, PLAYER.listed, players.span, (players, listed(player)))
