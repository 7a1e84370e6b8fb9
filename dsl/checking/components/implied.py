"""The kinds, zones, rows and members that teams and boards bring with them.

They join the program's declarations, and not the ruleset's, so that no variant edits them alone.
"""

from collections.abc import Iterator

from rulewright.dsl import typed
from rulewright.dsl.checking.context import SPOT_TYPE, Context
from rulewright.dsl.diagnostics import used_twice
from rulewright.dsl.graph.model import TEAM, TEAMS
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.builder import category_of
from rulewright.dsl.syntax.tables import identifier


def imply(context: Context) -> None:
    for new in [*_of_teams(context), *_of_boards(context)]:
        old = context.declared[category_of(new)].setdefault(new.name, new)
        if old is not new and not isinstance(new, tree.Kind):
            context.problems += used_twice(new.name, new.span, old.span).diagnostics


def _of_teams(context: Context) -> Iterator[tree.Declaration]:
    for number, team in enumerate(context.program.each(tree.Team)):
        span = team.span
        if not number:
            yield tree.Kind(span, TEAM, members=())
            yield _member(team, "zone", TEAMS, TEAM, "numbered")
        cells = (tree.Cell(span, "label", team.label),) if team.label else ()
        kind, zone = tree.Name(span, TEAM), tree.Name(span, TEAMS)
        yield typed.Row(tree.Row(span, team.name, kind=kind, zone=zone, cells=cells))


def _of_boards(context: Context) -> Iterator[tree.Declaration]:
    program, grids, kinds = context.program, context.declared["grid"], context.declared["kind"]
    for layout in program.each(tree.Layout):
        if (kind := layout.kind.name) in kinds:
            zone = _member(layout, "zone", layout.name, kind, "numbered")
            yield zone.learn(label=layout.label)
            yield _member(layout, "state", f"{kind}.spot", SPOT_TYPE, "quiet")
    rows = list(program.each(tree.Row))
    towns: dict[str, typed.Row] = {}
    for grid in (grid for grid in program.each(tree.Grid) if grid.kind.name in kinds):
        if grid.shape == "map":
            towns |= {square.code: _town(square, grid) for square in _unlisted(grid, rows)}
        base = grids.get(grid.base.name) if grid.base else None
        if grid.shape == "links" and isinstance(base, tree.Grid):
            for end in ("from", "to"):
                yield _member(
                    grid, "attribute", f"{grid.kind.name}.{end}", f"{base.kind.name} name"
                )
    yield from towns.values()


def _member(cause: tree.Declaration, role: str, name: str, type_: str, *flags: str) -> typed.Member:
    span = cause.span
    member = tree.Member(span, name, role=role, type=tree.TypeName(span, type_), initial=None)
    return typed.Member(member, flags=tuple(tree.Name(span, flag) for flag in flags))


def _unlisted(grid: tree.Grid, rows: list[tree.Row]) -> list[tree.Square]:
    """The places that have no row. If the map's own author gave a table, those are slips."""
    own = [row for row in rows if row.kind.name == grid.kind.name]
    if any(row.span.variant == grid.span.variant for row in own):
        return []
    listed = {identifier(cell.text) for row in own if (cell := row.cell("code"))}
    listed |= {row.name for row in own}
    return [square for square in grid.squares if identifier(square.code) not in listed]


def _town(square: tree.Square, grid: tree.Grid) -> typed.Row:
    cells = tuple(tree.Cell(square.span, column, square.code) for column in ("label", "code"))
    return typed.Row(tree.Row(square.span, identifier(square.code), kind=grid.kind, cells=cells))
