"""Checking what is special to each shape of board, to layouts of tiles, and to teams."""

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.boards import Tiling
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.graph.types import PLAYER, TEXT
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree


def check_shape(context: Context, grid: tree.Grid) -> None:
    if grid.base:
        _check_base(context, grid, grid.base)
    drawn: set[str] = set()
    for square in grid.squares:
        first = grid.squares[0]
        if grid.shape != "squares" and (square.wall_right or square.wall_below):
            hint = "Leave it out, and test for it in the rules instead."
            raise fault("misdrawn", "Only a grid of squares has walls.", square.span, hint)
        is_astray = (square.row + square.column + first.row + first.column) % 2
        if grid.shape == "hexagons" and is_astray:
            hint = "Leave a blank between hexes, and put each row under the blanks of the last."
            raise fault("misdrawn", "This hex would overlap another.", square.span, hint)
        if grid.shape == "map" and square.code in drawn:
            message = f"`{square.code}` is on the map twice."
            raise fault("misdrawn", message, square.span, "Give each place its own name.")
        drawn.add(square.code)


def _check_base(context: Context, grid: tree.Grid, base: tree.Name) -> None:
    grids = context.declared["grid"]
    if base.name not in grids:
        raise context.unknown("board", base, grids, "The boards are")
    linking = grid.shape == "links"
    wanted = ("map",) if linking else ("squares", "hexagons")
    if any(g.name == base.name and g.shape not in wanted for g in context.program.each(tree.Grid)):
        message = f"Only a {'map' if linking else 'grid of squares or hexes'} has {grid.shape}."
        hint = "A grid has `corners` and `edges`, and a map has `links`."
        raise fault("wrong-board", message, base.span, hint)


def declare_layout(context: Context, layout: typed.Layout) -> None:
    kind, printed = layout.kind.name, context.program.printed
    sides = tuple(f"{kind}.{name.name}" for name in layout.matching)
    layout.learn(tiling=Tiling(name=layout.name, spot=f"{kind}.spot", sides=()))
    if kind not in context.program.kinds:
        raise context.unknown("kind of piece", layout.kind, context.program.kinds, "The kinds are")
    for name, side in zip(layout.matching, sides, strict=True):
        if side not in printed:
            own = [member.short_name for member in printed.values() if member.holder == kind]
            raise context.unknown("attribute", name, own, f"A {kind} has")
    types = {printed[side].type for side in sides}
    unfit = len(types) > 1 or any(type_.many or type_ == TEXT for type_ in types)
    if sides and (len(sides) != 4 or unfit):
        message = "Tiles match on four attributes of one type, which is no list or text."
        hint = "Name them clockwise from the top: `matching north, east, south, west`."
        raise fault("wrong-sides", message, layout.matching[0].span, hint)
    layout.learn(tiling=layout.tiling.replaced(sides=sides))


def check_team(operands: Operands, team: typed.Team) -> None:
    members = tree.ListOf(team.span, team.listed) if team.listed[1:] else team.listed[0]
    team.learn(members=operands.needing(PLAYER.listed, members, Names()))
    ruleset = operands.context.ruleset
    for row in (row for row in ruleset.each(tree.Row) if row.kind.name == TEAM):
        hint = "Declare it with `team`, or give this kind another name."
        raise fault("not-one-team", "In a game with teams, each Team is one.", row.span, hint)
    for header in (unit.header for unit in ruleset.units if unit.header.together):
        message, related = (
            "Players who play `together` have no teams.",
            [("it is here", header.span)],
        )
        raise fault("not-one-team", message, team.span, "Take out one or the other.", related)
