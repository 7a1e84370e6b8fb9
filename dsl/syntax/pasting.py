"""Rules as they arrive from a chat, a web page or a word processor."""

import re
from collections.abc import Iterator

from rulewright.dsl.diagnostics import Diagnostic, RulesError, warning
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.parser import parse_file
from rulewright.dsl.syntax.typography import without_invisibles

_SOFT_BREAKS = "\x0b\x85\u2028\u2029"
_SOFT_BREAK = re.compile(f"[{_SOFT_BREAKS}]")
CODE_FENCE = re.compile(r"^[ \t]*(```+|~~~+)[ \t]*[\w-]*[ \t]*$", re.MULTILINE)
_MARGIN = re.compile(r"^([ \t\u00a0]*)[^\s#]", re.MULTILINE)


def as_meant(source: Source) -> str:
    """The text without code fences, a margin throughout or unseen characters, and with soft line
    breaks as real ones. If that has more syntax mistakes than the text as it is, it stays as it is.
    """
    typed = source.text
    mended = _unindented(CODE_FENCE.sub("", without_invisibles(_SOFT_BREAK.sub("\n", typed))))
    if mended == typed:
        return typed
    breaks = len(_SOFT_BREAK.findall(typed))
    if breaks > typed.count("\n"):
        return mended
    # With a soft break, the text as it is parses well by losing a line to a comment.
    return min((mended, typed) if breaks else (typed, mended), key=_mistakes)


def swallowed_lines(source: Source) -> Iterator[Diagnostic]:
    """What looks like a line of its own, but is still part of a comment or of prose."""
    if not _SOFT_BREAK.search(source.text):
        return
    for number, line in enumerate(source.lines, 1):
        found = _SOFT_BREAK.search(line)
        before, after = (line[: found.start()], line[found.end() :]) if found else ("", "")
        if after.strip() and ("#" in before or before.lstrip().startswith(">")):
            yield warning(
                "soft-break",
                "What follows this soft line break is read as more of the comment or prose.",
                source.span(number, len(before) + 1, len(after) + 1),
                "Delete the break. If a new line was meant, press Enter in its place.",
            )


def _unindented(text: str) -> str:
    """A selection often starts at the first word, so the first line may lack the margin."""
    margins = [len(found[1]) for found in _MARGIN.finditer(text)]
    width = min(margins[1:] or margins, default=0)
    if margins and margins[0]:
        width = min(width, margins[0])
    return re.sub(rf"(?m)^[ \t\u00a0]{{1,{width}}}", "", text) if width else text


def _mistakes(text: str) -> int:
    """A mistake that loses a whole declaration weighs as much as all its words."""
    try:
        parsed = parse_file(Source("", text))
    except RulesError:
        return len(text)
    return len(parsed.problems) + len(parsed.lost_words)
