"""`rulewright check`."""

import typer

from rulewright.cli.check_report import report
from rulewright.cli.options import GameName, Json, Players, Set, With


def check(
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    as_json: Json = False,
) -> None:
    """Find the mistakes in a game or house rule."""
    raise typer.Exit(report(game, variants or (), settings or (), players, as_json=as_json))
