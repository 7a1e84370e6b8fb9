"""Recognising what several instructions mean together, so that it can be said as people say it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from rulewright.codegen.english import actions, bookkeeping, lists, nouns, rewrites
from rulewright.codegen.english.flow import Flow, callee
from rulewright.codegen.english.phrases import (
    PRODUCT,
    YOU,
    Clause,
    Count,
    Entity,
    Figure,
    Phrase,
    Thing,
    clause,
    joined,
    mentions,
    noun,
    quantity,
    unowned,
    words,
)
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.sentences import Item, Told, compact, under
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    built_in,
    head_of,
    is_use,
    key_of,
    locals_in,
    logic_of,
    negated,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

Statements = Sequence[typed.Statement]
Tests = list[typed.Expression]
_LONGEST_INLINED = 16  # nodes
_MOST_IN_PASSING = 3  # choices; what follows each is told twice, so the work doubles with each
_PRICES = {
    "lose": "spend",
    "remove": "spend",
    "subtract": "pay",
    "pay": "pay",
    "discard": "discard",
}


def worth_telling(flow: Flow, voice: Voice, block: Statements) -> list[typed.Statement]:
    """Without notes, lines for the log, names that only those use, and what cannot happen."""
    kept = []
    for node in block:
        is_idle = (
            isinstance(node, tree.Note)
            or node.span in voice.implied
            or (isinstance(node, typed.Say) and not node.audience)
            or (isinstance(node, typed.Do) and not node.routine)
            or (
                isinstance(node, typed.If)
                and not any(worth_telling(flow, voice, arm.body) for _, arm in flow.arms(node))
            )
        )
        if isinstance(node, typed.Let) and not isinstance(node.value, typed.Do):
            is_idle = not (voice.usage.readers[key_of(node.name.code)] or node.value.code.rolls)
        kept += [] if is_idle else [node]
    return kept


def merged(flow: Flow, voice: Voice, tests: Tests, block: Statements) -> tuple[Tests, Statements]:
    """Takes in the test of an `if` that is the whole block, and drops guards against emptiness."""
    block = worth_telling(flow, voice, block)
    while len(block) == 1 and isinstance(only := block[0], typed.If) and len(flow.arms(only)) == 1:
        test, arm = flow.arms(only)[0]
        if any(isinstance(node, tree.Note) for node in arm.body):
            break
        tests = tests + (typed.joined_by(test, "and") if test else [])
        block = worth_telling(flow, voice, arm.body)
    return unguarded(voice, tests, block), block


def _is_guard(voice: Voice, test: typed.Expression, block: Statements) -> bool:
    """Whether the block would do nothing anyway when the test fails."""
    if _is_affording(voice, test, block):
        return True
    if len(block) != 1:
        return False
    only, pair = block[0], sides(test, ">")
    is_added = (
        pair and isinstance(only, typed.Set) and (only.operator, only.value) == ("+", pair[0])
    )
    if is_added and voice.figures.fixed(pair[1]) == 0 and pair[0].type == NUMBER:
        return True
    listed = _needed(test)
    worked_on = only.source if isinstance(only, typed.For) else getattr(only, "pieces", None)
    needed: Iterable[tree.Node | None] = [worked_on]
    if isinstance(only, typed.Do | typed.Set):
        needed = (
            tree.walk(*only.arguments) if isinstance(only, typed.Do) else tree.walk(only.target)
        )
    ends = ("top", "first", "last")
    picked = [side for node in needed for end in ends for side in operands(node, end)[:1]]
    return listed is not None and listed.type.base != "yes/no" and listed in (worked_on, *picked)


def _is_affording(voice: Voice, test: typed.Expression, block: Statements) -> bool:
    """Whether it only asks for what an offer, which is the whole block, would take."""
    if paragraphs(tree.walk(*block)):
        return False
    match block:
        case [typed.Choose(may=True) as choice, typed.If(body=(arm,))]:
            if not bookkeeping.tests_choice(arm.condition, choice, "is not"):
                return False
            return _needed(test) == choice.source or is_price(voice, test, choice, arm.body)
        case [typed.Menu(rulings=[]) as menu]:
            acting = [option for option in menu.options if any(map(_is_an_act, option.body))]
            if len(acting) != 1 or not (menu.may or menu.options[1:]):
                return False
            if dip := rewrites.lucky_dip(acting[0].body):
                return operands(dip[0], "top") == (_needed(test),)
            return is_price(voice, test, menu, acting[0].body)
    return False


def _is_an_act(node: tree.Node) -> bool:
    return bool(callee(node)) or not isinstance(node, typed.Do | typed.Say)


def unguarded(voice: Voice, tests: Tests, block: Statements) -> Tests:
    return [t for t in tests if not (voice.figures.truth(t) or _is_guard(voice, t, block))]


def _needed(test: typed.Expression) -> typed.Expression | None:
    """The list that it wants something in."""
    count, least = sides(test, ">", ">=") or (None, None)
    is_any = getattr(least, "value", None) == (0 if sides(test, ">") else 1)
    lists_ = operands(test, "any") or operands(negated(test), "empty")
    return next(iter(lists_ or (operands(count, "count") if is_any else ())), None)


def is_price(
    voice: Voice, test: typed.Expression, offer: typed.Decision, block: Statements
) -> bool:
    """Whether it asks for just what the chooser starts the block by spending."""
    lines = [line for line in block if line.span not in voice.implied and _is_an_act(line)]
    if not lines[1:]:
        return False
    first = lines[0]
    if isinstance(first, typed.Pay):
        return first.payer == offer.chooser and sides(test, "can pay") == (first.payer, first.goods)
    purse, least = sides(test, ">=", ">") or (None, None)
    if (price := voice.figures.fixed(least)) is None or not purse:
        return False
    price += bool(sides(test, ">"))
    held = voice.thing(purse)
    things = held.things if isinstance(held, Count) else held
    if getattr(things, "holder", None) not in (None, voice.thing(offer.chooser)):
        return False
    if isinstance(first, typed.Set) and not isinstance(first.value, typed.Do):
        is_same = text_of(voice.thing(first.target)) == text_of(held) and first.operator == "-"
        return is_same and voice.figures.fixed(first.value) == price
    if not (isinstance(held, Count) and isinstance(first, typed.Do)):
        return False
    spent, due = actions.do(voice, first), quantity(Figure(str(price), price), unowned(held.things))
    is_theirs = spent.verb == "lose" and spent.subject is held.things.holder
    return is_theirs and text_of(words(*spent.rest)) == text_of(due)


def priced(chooser: Phrase, told: list[Item]) -> list[Item]:
    """What is lost by choice, for the sake of what comes next, is spent."""
    first = told[0] if told[1:] and _is_order_to(chooser, told[0]) else None
    if isinstance(first, Told) and isinstance(act := first.phrase, Clause) and act.verb in _PRICES:
        return [replace(first, phrase=act.but(verb=_PRICES[act.verb])), *told[1:]]
    return told


def affordable(voice: Voice, node: typed.For | typed.AtOnce) -> typed.Expression:
    """What it goes through, without a test that only asks who could take up its offer."""
    source = node.source
    if not isinstance(source, typed.Where):
        return source
    inner, item = voice.with_item(node.name.code)
    is_guard = _is_affording(inner.knowing(source.item, item), source.condition, node.body)
    return source.subject if is_guard else source


class Once(NamedTuple):
    """`whose` is empty if each player has their own, and `None` if all share one count."""

    ration: bookkeeping.Ration
    whose: str | None

    @property
    def is_optional(self) -> bool:
        return self.ration.is_optional

    @property
    def is_a_race(self) -> bool:
        """Whether only the first player to come to it has it."""
        return (self.whose, self.ration.period, self.ration.times) == (
            None,
            "game",
            1,
        ) and not self.is_optional

    @property
    def aside(self) -> str:
        is_shared = self.whose is None and self.ration.period != "turn"
        return "(for all players together)" if is_shared else self.whose or ""

    @property
    def opening(self) -> Phrase:
        times = self.ration.times
        often = {1: "once", 2: "up to twice"}.get(times, f"up to {nouns.spelled(times)} times")
        return words(often, "a", self.ration.period, self.aside)


def once_only(voice: Voice, tests: Tests, block: Statements) -> tuple[Voice, Tests, Once | None]:
    """Takes out a test and a line that together let the block run only once, or a few times."""
    for test in tests:
        if ration := bookkeeping.ration(voice.usage, test, block):
            whose, flag = None, ration.use.target
            if isinstance(flag, typed.Field):
                keeper = voice.thing(flag.subject)
                is_role = isinstance(keeper, Thing) and keeper.owner  # "the ship's owner"
                one = getattr(keeper if is_role else voice.noun(flag.subject.type), "one", "")
                whose = f"(counting each {one} separately)" * (keeper is not YOU)
            voice = voice.but(implied=voice.implied | {ration.use.span})
            return voice, [other for other in tests if other is not test], Once(ration, whose)
    return voice, tests, None


def first_time(once: Once, holding: Phrase | None) -> Phrase:
    times, period = once.ration.times, once.ration.period
    first = "the first time" if times == 1 else f"the first {nouns.spelled(times)} times"
    span = "in the game" if period == "game" else f"in each {period}"
    if (
        once.is_a_race
        and isinstance(holding, Clause)
        and holding.subject is YOU
        and not (holding.denied or holding.modal)
    ):
        return words("if you are the first player to", holding.but(subject=None))
    if holding:
        return words(first, span, once.aside, "that", holding)
    return words("only", first, span, once.aside)


def in_a_row(voice: Voice, streak: bookkeeping.Streak) -> Phrase:
    """`if the dice show doubles for your third turn in a row`."""
    nth, whose = nouns.ordinal(streak.length), getattr(streak.counter, "subject", None)
    rise = next(n for n in tree.walk(*streak.lines) if isinstance(n, typed.Set))
    home = voice.usage.home_of[rise.span]
    path = (home.laid_on if isinstance(home, typed.Trigger) else home).path
    unit = "turn" if path.partition(".")[0] == "turn" else "time"
    count = noun(unit, before=(nth,), owner=whose and voice.thing(whose), abstract=True)
    return words("if", voice.claim(streak.test), "for", count, "in a row")


def if_chosen(
    flow: Flow, choice: typed.Choose, rest: list[typed.Statement]
) -> tuple[Statements | None, list[typed.Statement]]:
    """What is done only if something was chosen, and what comes after that."""
    arms = flow.arms(rest[0]) if rest and isinstance(rest[0], typed.If) else []
    if len(arms) == 1 and bookkeeping.tests_choice(arms[0][0], choice, "is not"):
        return arms[0][1].body, rest[1:]
    return None, rest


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
    """Whether your choice of one thing can be said inside the order that follows it."""
    is_plain = not (choice.may or choice.secretly or choice.most) and choice.name.type != NUMBER
    is_plain &= not choice.if_able or is_done_to(item, told)
    later = sum(isinstance(node, typed.Choose) for node in tree.walk(*rest))
    if not (is_plain and item.first and told and later < _MOST_IN_PASSING):
        return False
    if voice.thing(choice.chooser) is not YOU or not _is_order_to(YOU, told[0]):
        return False
    act = getattr(told[0], "phrase", None)
    is_object = isinstance(act, Clause) and act.verb != "choose" and item in act.rest
    return is_object and not _is_used_elsewhere(voice, choice.name.code, [choice, *rest])


def is_done_to(item: Entity, told: list[Item]) -> bool:
    """Whether it is an act or two, neither of which could be done without that item."""
    acts = [act for act in told if isinstance(act, Told) and act.link == "act"]
    return len(acts) == len(told) in (1, 2) and all(mentions(act.phrase, item) for act in acts)


def singled_out(voice: Voice, tests: Tests, block: Statements) -> Voice:
    """Under `count(leaders) is 1`, `first(leaders)` is `that player`."""
    pairs = (pair for test in tests if (pair := sides(test, "is")))
    lone = [x for a, b in pairs if voice.figures.fixed(b) == 1 for x in operands(a, "count")]
    if len(lone) != 1 or len(block) > 2:
        return voice
    listed = voice.items(lone[0])
    one = voice.noun(lone[0].type).single("that")
    one = one.but(one=listed.one) if listed.sorted_by else one
    firsts = (node for node in tree.walk(*block) if operands(node, "first") == (lone[0],))
    return voice.but(stand_ins={**voice.stand_ins, **{node.span: one for node in firsts}})


def laps(voice: Voice, node: typed.TakeTurns) -> Phrase | None:
    """`12 rounds`, for `counting round until round > 12`."""
    counter, most = sides(node.until, ">") or (None, None)
    if not (node.counting and most and is_use(counter, node.counting.code)):
        return None
    amount = voice.thing(most)
    if not isinstance(amount, Figure):
        return None
    lap = noun(spoken(node.counting.name), abstract=True)
    return words(quantity(amount, lap), "of one turn each")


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
    if not chooser or node.secretly or not item.first or item.person or not orders:
        return None
    if mentions(orders[0], item) and item in orders[0].rest:
        act, size = orders[0], 1
    elif orders[0].verb in ("pay", "spend") and orders[1:] and mentions(orders[1], item):
        act, size = orders[0].but(rest=(*orders[0].rest, "to", orders[1].but(subject=None))), 2
    else:
        return None
    sources = (node, *(source for told in acts[:size] for source in told.sources))
    return _offered(act.but(subject=chooser), sources, following[size:])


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
    return _offered(act.but(subject=chooser), sources, following[size:])


def _offered(act: Clause, sources: tuple[tree.Node, ...], sequel: list[Item]) -> list[Item]:
    assert act.subject
    offer = Told(act.but(modal="may"), sources, link="offer")
    return [offer, *(under(if_so(act.subject), (), sequel, follows=True) if sequel else [])]


def _is_order_to(player: Phrase | None, item: Item) -> bool:
    phrase = item.phrase if isinstance(item, Told) and item.link == "act" else None
    return isinstance(phrase, Clause) and phrase.order and phrase.subject in (None, player)


def _is_used_elsewhere(voice: Voice, code: Expr, here: Sequence[tree.Node]) -> bool:
    """By another step or a trigger, which will need a name for it."""
    spans = {node.span for node in logic_of(*here)}
    return any(span not in spans for span in voice.usage.readers[key_of(code)])


def needs_a_name(voice: Voice, choice: typed.Choose, rest: Statements) -> bool:
    """Whether `that player` could mean another one."""
    made = (node.name for node in logic_of(*rest) if isinstance(node, typed.Choose | typed.For))
    has_rival = any(name.type.element == choice.name.type.element for name in made)
    return has_rival and bool(voice.usage.readers[key_of(choice.name.code)])


def inlined(voice: Voice, node: typed.Let, rest: Statements) -> Phrase | None:
    """What a name can stand for with no sentence of its own, if nothing moves before its use."""
    code, value = node.name.code, node.value
    assert not isinstance(value, typed.Do)
    if voice.usage.writers[key_of(code)] or _is_used_elsewhere(voice, code, rest):
        return None
    if value.span in voice.stand_ins:
        return voice.stand_ins[value.span]
    lets = list(
        takewhile(lambda n: isinstance(n, typed.Let) and not isinstance(n.value, typed.Do), rest)
    )
    pair = [line for line in rest[len(lets) : len(lets) + 2] if isinstance(line, typed.Set)]
    is_payment = len(pair) == 2 and pair[0].value == pair[1].value and code.type != NUMBER
    at_once = [part for line in rest[: len(lets) + 1 + is_payment] for part in head_of(line)]
    is_repeated = any(
        isinstance(line, typed.Repeat | typed.TakeTurns) for line in rest[: len(lets) + 1]
    )
    uses = voice.usage.readers[key_of(code)]
    early = sum(key_of(local.code) == key_of(code) for local in locals_in(*at_once))
    if not early or is_repeated or len(list(tree.walk(value))) > _LONGEST_INLINED:
        return None
    if code.type == YES_NO:
        return voice.claim(value) if early == len(uses) else None
    phrase = lists.whole(voice, value)
    if len(uses) == 1:
        return phrase
    has_rival = any(isinstance(n, typed.Let) and n.name.type == code.type for n in logic_of(*rest))
    if has_rival or phrase.loose > PRODUCT:
        return None
    sort = (
        Thing("amount", "amounts", abstract=True) if code.type == NUMBER else voice.noun(code.type)
    )
    later = sort.several("those") if code.type.many and phrase.plural else sort.single("that")
    return Entity(later, phrase, plural=later.plural, person=sort.person, abstract=sort.abstract)


def is_distributive(told: list[Item], item: Entity) -> bool:
    """Whether a loop's body reads right with `each card` in the place of its first mention."""
    if not told:
        return False
    first, *rest = compact(told, is_tight=True)
    if not (isinstance(first, Told) and first.link in ("act", "offer") and not first.below):
        return False
    if not all(isinstance(sequel, Told) and sequel.follows for sequel in rest):
        return False
    opening = told[0].phrase if isinstance(told[0], Told) else None
    if not isinstance(opening, Clause):
        return False
    is_only_act = len(told) == 1 and mentions(opening, item) == 1
    acts = [act.phrase for act in told if isinstance(act, Told) and not act.follows]
    return is_only_act or all(isinstance(act, Clause) and act.subject is item for act in acts)


def seat_order(voice: Voice, source: typed.Expression) -> str:
    while isinstance(source, typed.Where):
        source = source.subject
    return {"players": "in seat order", "players_after": "going clockwise"}.get(
        built_in(source), "one after another"
    )
