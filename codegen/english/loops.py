"""The wording of loops: how many times, in what order, and of whom."""

from dataclasses import replace
from typing import NamedTuple

from rulewright.codegen.english import amounts, bookkeeping, effects, filters, goods, guards, lists
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.phrases import (
    Clause,
    Count,
    Entity,
    Figure,
    Phrase,
    Thing,
    clause,
    doer,
    mentions,
    noun,
    per,
    quantity,
    words,
)
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.sentences import Item, Told, compact
from rulewright.codegen.english.speaker import is_strained
from rulewright.codegen.english.usage import (
    built_in,
    drawn_from,
    is_use,
    negated,
    operands,
    sides,
    speaks_of,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree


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


class Sifted(NamedTuple):
    """If `tests` hold, `block` is done for `each`."""

    tests: guards.Tests
    each: Thing
    block: guards.Statements


def sifted(flow: Flow, voice: Voice, node: typed.For, each: Thing) -> Sifted:
    """`each player who has no chests`, and what they do, for a loop whose body is one `if`.

    It is `a player` if the `if` is left as it is, and then says by itself whom it is about.
    """
    code, unchanged = node.name.code, Sifted([], each, node.body)
    if any(isinstance(part, typed.Ranked) for part in tree.walk(node.source)):
        return unchanged  # "with the most coins who ..." would not say which comes first
    tests, block = guards.merged(flow, voice.with_item(code)[0], [], node.body)
    is_rationed = any(bookkeeping.ration(voice.usage, test, block) for test in tests)
    if is_rationed or any(x.code.rolls for x in tests) or _is_shared(voice, node, tests, block):
        return unchanged
    own = [test for test in tests if speaks_of(test, code)]
    fewer = filters.narrowed(voice, each, code, own)
    if not (is_strained(fewer) or fewer.tests[2:] or (each.aside and own)):
        return Sifted([test for test in tests if test not in own], fewer.single("each"), block)
    is_one_act = len(block) == 1 and isinstance(block[0], typed.Effect | typed.Do)
    is_anyone = built_in(node.source) == "players" and is_one_act and speaks_of(block[0], code)
    return unchanged._replace(each=each.single("a")) if is_anyone else unchanged


def first_match(flow: Flow, voice: Voice, node: typed.For, each: Thing) -> Sifted | None:
    """`the first player who has no chests`, and what they do, if the loop ends with them."""
    code = node.name.code
    tests, block = guards.merged(flow, voice.with_item(code)[0], [], node.body)
    if not (block[1:] and isinstance(end := block[-1], typed.End)):
        return None
    inside = list(tree.walk(*block[:-1]))
    is_hard = any(isinstance(n, typed.Step | typed.For | typed.Leave) for n in inside)
    is_hard |= any(isinstance(n, typed.Choose) and n.name.type == code.type for n in inside)
    is_hard |= any(isinstance(n, typed.Ranked) for n in tree.walk(node.source))
    if is_hard or paragraphs(tree.walk(node)) or any(test.code.rolls for test in tests):
        return None
    first = filters.narrowed(voice, each, code, tests).single("the")
    if built_in(drawn_from(node.source)) in ("players", "players_after"):
        first = first.but(after=(*first.after, ",", seat_order(voice, node.source), ","))
    elif lists.is_a_stack(drawn_from(node.source)):
        first = first.followed_by(", counting from the bottom,")
    first = first.but(before=("first", *first.before), aside=(*first.aside, "(if there is one)"))
    return Sifted([], first, block[:-1] if _only_leaves(flow, voice, node, end) else block)


def _only_leaves(flow: Flow, voice: Voice, loop: typed.For, end: typed.End) -> bool:
    """Whether nothing but the rest of the loop is skipped."""
    home = voice.usage.home_of[loop.span]
    role = "step" if isinstance(home, typed.Step) else getattr(home, "role", "")
    is_last = guards.worth_telling(flow, voice, home.body)[-1].span == loop.span
    ends_home = end.what.name == role or end.exit == f"rule {home.name}"
    has_steps = any(isinstance(node, typed.Step) for node in tree.walk(loop))
    return end.exit == loop.exit or (is_last and ends_home and not has_steps)


def with_ways_out(flow: Flow, voice: Voice, node: typed.For) -> Voice:
    """To leave a loop over players is to skip those who are left."""
    ends = (n for n in tree.walk(node) if isinstance(n, typed.End) and node.name.type == PLAYER)
    skipped = clause(noun("remaining players", abstract=True), "be", "skipped")
    ways = {end.span: skipped for end in ends if _only_leaves(flow, voice, node, end)}
    return voice.but(stand_ins={**voice.stand_ins, **ways})


def _is_shared(
    voice: Voice, loop: typed.For, tests: guards.Tests, block: guards.Statements
) -> bool:
    """Whether what is done for one item may decide if the next one passes the tests."""
    code = loop.name.code
    pairs = (pair for test in tests if (pair := sides(test, "is not")))
    left_out = [other for one, other in pairs if is_use(one, code)]
    left_out += operands(drawn_from(loop.source), "players_after")
    named = (part for part in tree.walk(*tests) if getattr(part, "type", None) == PLAYER)
    is_apart = code.type == PLAYER and all(is_use(x, code) or x in left_out for x in named)
    return any(effects.disturbs(voice.usage, block, x, code if is_apart else None) for x in tests)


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
    is_only_act = len(told) == 1 and (mentions(opening, item) == 1 or item in opening.rest[:1])
    is_only_act &= not (getattr(item.first, "tests", ()) and mentions(opening.subject, item))
    acts = [act.phrase for act in told if isinstance(act, Told) and not act.follows]
    return is_only_act or all(isinstance(act, Clause) and act.subject is item for act in acts)


def seat_order(voice: Voice, source: typed.Expression) -> str:
    return {"players": "in seat order", "players_after": "going clockwise"}.get(
        built_in(drawn_from(source)), "one after another"
    )


def manner_of(voice: Voice, node: typed.For | typed.AtOnce, each: Thing) -> str:
    """The order in which it goes through them, if that matters."""
    if isinstance(node, typed.AtOnce):
        return "at the same time and in secret"
    inside, order = list(tree.walk(*node.body)), seat_order(voice, node.source)
    if each.person and effects.is_a_chain(voice.usage, node.body):
        return order if order.startswith("one ") else f"one after another {order}"
    if each.person and any(isinstance(n, typed.Decision) for n in inside):
        return order
    is_a_search = any(isinstance(n, typed.Leave) for n in inside)
    return "from the bottom up" * (is_a_search and lists.is_a_stack(node.source))


def in_order(each: Thing, manner: str) -> tuple[Thing, str]:
    """`each player, in seat order,`. What is left of `manner` must open the sentence."""
    if manner and not (each.tests or each.after or each.aside):
        return each.but(aside=(",", manner, ",")), ""
    return each, manner


def repeated(voice: Voice, node: typed.Repeat, body: list[Item]) -> list[Item]:
    """An act or two with how often they are done, or nothing if that must go before them."""
    told = [item for item in body if isinstance(item, Told) and item.link == "act"]
    acts = [item.phrase for item in told if isinstance(item.phrase, Clause)]
    if not 0 < len(acts) == len(body) <= 2 or len({doer(act) for act in acts}) > 1:
        return []
    act, asks = acts[-1], any(isinstance(inner, typed.Decision) for inner in tree.walk(node))
    if act.rest and not (acts[1:] or act.modal) and (share := _share(voice, node, act)):
        return [replace(told[0], phrase=share)]
    if voice.figures.fixed(node.times):
        often = (", doing all this" * len(acts[1:]), repeating(voice, node))
        act = act.but(rest=(*act.rest, *often, ", choosing afresh each time" * asks))
        return [*told[:-1], replace(told[-1], phrase=act)]
    if acts[1:] or not (node.until and act.order) or act.modal or act.denied:
        return []
    one, *rest = act.rest or ("",)
    if isinstance(one, Thing) and one.determiner == "a":
        one, rest = one.several(""), [*rest, ", one at a time,"]
    act = act.but(verb="keep", rest=(verbs.gerund(act.verb), one, *rest, _until(voice, node.until)))
    return [replace(told[0], phrase=act, link="loop")]


def _share(voice: Voice, node: typed.Repeat, act: Clause) -> Clause | None:
    """`pay half of your goods`, for picking one and parting with it, half as often as there are."""
    match node.body:
        case typed.Choose(most=None) as pick, typed.Pay(goods=used) | typed.Move(pieces=used):
            is_theirs = isinstance(act.rest[0], Entity) and act.subject is voice.thing(pick.chooser)
            if is_theirs and is_use(used, pick.name.code) and (part := _part(voice, node, pick)):
                return act.but(rest=(part, *act.rest[1:], ", choosing which"))
    return None


def _part(voice: Voice, node: typed.Repeat, pick: typed.Choose) -> Phrase | None:
    """How many of what can be picked go, if one goes each time round."""
    things = voice.items(pick.source)
    held, kept = sides(node.until and negated(node.until), ">") or (None, None)
    if kept and operands(held, "count") == (pick.source,) and voice.figures.fixed(kept):
        return words("all but", voice.thing(kept), "of", things, plural=True)
    is_used_up = lists.is_zone(pick.source) or goods.store_of(pick.source)
    if (
        node.times
        and (voice.figures.fixed(node.times) or 0) > 1
        and is_used_up
        and not pick.if_able
    ):
        return words(voice.thing(node.times), "of", things, plural=True)
    part, whole, rounding = (node.times and amounts.fraction(voice, node.times)) or ("", None, "")
    return words(part, things, rounding) if operands(whole, "count") == (pick.source,) else None


def _until(voice: Voice, test: typed.Expression) -> Phrase:
    going = negated(test)
    return words("for as long as" if going else "until", voice.claim(going or test))


def repeating(voice: Voice, node: typed.Repeat) -> Phrase:
    if node.times:
        times = voice.thing(node.times)
        if isinstance(times, Count) and times.rate is None and not times.things.mass:
            return words("once", *per(times))
        if isinstance(times, Figure):
            return words(
                {1: "once", 2: "twice"}.get(times.value or 0)
                or words(times.text, "times", times.aside)
            )
        return words("as many times as", times)
    if negated(node.until) and node.until:
        return _until(voice, node.until)
    return words("again and again", _until(voice, node.until) if node.until else "")
