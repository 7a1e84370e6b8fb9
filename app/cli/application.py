"""The commands, as Typer knows them."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Annotated

import typer

from rulewright.terminal.streams import say

# Help imports all of these modules, so each leaves what is slow until its command runs.
COMMANDS = {
    "list": "listing:list_rules",
    "new": "new:new",
    "check": "check:check",
    "test": "test:run_tests",
    "play": "play:play",
    "run": "run:run",
    "replay": "replay:replay",
    "simulate": "simulate:simulate",
    "compare": "simulate:compare",
    "balance": "balance:balance",
    "tune": "balance:tune",
    "train": "train:train",
    "print": "printing:print_sheet",
    "graph": "printing:graph",
    "fmt": "fmt:fmt",
    "lsp": "lsp:lsp",
    "serve": "serve:serve",
    "export": "export:export",
}


def _say_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"Rulewright {version('rulewright')}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_say_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Options that come before any command."""


def application(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    """Only those commands are imported and built."""
    app = typer.Typer(
        help="Tabletop rules as text: write a house rule, play it, print it.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in commands:
        app.command(name)(resolve_name(f"rulewright.cli.{COMMANDS[name]}"))
    return app
