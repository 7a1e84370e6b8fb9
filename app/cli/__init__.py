"""The `rulewright` command. It imports only what the command that was typed needs."""

import gc
import sys
from collections.abc import Sequence

from rulewright.cli.errors import exit_status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, by default the process's own, and give its exit status."""
    # The graph is many small objects that live to the end, and collecting often only rescans them.
    gc.set_threshold(50_000)
    status = exit_status(_run, list(sys.argv[1:] if arguments is None else arguments))
    if arguments is None:
        gc.freeze()  # Python collects once more as it exits
    return status


def _run(arguments: list[str]) -> None:
    match arguments:
        # This is run after every edit and has nothing to parse. Typer would add half to its time.
        case ["check", game] if not game.startswith("-"):
            from rulewright.cli.check_report import report

            sys.exit(report(game))
        case _:
            from rulewright.cli.application import COMMANDS, application

            named = COMMANDS.keys() & arguments[:1]
            application(named or COMMANDS)(arguments, prog_name="rulewright")
