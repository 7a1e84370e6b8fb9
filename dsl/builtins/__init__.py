"""The built-in functions, names and fields: one entry each.

Whether one rolls, and how long a list it can give, follow from the operations that it is built of.
"""

from collections.abc import Callable
from typing import NamedTuple

from rulewright.dsl.builtins import boards
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.conversions import convert, row_of
from rulewright.dsl.graph import model
from rulewright.dsl.graph.boards import MEMBERS, TEAM_OF
from rulewright.dsl.graph.expressions import Expr, Op, constant, every, negation, test
from rulewright.dsl.graph.types import NOTHING, NOTHING_TYPE, NUMBER, PLAYER, YES_NO, Type

_MOST_VALUES = 99


class BuiltIn(NamedTuple):
    """`takes` has a word for each operand, which the checker types and hands to `build`.

    One with `?` may be left out, and `numbers` is a list or several. In one with `(it)`, `it` is
    bound to an item like the first operand. `usage` is what a message tells an author to write.
    """

    name: str
    takes: str
    help: str
    build: Callable[..., Expr]
    usage: str = ""

    @property
    def counts(self) -> range:
        most = _MOST_VALUES if self.takes == "numbers" else len(self.takes.split())
        return range(len(self.takes.split()) - self.takes.count("?"), most + 1)

    @property
    def how_to_write(self) -> str:
        return self.usage or f"`{self.name}({', '.join(self.takes.split())})`"


def _as(op: Op, type_: Type | None = None, value: int = 0, name: str = "") -> Callable[..., Expr]:
    """Just that operation. With no `type_`, it gives a list like its first operand."""
    return lambda use, *args: use.make(
        op, type_ or args[0].type.listed, *args, value=value, name=name
    )


def _empty(use: Use, items: Expr) -> Expr:
    return test(Op.EQUAL, use.make(Op.COUNT, NUMBER, items), constant(0, use.span))


def _first(use: Use, items: Expr) -> Expr:
    return use.make(Op.INDEX, items.type.element.maybe, items, constant(1, use.span))


def _top(use: Use, items: Expr, count: Expr | None = None) -> Expr:
    if count is None:
        return use.make(Op.LAST, items.type.element.maybe, items)
    return use.make(Op.TOP, items.type, items, count)


def _fold(op: Op) -> Callable[..., Expr]:
    def build(use: Use, *given: Expr) -> Expr:
        if len(given) > 1:
            return use.make(op, NUMBER, use.make(Op.LIST, NUMBER.listed, *given))
        numbers = convert(use.context, given[0], NUMBER.listed)
        return use.make(op, NUMBER if op is Op.SUM else NUMBER.maybe, numbers)

    return build


def _any(use: Use, items: Expr, wanted: bool = True) -> Expr:
    """Whether some test in the list is `wanted`. `any` of other lists is "not empty"."""
    if items.type.base != "yes/no" and wanted:
        return test(Op.LESS, constant(0, items.span), use.make(Op.COUNT, NUMBER, items))
    items = convert(use.context, items, YES_NO.listed)
    if items.op is Op.MAP and items.args[1].type == YES_NO and not items.args[1].type.optional:
        (items, body), temporary = items.args, items.value
    else:
        body = use.context.temporary(YES_NO, items.span)
        temporary = body.value
    return use.make(Op.ANY, YES_NO, items, body if wanted else negation(body), value=temporary)


def _all(use: Use, items: Expr) -> Expr:
    return negation(_any(use, items, wanted=False))


def _position(use: Use, item: Expr, items: Expr) -> Expr:
    item = convert(use.context, item, items.type.element.maybe)
    return use.make(Op.POSITION, NUMBER.maybe, items, item)


def _players_after(use: Use, given: Expr) -> Expr:
    player, many = use.context.temporary(PLAYER, use.span), PLAYER.listed
    seats = use.make(Op.ROTATE, many, every(PLAYER, use.span), player)
    others = use.make(Op.WITHOUT, many, seats, use.make(Op.LIST, many, player))
    return use.make(Op.LET, many, use.make(Op.REQUIRE, PLAYER, given), others, value=player.value)


def _turn_order(use: Use) -> Expr:
    return use.context.turn_order(use.span)


def _reach(use: Use, start: Expr, onward: Expr) -> Expr:
    assert use.item
    type_ = use.item.type.listed
    return use.make(Op.REACH, type_, convert(use.context, start, type_), onward)


def _cell(use: Use, grid: Expr, row: Expr, column: Expr) -> Expr:
    return use.make(Op.CELL, grid.type.element, row, column, name=grid.name)


def _line(use: Use, square: Expr, down: Expr, across: Expr, going: Expr | None = None) -> Expr:
    going = going or constant(1, use.span, YES_NO)
    return use.make(Op.LINE, square.type.listed, square, down, across, going)


def _team(use: Use, player: Expr) -> Expr:
    teams = use.make(Op.RELATED, Type("piece", model.TEAM, many=True), player, name=TEAM_OF)
    return use.make(Op.ONLY, teams.type.element, teams)


def _by_name(*entries: BuiltIn, **other_spellings: str) -> dict[str, BuiltIn]:
    found = {entry.name: entry for entry in entries}
    return found | {spelling: found[name] for spelling, name in other_spellings.items()}


_ = BuiltIn
_ON_BOARDS = (
    _("neighbours", "place", "The places next to one, but not across a wall", boards.neighbours),
    _("touching", "place board", "The places of another board that touch one", boards.touching),
    _(
        *("distance", "start goal test(it)?", "The fewest steps, or `nothing`", boards.distance),
        "`distance(start, goal)`, with a test of each place entered, `it`, if wanted",
    ),
    _(
        *("region", "start test(it)", "The places that pass a test and join up", boards.region),
        "`region(start, test)`, where `it` is each place",
    ),
    _("regions", "places", "The first place of each group that joins up", boards.regions),
    _(
        *("longest_trail", "links number(it)? stops?", "The longest way that takes no link twice"),
        *(
            boards.longest_trail,
            "`longest_trail(links)` or `longest_trail(links, it.length, stops)`",
        ),
    ),
    _("ahead", "space number", "The space that far along a track or ring", boards.ahead),
    _("fits", "tile", "The spots of its layout at which a tile could be laid", boards.fits),
    _(
        *("sides", "tile spot?", "A tile's edges, clockwise from the north", boards.sides),
        "`sides(tile)`, or `sides(tile, spot)` for how it would lie",
    ),
    _("joined", "tile edge", "The tiles across a tile's edges of one sort", boards.joined),
)
FUNCTIONS = _by_name(
    _("count", "list", "How many items a list has", _as(Op.COUNT, NUMBER)),
    _("empty", "list", "Whether a list has no items", _empty),
    _("first", "list", "The first item, or `nothing`", _first),
    _("last", "list", "The last item, or `nothing`", _top),
    _("top", "list number?", "The last item, or that many", _top, "`top(list)` or `top(list, 3)`"),
    _("sum", "numbers", "The total of the numbers", _fold(Op.SUM), "`sum(list)`"),
    _("min", "numbers", "The lowest number", _fold(Op.MINIMUM), "`min(list)` or `min(a, b)`"),
    _("max", "numbers", "The highest number", _fold(Op.MAXIMUM), "`max(list)` or `max(a, b)`"),
    _("any", "list", "Whether some test holds", _any, "`any(test for item in list)`"),
    _("all", "list", "Whether every test holds", _all, "`all(test for item in list)`"),
    _("abs", "number", "A number without its minus sign", _as(Op.ABSOLUTE, NUMBER)),
    _("sqrt", "number", "The square root, rounded down", _as(Op.ROOT, NUMBER)),
    _("mod", "number number", "The remainder of a by b", _as(Op.MODULO, NUMBER), "`mod(a, b)`"),
    _(
        "roll",
        "number",
        "The roll of a die with that many sides",
        _as(Op.ROLL, NUMBER),
        "`roll(6)`",
    ),
    _("position", "item list", "An item's place in a list, from 1, or `nothing`", _position),
    _("unique", "list", "A list without its repeats", _as(Op.UNIQUE)),
    _("reverse", "list", "A list backwards", _as(Op.REVERSE)),
    _("players_after", "player", "The other players, clockwise", _players_after),
    _(
        "reach",
        "value list(it)",
        "All that steps lead to",
        _reach,
        "`reach(start, neighbours(it))`",
    ),
    _("cell", "grid number number", "A square, or `nothing`", _cell, "`cell(grid, row, column)`"),
    *_ON_BOARDS,
    _(
        *("line", "square number number test(it)?", "The squares beyond one, that way", _line),
        "`line(square, down, across)`, with a test of `it` if wanted",
    ),
    neighbors="neighbours",
)
NAMES = _by_name(
    _("players", "", "All the players, in seat order", lambda use: every(PLAYER, use.span)),
    _("nothing", "", "No piece, player or choice", _as(Op.CONST, NOTHING_TYPE, NOTHING)),
    _("yes", "", "A test that always holds", _as(Op.CONST, YES_NO, 1)),
    _("no", "", "A test that never holds", _as(Op.CONST, YES_NO, 0)),
    _("game_over", "", "Whether `end game` has run", _as(Op.READ, YES_NO, name=model.ENDED)),
    _("turn_order", "", "Those still taking turns, from whoever is next", _turn_order),
    _(
        "next_player",
        "",
        "Whoever is next in `take turns`",
        lambda use: _first(use, _turn_order(use)),
    ),
    Player="players",
    true="yes",
    false="no",
)
# These two are names only in some places, or only by their pattern.
BOX = _("box", "", "Where pieces are when they are out of play", NAMES["nothing"].build)
SEAT = _("p1", "", "The player in that seat", lambda use, n: use.make(Op.SEAT, PLAYER, value=n))
FIELDS = _by_name(
    _("seat", "player", "A player's place at the table, from 1", _as(Op.REQUIRE, NUMBER)),
    _("team", "member", "The team that a player is in", _team),
    _(
        "members",
        "team",
        "Its players, in seat order",
        _as(Op.RELATED, PLAYER.listed, name=MEMBERS),
    ),
    _("name", "piece", "The row of the table that it is from", lambda _, piece: row_of(piece)),
    _("owner", "piece", "The player that it belongs to", _as(Op.READ, PLAYER, name=model.OWNER)),
    _("holder", "piece", "The player whose zone it is in", _as(Op.HOLDER, PLAYER)),
    _("row", "square", "Its row, from 1 at the top", _as(Op.COORDINATE, NUMBER, 0)),
    _("column", "square", "Its column, from 1 at the left", _as(Op.COORDINATE, NUMBER, 1)),
)
