"""Decisions that are made of others: an offer of trade, and a choice of several parts."""

from collections.abc import Callable
from itertools import pairwise

from rulewright.dsl import typed
from rulewright.dsl.checking import goods
from rulewright.dsl.checking.formulas.operands import Operands, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, blank, constant, filtered, test
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.syntax import tree

Check = Callable[[tree.Block, Frame], typed.Block]


def offer(operands: Operands, block: Check, node: tree.Offer, frame: Frame) -> typed.Offer:
    """Each is asked in turn, even one who cannot pay, until somebody accepts."""
    span, names, inner, code = node.span, frame.names, frame.nested(), list[nodes.Node]()
    try:
        seller = operands.needing(PLAYER, node.seller, names)
        good, sides = goods.good_of(operands, node.seller, names), (node.given, node.wanted)
        given, wanted = (goods.cost_of(operands, good, side, names) for side in sides)
        among = operands.needing(PLAYER.listed, node.among, names)
        operands.text(node.asking, names.inside(seller.code, node.name.name))
    finally:
        frame.reserve(node.name)
    who, gives, wants = (
        inner.alias(word, frame.kept(part.code, code).with_span(part.span))
        for word, part in (("who offers", seller), ("the offer", given), ("the price", wanted))
    )
    others = tree.Binary(span, "-", inner.alias("those asked", without_dice(among.code)), who)
    partner = frame.bind(node.name, PLAYER)
    code.append(nodes.assign(partner.code, blank(PLAYER, span)))
    asked, taker = node.name, inner.alias("who accepts", partner.code, settable=True)
    swap = (
        tree.Pay(span, payer=who, goods=gives, payee=asked),
        tree.Pay(span, payer=asked, goods=wants, payee=who),
        tree.Set(span, target=taker, operator="=", value=asked),
        tree.End(span, tree.Name(span, "loop")),
    )
    accept = tree.Option(span, "accept", None, tree.Binary(span, "can pay", asked, wants), swap)
    options = (accept, tree.Option(span, "refuse", None, None, ()))
    terms = (who, " offers ", gives, " for ", wants)
    asking = node.asking or tree.Text(span, (*terms, ". Do you accept?"))
    menu = tree.Menu(
        span, asked, asked.replaced(name=f"{asked.name}_reply"), False, asking, options
    )
    lines = (tree.Say(span, tree.Text(span, terms), None), tree.For(span, asked, others, (menu,)))
    found = typed.Offer(node, seller=seller, given=given, wanted=wanted, among=among, code=code)
    found.learn(body=block(lines, inner), name=operands.binder(node.name, partner, names))
    return found.learn(asking=operands.text(node.asking, names))


def parts(block: Check, node: tree.Parts, frame: Frame) -> typed.Parts:
    """They are asked one by one, and each offers only what the rest can complete."""
    body = [line for line in block(node.body, frame) if isinstance(line, typed.Choose)]
    for earlier, later in reversed([*pairwise(body)]):
        asked = earlier.question
        item = frame.context.temporary(asked.options.type.element, asked.span)
        left = arithmetic(Op.COUNT, _supposing(later.question.options, asked.target, item))
        options = filtered(asked.options, item, test(Op.LESS, constant(0, asked.span), left))
        frame.context.complexity.check(options, asked.span, asked.path)
        earlier.learn(question=asked.replaced(options=options))
    return typed.Parts(node, body=tuple(body))


def _supposing(expr: Expr, name: Expr, value: Expr) -> Expr:
    if expr.op is Op.READ and expr.name == name.name:
        return value
    return expr.with_args(tuple(_supposing(part, name, value) for part in expr.args))
