"""The wording of each built-in. Those that give a yes/no are in `conditions`."""

from collections.abc import Callable, Sequence

from rulewright.codegen.english import filters, lists, names, places
from rulewright.codegen.english.phrases import (
    DISTINCT,
    OPEN_ENDED,
    PRODUCT,
    SUM,
    Count,
    Figure,
    Phrase,
    Thing,
    bracketed,
    clause,
    held,
    joined,
    mentions,
    noun,
    quantity,
    tally,
    unowned,
    words,
)
from rulewright.codegen.english.usage import operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed

Wording = Callable[[Voice, typed.Call], Phrase]


def phrase(template: str, loose: int = 0) -> Wording:
    """For a number that needs no more than its operands put in the place of each `{}`."""

    def wording(voice: Voice, node: typed.Call) -> Phrase:
        first, *rest = template.split("{}")
        given = (bracketed(voice.thing(argument)) for argument in node.arguments)
        parts = [part for pair in zip(given, map(str.strip, rest), strict=True) for part in pair]
        return words(first.strip(), *parts, loose=loose, abstract=True)

    return wording


def _count(voice: Voice, node: typed.Call) -> Phrase:
    things = filters.markers(voice, node.arguments[0]) or voice.items(node.arguments[0])
    return Count(things.but(abstract=False), abstract=True)


def _top(voice: Voice, node: typed.Call) -> Phrase:
    source, *count = node.arguments
    if not count or voice.figures.fixed(count[0]) == 1:
        return lists.picked(voice, source, "top")
    sort, amount = voice.noun(source.type), voice.thing(count[0])
    if not (isinstance(amount, Figure) or lists.is_pile(source)):
        return words("as many of", voice.items(source), "as", bracketed(amount), plural=True)
    if lists.is_bag(source):
        return words(quantity(amount, sort), "from", voice.thing(source), plural=True)
    if not isinstance(amount, Figure):
        return words(quantity(amount, sort), "from the top of", voice.thing(source), plural=True)
    end = "top" if lists.is_pile(source) else "last"
    return sort.several().but(before=(end, amount), after=("of", voice.thing(source)), closed=True)


def _fold(adjective: str, of_two: str) -> Wording:
    def fold(voice: Voice, node: typed.Call) -> Phrase:
        first, *others = node.arguments
        if len(others) == 1 and (counted := _limited_count(voice, adjective, node.arguments)):
            return counted
        if adjective == "lowest" and others and (sets := _sets(voice, node.arguments)):
            return sets
        if others:
            given = [bracketed(_number(voice, number), PRODUCT) for number in node.arguments]
            if adjective == "total":
                return words("the total of", joined("and", *given), loose=OPEN_ENDED, abstract=True)
            open_ = [phrase for phrase in given if not isinstance(phrase, Figure)]
            if len(given) == 2 and len(open_) == 1:
                limit = "(but at least" if adjective == "highest" else "(but no more than"
                bound = given[given[0] is open_[0]]
                return words(open_[0], limit, bound, ")", loose=PRODUCT, abstract=True)
            which = f"the {adjective if others[1:] else of_two} of"
            return words(which, joined("and", *given), loose=SUM, abstract=True)
        if isinstance(first, typed.Each):
            inner, item = voice.with_item(first.name.code)
            value = inner.thing(first.value)
            value = tally(value) or value
            is_plain = isinstance(value, Thing) and not (value.tests or value.aside)
            if (
                is_plain
                and isinstance(value, Thing)
                and value.owner is item
                and mentions(value, item) == 1
            ):
                joint = "of" if adjective == "total" else "among"
                before = (
                    adjective,
                    "number of" * (value.plural and not value.abstract),
                    *value.before,
                )
                head = value.many if value.plural else value.one
                after = (*value.after, joint, voice.items(first.source))
                return Thing(head, head, before=before, after=after, abstract=True)
        whole = voice.thing(first)
        return noun(adjective, after=("of", whole), loose=whole.loose, abstract=True)

    return fold


def _sets(voice: Voice, counts: Sequence[typed.Expression]) -> Count | None:
    """The least of several counts of different sorts in one place is a number of sets."""
    counters = (tally(voice.thing(x)) for x in counts if isinstance(x, typed.Index))
    stocks = {stock.one: stock.holder for stock in counters if stock}
    if len(stocks) == len(counts) and len(holders := set(stocks.values())) == 1:
        each = joined("and", *(words("one", good) for good in stocks))
        return Count(
            noun("sets", after=("of", each, "that", clause(holders.pop(), "have"))), abstract=True
        )
    lists_ = [next(iter(operands(count, "count")), None) for count in counts]
    sorts = [some for some in lists_ if isinstance(some, typed.Where)]
    if len(sorts) < len(counts) or any(some.subject != sorts[0].subject for some in sorts):
        return None
    rows = [voice.figures.rows_passing(some.condition, some.item) or set() for some in sorts]
    if not all(rows) or sum(map(len, rows)) > len(set().union(*rows)):
        return None
    place, one = voice.items(sorts[0].subject), voice.noun(sorts[0].type).single()
    if place.one != one.one or place.before or place.tests or not place.after:
        return None
    parts = (
        filters.narrowed(voice, one, x.item, typed.joined_by(x.condition, "and")) for x in sorts
    )
    each = joined("and", *(part.single("one") for part in parts))
    return Count(noun("sets", after=("of", each, *place.after)), abstract=True)


def _number(voice: Voice, node: typed.Expression) -> Phrase:
    amount = voice.thing(node)
    inside = names.in_a_purse(voice, node, amount)
    return Count(inside.but(abstract=False), abstract=True) if inside else amount


def _limited_count(voice: Voice, adjective: str, pair: Sequence[typed.Expression]) -> Count | None:
    """`min(chests, 3)` counts at most 3 of them, and `max(0, chests - 3)` those beyond 3."""
    for amount, bound in (pair, pair[::-1]):
        limit, aside = voice.thing(bound), "(counting at most"
        if adjective == "highest" and voice.figures.fixed(bound) == 0 and sides(amount, "-"):
            amount, bound = sides(amount, "-")
            limit, aside = voice.thing(bound), "(not counting the first"
        elif adjective != "lowest":
            continue
        things = tally(voice.thing(amount))
        if things and not things.mass and isinstance(limit, Figure):
            things = held(things)
            things = things.but(aside=(*things.aside, aside, limit, ")"), holder=None)
            return Count(things.but(abstract=False), abstract=True)
    return None


def _absolute(voice: Voice, node: typed.Call) -> Phrase:
    if gap := sides(node.arguments[0], "-"):
        both = joined("and", *(bracketed(voice.thing(side)) for side in gap))
        return words("the difference between", both, loose=OPEN_ENDED, abstract=True)
    return phrase("{} (ignoring any minus sign)")(voice, node)


def die(voice: Voice, node: typed.Call) -> Thing:
    faces = voice.thing(node.arguments[0])
    one = Thing("die", "dice", "a", abstract=True)
    if isinstance(faces, Figure) and faces.value is not None:
        return one if faces.value == 6 else one.but(before=(f"{faces.value}-sided",))
    return one.but(after=("with as many sides as", bracketed(faces)))


def _position(voice: Voice, node: typed.Call) -> Phrase:
    item, things = voice.thing(node.arguments[0]), voice.thing(node.arguments[1])
    return noun("position", owner=item, after=lists.within(things), abstract=True)


def _unique(voice: Voice, node: typed.Call) -> Phrase:
    things = voice.items(node.arguments[0])
    is_of = things.after[-2:-1] == ("of",) and isinstance(things.after[-1], Thing)
    if is_of and isinstance(pieces := things.after[-1], Thing) and pieces.holder:
        whose = unowned(pieces)  # "you have 3 different types of loot token in your loot"
        kinds = (*things.after[:-1], whose.single(""))
        kinds = kinds if whose.after else (*things.after[:-2], "among", pieces)
        things = things.but(after=kinds, holder=pieces.holder)
    return things.but(before=(DISTINCT, *things.before))


def _reach(voice: Voice, node: typed.Call) -> Phrase:
    assert node.item
    start, onward = (
        voice.thing(node.arguments[0]),
        voice.with_item(node.item)[0].thing(node.arguments[1]),
    )
    how = ("reached by starting with", start, "and going on, again and again, from each to", onward)
    return voice.noun(node.type).several().but(after=how)


WORDINGS: dict[str, Wording] = {
    "count": _count,
    "first": lambda voice, node: lists.picked(voice, node.arguments[0], "first"),
    "last": lambda voice, node: lists.picked(voice, node.arguments[0], "last"),
    "top": _top,
    "sum": _fold("total", "total"),
    "min": _fold("lowest", "lesser"),
    "max": _fold("highest", "greater"),
    "abs": _absolute,
    "sqrt": phrase("the square root of {} (rounded down)"),
    "mod": phrase("the remainder of {} divided by {}", OPEN_ENDED),
    "roll": lambda voice, node: words("the roll of", die(voice, node), abstract=True),
    "position": _position,
    "unique": _unique,
    "reverse": lambda voice, node: voice.items(node.arguments[0]).followed_by(
        ", from last to first,"
    ),
    "players_after": lambda voice, node: lists.others_than(voice, voice.thing(node.arguments[0])),
    "reach": _reach,
    "cell": places.cell,
    "line": places.line,
    "neighbours": places.neighbours,
    "touching": places.touching,
    "distance": places.distance,
    "region": places.region,
    "regions": places.regions,
    "longest_trail": places.longest_trail,
    "ahead": places.ahead,
    "fits": places.fits,
    "sides": places.sides,
    "joined": places.joined,
}
NAMES: dict[str, Phrase] = {
    "players": noun("players", person=True),
    "nothing": words("nothing"),
    "box": noun("box"),
    "turn_order": noun("players still taking turns", person=True),
    "next_player": noun("next player", person=True),
}
FIELDS = {
    **{name: name for name in ("team", "members", "owner", "holder", "row", "column")},
    **{"seat": "seat number", "name": "type"},
}
