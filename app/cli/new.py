"""`rulewright new`: a house rule or a small game to start from."""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.loading import load_rules
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.game import compiled_game
from rulewright.starters import start
from rulewright.terminal.streams import say
from rulewright.text import counted, pasteable


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file will be NAME.rules.")],
    of: Annotated[
        str | None,
        typer.Option("--of", metavar="GAME", help="Make it a house rule for this game or variant."),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option("--like", metavar="GAME", help="Start from a copy of this bundled game."),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option("--from", metavar="TABLE", help="Take its cards from this XLSX, ODS or CSV."),
    ] = None,
    sheet: Annotated[
        str, typer.Option("--sheet", metavar="SHEET", help="The sheet of that workbook to read.")
    ] = "",
) -> None:
    """Start a house rule, or without --of, a game."""
    if of and like:
        raise UsageError("`--of` makes a house rule and `--like` a whole game. Give one of them.")
    if table is not None and (of or like):
        raise UsageError("`--from` makes a game of its own. Leave out `--of` and `--like`.")
    if sheet and table is None:
        raise UsageError("`--sheet` goes with `--from`, which names the workbook.")
    path = start(name, say, of=of, like=like, table=table, sheet=sheet)
    if table is not None:
        _sum_up_table(path)
    say(f"Wrote {path}. Edit it in any text editor, then:")
    for command in ("check", "play"):
        say(f"  {pasteable(command, path)}")


def _sum_up_table(path: Path) -> None:
    """Bad cells are named now. The game stays, since it is the table that needs mending."""
    try:
        graph = compiled_game(load_rules(str(path))).graph()
    except RulesError:
        say(f"Wrote {path}. Mend these, and then run `{pasteable('check', path)}`.")
        raise
    cards = counted(sum(row.copies for row in graph.rows), "card", commas=True)
    say(f"Read {cards} in {counted(len(graph.rows), 'row', commas=True)}.")
