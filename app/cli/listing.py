"""`rulewright list`: the bundled games, or all that a house rule can hook in one game."""

from typing import Annotated

import typer

from rulewright.cli.loading import load_rules
from rulewright.cli.options import Json, OptionalGame, Players, Set, With
from rulewright.errors import UsageError


def list_rules(
    game: OptionalGame = None,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    find: Annotated[
        str | None,
        typer.Option("--find", metavar="WORD", help="Show only the entries that have this word."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the bundled games, or what a house rule can change in GAME."""
    from rulewright import hooks
    from rulewright.cli import listing_layout as layout

    if game is None:
        if variants or settings:
            raise UsageError("--with and --set need a game: `rulewright list GAME --with ...`.")
        layout.show_catalogue(players, find or "", as_json=as_json)
    else:
        rules = load_rules(game, variants, settings, players)
        layout.show_hooks(rules, hooks.sections(rules, players), find or "", as_json=as_json)
