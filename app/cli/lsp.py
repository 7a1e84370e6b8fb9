"""`rulewright lsp`: the language server that editors start."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rulewright.terminal.streams import complain, say


class Editor(StrEnum):
    VSCODE = "vscode"
    NEOVIM = "neovim"


def lsp(
    files: Annotated[
        Editor | None,
        typer.Option("--files", help="Only print the folder that holds this editor's plug-in."),
    ] = None,
    # Some editors add this to every server's command line.
    _stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,
) -> None:
    """Run the language server for an editor, on standard input and output."""
    if files:
        say(Path(__file__).parent.parent / "editors" / files)
        return
    if sys.stdin.isatty():
        complain("Waiting for an editor, which normally runs this command itself. Ctrl-D stops.")
    from rulewright.lsp.server import serve

    raise typer.Exit(serve())
