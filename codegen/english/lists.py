"""Lists as noun phrases: whole, ranked, picked from, mapped or combined."""

from collections.abc import Sequence

from rulewright.codegen.english import goods, names, nouns
from rulewright.codegen.english.phrases import (
    OPEN_ENDED,
    SUM,
    YOU,
    Count,
    Entity,
    Own,
    Part,
    Parts,
    Phrase,
    Test,
    Thing,
    Whose,
    bracketed,
    clause,
    joined,
    mentions,
    noun,
    tally,
    unowned,
    words,
)
from rulewright.codegen.english.usage import (
    built_in,
    drawn_from,
    is_use,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import PLAYER, YES_NO, Type
from rulewright.dsl.syntax import tree


def among(voice: Voice, whole: Phrase, type_: Type) -> Thing:
    """The items of a list that is known only by a phrase for all of it."""
    inner = whole.later if isinstance(whole, Entity) and not whole.first else whole
    if isinstance(inner, Thing) and inner.plural:
        return inner
    label, sort = inner.one if isinstance(inner, Thing) else "", voice.noun(type_).several()
    if isinstance(inner, Thing) and names.is_a_sort(voice, label) and not inner.owner:
        return inner
    if whole.plural:
        return out_of(voice, whole, type_)
    place = "among" if verbs.is_adjective(label.lower()) else nouns.inside(label)
    holder = inner.owner if isinstance(inner, Thing) else None
    after = (place, bracketed(whole))
    return sort.but(after=after, holder=holder, past=whole.past)


def out_of(voice: Voice, whole: Phrase, type_: Type) -> Thing:
    """What narrows it leaves the whole as it is: `the eights among the top 3 cards`."""
    sort = voice.noun(type_).several()
    return sort.but(after=("among", bracketed(whole)), generic=sort.many, past=whole.past)


def within(whole: Phrase) -> tuple[str, Phrase]:
    label = whole.one if isinstance(whole, Thing) else ""
    return "among" if whole.plural else nouns.inside(label), bracketed(whole)


def others_than(voice: Voice, player: Phrase) -> Thing:
    others = voice.noun(PLAYER).several()
    if player is (voice.actor or YOU):
        return others.but(before=("other",))
    return others.but(after=("other than", player))


def ranked(voice: Voice, node: typed.Ranked, *, first_only: bool = False) -> Thing:
    things = voice.items(node.subject)
    best, *ties = (superlative(voice, node.item, key) for key in node.keys)
    if first_only:
        ties.append(_earliest(voice, drawn_from(node.subject)))
    tie: list[Part] = [part for at, key in enumerate(ties) for part in ("; then" * bool(at), key)]
    tied = ("(on a tie,", *tie, ")") if ties else ()
    if node.best_only or first_only:
        is_printed = getattr(next(typed.uses(node.keys[0].value), None), "role", "") == "attribute"
        if (
            is_printed
            and things.after[:1] in (("in",), ("on",))
            and not (things.tests or things.aside)
        ):
            return things.but(after=("with", best, *things.after), aside=tied, closed=True)
        chosen = things.followed_by("with", best)
        if things.before == ("other",) and not (first_only or things.tests or things.after):
            tied = ("(among the others)", *tied)
        return chosen.but(aside=(*chosen.aside, *tied), closed=True)
    return things.but(aside=(*things.aside, ", in order from the one with", best, *tied, ","))


def _earliest(voice: Voice, source: typed.Expression) -> Phrase:
    if start := operands(source, "players_after"):
        return words("the nearest on", noun("left", owner=voice.thing(start[0]), abstract=True))
    return words(
        "the earliest in seat order" if built_in(source) == "players" else "the first of them"
    )


def superlative(voice: Voice, code: Expr, key: typed.Key, holder: Phrase | None = None) -> Phrase:
    """`the most chests`, as said of a `holder` or else of each item of a list."""
    inner, item = voice.with_item(code)
    if key.value.type == YES_NO:
        test = Test(item, inner.claim(key.value, denied=not key.highest))
        return words("preference for", voice.noun(code.type).single("any").but(tests=(test,)))
    if holder:
        return extreme(voice.knowing(code, holder), holder, key.value, is_highest=key.highest)
    best = extreme(inner, item, key.value, is_highest=key.highest)
    return Own(item, best, person=item.person, abstract=True)


def extreme(inner: Voice, item: Phrase, key: typed.Expression, *, is_highest: bool) -> Phrase:
    """`inner` knows the `item` that `key` is said of."""
    value, end = inner.thing(key), "highest" if is_highest else "lowest"
    if value is item:
        return words("the", end, "value")
    things = tally(value) or names.in_a_purse(inner, key, value)
    if things and (things.holder is item or (tally(value) and things.after and not things.owner)):
        most = "the most" if is_highest else "the least" if things.mass else "the fewest"
        return (unowned(things) if things.holder is item else things).several(most)
    if isinstance(value, Thing):
        bare = value.but(owner=None) if value.owner is item else value
        return bare.but(before=(end, *bare.before), determiner="the")
    return words("the", end, "result of", bracketed(value))


def picked(voice: Voice, node: typed.Expression, which: str) -> Phrase:
    """One item of a list, where `which` is `first`, `last`, `top` or an ordinal."""
    if which == "first" and isinstance(node, typed.Ranked):
        return ranked(voice, node, first_only=True).single("the")
    if built_in(node) == "players_after" and isinstance(node, typed.Call) and which in _SIDES:
        side = noun(_SIDES[which], owner=voice.thing(node.arguments[0]), abstract=True)
        return voice.person(side.owner, which, noun("player", after=("on", side), person=True))
    if built_in(node) == "players" and which in _SIDES:
        seat = f"in the {which} seat"
        return voice.person(None, seat, noun("player", after=(seat,), person=True))
    things = voice.items(node)
    if not things.plural:
        return things
    if is_pile(node):
        end = {"first": "bottom", "last": "top"}.get(which, which) if is_a_stack(node) else which
        if end == "top" and is_bag(node):
            return voice.noun(node.type).single().but(after=("from", voice.thing(node)))
        if end in ("top", "bottom"):
            return voice.noun(node.type).but(before=(end,), after=("of", voice.thing(node)))
        if is_a_stack(node):
            place = ("from the bottom of", voice.thing(node))
            return voice.noun(node.type).but(before=(end,), after=place)
    which = which if which != "top" else "most recent" if is_zone(node) else "last"
    return things.single("the").but(before=(which, *things.before))


_SIDES = {"first": "left", "last": "right"}


def pile_of(node: typed.Expression) -> tree.Declaration:
    return next(typed.uses(node))


def is_bag(node: typed.Expression) -> bool:
    return is_pile(node) and names.label_of(pile_of(node)).endswith("bag")


def is_zone(node: typed.Expression) -> bool:
    return getattr(next(typed.uses(node), None), "role", "") == "zone"


def is_pile(node: typed.Expression) -> bool:
    return is_zone(node) and not nouns.is_plural(names.label_of(pile_of(node)))


def is_a_stack(node: typed.Expression) -> bool:
    """Whether a reader would take its top for its start, where the rules count from the bottom."""
    if not is_pile(node) or is_bag(node) or not isinstance(zone := pile_of(node), typed.Member):
        return False
    return zone.variable.visibility == "hidden" or names.label_of(zone).endswith(("deck", "pile"))


def indexed(voice: Voice, node: typed.Index) -> Phrase:
    place = voice.figures.fixed(node.position)
    if place is not None and place > 0:
        return picked(voice, node.subject, nouns.ordinal(place))
    if is_random_pick(voice, node):
        one = voice.items(node.subject).single()
        if one.after[:1] == ("in",) and not (one.before or one.tests or one.generic):
            return one.but(before=("random",), after=("from", *one.after[1:]))
        return one.followed_by("picked at random")
    if cycle := _in_rotation(voice, node):
        return cycle
    position = bracketed(voice.thing(node.position))
    if isinstance(node.subject, typed.Call) and built_in(node.subject) == "players_after":
        side = noun("left", owner=voice.thing(node.subject.arguments[0]), abstract=True)
        return noun("player", after=("as many seats to", side, "as", position), person=True)
    entry = voice.items(node.subject).single("the")
    return entry.followed_by("whose position is", position)


def _in_rotation(voice: Voice, node: typed.Index) -> Phrase | None:
    """`[1, 3, 2][mod(deal - 1, 3) + 1]` is "1 when the deal is 1, then 3, then 2, and so on"."""
    remainder, one = sides(node.position, "+") or (None, None)
    earlier, period = operands(remainder, "mod") or (None, None)
    counter, less = sides(earlier, "-") or (None, None)
    entries = node.subject.items if isinstance(node.subject, typed.ListOf) else ()
    if not counter or [*map(voice.figures.fixed, (one, less, period))] != [1, 1, len(entries)]:
        return None
    first, *later = map(voice.thing, entries)
    start = ("when", clause(voice.thing(counter), "be", "1"))
    then = (part for entry in later for part in (", then", entry))
    return words(first, *start, *then, ", and so on in rotation", loose=OPEN_ENDED, abstract=True)


def is_random_pick(voice: Voice, node: tree.Node) -> bool:
    """`players[roll(count(players))]`."""
    if not isinstance(node, typed.Index) or not (faces := operands(node.position, "roll")):
        return False
    is_all = built_in(node.subject) == "players" and voice.figures.counts == (
        voice.figures.fixed(faces[0]),
    )
    return is_all or operands(faces[0], "count") == (node.subject,)


def mapped(voice: Voice, node: typed.Each) -> Phrase:
    things = voice.items(node.source)
    if isinstance(rest := node.value, typed.Each) and is_use(rest.value, rest.name.code):
        return mapped(voice, typed.Each(node, value=rest.source))  # all that those lists hold
    if isinstance(node.value, typed.Each):
        return _paired(voice, node)
    inner, item = voice.with_item(node.name.code, things.single("each"))
    value = inner.thing(node.value)
    value = value.things if isinstance(value, Count) and value.things.abstract else value
    if value is item:
        return things
    if isinstance(value, Thing) and value.owner is item and mentions(value, item) == 1:
        theirs = value.but(
            owner=None, holder=None, plural=not value.mass, after=(*value.after, "of", things)
        )
        if not is_pile(node.value) or value.one.endswith(voice.noun(node.type).one):
            return theirs
        if built_in(node.source) == "players" and not value.after:
            theirs = theirs.but(owner=things, after=())
        return voice.noun(node.type).several().but(after=(nouns.inside(value.one), theirs))
    if mentions(value, item) and not value.loose:
        return words(value, plural=True, abstract=value.abstract)
    inner, item = voice.with_item(node.name.code)
    each: Parts = (inner.thing(node.value), ", for", things.single("each"))
    return words(*each, plural=True, loose=OPEN_ENDED)


def _paired(voice: Voice, node: typed.Expression) -> Phrase:
    """A list with several `for`s. Their names tell them apart."""
    loops = []
    while isinstance(node, typed.Each):
        name = names.entity(voice, node.name.name, node.name.code)
        loops.append(words(voice.items(node.source).single("each"), "(", name, ")"))
        voice, node = voice.knowing(node.name.code, name), node.value
    value = voice.thing(node)
    return words(value, ", for", joined("and", *loops), plural=True, loose=OPEN_ENDED)


def combined(voice: Voice, node: typed.Binary) -> Phrase:
    """`+` or `-` of lists."""
    if node.operator == "+" and (around := _round_the_table(voice, node)):
        return around
    if node.operator == "+" and (pooled := in_several_zones(voice, typed.joined_by(node, "+"))):
        return pooled
    left, right = (whole(voice, side) for side in (node.left, node.right))
    given = voice.usage.values_of(node.right)[: 1 + isinstance(node.right, typed.Name)]
    is_top = operands(given[-1], "top")[:1] == (node.left,) and not isinstance(right, Entity)
    if node.operator == "-" and is_top:
        return words("all but", right, plural=True)
    if node.operator == "-":
        is_stored = isinstance(getattr(node.left, "meaning", None), tree.Member)
        right = goods.cost(voice, node.right) if is_stored and node.type.base == "choice" else right
        return voice.items(node.left).followed_by("(apart from", right, ")")
    if isinstance(node.right, typed.ListOf):
        return words(left, ", followed by", right, plural=True, loose=SUM)
    return joined("and", left, right, plural=True)


def in_several_zones(voice: Voice, parts: Sequence[typed.Expression]) -> Thing | None:
    """`the cards in your deck, discards and hand`."""
    zones = [part for part in parts if isinstance(part, typed.Field) and is_zone(part)]
    if len(zones) < len(parts) or any(zone.subject != zones[0].subject for zone in zones):
        return None
    holder = voice.thing(zones[0].subject)
    labels = [names.label_of(pile_of(zone)) for zone in zones]
    if (
        not holder.person
        or len(set(labels)) < len(labels)
        or any(x.type != zones[0].type for x in zones)
    ):
        return None
    after = ("in", Whose(holder), series(labels))
    return voice.noun(zones[0].type).several().but(after=after, holder=holder)


def _round_the_table(voice: Voice, node: typed.Binary) -> Thing | None:
    """`[leader] + players_after(leader)`, or the other way about."""
    for one, others in ((node.left, node.right), (node.right, node.left)):
        alone = one.items if isinstance(one, typed.ListOf) else (one,)
        if alone and operands(others, "players_after") == alone:
            end = "starting" if one is node.left else "ending"
            way = (f"(clockwise, {end} with", voice.thing(alone[0]), ")")
            return voice.noun(PLAYER).several().but(after=way)
    return None


def whole(voice: Voice, node: typed.Expression) -> Phrase:
    """All that a value stands for: `the cards in your hand`, `every galleon`, `the ship`."""
    if isinstance(next(typed.uses(node), None), tree.Row) and isinstance(node, typed.Name):
        row = names.row_noun(voice, node.name)
        return row.single("every") if row.determiner == "a" else row
    phrase = voice.thing(node)
    value = voice.usage.values_of(node)[-1] if isinstance(node, typed.Name) else node
    is_list = node.type.many and not (isinstance(value, typed.ListOf) or operands(node, "top"))
    is_container = is_list and isinstance(phrase, Thing) and not phrase.plural
    return voice.items(node) if is_container else phrase


def handled(voice: Voice, node: typed.Expression) -> Phrase:
    """The pieces that are moved or shown. A hand stands for all that is in it."""
    is_a_hand = is_zone(node) and names.label_of(pile_of(node)) == "hand"
    pieces = voice.thing(node) if is_a_hand else whole(voice, node)
    is_heap = is_zone(node) and pile_of(node).name in voice.usage.piling_up and not is_a_hand
    if is_heap and isinstance(pieces, Thing) and not (pieces.plural or pieces.owner):
        return pieces.single("every")
    return pieces
