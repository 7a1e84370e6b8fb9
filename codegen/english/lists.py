"""Lists as noun phrases: filters become adjectives or relative clauses, and keys superlatives."""

from collections.abc import Sequence

from rulewright.codegen.english import names, nouns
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
    bracketed,
    joined,
    mentions,
    noun,
    unowned,
    words,
)
from rulewright.codegen.english.usage import built_in, is_use, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Choice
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
        return sort.but(after=("among", bracketed(whole)), generic=sort.many, past=whole.past)
    place = "among" if verbs.is_adjective(label.lower()) else nouns.inside(label)
    holder = inner.owner if isinstance(inner, Thing) else None
    after = (place, bracketed(whole))
    return sort.but(after=after, holder=holder, past=whole.past)


def within(whole: Phrase) -> tuple[str, Phrase]:
    label = whole.one if isinstance(whole, Thing) else ""
    return "among" if whole.plural else nouns.inside(label), bracketed(whole)


def others_than(voice: Voice, player: Phrase) -> Thing:
    others = voice.noun(PLAYER).several()
    return (
        others.but(before=("other",)) if player is YOU else others.but(after=("other than", player))
    )


def narrowed(voice: Voice, things: Thing, code: Expr, tests: Sequence[typed.Expression]) -> Thing:
    """Those of `things` that pass tests, in which `code` is each of them."""
    inner, item = voice.with_item(code)
    apart = []
    for test in (test for test in tests if not voice.figures.truth(test)):
        if shorter := in_fewer_words(inner, things, code, test):
            things = shorter
        elif mentions(claim := inner.claim(test), item):
            things = things.but(tests=(*things.tests, Test(item, claim)))
        else:
            apart.append(claim)
    return things.followed_by("(but only if", joined("and", *apart), ")") if apart else things


def in_fewer_words(voice: Voice, things: Thing, code: Expr, test: typed.Expression) -> Thing | None:
    """`galleon`, `Spanish ship`, `face-down card`, `your ships`, `other player`."""
    is_plain = things.one == voice.noun(code.type).one or not things.plural
    if isinstance(test, typed.Unary) and test.operator != "not" and is_use(test.operand, code):
        return things.but(before=(test.operator[3:].replace(" ", "-"), *things.before))
    left, right = sides(test, "is", "is not", "is in") or (None, None)
    if not (left and right and isinstance(test, typed.Binary)):
        return None
    subject = left.subject if isinstance(left, typed.Field) else None
    if test.operator == "is not":
        is_other = is_use(left, code) and code.type.base == "player" and voice.thing(right) is YOU
        return things.but(before=("other", *things.before)) if is_other and is_plain else None
    options = right.items if isinstance(right, typed.ListOf) else (right,)
    meanings = [option.meaning if isinstance(option, typed.Name) else None for option in options]
    is_itself = is_use(left, code) or (built_in(left) == "name" and is_use(subject, code))
    rows = [names.sort_noun(voice, m) for m in meanings if isinstance(m, tree.Row | tree.Subkind)]
    if is_itself and is_plain and rows and len(rows) == len(options):
        one, many = (" or ".join(getattr(row, form) for row in rows) for form in ("one", "many"))
        is_unique = not (things.plural or rows[1:]) and rows[0].determiner != "a"
        return things.but(
            one=one, many=many, **{"determiner": rows[0].determiner} if is_unique else {}
        )
    if not is_use(subject, code):
        return None
    if is_plain and test.operator == "is" and (rank := names.rank_noun(voice, left, right)):
        return things.but(one=rank.one, many=rank.many)
    if (
        built_in(left) == "owner"
        and test.operator == "is"
        and not (things.owner or built_in(right))
    ):
        owner = voice.thing(right)
        return things.but(owner=owner, holder=owner)
    labels = [_as_adjective(meaning) for meaning in meanings if isinstance(meaning, Choice)]
    is_printed = isinstance(left, typed.Field) and getattr(left.meaning, "role", "") == "attribute"
    if is_printed and labels and len(labels) == len(options) and not things.before:
        one = " or ".join(map(nouns.singular, labels))
        is_noun = all(label.endswith(f" {things.one}") for label in labels)  # "treasure square"
        if is_plain and isinstance(left, typed.Field) and (is_noun or left.name.name == "suit"):
            return things.but(one=one, many=" or ".join(map(nouns.plural, labels)))
        return things.but(before=(one,))
    return None


def _as_adjective(choice: Choice) -> str:
    """`spanish "Spain"` describes a port by its name."""
    is_nation = choice.label.istitle() and choice.name.endswith(("ish", "ch", "an", "ese"))
    return choice.name.capitalize() if is_nation else choice.label


def ranked(voice: Voice, node: typed.Ranked, *, first_only: bool = False) -> Thing:
    things = voice.items(node.subject)
    best, *ties = (superlative(voice, node.item, key) for key in node.keys)
    if first_only:
        ties.append(words("the earliest in seat order" if things.person else "the first of them"))
    tie: list[Part] = [part for at, key in enumerate(ties) for part in ("; then" * bool(at), key)]
    tied = ("(on a tie,", *tie, ")") if ties else ()
    if node.best_only or first_only:
        return things.followed_by("with", best).but(
            aside=(*things.followed_by("with", best).aside, *tied)
        )
    return things.but(aside=(*things.aside, ", in order from the one with", best, *tied, ","))


def superlative(voice: Voice, code: Expr, key: typed.Key, holder: Phrase | None = None) -> Phrase:
    """`the most chests`, as said of a `holder` or else of each item of a list."""
    inner, item = voice.with_item(code)
    if key.value.type == YES_NO:
        test = Test(item, inner.claim(key.value, denied=not key.highest))
        return words("preference for", voice.noun(code.type).single("any").but(tests=(test,)))
    if holder:
        return _extreme(voice.knowing(code, holder), holder, key)
    return Own(item, _extreme(inner, item, key), person=item.person, abstract=True)


def _extreme(inner: Voice, item: Phrase, key: typed.Key) -> Phrase:
    value, extreme = inner.thing(key.value), "highest" if key.highest else "lowest"
    if value is item:
        return words("the", extreme, "value")
    if isinstance(value, Count) and not (value.rate or value.size) and value.things.holder is item:
        most = "the most" if key.highest else "the least" if value.things.mass else "the fewest"
        return unowned(value.things).several(most)
    if isinstance(value, Thing):
        bare = value.but(owner=None) if value.owner is item else value
        return bare.but(before=(extreme, *bare.before), determiner="the")
    return words("the", extreme, "result of", bracketed(value))


def picked(voice: Voice, node: typed.Expression, which: str) -> Phrase:
    """One item of a list, where `which` is `first`, `last`, `top` or an ordinal."""
    if which == "first" and isinstance(node, typed.Ranked):
        return ranked(voice, node, first_only=True).single("the")
    if built_in(node) == "players_after" and isinstance(node, typed.Call) and which in _SIDES:
        side = noun(_SIDES[which], owner=voice.thing(node.arguments[0]), abstract=True)
        return noun("player", after=("on", side), person=True)
    if built_in(node) == "players" and which in _SIDES:
        return noun("player", after=(f"in the {which} seat",), person=True)
    things = voice.items(node)
    if not things.plural:
        return things
    if is_pile(node):
        end = (
            "bottom"
            if which == "first" and names.label_of(pile_of(node)).endswith(("deck", "pile"))
            else which
        )
        if end in ("top", "bottom"):
            return voice.noun(node.type).but(before=(end,), after=("of", voice.thing(node)))
    return things.single("the").but(before=("last" if which == "top" else which, *things.before))


_SIDES = {"first": "left", "last": "right"}


def pile_of(node: typed.Expression) -> tree.Declaration:
    return next(typed.uses(node))


def is_pile(node: typed.Expression) -> bool:
    zone = next(typed.uses(node), None)
    return getattr(zone, "role", "") == "zone" and not nouns.is_plural(
        names.label_of(pile_of(node))
    )


def indexed(voice: Voice, node: typed.Index) -> Phrase:
    place = voice.figures.fixed(node.position)
    if place is not None and place > 0:
        return picked(voice, node.subject, nouns.ordinal(place))
    if is_random_pick(voice, node):
        return voice.items(node.subject).single().followed_by("picked at random")
    position = bracketed(voice.thing(node.position))
    if isinstance(node.subject, typed.Call) and built_in(node.subject) == "players_after":
        side = noun("left", owner=voice.thing(node.subject.arguments[0]), abstract=True)
        return noun("player", after=("as many seats to", side, "as", position), person=True)
    entry = voice.items(node.subject).single("the")
    return entry.followed_by("whose position is", position)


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
    if isinstance(node.value, typed.Each):
        return _paired(voice, node)
    inner, item = voice.with_item(node.name.code, things.single("each"))
    value = inner.thing(node.value)
    value = value.things if isinstance(value, Count) and value.things.abstract else value
    if value is item:
        return things
    if isinstance(value, Thing) and value.owner is item and mentions(value, item) == 1:
        return value.but(
            owner=None, holder=None, plural=not value.mass, after=(*value.after, "of", things)
        )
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
    left, right = (whole(voice, side) for side in (node.left, node.right))
    if node.operator == "-":
        return voice.items(node.left).followed_by("(apart from", right, ")")
    if isinstance(node.right, typed.ListOf):
        return words(left, ", followed by", right, plural=True, loose=SUM)
    return joined("and", left, right, plural=True)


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
    is_list = node.type.many and not (isinstance(node, typed.ListOf) or operands(node, "top"))
    is_container = is_list and isinstance(phrase, Thing) and not phrase.plural
    return voice.items(node) if is_container else phrase
