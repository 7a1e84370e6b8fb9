"""Checking rules, and writing out every mistake that can be found without playing."""

from collections.abc import Sequence

from rulewright.cli.errors import FINE, status_of
from rulewright.cli.loading import load_rules
from rulewright.dsl.diagnostics import Diagnostic, RulesError, counts_in_words
from rulewright.dsl.source import Span
from rulewright.lint import lint
from rulewright.terminal.streams import complain, say, say_json
from rulewright.text import counted
from rulewright.titles import title_of


def report(
    game: str,
    variants: Sequence[str] = (),
    settings: Sequence[str] = (),
    players: int | None = None,
    *,
    as_json: bool = False,
) -> int:
    """Gives the exit status."""
    counts: tuple[int, ...] = ()
    rules = None
    try:
        rules = load_rules(game, variants, settings, players, warn=False)
    except RulesError as error:
        found = error.diagnostics
    else:
        counts = rules.players if players is None else (players,)
        found = lint(rules, counts)
    status = status_of(found)
    if as_json:
        diagnostics = [_as_data(diagnostic) for diagnostic in found]
        say_json({"ok": status == FINE, "players": counts, "diagnostics": diagnostics})
        return status
    for diagnostic in found:
        complain(f"{diagnostic}\n")
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    warnings = f", {counted(len(found) - errors, 'warning')}" if len(found) > errors else ""
    if rules and not errors:
        say(f"{title_of(rules)}, for {counts_in_words(counts)} players: no errors{warnings}.")
    else:
        complain(f"{counted(errors, 'error')}{warnings}.")
    return status


def _as_data(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        **_place(diagnostic.span),
        "related": [{"message": label, **_place(span)} for label, span in diagnostic.related],
    }


def _place(span: Span) -> dict[str, object]:
    place = {
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
        "source": span.source_line,
        "variant": span.variant,
    }
    return dict(place) if span.source.name else dict.fromkeys(place)
