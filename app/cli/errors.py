"""How every command ends: a message on standard error and an exit status, never a traceback.

A command raises the errors that `_reported` knows, and prints none of them.
"""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.errors import UsageError
from rulewright.terminal.streams import complain, tolerate_any_encoding
from rulewright.text import harmless

FINE, FAULT, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130
BAD_OPTION = "bad-option"


class Failure(Exception):
    """The command could not do its job. The message is shown as it is."""


def status_of(diagnostics: Sequence[Diagnostic]) -> int:
    """A mistyped game or `--set` is wrong usage. Any other error is a fault in the rules."""
    errors = [d for d in diagnostics if d.severity == "error"]
    if not errors:
        return FINE
    return WRONG_USAGE if all(map(_was_typed, errors)) else FAULT


def exit_status(run: Callable[[list[str]], None], arguments: list[str]) -> int:
    tolerate_any_encoding()
    try:
        status = _reported(run, arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _abandon_stuck_output()
        if not isinstance(error, BrokenPipeError):
            complain(f"error: {error.filename or 'The output'}: {error.strerror or error}.")
        return FAULT
    return status


def _reported(run: Callable[[list[str]], None], arguments: list[str]) -> int:
    try:
        for argument in arguments:
            # Typer repeats a wrong argument in its own messages, as it was typed.
            if harmless(argument) != argument:
                raise UsageError(f"The argument {argument!r} holds a control character.")
        run(arguments)
    except SystemExit as leaving:
        return int(leaving.code or FINE)
    except RulesError as error:
        complain(error)
        return status_of(error.diagnostics) or FAULT
    except Failure as error:
        complain(error)
        return FAULT
    except Exception as error:
        # These are slow to import, and most commands have no other need of them.
        from rulewright.bots import BotError, UnknownBot
        from rulewright.interpreter.saves import SaveError

        if not isinstance(error, UsageError | UnknownBot | SaveError | BotError):
            raise
        complain(f"error: {error}")
        return FAULT if isinstance(error, SaveError | BotError) else WRONG_USAGE
    return FINE


def _was_typed(diagnostic: Diagnostic) -> bool:
    return not diagnostic.file and diagnostic.code in ("missing-file", BAD_OPTION)


def _abandon_stuck_output() -> None:
    """Python flushes once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
