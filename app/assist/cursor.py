"""The word under the cursor, and the syntax around it, even if its line is only half typed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.source import Source, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.parser import DECLARATION_START, parse_file
from rulewright.dsl.syntax.typography import plain_signs

Trail = tuple[tree.Node, ...]  # from a line at the margin down to one node inside it

_QUOTED = re.compile(r'"(?:\\"|[^"\n])*+"')
_NOT_CODE = re.compile(rf"^[ \t]*[>|].*|{_QUOTED.pattern}|#.*", re.MULTILINE)
# Between them, these finish any line that breaks off in an expression.
_ENDINGS = (
    *("", ": do nothing", " to _", " from _", " = _", " chooses _ from _"),
    *(" times: do nothing", " with _", ' as ""', ' saying ""', " _ from _", ', _ as ""'),
    " in _",
)


class Cursor:
    """`lead` is the line up to the word, and `code` is that with each quoted text made `""`."""

    def __init__(self, source: Source, line: int, column: int, *, typing: bool = False) -> None:
        self.source, self.line = source, line
        self._lines = plain_signs(source.text).split("\n")
        text = self._lines[line - 1]
        words = (m for m in re.finditer(r"\w+", text) if m.start() <= column - 1 <= m.end())
        found = next(words, None)
        start, end = found.span() if found else (column - 1, column - 1)
        self.lead, self.word, self.rest = text[:start], text[start:end], text[end:]
        self.span = Span(source, line, start + 1, line, end + 1)
        self.code = _QUOTED.sub('""', self.lead)
        # What is being typed may look like a keyword so far: `in` on the way to `inlet`.
        self._stand_in = f"{self.word}_" if typing else self.word

    @property
    def opening(self) -> str:
        """The line at the margin under which the cursor lies."""
        return self._lines[self._first_line]

    @property
    def in_prose(self) -> bool:
        return self.lead.lstrip().startswith(">")

    @property
    def in_table(self) -> bool:
        return self.lead.lstrip().startswith("|")

    @property
    def in_quotes(self) -> bool:
        return '"' in self.code.replace('""', "").partition("#")[0] and not self.in_prose

    @property
    def in_braces(self) -> bool:
        return self.lead.rfind("{") > self.lead.rfind("}")

    @property
    def in_comment(self) -> bool:
        return "#" in self.code and not (self.in_quotes or self.in_prose or self.in_table)

    @property
    def trail(self) -> Trail:
        """Down to the `Name` at the cursor. It is empty if no name can stand there."""
        return self._reading[1]

    @property
    def mended(self) -> Source:
        """The whole file, with the cursor's line finished as in `trail`."""
        lines = [*self._lines[: self._first_line], self._reading[0], *self._lines[self._end_line :]]
        return Source(self.source.name, "\n".join(lines))

    @cached_property
    def _reading(self) -> tuple[str, Trail]:
        for text in self._readings():
            with suppress(RulesError):
                source = Source(self.source.name, "\n" * self._first_line + text)
                trail = trail_at(parse_file(source).items, self.line, self.span.column)
                if trail and isinstance(trail[-1], tree.Name):
                    return text, trail
        return "", ()

    @cached_property
    def _end_line(self) -> int:
        below = range(self.line, len(self._lines))
        return next((n for n in below if DECLARATION_START.match(self._lines[n])), below.stop)

    @cached_property
    def _first_line(self) -> int:
        starts = (n for n in range(self.line - 1, 0, -1) if DECLARATION_START.match(self._lines[n]))
        return next(starts, 0)

    def _readings(self) -> Iterator[str]:
        """The declaration as it is, then cut off at the line's end, then at the cursor."""
        above = "".join(f"{line}\n" for line in self._lines[self._first_line : self.line - 1])
        typed = above + self.lead + self._stand_in
        yield "\n".join([typed + self.rest, *self._lines[self.line : self._end_line]])
        for cut in dict.fromkeys([typed + self.rest, typed, f"{typed} else _"]):
            closed = _closed(cut)
            yield from (closed + ending for ending in _ENDINGS)


def trail_at(nodes: Sequence[tree.Node], line: int, column: int) -> Trail:
    """The nodes around a place. Of neighbours that both cover it, the later one is meant."""
    for node in reversed(nodes):
        span = node.span
        if (span.line, span.column) <= (line, column):
            # A node's span can stop short of its parts: a `saying`, or the body of an `else`.
            inner = trail_at(tree.children(node), line, column)
            if inner or (line, column) < (span.end_line, span.end_column):
                return (node, *inner)
    return ()


def _closed(text: str) -> str:
    """The text with its open braces, quotes and brackets closed."""
    code, quote, inside = _NOT_CODE.sub("", _hashes_hidden(text)).partition('"')
    _, brace, placeholder = inside.rpartition("}")[2].rpartition("{")
    return text + (f"{_closers(placeholder)}}}" if brace else "") + quote + _closers(code)


def _hashes_hidden(text: str) -> str:
    """A `#` in a quoted text that is still open starts no comment."""
    above, newline, last = text.rpartition("\n")
    code, quote, inside = _QUOTED.sub("", last).partition('"')
    return above + newline + code + quote + inside.replace("#", "")


def _closers(code: str) -> str:
    waiting: list[str] = []
    for sign in re.findall(r"[][()]", code):
        if sign in "([":
            waiting.append(")" if sign == "(" else "]")
        elif waiting:
            waiting.pop()
    return "".join(reversed(waiting))
