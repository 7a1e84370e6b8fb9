"""`rulewright replay`: a saved game, played again under the rules that it was saved with."""

from typing import Annotated

import typer

from rulewright.cli.options import Json
from rulewright.cli.outcome import Seat, Trace, require_seat, say_log, say_outcome
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.game import IllegalAnswer
from rulewright.saved_games import open_saved


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A saved game.")],
    then: Annotated[
        list[str] | None,
        typer.Option("--then", metavar="OPTION", help="Give one more answer. Repeatable."),
    ] = None,
    seat: Seat = None,
    trace: Trace = False,
    as_json: Json = False,
) -> None:
    """Show what happened in a saved game."""
    game, bots = open_saved(file)
    require_seat(seat, game.players)
    try:
        for option in then or ():
            game.choose(option)
    except IllegalAnswer as error:
        raise UsageError(error) from None
    except RulesError:
        if not as_json:
            say_log(game, seat, trace=trace)
        raise
    say_outcome(game, bots, seat, as_json=as_json, trace=trace)
