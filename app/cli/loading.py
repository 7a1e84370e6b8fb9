"""Loading the rules that a command's arguments ask for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulewright.api import load, require_players
from rulewright.cli.errors import BAD_OPTION
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.source import NOWHERE
from rulewright.errors import UsageError
from rulewright.interpreter.game import Rules
from rulewright.terminal.streams import complain


def load_rules(
    game: str,
    variants: Sequence[str] | None = None,
    settings: Sequence[str] | None = None,
    players: int | None = None,
    *,
    warn: bool = True,
) -> Rules:
    """Load what the shared options ask for, refuse a wrong `--players`, and show any warnings."""
    try:
        rules = load(game, variants or (), named_values(settings or ()))
    except RulesError as error:
        raise RulesError(map(as_typed, error.diagnostics)) from None
    if players is not None:
        require_players(rules, players)
    for warning in rules.warnings if warn else ():
        complain(f"{warning}\n")
    return rules


def named_values(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*(\S.*)", pair)):
            raise UsageError(f"`--set {pair}` needs a setting and a value: `--set name=value`.")
        settings[match[1]] = match[2]
    return settings


def as_typed(diagnostic: Diagnostic, option: str = "--set") -> Diagnostic:
    """A mistake in a `--set` has no file or line, so the message repeats the option."""
    if not (match := re.fullmatch(r"setting (\w+)", diagnostic.file)):
        return diagnostic
    message = f"{option} {match[1]}={diagnostic.span.source.text}: {diagnostic.message}"
    return replace(diagnostic, code=BAD_OPTION, message=message, span=NOWHERE)
