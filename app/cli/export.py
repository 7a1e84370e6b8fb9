"""`rulewright export`: the workbench as static files."""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.loading import load_rules, named_values
from rulewright.cli.options import OptionalGame, Players, Set, With
from rulewright.errors import UsageError
from rulewright.terminal.streams import complain, say


def export(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="A new one, or an earlier export."),
    ],
    game: OptionalGame = None,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
) -> None:
    """Write the workbench as a site that needs no install."""
    from rulewright.workbench.exporting import site
    from rulewright.workbench.exporting.playtest import playtest_of

    playtest = None
    if game is not None:
        load_rules(game, variants, settings, players)
        playtest = playtest_of(game, variants or (), named_values(settings or ()), players)
    elif variants or settings or players:
        raise UsageError("`--with`, `--set` and `--players` need a GAME.")
    site.export(output, playtest, complain)
    say(f"Wrote {output}. Put it on any web host, or try it with:")
    say(f'  python -m http.server --bind 127.0.0.1 --directory "{output}"')
    if playtest and playtest.files:
        say(f"Whoever opens it can read these files of yours: {', '.join(playtest.files)}")
