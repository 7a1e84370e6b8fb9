"""The edits that would mend a mistake, for an editor to offer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.dsl.diagnostics import Diagnostic, closest
from rulewright.dsl.source import Span

_MEANT = re.compile(r"Did you mean `([^`]+)`\?")


class Fix(NamedTuple):
    """`text` takes the place of `span`, which lies on one line."""

    title: str
    span: Span
    text: str


def fixes_for(mistake: Diagnostic) -> Iterator[Fix]:
    span = mistake.span
    if mistake.rewrite:
        is_moved = mistake.rewrite.strip() == span.source_line.strip()
        title = "Line it up" if is_moved else f"Write `{mistake.rewrite.strip()}`"
        yield Fix(title, span.source.span(span.line, 1, len(span.source_line)), mistake.rewrite)
    elif mistake.code == "missing-colon":
        yield Fix("Add the `:`", span.source.span(span.line, span.column, 0), ":")
    elif (meant := _MEANT.search(mistake.hint)) and (wrong := _misspelt(mistake, meant[1])):
        yield Fix(f"Change to `{meant[1]}`", wrong, meant[1])


def _misspelt(mistake: Diagnostic, meant: str) -> Span | None:
    """Where the message's own word stands. A span can hold more, such as a whole edit."""
    span, quoted = mistake.span, re.findall(r"`([^`]+)`", mistake.message)
    words = [*quoted, *(word.strip("{}").rpartition(".")[2] for word in quoted)]
    if wrong := closest(meant, words):
        pattern = re.compile(rf"(?<!\w){re.escape(wrong)}(?!\w)")
        if found := pattern.search(span.source_line, span.column - 1):
            return span.source.span(span.line, found.start() + 1, len(wrong))
    return None
