"""Tests on the items of a list, as nouns, adjectives or relative clauses."""

from collections.abc import Sequence
from itertools import pairwise

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.lists import out_of
from rulewright.codegen.english.phrases import (
    YOU,
    Agreeing,
    Clause,
    Entity,
    Figure,
    Parts,
    Phrase,
    Test,
    Thing,
    joined,
    noun,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    as_one_of,
    built_in,
    is_use,
    nearest,
    operands,
    sides,
    speaks_of,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.syntax import tree

_GRADES = verbs.word_set("rank height length cost value worth level size strength")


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
        elif speaks_of(test, code):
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
    return None if speaks_of(right, code) else things.but(after=("other than", voice.thing(right)))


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
