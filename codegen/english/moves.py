"""Moving pieces, by the verb that fits where they go: draw, discard, give, take or put."""

from rulewright.codegen.english import lists, names, nouns
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Count,
    Figure,
    Part,
    Phrase,
    Thing,
    clause,
    mentions,
    order,
    per,
    quantity,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import key_of, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import PLAYER, SPOT
from rulewright.dsl.scopes import Local


def holder_of(voice: Voice, node: typed.Expression) -> Phrase | None:
    """The player whose zone or state it is."""
    is_held = isinstance(node, typed.Field) and node.subject.type == PLAYER
    return voice.thing(node.subject) if is_held and isinstance(node, typed.Field) else None


def actor_of(voice: Voice, *places: typed.Expression) -> Phrase | None:
    """In a loop over the players, each sees to their own things."""
    is_own = any(holder_of(voice, place) is voice.actor for place in places)
    return voice.actor if is_own else None


def move(voice: Voice, node: typed.Move) -> Clause:
    pieces, place = lists.handled(voice, node.pieces), voice.thing(node.zone)
    zone, taker = next(typed.uses(node.zone), None), holder_of(voice, node.zone)
    label = names.label_of(zone) if zone else "box"
    down = ", face down" * node.face_down
    source, *count = operands(node.pieces, "top") or (None,)
    actor = actor_of(voice, node.zone, source or node.pieces)
    actor = actor or (taker if taker and mentions(pieces, taker) else None)
    if node.position and node.position.type.element == SPOT:
        return order(voice.actor, "lay", pieces, "at", voice.thing(node.position))
    if source and count and (full := _filled_to(voice, count[0], node)):
        if taker and label == "hand":
            enough = clause(taker, "have", full, "in", place)
            return order(taker, "draw", "from", voice.thing(source), "until", enough)
        return order(actor, "refill", place, "to", full, "from", voice.thing(source))
    is_drawn = source and taker and label == "hand" and not node.position
    if source and is_drawn and _is_a_stock(voice, source, taker):
        amount = voice.thing(count[0]) if count else Figure("1", 1)
        sort = voice.noun(node.pieces.type)
        if isinstance(amount, Count) and not amount.things.mass:
            each = quantity(amount.rate or Figure("1", 1), sort)
            return order(taker, "draw", each, "from", voice.thing(source), *per(amount), down)
        if not isinstance(amount, Figure) and not down:
            return order(
                taker, "draw", sort.several(""), "from", voice.thing(source), "equal to", amount
            )
        drawn = sort.single() if getattr(amount, "value", None) == 1 else quantity(amount, sort)
        return order(taker, "draw", drawn, "from", voice.thing(source), down)
    start = origin(voice, node.pieces)
    giver = holder_of(voice, start)
    if (
        taker
        and giver
        and giver is not taker
        and [*typed.uses(start)] == [zone]
        and not (node.position or down)
    ):
        if taker is YOU and mentions(pieces, giver):
            return order(YOU, "take", pieces)
        if taker is YOU:
            return order(giver, "give", YOU, pieces)
        return order(giver, "give", pieces, "to", taker)
    if label.startswith("discard") and not (node.position or taker):
        return order(actor, "discard", pieces, down)
    if zone is None:
        return order(actor, "return", pieces, "to", place, down)
    where: list[Part] = [nouns.inside(label), place]
    lies_in = isinstance(pieces, Thing) and pieces.after[:1] in (("in",), ("on",), ("at",))
    if node.position and voice.figures.fixed(node.position) == 1:
        where = ["at the front of" if place.plural else "on the bottom of", place]
    elif node.position:
        where += [", in position", voice.thing(node.position), "counting from the bottom"]
    elif isinstance(node.zone, typed.Field) and label == voice.noun(node.zone.type).many:
        if taker and not down:
            return order(taker, "take", pieces)
        if taker:
            return order(actor, "add", pieces, "to", place, down)
        where = ["at", voice.thing(node.zone.subject)]
        if " at " in text_of(pieces):
            return order(actor, "move", pieces, "to", where[1], down)
    elif getattr(place, "one", "") == voice.noun(node.zone.type).one and not place.plural:
        return order(actor, "add", pieces, "to", place, down)  # "the prize on offer"
    elif lies_in or place.plural or (taker and label[:1].isupper()):
        return order(actor, "move", pieces, "to", place, down)
    return order(actor, "put", pieces, *where, down)


def _filled_to(voice: Voice, count: typed.Expression, node: typed.Move) -> Phrase | None:
    """`5 cards`, where as many are moved as their zone lacks of that."""
    lacking = [x for x in operands(count, "max") if voice.figures.fixed(x) != 0]
    count = lacking[0] if len(lacking) == 1 else count
    full, held = sides(count, "-") or (None, None)
    if not full or operands(held, "count") != (node.zone,) or node.position or node.face_down:
        return None
    size = voice.thing(full)
    sort = voice.noun(node.zone.type).but(abstract=True)
    return quantity(size, sort) if isinstance(size, Figure) else None


def _is_a_stock(voice: Voice, source: typed.Expression, taker: Phrase | None) -> bool:
    """Whether it is nobody's, or else the taker's own deck."""
    holder = holder_of(voice, source)
    return not holder or (holder is taker and names.label_of(lists.pile_of(source)) == "deck")


def shuffle_in(voice: Voice, node: typed.Move) -> Clause:
    pieces, place = lists.handled(voice, node.pieces), voice.thing(node.zone)
    return order(actor_of(voice, node.zone, node.pieces), "shuffle", pieces, "into", place)


def origin(voice: Voice, pieces: typed.Expression) -> typed.Expression:
    """The list that they were picked from."""
    meaning = pieces.meaning if isinstance(pieces, typed.Name) else None
    maker = voice.usage.makers.get(key_of(meaning.code)) if isinstance(meaning, Local) else None
    if isinstance(maker, typed.Choose):
        return origin(voice, maker.source)
    if isinstance(pieces, typed.Where | typed.Ranked | typed.Index):
        return origin(voice, pieces.subject)
    ends = (operands(pieces, end) for end in ("top", "first", "last"))
    return next((origin(voice, given[0]) for given in ends if given), pieces)
