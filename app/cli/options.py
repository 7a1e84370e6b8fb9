"""The arguments that commands share."""

from typing import Annotated

import typer

GAME_HELP = "A bundled name or a file, of a game or of a variant."
GameName = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP, show_default=False)]
OptionalGame = Annotated[str | None, typer.Argument(metavar="GAME", help=GAME_HELP)]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="VARIANT", help="Lay a house rule over the game. Repeatable."),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable."),
]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="How many play.")]
Json = Annotated[bool, typer.Option("--json", help="Write the result as JSON.")]
