"""Every loop of the language, written with the one loop that `flow` knows."""

from collections.abc import Callable

from rulewright.dsl import typed
from rulewright.dsl.endings import Endings
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant, every, test
from rulewright.dsl.graph.expressions import negation as not_
from rulewright.dsl.graph.nodes import Assign, Call, assign
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO, Type
from rulewright.dsl.lowering.structure import Body, If, Leave, Scope, Until
from rulewright.dsl.source import Span

NewVariable = Callable[[Type, Span], Expr]


def leaving(until: typed.Expression | None, scope: str, endings: Endings) -> Body:
    """Leave the scope if the condition holds."""
    return [If(when, [*marks, Leave(when.span, scope)], []) for when, marks in endings.tests(until)]


def repeat(loop: typed.Repeat, local: NewVariable, endings: Endings) -> Body:
    span = loop.span
    if not loop.times:
        *first, (done, marks) = endings.tests(loop.until) or [(constant(0, span, YES_NO), [])]
        if not first:
            return [Until(span, done, [*loop.body]), *marks]
        body = [*leaving(loop.until, loop.exit, endings), *loop.body]
        return [Until(span, constant(0, span, YES_NO), body)]
    left = local(NUMBER, span)
    done = test(Op.LESS, left, constant(1, span))
    return [assign(left, loop.times.code), Until(span, done, [bump(left, -1), *loop.body])]


def each(item: Expr, source: Expr, body: Body, local: NewVariable) -> Body:
    span = source.span
    if source.op is Op.RANGE:
        # It needs no list. The rules cannot set a loop's name, so that serves as the counter.
        (low, high), last = source.args, local(NUMBER, span)
        start = [assign(item, arithmetic(Op.ADD, low, constant(-1, span))), assign(last, high)]
        return [*start, Until(span, not_(test(Op.LESS, item, last)), [bump(item), *body])]
    at, items = local(NUMBER, span), local(source.type, span)
    done = not_(test(Op.LESS, at, arithmetic(Op.COUNT, items)))
    body = [bump(at), assign(item, Expr(Op.INDEX, item.type, span, (items, at))), *body]
    return [assign(items, source), assign(at, constant(0, span)), Until(span, done, body)]


def turns(loop: typed.TakeTurns, local: NewVariable, endings: Endings) -> Body:
    span, player, lap = loop.order.span, loop.name.code, loop.counting and loop.counting.code
    order, at, skipped = local(loop.order.type, span), local(NUMBER, span), local(NUMBER, span)
    zero, one, size = constant(0, span), constant(1, span), arithmetic(Op.COUNT, order)
    over = f"turns {order.name}"
    new_lap: Body = [assign(at, one), *([bump(lap)] if lap else [])]
    turn: Body = [
        If(test(Op.LESS, at, size), [bump(at)], new_lap),
        assign(player, Expr(Op.INDEX, player.type, span, (order, at))),
        *leaving(loop.until, over, endings),
    ]
    if loop.skipping:
        turn.append(If(loop.skipping.code, [bump(skipped)], [assign(skipped, zero), *loop.body]))
    else:
        turn += loop.body
    start: Body = [assign(order, loop.order), assign(at, zero), assign(skipped, zero)]
    start += [assign(lap, one)] if lap else []
    laps = Until(span, not_(test(Op.LESS, skipped, size)), turn)
    return [*start, Scope(over, [laps, *endings.marks(loop.skipping)])]


def rounds(loop: typed.Rounds, phases: Body, local: NewVariable, endings: Endings) -> Body:
    span, over = loop.span, f"rounds {loop.name}"
    player = local(PLAYER, span)
    score = Expr(Op.CALL, NUMBER, span, (player,), name="$score")
    posted = each(
        player, every(PLAYER, span), [assign(loop.standing.with_args((player,)), score)], local
    )
    onward = Call(span=span, callee=loop.between.name, arguments=())
    body: Body = [*phases, *posted, *leaving(loop.until, over, endings), onward]
    return [Scope(over, [Until(span, constant(0, span, YES_NO), body)])]


def bump(counter: Expr, by: int = 1) -> Assign:
    return assign(counter, arithmetic(Op.ADD, counter, constant(by, counter.span)))
