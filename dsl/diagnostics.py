"""The one type for everything we tell an author, and its one renderer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from rulewright.dsl.source import NOWHERE, Span

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_EXCERPT_WIDTH = 160


@dataclass(frozen=True)
class Diagnostic:
    """A fault or a warning. `code` names the kind of mistake; `related` adds other places.

    `rewrite` is the whole line as it was probably meant, for an editor to offer.
    """

    code: str
    message: str
    span: Span = NOWHERE
    hint: str = ""
    related: tuple[tuple[str, Span], ...] = ()
    severity: Literal["error", "warning"] = "error"
    rewrite: str = ""

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        lines = [f"{_place(self.span)}{self.severity}: {self.message}", *_excerpt(self.span)]
        for label, span in self.related:
            lines += [f"  {_place(span)}{label}", *_excerpt(span)]
        if self.hint:
            lines += [f"  {line}" for line in self.hint.split("\n")]
        return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", "\n".join(lines))


class RulesError(Exception):
    """The rules have a fault, found while loading them or during play."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_reading_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def fault(
    code: str,
    message: str,
    span: Span = NOWHERE,
    hint: str = "",
    related: Iterable[tuple[str, Span]] = (),
    rewrite: str = "",
) -> RulesError:
    return RulesError([Diagnostic(code, message, span, hint, tuple(related), rewrite=rewrite)])


def warning(code: str, message: str, span: Span = NOWHERE, hint: str = "") -> Diagnostic:
    return Diagnostic(code, message, span, hint, severity="warning")


def used_twice(name: str, span: Span, first: Span | None = None, hint: str = "") -> RulesError:
    related = [("first used here", first)] if first else []
    return fault("name-twice", f"The name `{name}` is used twice.", span, hint, related)


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    unique = {(d.file, d.line, d.column, d.message): d for d in diagnostics}
    return tuple(unique[key] for key in sorted(unique))


def closest(word: str, known: Iterable[str]) -> str | None:
    import difflib  # sound rules never need it

    by_folded = {name.casefold(): name for name in sorted(known) if name != word}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str], listing: str = "") -> str:
    """A "did you mean", or failing that the known names after `listing`, if one is given."""
    names = list(dict.fromkeys(known))
    if match := closest(word, names):
        return f"Did you mean `{match}`?"
    if listing and names:
        more = ["others"] if len(names) > 20 else []
        return f"{listing} {series([f'`{name}`' for name in names[:20]] + more)}."
    return ""


def series(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def counts_in_words(counts: Sequence[int]) -> str:
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]} to {counts[-1]}"
    return series([str(count) for count in counts], "or")


def _place(span: Span) -> str:
    return f"{span}: " if span.source.name else ""


def _excerpt(span: Span) -> list[str]:
    line = span.source_line.replace("\t", " ").rstrip()
    if not line:
        return []
    end = span.end_column if span.end_line == span.line else len(line) + 1
    cut = max(0, span.column - _EXCERPT_WIDTH + 40) if len(line) > _EXCERPT_WIDTH else 0
    shown = line[cut : cut + _EXCERPT_WIDTH]
    start = span.column - 1 - cut
    marks = "^" * max(1, min(end - span.column, len(shown) - start))
    number = f"{span.line:>5}"
    return [f"{number} | {shown}", f"{' ' * len(number)} | {' ' * start}{marks}"]
