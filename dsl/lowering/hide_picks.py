"""Finding the changes that could show an onlooker which piece was secretly picked."""

from collections.abc import Mapping

from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank, every
from rulewright.dsl.graph.types import PLAYER


def blur_before(node: nodes.Node, variables: Mapping[str, model.Variable]) -> nodes.Blur | None:
    """One who once saw a piece sees its states and owner change, and sees it named in a state."""
    audience, span = blank(PLAYER.listed, node.span), node.span
    if type(node) is nodes.Reveal:
        candidates, audience = [node.pieces], node.audience or every(PLAYER, span)
    elif type(node) is nodes.Assign and variables[node.target.name].role == "state":
        candidates = [*node.target.args, node.value]
    else:
        return None
    picks = [pieces for pieces in candidates if _may_be_a_pick(pieces, variables)]
    if not picks or any(part.op is Op.ROLL for expr in (*picks, audience) for part in expr.walk()):
        return None
    pieces = Expr(Op.LIST, picks[0].type.listed, span, tuple(picks))
    return nodes.Blur(span=span, pieces=pieces, audience=audience)


def _may_be_a_pick(pieces: Expr, variables: Mapping[str, model.Variable]) -> bool:
    """Only a name in a rule can tell a picked piece from the rest of its zone."""
    if pieces.type.base != "piece" or model.EVERY + pieces.type.of not in variables:
        return False
    reads = (
        part for part in pieces.walk() if part.op is Op.READ and part.type.of == pieces.type.of
    )
    named = (read.name for read in reads if not read.name.startswith(model.EVERY))
    return any(variables[name].role in ("local", "internal") for name in named)
