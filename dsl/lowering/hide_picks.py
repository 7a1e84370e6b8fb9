"""Finding the changes that could show an onlooker which piece was secretly picked."""

from collections.abc import Mapping

from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank
from rulewright.dsl.graph.types import PLAYER


def hiding_before(
    node: nodes.Node, variables: Mapping[str, model.Variable]
) -> nodes.HidePick | None:
    """One who once saw a piece sees its states and owner change, and sees it named in a state."""
    footprint, span = node.footprint(), node.span
    if any(variables[write.name].role != "state" for write in footprint.writes):
        return None
    picks = [pieces for pieces in footprint.shows if _may_be_a_pick(pieces, variables)]
    audience = footprint.shown_to or blank(PLAYER.listed, span)
    if not picks or any(expr.rolls for expr in (*picks, audience)):
        return None
    pieces = Expr(Op.LIST, picks[0].type.listed, span, tuple(picks))
    return nodes.HidePick(span=span, pieces=pieces, audience=audience)


def _may_be_a_pick(pieces: Expr, variables: Mapping[str, model.Variable]) -> bool:
    """Only a name in a rule can tell a picked piece from the rest of its zone."""
    if pieces.type.base != "piece" or model.EVERY + pieces.type.of not in variables:
        return False
    reads = (
        part for part in pieces.walk() if part.op is Op.READ and part.type.of == pieces.type.of
    )
    named = (read.name for read in reads if not read.name.startswith(model.EVERY))
    return any(variables[name].role in ("local", "internal") for name in named)
