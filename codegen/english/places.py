"""The wording of the built-ins for boards, and for layouts of tiles."""

from rulewright.codegen.english import filters
from rulewright.codegen.english.phrases import (
    OPEN_ENDED,
    Figure,
    Part,
    Phrase,
    Test,
    Thing,
    bracketed,
    noun,
    quantity,
    words,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.inflection import indefinite

_DIRECTIONS: dict[tuple[int | None, int | None], str] = {
    **{(-1, 0): "above", (1, 0): "below", (0, -1): "to the left of", (0, 1): "to the right of"},
    **{(-1, -1): "up and left from", (-1, 1): "up and right from"},
    **{(1, -1): "down and left from", (1, 1): "down and right from"},
}


def _places(voice: Voice, node: typed.Call, *after: Part) -> Thing:
    return voice.noun(node.type).several().but(after=after)


def _start(voice: Voice, node: typed.Expression) -> Phrase:
    return voice.items(node).single("any") if node.type.many else voice.thing(node)


def _passing(voice: Voice, node: typed.Call, test: typed.Expression) -> Thing:
    assert node.item
    sort = voice.noun(node.item.type).several("")
    return filters.narrowed(voice, sort, node.item, typed.joined_by(test, "and"))


def cell(voice: Voice, node: typed.Call) -> Phrase:
    grid, row, column = (bracketed(voice.thing(argument)) for argument in node.arguments)
    after: tuple[Part, ...] = ("in row", row, ", column", column, "of", grid)
    if getattr(getattr(column, "later", None), "one", "") == "column" and isinstance(row, Figure):
        after = ("in row", row, "of", column)
    elif not all(map(voice.figures.known, node.arguments[1:])):
        after = ("of", grid, "whose row is", row, "and whose column is", column)
    return voice.noun(node.type).but(after=after)


def line(voice: Voice, node: typed.Call) -> Phrase:
    square, down, across, *going = node.arguments
    way = _DIRECTIONS.get((voice.figures.fixed(down), voice.figures.fixed(across)))
    after: list[Part] = ["in a line", way or "from", voice.thing(square)]
    if not way:
        steps = (voice.thing(down), "and right by", voice.thing(across))
        after += ["(each step going down by", *steps, ")"]
    if going and node.item:
        inner, item = voice.with_item(node.item)
        fails = Test(item, inner.claim(going[0], denied=True))
        after += [
            ", stopping short of",
            voice.noun(node.type).but(before=("first",), tests=(fails,)),
        ]
    return _places(voice, node, *after)


def neighbours(voice: Voice, node: typed.Call) -> Phrase:
    return _places(voice, node, "next to", voice.thing(node.arguments[0]))


def touching(voice: Voice, node: typed.Call) -> Phrase:
    return _places(voice, node, "touching", voice.thing(node.arguments[0]))


def distance(voice: Voice, node: typed.Call) -> Phrase:
    start, goal, *test = node.arguments
    origin = voice.items(start).but(before=("nearest",)).single("the") if start.type.many else None
    way: tuple[Part, ...] = ("from", origin or voice.thing(start), "to", voice.thing(goal))
    if test:
        way += ("(entering only", _passing(voice, node, test[0]), ")")
    return noun("number", after=("of steps", *way), abstract=True)


def region(voice: Voice, node: typed.Call) -> Phrase:
    start, test = node.arguments
    members = _passing(voice, node, test).several()
    return members.followed_by("in an unbroken group with", _start(voice, start))


def regions(voice: Voice, node: typed.Call) -> Phrase:
    members = voice.items(node.arguments[0])
    return Thing("separate group", "separate groups", after=("among", members), plural=True)


def longest_trail(voice: Voice, node: typed.Call) -> Phrase:
    links, *more = node.arguments
    terms: list[Part] = ["taking no step twice"]
    if more and node.item and voice.figures.fixed(more[0]) != 1:
        inner, _ = voice.with_item(node.item, voice.noun(links.type).single("each"))
        terms += [", adding up", inner.thing(more[0])]
    if more[1:]:
        terms += [", and passing through none of", voice.items(more[1])]
    after = ("of the longest unbroken trail along", voice.items(links), "(", *terms, ")")
    return noun("length", after=after, abstract=True)


def ahead(voice: Voice, node: typed.Call) -> Phrase:
    start, far = node.arguments
    sort, steps = voice.noun(node.type), voice.figures.fixed(far)
    is_back = isinstance(far, typed.Unary) or (steps or 0) < 0
    way = ("behind" if is_back else "ahead of", voice.thing(start))
    if steps is not None:
        return sort.but(after=(str(abs(steps)), *way))
    amount = voice.thing(far.operand if isinstance(far, typed.Unary) else far)
    by = quantity(amount, noun("steps", abstract=True))
    return sort.but(after=(*way, "by", by), loose=OPEN_ENDED * bool(by.loose))


def fits(voice: Voice, node: typed.Call) -> Phrase:
    return _places(voice, node, "where", voice.thing(node.arguments[0]), "fits")


def sides(voice: Voice, node: typed.Call) -> Phrase:
    tile, *spot = map(voice.thing, node.arguments)
    lying = ("as it would lie at", *spot) if spot else ()
    return noun("edges", owner=tile, holder=tile, after=lying, abstract=True)


def joined(voice: Voice, node: typed.Call) -> Phrase:
    tile, edge = map(voice.thing, node.arguments)
    is_named = isinstance(edge, Thing) and not edge.determiner
    by = indefinite(edge.one) if is_named and isinstance(edge, Thing) else words(edge)
    return _places(voice, node, "joined to", tile, "by", by)
