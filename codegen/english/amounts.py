"""Arithmetic in words."""

from rulewright.codegen.english import lists
from rulewright.codegen.english.figures import split_by_count
from rulewright.codegen.english.phrases import (
    PRODUCT,
    SUM,
    Count,
    Figure,
    Parts,
    Phrase,
    Thing,
    Whose,
    bracketed,
    words,
)
from rulewright.codegen.english.usage import built_in, is_use, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NOTHING, NUMBER
from rulewright.dsl.scopes import Local

_FRACTIONS = {2: "half of", 3: "a third of", 4: "a quarter of", 5: "a fifth of", 10: "a tenth of"}


def known(voice: Voice, node: typed.Expression) -> Figure | None:
    """A number that the settings and the player count decide."""
    values = voice.figures.known(node) if node.type == NUMBER else {}
    if not values or any(v.type != NUMBER or v.value == NOTHING for v in values.values()):
        return None
    return figure({count: str(value.value) for count, value in values.items()})


def figure(values: dict[int, str]) -> Figure:
    usual, aside = split_by_count(values)
    value = int(usual) if not aside and usual.removeprefix("-").isdigit() else None
    return Figure(usual, value, aside, abstract=True)


def arithmetic(voice: Voice, node: typed.Binary) -> Phrase:
    if seats := _seated_before(voice, node):
        return seats
    counted = [x for part in typed.joined_by(node, "+") for x in operands(part, "count") or [part]]
    if node.operator == "+" and (pooled := lists.in_several_zones(voice, counted)):
        return Count(pooled.followed_by("together"), abstract=True)
    left, right = voice.thing(node.left), voice.thing(node.right)
    if node.operator in ("+", "-"):
        sign = "plus" if node.operator == "+" else "minus"
        sides = (bracketed(left, SUM), sign, bracketed(right, PRODUCT))
        return words(*sides, loose=SUM, abstract=True)
    if node.operator == "/":
        return _quotient(voice, node, left, right)
    if isinstance(right, Figure):
        left, right, node = right, left, typed.Binary(node, left=node.right, right=node.left)
    if isinstance(left, Figure) and (rate := _rate(voice, left, node.right)):
        return rate
    if isinstance(left, Figure) and left.value == 1:
        return right
    is_double = isinstance(left, Figure) and left.value == 2
    times = ("twice",) if is_double else (bracketed(left), "times")
    return words(*times, bracketed(right), loose=PRODUCT, abstract=True)


def _rate(voice: Voice, rate: Figure, node: typed.Expression) -> Count | None:
    """`5 * (chests / 3)` is "5 for every full set of 3 chests"."""
    size = None
    if isinstance(node, typed.Binary) and node.operator == "/":
        size, node = known(voice, node.right), node.left
        if size is None:
            return None
    counted = voice.thing(node)
    if not isinstance(counted, Count) or counted.rate or counted.size:
        return None
    if counted.things.mass and not size:
        return None
    return counted.but(rate=rate, size=size, plural=False, loose=PRODUCT)


def per_set(voice: Voice, quotient: typed.Expression) -> Count | None:
    """`chests / 3` is "1 for every full set of 3 chests"."""
    return _rate(voice, Figure("1", 1), quotient)


def _seated_before(voice: Voice, node: typed.Expression) -> Count | None:
    """`player.seat - 1` counts the players who sit before them."""
    seat, less = sides(node, "-") or (None, None)
    if (
        isinstance(seat, typed.Field)
        and built_in(seat) == "seat"
        and voice.figures.fixed(less) == 1
    ):
        earlier = Thing("seat", "seats", after=("before", Whose(voice.thing(seat.subject), True)))
        return Count(earlier.several(), abstract=True)
    return None


def fraction(voice: Voice, node: typed.Expression) -> tuple[str, typed.Expression, str] | None:
    """`half of`, `x` and `(rounded up)`, for `(x + 1) / 2`."""
    whole, divisor = sides(node, "/") or (None, None)
    if not whole or (by := voice.figures.fixed(divisor) or 0) not in _FRACTIONS:
        return None
    amount, extra = sides(whole, "+") or (None, None)
    if amount and voice.figures.fixed(extra) == by - 1:
        return _FRACTIONS[by], amount, "(rounded up)"
    return _FRACTIONS[by], whole, "(rounded down)"


def _quotient(voice: Voice, node: typed.Binary, left: Phrase, right: Phrase) -> Phrase:
    by = right.value if isinstance(right, Figure) else None
    part, whole, rounding = fraction(voice, node) or ("", node.left, "(rounded down)")
    is_many = by is not None and by > 4 and (left.plural or not part)  # not "half of"
    is_tally = isinstance(left, Count) and (is_many or not left.things.abstract)
    if is_tally and (rate := per_set(voice, node)):
        return rate
    parts: Parts = (bracketed(left, PRODUCT), "divided by", bracketed(right))
    if part and not isinstance(node.left, typed.Unary):
        parts = (part, bracketed(left if whole is node.left else voice.thing(whole)))
    return words(*parts, rounding, loose=PRODUCT, abstract=True)


def bounds(node: typed.Expression) -> list[tuple[typed.Expression, typed.Expression]]:
    """Each way to read a `min` or `max` of two as an amount and its bound."""
    pair = operands(node, "min") or operands(node, "max")
    return [(pair[0], pair[1]), (pair[1], pair[0])] if len(pair) == 2 else []


def relative(voice: Voice, node: typed.Expression, usual: Local) -> Figure | None:
    """`1 more` or `twice as many`, beside an amount that the sentence has just spoken of."""
    pair, operator = sides(node, "+", "-", "*", "/"), getattr(node, "operator", "")
    pair = pair[::-1] if pair and operator in "+*" and is_use(pair[1], usual.code) else pair
    by = voice.figures.fixed(pair[1]) if pair and is_use(pair[0], usual.code) else None
    if by is None or by < 1:
        return None
    if operator in "+-":
        return Figure(f"{by} {'more' if operator == '+' else 'fewer'}", by)
    if operator == "*":
        return Figure("twice as many" if by == 2 else f"{by} times as many")
    return Figure("half as many", aside="(rounded down)") if by == 2 else None
