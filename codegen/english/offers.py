"""A choice and what is done with it, as one sentence: "you may pay 2 to draw a card"."""

from dataclasses import replace
from itertools import takewhile

from rulewright.codegen.english import bookkeeping, inlining, rewrites
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.guards import Statements
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Entity,
    Phrase,
    clause,
    joined,
    mentions,
    words,
)
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.sentences import Item, Told, carried_out_by, chained, compact, under
from rulewright.codegen.english.usage import (
    is_use,
    logic_of,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.syntax import tree

_MOST_IN_PASSING = 3  # choices; what follows each is told twice, so the work doubles with each
_PRICES = {
    "lose": "spend",
    "remove": "spend",
    "subtract": "pay",
    "pay": "pay",
    "discard": "discard",
}


def priced(chooser: Phrase, told: list[Item]) -> list[Item]:
    """What is lost by choice, for the sake of what comes next, is spent."""
    first = told[0] if told[1:] and _is_order_to(chooser, told[0]) else None
    if isinstance(first, Told) and isinstance(act := first.phrase, Clause) and act.verb in _PRICES:
        return [replace(first, phrase=act.but(verb=_PRICES[act.verb])), *told[1:]]
    return told


def if_chosen(
    flow: Flow, choice: typed.Choose, rest: list[typed.Statement]
) -> tuple[Statements | None, list[typed.Statement]]:
    """What is done only if something was chosen, and what comes after that."""
    arms = flow.arms(rest[0]) if rest and isinstance(rest[0], typed.If) else []
    if len(arms) == 1 and bookkeeping.tests_choice(arms[0][0], choice, "is not"):
        return arms[0][1].body, rest[1:]
    return None, rest


def if_declined(
    flow: Flow, choice: typed.Choose, rest: list[typed.Statement]
) -> tuple[Statements, list[typed.Statement]]:
    """What is done if nothing was chosen, and `rest` without that branch."""
    arms = flow.arms(rest[0]) if rest and isinstance(rest[0], typed.If) and choice.may else []
    if len(arms) != 2 or arms[1][0] or paragraphs(tree.walk(rest[0])):
        return (), rest
    (test, taken), (_, declined) = arms
    if test and bookkeeping.tests_choice(test, choice, "is"):
        test, taken, declined = typed.Binary(test, operator="is not"), declined, taken
    if not bookkeeping.tests_choice(test, choice, "is not"):
        return (), rest
    return declined.body, [
        typed.If(rest[0], body=(rewrites.arm(taken, test, *taken.body),)),
        *rest[1:],
    ]


def answering(voice: Voice, choice: typed.Choose, chooser: Phrase, rest: Statements) -> Voice:
    """A test of whether anything was chosen, straight after the choice, is "if you do"."""
    test = rest[0].body[0].condition if rest and isinstance(rest[0], typed.If) else None
    for operator in ("is", "is not") if choice.may else ():
        if test and bookkeeping.tests_choice(test, choice, operator):
            did = clause(chooser, "do").but(denied=operator == "is")
            return voice.but(stand_ins={**voice.stand_ins, test.span: did})
    return voice


def done_by(chooser: Phrase, item: Entity, told: list[Item]) -> list[Item]:
    """Whoever chooses a piece also carries out the next order about it."""
    first = told[0] if told and isinstance(told[0], Told) and told[0].link == "act" else None
    act = first.phrase if first else None
    if first and isinstance(act, Clause) and act.order and not act.subject and mentions(act, item):
        return [replace(first, phrase=act.but(subject=chooser)), *told[1:]]
    return told


def is_told_by_its_use(
    voice: Voice, choice: typed.Choose, item: Entity, rest: Statements, told: list[Item]
) -> bool:
    """Whether a choice can be said inside the order that follows it."""
    is_plain = not (choice.may or choice.secretly) and choice.name.type != NUMBER
    is_plain &= not choice.most or (choice.most == choice.least and not choice.if_able)
    is_plain &= not choice.if_able or is_done_to(item, told)
    later = sum(isinstance(node, typed.Choose) for node in tree.walk(*rest))
    is_plain &= not any(isinstance(line, typed.Loop) for line in rest[:1])  # it is chosen only once
    if not (is_plain and item.first and told and later < _MOST_IN_PASSING):
        return False
    chooser, act = voice.thing(choice.chooser), getattr(told[0], "phrase", None)
    is_theirs = chooser is YOU or getattr(act, "subject", None) is chooser
    if not isinstance(act, Clause) or act.verb == "choose" or act.modal:
        return False
    is_object = is_theirs and _is_order_to(chooser, told[0]) and item in act.rest
    is_subject = chooser is YOU and item.person and act.subject is item
    return (is_object or is_subject) and not inlining.is_used_elsewhere(
        voice, choice.name.code, [choice, *rest]
    )


def is_done_to(item: Entity, told: list[Item]) -> bool:
    """Whether it is an act or two, neither of which could be done without that item."""
    acts = [act for act in told if isinstance(act, Told) and act.link == "act"]
    return len(acts) == len(told) in (1, 2) and all(mentions(act.phrase, item) for act in acts)


def if_so(chooser: Phrase) -> Phrase:
    return words("if", clause(chooser, "do"))


def fused(
    choice: Clause, item: Entity, following: list[Item], node: typed.Choose
) -> list[Item] | None:
    """`you may put a card from your hand in the box`, for choosing a card and then moving it."""
    chooser = choice.subject
    theirs = takewhile(lambda told: _is_order_to(chooser, told), following[:2])
    acts = [told for told in theirs if isinstance(told, Told)]
    orders = [told.phrase for told in acts if isinstance(told.phrase, Clause)]
    if not chooser or node.secretly or not item.first or not orders:
        return None
    if item.person and not (chooser is YOU and orders[0].rest[-1:] == (item,)):
        return None
    if mentions(orders[0], item) and item in orders[0].rest:
        act, size = orders[0], 1
    elif orders[0].verb in ("pay", "spend") and orders[1:] and mentions(orders[1], item):
        act, size = orders[0].but(rest=(*orders[0].rest, "to", orders[1].but(subject=None))), 2
    elif _is_a_gift(orders, item):
        act, size = (
            orders[1].but(rest=(*orders[1].rest, "(", clause(chooser, "choose"), "whom)")),
            2,
        )
    else:
        return None
    sources = (node, *(source for told in acts[:size] for source in told.sources))
    return offered(act.but(subject=chooser, modal="may"), sources, following[size:])


def _is_a_gift(orders: list[Clause], item: Entity) -> bool:
    """Whether they are to choose a player, and to hand the item to that player."""
    whom, *terms = [part for part in orders[0].rest if part] or [""]
    is_plain = orders[0].verb == "choose" and not (terms or orders[0].modal)
    if not (is_plain and orders[1:] and isinstance(whom, Entity) and whom.person and whom.first):
        return False
    return orders[1].rest == (item, "to", whom) and not mentions(whom.first, item)


def bargain(offer: Clause, following: list[Item], node: typed.Menu) -> list[Item] | None:
    """`you may spend 4 coins to draw a card`, for the one option that does anything.

    With no price, a few acts speak for themselves, and otherwise its own label serves.
    """
    chooser = offer.subject
    theirs = takewhile(lambda told: _is_order_to(chooser, told), following)
    taken = [told for told in theirs if isinstance(told, Told)]
    acts = [told.phrase for told in taken if isinstance(told.phrase, Clause)]
    if not acts:
        return None
    act, *gains = acts
    is_whole = len(acts) == len(following) <= 3
    if act.verb in _PRICES and following[1:]:
        act = act.but(verb=_PRICES[act.verb])
        if is_whole:
            purpose = joined("and", *(gain.but(subject=None) for gain in gains))
            act = act.but(rest=(*act.rest, "in order to" if "to" in act.rest else "to", purpose))
    elif (
        act.verb == "roll"
        and following[1:]
        and all(getattr(x, "follows", 0) for x in following[1:])
    ):
        return [Told(act.but(subject=chooser, modal="may"), (node,), link="offer"), *following[1:]]
    elif not is_whole or (act.verb in _PRICES and offer.verb != "choose"):
        return None
    elif gains:
        more = [part for gain in gains for part in (",", gain.but(subject=None))]
        act = act.but(rest=(*act.rest, *more[:-2], "and", more[-1]))
    size = len(acts) if is_whole else 1
    sources = (node, *(source for told in taken[:size] for source in told.sources))
    return offered(act.but(subject=chooser, modal="may"), sources, following[size:])


def either(chooser: Phrase, ways: list[list[Item]], *, may: bool) -> Told | None:
    """A choice between two short things that may be done."""
    told = [compact(priced(chooser, way), is_tight=True) for way in ways]
    acts = [way[0] for way in told if len(way) == 1 and isinstance(way[0], Told)]
    if len(acts) < len(ways) or any(act.below or act.link not in ("act", "loop") for act in acts):
        return None
    one, other = (act.phrase for act in acts)
    sources = tuple(source for act in acts for source in act.sources)
    if all(len(way) == 1 and _is_order_to(chooser, way[0]) for way in ways):
        both = (one.but(subject=None), "or", other.but(subject=None))
        choice = Clause(
            chooser, "either", both, "may" if may else "must" * (chooser is not YOU), order=True
        )
        return Told(choice, sources, link="offer" if may else "loop")
    choice = Clause(chooser, "choose", ("one:", one, "; or", other), "may" * may, order=True)
    return Told(choice, sources, link="offer")


def offered(act: Clause, sources: tuple[tree.Node, ...], sequel: list[Item]) -> list[Item]:
    """What may be done, and what comes of it."""
    chooser = act.subject
    assert chooser
    match sequel:
        case [Told(sources=(typed.Cancel() as cancel,), link="act")] if act.verb != "choose":
            act, sources, sequel = (
                act.but(rest=(*act.rest, "to prevent that")),
                (*sources, cancel),
                [],
            )
    offer = Told(act, sources, link="offer")
    if chooser is not YOU:
        sequel = carried_out_by(chooser, sequel)
    sequel = chained(sequel, is_conditional=True)
    return [offer, *(under(if_so(chooser), (), sequel, follows=True) if sequel else [])]


def _is_order_to(player: Phrase | None, item: Item) -> bool:
    phrase = item.phrase if isinstance(item, Told) and item.link == "act" else None
    return isinstance(phrase, Clause) and phrase.order and phrase.subject in (None, player)


def needs_a_name(voice: Voice, choice: typed.Choose, rest: Statements) -> bool:
    """Whether `that player` could mean another one."""
    has_rival = False
    for node in logic_of(*rest):
        if isinstance(node, typed.Choose | typed.For):
            has_rival |= node.name.type.element == choice.name.type.element
        if has_rival and is_use(node, choice.name.code):
            return True
    return has_rival and inlining.is_used_elsewhere(voice, choice.name.code, [choice, *rest])
