"""`take turns`, in rules that can change its order. Left alone, it runs as `loops.turns` does."""

from rulewright.dsl import typed
from rulewright.dsl.endings import Endings
from rulewright.dsl.graph import turns
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, blank, constant, test, words
from rulewright.dsl.graph.expressions import negation as not_
from rulewright.dsl.graph.nodes import assign
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.lowering.loops import NewVariable, bump, leaving
from rulewright.dsl.lowering.structure import Body, Finally, If, Scope, Until, quietly


def steered_turns(loop: typed.TakeTurns, local: NewVariable, endings: Endings) -> Body:
    """A lap lasts until it has come to everyone who is still in. An extra turn starts none."""
    span, player, lap = loop.order.span, loop.name.code, loop.counting and loop.counting.code
    order, missing, taker, extra = state = turns.read(span)
    waiting, skipped = local(order.type, span), local(NUMBER, span)
    zero, one, no = constant(0, span), constant(1, span), constant(0, span, YES_NO)
    size, over = arithmetic(Op.COUNT, order), f"turns {waiting.name}"

    served = arithmetic(Op.COUNT, Expr(Op.WITHOUT, order.type, span, (order, waiting)))
    new_lap: Body = [assign(waiting, order), *([bump(lap)] if lap else [])]
    turn: Body = [
        If(test(Op.AND, not_(extra), test(Op.EQUAL, served, size)), new_lap, []),
        assign(extra, no),
        assign(player, Expr(Op.INDEX, PLAYER, span, (order, one))),
        *leaving(loop.until, over, endings),
        assign(taker, player),
        assign(waiting, turns.without(waiting, player)),
        quietly(order, turns.listed(turns.without(order, player), player)),
    ]
    missed = assign(missing, turns.without(missing, player))
    missed = missed.replaced(saying=words(span, player, " misses a turn"))
    taken: Body = [
        assign(skipped, zero),
        If(test(Op.CONTAINS, missing, player), [missed], [*loop.body]),
    ]
    turn += [If(loop.skipping.code, [bump(skipped)], taken)] if loop.skipping else taken

    # The state is the game's, so that any rule can reach it. An outer loop gets its own back.
    outer = [local(each.type, span) for each in state]
    start: Body = [*map(assign, outer, state), quietly(order, loop.order)]
    start += [quietly(missing, blank(missing.type, span)), assign(extra, no)]
    start += [assign(waiting, order), assign(skipped, zero), *([assign(lap, one)] if lap else [])]
    nobody = blank(PLAYER, span)
    is_outermost = test(Op.EQUAL, outer[state.index(taker)], nobody)
    end = If(is_outermost, [assign(taker, nobody)], [*map(quietly, state, outer)])
    laps = Until(span, not_(test(Op.LESS, skipped, size)), turn)
    body = Scope(over, [laps, *endings.marks(loop.skipping)])
    return [*start, Finally(span, [body], [end])]
