"""The sheets that can be printed."""

from collections.abc import Callable
from pathlib import Path

from rulewright.codegen.printing import cards, changes, rulebook, scorepad, summary
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.rendering import render
from rulewright.dsl.diagnostics import Diagnostic

CONTEXTS: dict[str, Callable[[Book], dict[str, object]]] = {
    "rulebook": rulebook.context,
    "summary": summary.context,
    "changes": changes.context,
    "cards": cards.context,
    "scorepad": scorepad.context,
}


def make(
    book: Book, sheet: str, format_: str, paper: str, templates: Path | None
) -> tuple[bytes, tuple[Diagnostic, ...]]:
    """The file, and warnings about what was left out of it."""
    context = {"game": book.game(), "paper": paper, **CONTEXTS[sheet](book)}
    data, warnings = render(sheet, format_, context, templates)
    return data, (*book.warnings, *warnings)
