"""The built-ins that work on a board of any shape, and on a layout of tiles."""

from rulewright.dsl.builtins import tiles
from rulewright.dsl.builtins.building import Surroundings, Use, each, either, let, listing, where
from rulewright.dsl.conversions import as_piece, as_pieces, convert, mismatch
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.boards import ENDS, NEIGHBOURS, TOUCHING, Tiling
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant, filtered, test
from rulewright.dsl.graph.types import NUMBER, Type

_ANY_BOARD = "Places are the pieces of a `grid`, `map`, `links`, `track`, `ring` or `layout`."


def has_places(context: Surroundings, type_: Type) -> bool:
    on_something = context.shapes_of(type_.of) or context.tiling_of(type_.of)
    return type_.base in ("piece", "name") and bool(on_something)


def as_place(context: Surroundings, value: Expr) -> Expr:
    if not has_places(context, value.type):
        raise mismatch(value, "a place on a board", hint=_ANY_BOARD)
    return as_piece(context, value)


def _as_places(context: Surroundings, value: Expr) -> Expr:
    if not has_places(context, value.type):
        raise mismatch(value, "places on a board", hint=_ANY_BOARD)
    return as_pieces(context, value)


def neighbours(use: Use, given: Expr) -> Expr:
    place = as_place(use.context, given)
    if tiling := use.context.tiling_of(place.type.of):
        return tiles.beside(use.context, tiling, place)
    return Expr(Op.RELATED, place.type.listed, use.span, (place,), name=NEIGHBOURS)


def touching(use: Use, given: Expr, board: Expr) -> Expr:
    if board.op is not Op.READ or board.name not in use.context.shapes_of(board.type.of):
        raise mismatch(board, "the name of a board", hint="Write, say, `touching(place, corners)`.")
    place = as_place(use.context, given)
    return Expr(Op.RELATED, board.type, use.span, (place,), name=TOUCHING + board.name)


def distance(use: Use, start: Expr, goal: Expr, passable: Expr | None = None) -> Expr:
    starts = _as_places(use.context, start)
    here = use.context.temporary(starts.type.element, use.span)
    operands = (starts, _onward(use, here, passable), convert(use.context, goal, here.type))
    return Expr(Op.DISTANCE, NUMBER.maybe, use.span, operands, here.value)


def region(use: Use, start: Expr, belongs: Expr) -> Expr:
    assert use.item
    starts = filtered(_as_places(use.context, start), use.item, belongs)
    here = use.context.temporary(starts.type.element, use.span)
    return Expr(Op.REACH, starts.type, use.span, (starts, _onward(use, here, belongs)), here.value)


def _onward(use: Use, here: Expr, passable: Expr | None) -> Expr:
    near = neighbours(use, here)
    return filtered(near, use.item, passable) if passable and use.item else near


def regions(use: Use, given: Expr) -> Expr:
    context, span = use.context, use.span

    def is_first(places: Expr, place: Expr) -> Expr:
        here = context.temporary(place.type, span)
        onward = where(context, neighbours(use, here), lambda p: test(Op.CONTAINS, places, p))
        joined = Expr(Op.REACH, places.type, span, (listing(place), onward), here.value)
        positions = each(context, joined, lambda p: position(places, p))
        first = Expr(Op.MINIMUM, NUMBER.maybe, span, (positions,))
        return test(Op.EQUAL, first, position(places, place))

    def position(places: Expr, place: Expr) -> Expr:
        return Expr(Op.POSITION, NUMBER.maybe, span, (places, place))

    return let(
        context,
        [_distinct(context, given)],
        lambda places: where(context, places, lambda place: is_first(places, place)),
    )


def longest_trail(
    use: Use, given: Expr, length: Expr | None = None, stops: Expr | None = None
) -> Expr:
    context, span, link = use.context, use.span, use.item
    assert link
    things = _distinct(context, given)
    if set(context.shapes_of(link.type.of).values()) & {"edges", "links"}:
        ends = Expr(Op.RELATED, NUMBER.listed, span, (link,), name=ENDS)
        ends = _cut(context, ends, link, _as_places(context, stops)) if stops else ends
        links = listing(ends, length or constant(1, span))
        links = Expr(Op.MAP, links.type, span, (things, links), link.value)
        return arithmetic(Op.TRAIL, links)
    if length:
        message = "Only a trail along edges or links has lengths, or places that stop it."
        raise fault("wrong-board", message, length.span, "Give just the list of places.")

    def steps_from(places: Expr, start: Expr) -> Expr:
        onward = where(context, neighbours(use, start), lambda end: test(Op.LESS, start, end))
        within = where(context, onward, lambda end: test(Op.CONTAINS, places, end))
        one, number = constant(1, span), start.as_type(NUMBER)
        return each(context, within, lambda end: listing(number, end.as_type(NUMBER), one))

    steps = let(context, [things], lambda own: each(context, own, lambda p: steps_from(own, p)))
    return arithmetic(Op.TRAIL, steps)


def _cut(context: Surroundings, ends: Expr, link: Expr, stops: Expr) -> Expr:
    """An end at one of the stops becomes a number that no other link has."""
    own = arithmetic(Op.SUBTRACT, constant(-1, link.span), link.as_type(NUMBER))
    numbers = each(context, stops, lambda stop: stop.as_type(NUMBER))
    return each(context, ends, lambda end: either(test(Op.CONTAINS, numbers, end), own, end))


def _distinct(context: Surroundings, given: Expr) -> Expr:
    places = _as_places(context, given)
    return Expr(Op.UNIQUE, places.type, given.span, (places,))


def ahead(use: Use, given: Expr, steps: Expr) -> Expr:
    context, span, one = use.context, use.span, constant(1, use.span)
    shapes = context.shapes_of(given.type.of)
    if not shapes or not set(shapes.values()) <= {"track", "ring"}:
        hint = "On other boards, choose from `neighbours(place)`."
        raise mismatch(given, "a space of a track or ring", hint=hint)

    def along(name: str, space: Expr, far: Expr) -> Expr:
        board = Expr(Op.READ, space.type.listed, span, name=name)
        place = Expr(Op.POSITION, NUMBER.maybe, span, (board, space))
        here = Expr(Op.REQUIRE, NUMBER, span, (place,), name="This space is on no track or ring.")
        at, length = arithmetic(Op.ADD, here, far), arithmetic(Op.COUNT, board)
        if shapes[name] == "ring":
            at = arithmetic(Op.MODULO, arithmetic(Op.SUBTRACT, at, one), length)
            at = arithmetic(Op.ADD, at, one)
        else:
            at = arithmetic(Op.MAXIMUM, listing(arithmetic(Op.MINIMUM, listing(at, length)), one))
        return Expr(Op.INDEX, space.type, span, (board, at))

    def found(space: Expr, far: Expr) -> Expr:
        first, *others = shapes
        result = along(first, space, far)
        for name in others:
            board = Expr(Op.READ, space.type.listed, span, name=name)
            result = either(test(Op.CONTAINS, board, space), along(name, space, far), result)
        return result

    return let(context, [as_piece(context, given), steps], found)


def fits(use: Use, tile: Expr) -> Expr:
    return tiles.fits(use.context, *_tile(use, tile, matched=False))


def sides(use: Use, tile: Expr, spot: Expr | None = None) -> Expr:
    return tiles.sides(use.context, *_tile(use, tile, matched=True), spot)


def joined(use: Use, given: Expr, edge: Expr) -> Expr:
    tiling, tile = _tile(use, given, matched=True)
    edge = convert(use.context, edge, use.context.type_of(tiling.sides[0]))
    return let(use.context, [edge], lambda sort: tiles.beside(use.context, tiling, tile, sort))


def _tile(use: Use, given: Expr, *, matched: bool) -> tuple[Tiling, Expr]:
    tiling = use.context.tiling_of(given.type.of)
    if not tiling or (matched and not tiling.sides):
        hint = "One is declared like `layout land of Tile matching north, east, south, west`."
        raise mismatch(given, f"a tile of a layout{' with `matching`' * matched}", hint=hint)
    return tiling, as_piece(use.context, given)
