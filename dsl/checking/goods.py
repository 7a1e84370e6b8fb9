"""Goods: a counter for each of a set of choices. A cost is a list of those choices."""

from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from rulewright.dsl import limits, typed
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.formulas.operands import Operands, code_of, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.conversions import as_piece
from rulewright.dsl.diagnostics import fault, series
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, blank, constant, filtered, test
from rulewright.dsl.graph.expressions import negation as not_
from rulewright.dsl.graph.types import NUMBER, TEXT, YES_NO, Type
from rulewright.dsl.scopes import Names
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


class Store(NamedTuple):
    """The counters of the game, or of the one player or piece in `holder`."""

    member: typed.Member
    holder: tuple[Expr, ...]
    span: Span

    @property
    def good(self) -> Type:
        return self.member.variable.type.element

    @property
    def counters(self) -> list[Expr]:
        names = (counter.name for counter in self.member.counters)
        return [Expr(Op.READ, NUMBER, self.span, self.holder, name=name) for name in names]

    def contents(self, context: Context) -> Expr:
        """Each good as many times as it is held."""
        goods = (constant(at, self.span, self.good) for at in range(len(self.counters)))
        runs = tuple(map(partial(repeated, context), self.counters, goods))
        return Expr(Op.LIST, self.good.listed, self.span, runs)

    def count_of(self, context: Context, good: Expr) -> Expr:
        if good.op is Op.CONST and good.value >= 0:
            return self.counters[good.value]
        wanted, found = context.temporary(self.good, good.span), constant(0, good.span)
        for at, counter in enumerate(self.counters):
            found = Expr(Op.IF, NUMBER, self.span, (_is(wanted, at), counter, found))
        return Expr(Op.LET, NUMBER, self.span, (good, found), wanted.value)

    def held(self, frame: Frame, code: list[nodes.Node]) -> "Store":
        """With its holder worked out once, by lines added to `code`."""
        return self._replace(holder=tuple(frame.kept(one, code) for one in self.holder))


def declare(context: Context, member: typed.Member, whole: model.Variable) -> None:
    """`whole` is what the state would be, were it a single number."""
    sets, each = context.program.choices, member.each
    assert each
    if member.role != "state" or whole.type != NUMBER:
        hint = f"Write `state {whole.short_name}: number for each {each.name}`."
        raise fault("not-counters", "Only numbers are kept for each choice.", member.span, hint)
    if each.name not in sets:
        raise context.unknown("set of choices", each, sets, "The sets are")
    peers = [m for m in _stores(context, whole.holder) if m.each == each]
    prefix = f"{whole.label} " if len(peers) > 1 or not whole.holder else ""
    counters = [
        replace(whole, name=f"{whole.name}[{choice.name}]", label=prefix + choice.label)
        for choice in sets[each.name]
    ]
    for counter in counters:
        context.declare(counter)
    member.learn(variable=replace(whole, type=Type("choice", each.name).listed), counters=counters)


def named(value: typed.Expression) -> Store | None:
    """The counters that an expression such as `bank` or `player.goods` names."""
    member = getattr(value, "meaning", None)
    if not (isinstance(member, typed.Member) and member.counters):
        return None
    first = next(part for part in value.code.walk() if part.name == member.counters[0].name)
    return Store(member, tuple(map(without_dice, first.args)), value.span)


def repeated(context: Context, times: Expr, good: Expr) -> Expr:
    """`2 * wood`."""
    span, goods = times.span, good.type.listed
    if times.op is Op.CONST and times.value <= limits.DEFAULT_LIST_CAPACITY:
        return Expr(Op.LIST, goods, span, (without_dice(good),) * times.value)
    counted = Expr(Op.RANGE, NUMBER.listed, span, (constant(1, span), times))
    return Expr(Op.MAP, goods, span, (counted, good), context.temporary(NUMBER, span).value)


def cost_of(
    operands: Operands, good: Type, node: tree.Expression, names: Names
) -> typed.Expression:
    if node.span.text.isdigit():
        example = f"{node.span.text} * {operands.context.program.choices[good.of][0].name}"
        message = f"This does not say which {good.of}."
        raise fault("wrong-type", message, node.span, f"Write, say, `{example}`.")
    return operands.needing(good.listed, node, names)


def can_pay(operands: Operands, node: tree.Binary, names: Names) -> typed.Binary:
    payer, store = _store(operands, node.left, names)
    cost = cost_of(operands, store.good, node.right, names)
    code = _covers(operands.context, store, without_dice(cost.code)).with_span(node.span)
    return typed.Binary(node, left=payer, right=cost, code=code)


def pay(operands: Operands, node: tree.Pay, frame: Frame) -> typed.Pay:
    context, names, span, code = operands.context, frame.names, node.span, list[nodes.Node]()
    payer, source = _store(operands, node.payer, names) if node.payer else (None, None)
    payee, target = _store(operands, node.payee, names) if node.payee else (None, None)
    if source and target and source.good != target.good:
        message = f"`{target.span.text}` keeps {target.good.of}, not {source.good.of}."
        raise fault("wrong-type", message, target.span)
    good = next(store.good for store in (source, target) if store)
    cost = cost_of(operands, good, node.goods, names)
    amounts = {
        at: frame.kept(amount, code)
        for at, amount in _amounts(context, without_dice(cost.code)).items()
    }
    saying, changes = operands.text(node.saying, names), list[nodes.Node]()
    for store, op in ((source, Op.SUBTRACT), (target, Op.ADD)):
        counters = store.held(frame, code).counters if store else []
        for at, amount in amounts.items() if store else ():
            change = nodes.assign(counters[at], arithmetic(op, counters[at], amount))
            changes.append(change.replaced(span=span, saying=saying and blank(TEXT, span)))
    changes += [nodes.Say(span=span, saying=code_of(saying), audience=None)] * bool(saying)
    found = typed.Pay(node, payer=payer, payee=payee, goods=cost, saying=saying)
    if source:
        message = f"`{source.span.text}` cannot pay `{cost.span.text}`."
        hint = f"Test it first: `{source.span.text} can pay {cost.span.text}`."
        short = nodes.Fail(span=span, code="cannot-pay", message=message, hint=hint)
        found.learn(refusal=(not_(_covers(context, source, cost.code)), short))
    return found.learn(code=code + changes)


def set_one(store: Store, good: Expr, change: nodes.Assign, frame: Frame) -> list[nodes.Node]:
    """`set player.goods[good] = ...`, where only play can tell which counter that is."""
    code: list[nodes.Node] = []
    new, good = frame.kept(change.value, code), frame.kept(good, code)
    for at, counter in enumerate(store.held(frame, code).counters):
        value = Expr(Op.IF, NUMBER, change.span, (_is(good, at), new, counter))
        quiet = change.saying and blank(TEXT, change.span)
        code.append(change.replaced(target=counter, value=value, saying=quiet))
    return code + [nodes.Say(span=change.span, saying=change.saying, audience=None)] * bool(
        change.saying
    )


def good_of(operands: Operands, holder: tree.Expression, names: Names) -> Type:
    return _store(operands, holder, names)[1].good


def _store(
    operands: Operands, node: tree.Expression, names: Names
) -> tuple[typed.Expression, Store]:
    """A player or a piece stands for its counters, if it has just one set."""
    context, value = operands.context, operands.value(node, names)
    if store := named(value):
        return value, store
    one = not value.type.many and value.type.base in ("player", "piece", "name")
    own = _stores(context, value.type.of or "Player") if one else []
    if len(own) != 1:
        ways = [f"`{node.span.text}.{member.name.partition('.')[2]}`" for member in own]
        hint = "Goods are declared like `state goods: number for each Good`. For a plain number,"
        hint = f"Write {series(ways, 'or')}." if own else f"{hint}\nwrite `add` or `subtract`."
        message = f"`{node.span.text}` has {'several sets of' if own else 'no'} goods."
        raise fault("no-goods", message, node.span, hint)
    if not own[0].counters:
        raise already_reported()
    holder = value.code if value.type.base == "player" else as_piece(context, value.code)
    return value, Store(own[0], (without_dice(holder),), node.span)


def _stores(context: Context, holder: str) -> list[typed.Member]:
    members = context.program.each(typed.Member)
    return [m for m in members if m.each and m.name.rpartition(".")[0] == holder]


def _amounts(context: Context, cost: Expr) -> dict[int, Expr]:
    """How many of each good a cost has, but for those that it is known to lack."""
    goods, span = range(len(context.program.choices[cost.type.of])), cost.span
    if all(part.op in (Op.LIST, Op.CONST) for part in cost.walk()):
        items = [part.value for part in cost.walk() if part.op is Op.CONST]
        return {at: constant(items.count(at), span) for at in goods if at in items}
    item = context.temporary(cost.type.element, span)
    return {at: arithmetic(Op.COUNT, filtered(cost, item, _is(item, at))) for at in goods}


def _covers(context: Context, store: Store, cost: Expr) -> Expr:
    amounts = _amounts(context, cost).items()
    tests = [not_(test(Op.LESS, store.counters[at], amount)) for at, amount in amounts]
    return reduce(partial(test, Op.AND), tests, constant(1, cost.span, YES_NO))


def _is(good: Expr, at: int) -> Expr:
    return test(Op.EQUAL, good, constant(at, good.span, good.type))
