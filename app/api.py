"""Loading rules from disk, for a number of players that they allow."""

import os
from collections.abc import Iterable, Mapping

from rulewright.dsl.diagnostics import counts_in_words
from rulewright.errors import UsageError
from rulewright.interpreter.game import QUICK_RETRACERS, Rules, compiled_game
from rulewright.library import DiskLibrary
from rulewright.storage import PathLike
from rulewright.thinking import fast_retracer
from rulewright.titles import title_of

QUICK_RETRACERS.append(fast_retracer)


def load(
    game: PathLike,
    variants: Iterable[PathLike] | PathLike = (),
    settings: Mapping[str, object] | None = None,
) -> Rules:
    """Read and check a game, or a variant with its game. Each is a bundled name or a path.

    A setting's value is a number, a bool, a list, or a `str` of rules text such as a choice's name.
    """
    listed = [variants] if isinstance(variants, str | os.PathLike) else variants
    return Rules(DiskLibrary(), os.fspath(game), [os.fspath(v) for v in listed], settings)


def require_players(rules: Rules, players: int) -> None:
    if players not in rules.players:
        counts = counts_in_words(rules.players)
        reasons = [unmet.message for unmet in compiled_game(rules).unmet.get(players, ())]
        refusal = f"{title_of(rules)} is for {counts} players, not {players}."
        raise UsageError(" ".join([refusal, *reasons]))
