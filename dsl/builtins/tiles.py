"""Layouts of tiles, written with the operations on lists. A cell is a spot without its turn."""

from collections.abc import Sequence
from functools import partial, reduce

from rulewright.dsl.builtins.building import Surroundings, each, either, let, listing, where
from rulewright.dsl.conversions import row_of
from rulewright.dsl.graph.boards import SPOT_STEPS, Tiling
from rulewright.dsl.graph.expressions import (
    Expr,
    Op,
    arithmetic,
    constant,
    negation,
    test,
)
from rulewright.dsl.graph.types import NOTHING, NUMBER, SPOT, Type


def vacant(context: Surroundings, tiling: Tiling, tile: Expr, spot: Expr) -> Expr:
    """The spot, with a fault if another tile lies there."""
    table = _Table(context, tiling, tile)
    others = Expr(Op.WITHOUT, table.laid.type, tile.span, (table.laid, listing(tile)))
    cells = each(context, others, lambda other: table.cell(table.spot(other)))
    free = either(test(Op.CONTAINS, cells, table.cell(spot)), table.number(NOTHING, SPOT), spot)
    return Expr(
        Op.REQUIRE, SPOT, spot.span, (free,), name="Another tile already lies at this spot."
    )


def fits(context: Surroundings, tiling: Tiling, tile: Expr) -> Expr:
    table = _Table(context, tiling, tile)

    def spots(row: Expr, cells: Expr) -> Expr:
        around = each(context, cells, lambda cell: listing(*table.beside(cell)))
        unique = Expr(Op.UNIQUE, around.type, tile.span, (around,))
        free = where(context, unique, lambda cell: negation(test(Op.CONTAINS, cells, cell)))
        key = context.temporary(NUMBER, tile.span)
        in_order = Expr(Op.SORT, free.type, tile.span, (free, key), key.value)
        open_ = Expr(Op.OR_ELSE, free.type, tile.span, (in_order, listing(table.number(0))))
        return each(context, open_, partial(table.spots_in, row, cells))

    return let(context, [row_of(tile), table.cells()], spots)


def sides(context: Surroundings, tiling: Tiling, tile: Expr, spot: Expr | None) -> Expr:
    table = _Table(context, tiling, tile)

    def edges(held: Expr) -> Expr:
        facts = [row_of(held), table.turn(spot or table.spot(held))]
        return let(context, facts, lambda *given: listing(*table.edges(*given)))

    return let(context, [tile], edges)


def beside(context: Surroundings, tiling: Tiling, tile: Expr, edge: Expr | None = None) -> Expr:
    """The tiles next to one in the layout: all, or those across an edge of that sort."""
    table = _Table(context, tiling, tile)

    def found(held: Expr, cells: Expr) -> Expr:
        near = [table.tile_in(cells, cell) for cell in table.beside(table.cell(table.spot(held)))]
        if edge:
            none, turn = table.number(NOTHING, tile.type), table.turn(table.spot(held))
            across = zip(table.edges(row_of(held), turn), near, strict=True)
            near = [either(test(Op.EQUAL, own, edge), other, none) for own, other in across]
        nowhere = Expr(Op.LIST, table.laid.type, tile.span)
        return either(test(Op.CONTAINS, table.laid, held), listing(*near), nowhere)

    return let(context, [tile, table.cells()], found)


class _Table:
    def __init__(self, context: Surroundings, tiling: Tiling, tile: Expr) -> None:
        self.context, self.tiling, self.span = context, tiling, tile.span
        self.laid = Expr(Op.READ, tile.type.listed, tile.span, name=tiling.name)

    def number(self, value: int, type_: Type = NUMBER) -> Expr:
        return constant(value, self.span, type_)

    def spot(self, tile: Expr) -> Expr:
        return Expr(Op.READ, SPOT, self.span, (tile,), name=self.tiling.spot)

    def cell(self, spot: Expr) -> Expr:
        return arithmetic(Op.DIVIDE, spot, self.number(4))

    def turn(self, spot: Expr) -> Expr:
        return arithmetic(Op.MODULO, spot, self.number(4))

    def cells(self) -> Expr:
        return each(self.context, self.laid, lambda tile: self.cell(self.spot(tile)))

    def beside(self, cell: Expr) -> list[Expr]:
        return [arithmetic(Op.ADD, cell, self.number(step)) for step in SPOT_STEPS]

    def tile_in(self, cells: Expr, cell: Expr) -> Expr:
        position = Expr(Op.POSITION, NUMBER.maybe, self.span, (cells, cell))
        at = arithmetic(Op.OR_ELSE, position, self.number(0))
        return Expr(Op.INDEX, self.laid.type.element, self.span, (self.laid, at))

    def printed(self, row: Expr) -> list[Expr]:
        names, type_of = self.tiling.sides, self.context.type_of
        return [Expr(Op.PRINTED, type_of(name), self.span, (row,), name=name) for name in names]

    def edges(self, row: Expr, turn: Expr) -> list[Expr]:
        """What faces north, east, south and west."""
        printed = facing = self.printed(row)
        for quarters in (1, 2, 3):
            turned = test(Op.EQUAL, turn, self.number(quarters))
            facing = [either(turned, printed[way - quarters], facing[way]) for way in range(4)]
        return facing

    def spots_in(self, row: Expr, cells: Expr, cell: Expr) -> Expr:
        """One for each turn that matches, leaving out those that look like a smaller turn."""
        context, unturned = self.context, arithmetic(Op.MULTIPLY, cell, self.number(4))
        if not self.tiling.sides:
            return unturned.as_type(SPOT)
        north, east, south, west = self.printed(row)
        halves = test(Op.AND, test(Op.EQUAL, north, south), test(Op.EQUAL, east, west))
        few = either(test(Op.EQUAL, north, east), self.number(0), self.number(1))
        most = either(halves, few, self.number(3))

        def matches(near: Sequence[Expr], turn: Expr) -> Expr:
            tests = [negation(test(Op.LESS, most, turn))]
            for way, (own, other) in enumerate(zip(self.edges(row, turn), near, strict=True)):
                theirs = self.edges(row_of(other), self.turn(self.spot(other)))[way - 2]
                is_open = test(Op.EQUAL, other, self.number(NOTHING, other.type))
                tests.append(test(Op.OR, is_open, test(Op.EQUAL, own, theirs)))
            return reduce(partial(test, Op.AND), tests)

        def spots(*near: Expr) -> Expr:
            turns = where(context, listing(*map(self.number, range(4))), partial(matches, near))
            return each(context, turns, lambda n: arithmetic(Op.ADD, unturned, n).as_type(SPOT))

        return let(context, [self.tile_in(cells, near) for near in self.beside(cell)], spots)
