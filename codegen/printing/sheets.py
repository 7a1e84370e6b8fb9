"""The sheets that can be printed."""

from collections.abc import Callable
from pathlib import Path

from rulewright.codegen.kit.booklet import booklet
from rulewright.codegen.kit.contents import Contents
from rulewright.codegen.kit.order import Order
from rulewright.codegen.printing import cards, changes, rulebook, scorepad, summary
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.pdf import missing_glyphs, typeset
from rulewright.codegen.printing.rendering import filled
from rulewright.dsl import icons
from rulewright.dsl.diagnostics import Diagnostic, warning

Warnings = tuple[Diagnostic, ...]

CONTEXTS: dict[str, Callable[[Book], dict[str, object]]] = {
    "rulebook": rulebook.context,
    "summary": summary.context,
    "changes": changes.context,
    "cards": cards.context,
    "scorepad": scorepad.context,
}


def make(
    book: Book, sheet: str, format_: str, paper: str, templates: Path | None
) -> tuple[bytes, Warnings]:
    """The file, and warnings about what was left out of it."""
    context = {"game": book.game(), "paper": paper, "link": book.link, **CONTEXTS[sheet](book)}
    text = filled(sheet, format_, context, templates, book.looks)
    warnings = (*book.warnings, *_missing_icons(book, format_))
    if format_ != "pdf":
        return text.encode(errors="replace"), warnings
    return typeset(text), (*warnings, *missing_glyphs(text))


def make_kit(
    book: Book, since: Book | None, order: Order, format_: str, paper: str, templates: Path | None
) -> tuple[bytes, Warnings, dict[str, bytes]]:
    """The same, and for PNG, the files of a folder in place of the one."""
    contents = Contents(book, order, since)
    contents.refuse_faulty_looks()
    if format_ != "png":
        data, warnings = booklet(contents, format_, paper, templates)
        return data, (*book.warnings, *_missing_icons(book, format_), *warnings), {}
    from rulewright.codegen.kit.images import Album

    album = Album(contents)
    return b"", (*_missing_icons(book, format_), *album.warnings), album.files


def _missing_icons(book: Book, format_: str) -> Warnings:
    is_missed = format_ != "md" and book.looks.lack_icons
    return (warning("missing-icons", icons.MISSING),) * is_missed
