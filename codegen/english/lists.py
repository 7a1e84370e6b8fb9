"""Lists as noun phrases: filters become adjectives or relative clauses, and keys superlatives."""

from collections.abc import Sequence
from itertools import pairwise

from rulewright.codegen.english import goods, names, nouns
from rulewright.codegen.english.phrases import (
    OPEN_ENDED,
    SUM,
    YOU,
    Agreeing,
    Clause,
    Count,
    Entity,
    Figure,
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
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    as_one_of,
    built_in,
    drawn_from,
    is_use,
    nearest,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import PLAYER, YES_NO, Type
from rulewright.dsl.syntax import tree

_GRADES = verbs.word_set("rank height length cost value worth level size strength")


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


def narrowed(voice: Voice, things: Thing, code: Expr, tests: Sequence[typed.Expression]) -> Thing:
    """Those of `things` that pass tests, in which `code` is each of them."""
    if any(built_in(test) == "no" for test in tests):
        return voice.noun(code.type).several("no")
    if things.closed and tests:
        some = out_of(voice, things.several(), code.type.listed)
        things = some.but(determiner=things.determiner, plural=things.plural)
    inner, item = voice.with_item(code)
    apart, (inner, tests) = [], _of_rivals(inner, tests)
    for test in (test for test in tests if not voice.figures.truth(test)):
        if shorter := in_fewer_words(inner, things, code, test):
            things = shorter
        elif not tests[1:] and (spared := _all_but(voice, things, code, test)):
            things = spared
        elif renamed := _called(voice, things, code, item, claim := inner.claim(test)):
            things = renamed
        elif any(is_use(part, code) for part in tree.walk(test)):
            things = things.but(tests=(*things.tests, Test(item, claim)))
        else:
            apart.append(claim)
    return things.followed_by("(but only if", joined("and", *apart), ")") if apart else things


def _of_rivals(
    voice: Voice, tests: Sequence[typed.Expression]
) -> tuple[Voice, Sequence[typed.Expression]]:
    """Tests that an owner is neither `nothing` nor you, as one that it is `another player`."""
    for at, both in enumerate(pairwise(tests)):
        one, other = (sides(test, "is not") for test in both)
        is_owned = one and other and one[0] == other[0] and built_in(one[1]) == "nothing"
        if is_owned and voice.thing(other[1]) is YOU:
            rival = {other[1].span: voice.noun(PLAYER).single("another")}
            fewer = [*tests[:at], typed.Binary(both[1], operator="is"), *tests[at + 2 :]]
            return voice.but(stand_ins={**voice.stand_ins, **rival}), fewer
    return voice, tests


def _all_but(voice: Voice, things: Thing, code: Expr, test: typed.Expression) -> Thing | None:
    """`the players other than the dealer`."""
    left, right = sides(test, "is not") or (None, None)
    is_player = is_use(left, code) and code.type == PLAYER and built_in(right) != "nothing"
    if not (right and is_player and things.one == "player") or things.after or things.tests:
        return None
    is_own = any(is_use(part, code) for part in tree.walk(right))
    return None if is_own else things.but(after=("other than", voice.thing(right)))


def _called(voice: Voice, things: Thing, code: Expr, item: Entity, claim: Phrase) -> Thing | None:
    """`the bowers in your hand`, for the cards there of which the claim is "it is a bower"."""
    if not isinstance(claim, Clause) or claim.subject is not item or claim.verb != "be":
        return None
    article, _, name = text_of(words(*claim.rest)).partition(" ")
    if claim.denied or claim.modal or article not in ("a", "an") or not name.isalpha():
        return None
    if things.one != voice.noun(code.type).one:
        if things.sorted_by or things.tests or things.before or not things.plural:
            return None
        things = things.but(owner=None, holder=None, after=("among", things))
    return things.but(one=name, many=nouns.plural(name), sorted_by="name")


def in_fewer_words(voice: Voice, things: Thing, code: Expr, test: typed.Expression) -> Thing | None:
    """`galleon`, `Spanish ship`, `face-down card`, `your ships`, `other player`."""
    is_plain = things.one == voice.noun(code.type).one or not (things.plural or things.sorted_by)
    if isinstance(test, typed.Unary) and test.operator != "not" and is_use(test.operand, code):
        return things.but(before=(test.operator[3:].replace(" ", "-"), *things.before))
    test = as_one_of(test)
    left, right = sides(test, "is", "is not", "is in", "<", "<=", ">", ">=") or (None, None)
    if not (left and right and isinstance(test, typed.Binary)):
        return None
    if test.operator == "is not":
        is_other = is_use(left, code) and code.type.base == "player" and voice.thing(right) is YOU
        is_other &= voice.actor in (None, YOU)
        return things.but(before=("other", *things.before)) if is_other and is_plain else None
    if isinstance(left, typed.Field) and is_use(left.subject, code) and built_in(left) != "name":
        return _by_attribute(voice, things, test, is_plain=is_plain)
    place = operands(left, "position")
    if place and is_use(place[0], code) and (nth := placing(voice, test.operator, right)):
        is_same = things.after and text_of(things) == text_of(voice.items(place[1]))
        verb = ("who" if things.person else "that", Agreeing("be"))
        return things.but(after=(*verb, nth, *things.after)) if is_same else None
    is_itself = is_use(left, code) or is_use(getattr(left, "subject", None), code)
    return _of_these_sorts(voice, things, _meanings(right), is_plain) if is_itself else None


def _of_these_sorts(
    voice: Voice, things: Thing, meanings: list[typed.Meaning | None], is_plain: bool
) -> Thing | None:
    rows = [names.sort_noun(voice, m) for m in meanings if isinstance(m, tree.Row | tree.Subkind)]
    if not rows or len(rows) < len(meanings):
        return None
    if not is_plain and (things.sorted_by or things.tests or things.before):
        return None
    if not is_plain:  # "the aces among the bids"
        things = things.but(owner=None, holder=None, after=("among", things))
    one, many = (_either([getattr(row, form) for row in rows]) for form in ("one", "many"))
    is_unique = not things.plural and {row.determiner for row in rows} in ({"the"}, {""})
    is_unique &= things.determiner == "a" or not rows[1:]
    determiner = rows[0].determiner if is_unique else things.determiner
    return things.but(one=one, many=many, determiner=determiner, sorted_by="name")


def _either(sorts: list[str]) -> str:
    """`king or ace of spades`."""
    *others, last = sorts
    _, of, suit = last.partition(" of ")
    is_shared = of and all(sort.endswith(of + suit) for sort in others)
    return series([*(x.removesuffix(of + suit) if is_shared else x for x in others), last], "or")


def _meanings(node: typed.Expression) -> list[typed.Meaning | None]:
    options = node.items if isinstance(node, typed.ListOf) else (node,)
    return [option.meaning if isinstance(option, typed.Name) else None for option in options]


def _by_attribute(
    voice: Voice, things: Thing, test: typed.Binary, *, is_plain: bool
) -> Thing | None:
    left, right = test.left, test.right
    assert isinstance(left, typed.Field)
    if where := whereabouts(voice, left, test.operator, right):
        if things.after[-2:-1] not in (("in row",), ("in column",)):
            return things.but(after=(*things.after, *where))
        both = things.but(after=(*things.after, ",", built_in(left), where[1]))
        is_single = isinstance(things.after[-1], Figure) and isinstance(where[1], Figure)
        return both.single("the") if is_single and things.determiner == "a" else both
    if rank := names.rank_noun(voice, left, right, test.operator):
        if things.sorted_by == "suit":
            return _of_a_suit(things, rank, things.many)
        return things.but(one=rank.one, many=rank.many, sorted_by="rank") if is_plain else None
    label, bound = (
        names.label_of(left.meaning) if isinstance(left.meaning, tree.Member) else "",
        voice.figures.fixed(right),
    )
    if (
        label in _GRADES
        and bound is not None
        and left.meaning.name in voice.program.printed
        and not things.generic
    ):
        bound = nearest(test.operator, bound)
        reach = {"<": " or less", ">": " or more"}.get(test.operator[0], "")
        return things.but(after=(f"of {label} {bound}{reach}", *things.after))
    if not test.operator.startswith("is"):
        return None
    if built_in(left) == "owner":
        if (
            test.operator != "is"
            or things.owner
            or built_in(right)
            or right.span in voice.stand_ins
        ):
            return None
        return things.but(owner=(owner := voice.thing(right)), holder=owner)
    if getattr(left.meaning, "role", "") != "attribute" or things.before:
        return None
    meanings = _meanings(right)
    labels = [_as_adjective(meaning) for meaning in meanings if isinstance(meaning, Choice)]
    if not labels or len(labels) != len(meanings):
        value = voice.thing(right)
        is_alike = test.operator == "is" and names.is_called(value, left.name.name)
        return things.but(after=("of", value, *things.after)) if is_alike else None
    one, many = (" or ".join(map(form, labels)) for form in (nouns.singular, nouns.plural))
    if left.name.name == "suit" and things.sorted_by == "rank":
        return _of_a_suit(things, things, many)
    is_noun = all(label.endswith(f" {things.one}") for label in labels)  # "treasure square"
    if is_plain and (is_noun or left.name.name == "suit"):
        return things.but(one=one, many=many, sorted_by=left.name.name)
    return things.but(before=(one,))


def whereabouts(
    voice: Voice, field: typed.Expression, operator: str, value: typed.Expression
) -> Parts:
    """`in row 2` or `in column 1 or 7`, if that is what a test says of a square."""
    values = [voice.thing(x) for x in getattr(value, "items", None) or (value,)]
    is_named = operator in ("is", "is in") and all(isinstance(x, Figure) for x in values)
    if not is_named or built_in(field) not in ("row", "column"):
        return ()
    return f"in {built_in(field)}", joined("or", *values)


def _of_a_suit(things: Thing, rank: Thing, suit: str) -> Thing:
    one, many = (f"{ranks} of {suit}" for ranks in (rank.one, rank.many))
    determiner = "the" if things.determiner == "a" else things.determiner
    return things.but(one=one, many=many, determiner=determiner, sorted_by="name")


def placing(voice: Voice, operator: str, bound: typed.Expression) -> str:
    """`third or later`, for a position that is `> 2`."""
    number = voice.figures.fixed(bound)
    if number is None or operator not in ("is", "<", "<=", ">", ">="):
        return ""
    number = nearest(operator, number)
    reach = " or later" if ">" in operator else " or earlier" * ("<" in operator and number > 1)
    return nouns.ordinal(number) + reach if number > 0 else ""


def markers(voice: Voice, node: typed.Expression) -> Thing | None:
    """`your discs on the board`, which are as many as the squares that have one."""
    if not isinstance(node, typed.Where):
        return None
    test, *others = typed.joined_by(node.condition, "and")
    left, right = sides(test, "is", "is not") or (None, None)
    if not (isinstance(left, typed.Field) and right and is_use(left.subject, node.item)):
        return None
    label, places = left.name.name, narrowed(voice, voice.items(node.subject), node.item, others)
    is_anyone = built_in(right) == "nothing"
    if left.type != PLAYER or label not in names.MARKERS or places.tests or places.before:
        return None
    if (
        is_anyone != bool(sides(test, "is not"))
        or places.after[:1] != ("on",)
        or places.one != voice.noun(node.type).one
    ):
        return None
    owner = None if is_anyone else voice.thing(right)
    return noun(label, owner=owner, holder=owner, after=places.after).several()


def _as_adjective(choice: Choice) -> str:
    """`spanish "Spain"` describes a port by its name."""
    is_nation = choice.label.istitle() and choice.name.endswith(("ish", "ch", "an", "ese"))
    return choice.name.capitalize() if is_nation else choice.label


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
