"""Goods: counters for each of a set of choices, costs, payments and offers of trade."""

from collections import Counter

from rulewright.codegen.english import nouns
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Count,
    Figure,
    Phrase,
    Thing,
    bracketed,
    joined,
    noun,
    order,
    quantity,
    words,
)
from rulewright.codegen.english.usage import sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER, Type


def store_of(node: typed.Expression) -> typed.Member | None:
    """The counters that it names, such as `bank` or `player.goods`."""
    member = node.meaning if isinstance(node, typed.Reference) else None
    return member if isinstance(member, typed.Member) and member.counters else None


def _stores(voice: Voice, type_: Type) -> list[typed.Member]:
    members = voice.program.each(typed.Member)
    return [m for m in members if m.each and type_.base == "choice" and m.each.name == type_.of]


def is_cost(voice: Voice, node: typed.Expression) -> bool:
    """Whether it spells out amounts of goods. `[wood, ore]` alone may be just two sorts."""
    parts = node.items if isinstance(node, typed.ListOf) else (node,)
    has_amounts = any(sides(part, "*") or parts.count(part) > 1 for part in parts)
    return has_amounts and node.type.base == "choice"


def _unit(label: str) -> Thing:
    """`3 wood`, but `3 bricks` if that is how its choice is written."""
    return noun(label, mass=not nouns.is_plural(label), abstract=True)


def cost(voice: Voice, node: typed.Expression) -> Phrase:
    """`1 ore and 2 wood`."""
    if isinstance(node, typed.ListOf) and node.items:
        times = Counter(node.items.index(item) for item in node.items)
        return joined(
            "and", *(_run(voice, node.items[at], Figure(str(n), n)) for at, n in times.items())
        )
    if isinstance(node, typed.Binary) and node.operator == "+":
        return joined("and", cost(voice, node.left), cost(voice, node.right))
    if pair := sides(node, "*"):
        amount, good = pair if pair[0].type == NUMBER else pair[::-1]
        return _run(voice, good, voice.thing(amount))
    if store_of(node):
        return words("all of", voice.thing(node), plural=True)
    return voice.thing(node) if node.type.many else _run(voice, node, Figure("1", 1))


def _run(voice: Voice, good: typed.Expression, amount: Phrase) -> Phrase:
    if isinstance(meaning := getattr(good, "meaning", None), Choice):
        return quantity(amount, _unit(meaning.label))
    if not good.type.many:
        if getattr(amount, "value", None) == 1 and getattr(voice.thing(good), "first", None):
            return voice.thing(good)  # "a good of your choice"
        if isinstance(amount, Figure):
            return words(amount, "of", voice.thing(good), abstract=True)
        return words("as much of", voice.thing(good), "as", amount, abstract=True)
    if isinstance(amount, Figure) and amount.value == 1:
        return cost(voice, good)
    return words(bracketed(amount), "times", "(", cost(voice, good), ")", abstract=True)


def keeper(voice: Voice, node: typed.Expression) -> Phrase:
    """Who pays or is paid: a player or piece stands for its only set of counters."""
    store = store_of(node)
    if store and isinstance(node, typed.Field):
        peers = [m for m in _stores(voice, node.type) if m.variable.holder == store.variable.holder]
        return voice.thing(node if peers[1:] else node.subject)
    return voice.thing(node)


def counter(voice: Voice, node: typed.Index) -> Phrase:
    """`player.goods[wood]`."""
    holder, good = keeper(voice, node.subject), getattr(node.position, "meaning", None)
    if isinstance(good, Choice):
        unit = _unit(good.label)
        return Count(unit.but(owner=holder, holder=holder), abstract=True, plural=unit.plural)
    return noun("stock", owner=holder, after=("of", voice.thing(node.position)), abstract=True)


def can_pay(voice: Voice, node: typed.Binary) -> Clause:
    return Clause(keeper(voice, node.left), "pay", (cost(voice, node.right),), "can")


def payment(voice: Voice, node: typed.Pay) -> Clause:
    payer, payee = (side and keeper(voice, side) for side in (node.payer, node.payee))
    amount = cost(voice, node.goods)
    if payer is None:
        return order(payee, "gain", amount)
    if payee and (payee is YOU or (payee.person and not payer.person)):
        return order(payee, "take", amount, "from", payer)
    return order(payer, "pay", amount, *(("to", payee) if payee else ()))


def offer(voice: Voice, node: typed.Offer) -> Clause:
    asked = voice.items(node.among).single("each") if node.among.type.many else None
    if asked and not asked.before and not asked.after:
        asked = asked.but(before=("other",))
    whom = words(asked, "in turn") if asked else voice.thing(node.among)
    terms = (cost(voice, node.given), "in exchange for", cost(voice, node.wanted))
    return order(voice.thing(node.seller), "offer", *terms, "to", whom)
