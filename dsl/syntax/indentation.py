"""Lark's `Indenter`, taught to continue long lines and to say where indentation goes wrong."""

import re
from collections.abc import Iterator

from lark import Token
from lark.indenter import DedentError, Indenter

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.source import NOWHERE, Span

_OWN_LINE = re.compile(r'[>|]|assume\s*"')
_NEVER_CONTINUED = {"COLON", "PROSE", "TABLE_ROW"}


def relocate(origin: Span, line: int, column: int, end_line: int, end_column: int) -> Span:
    """A place in a text that itself begins at `origin`."""
    shift = origin.column - 1
    return Span(
        origin.source,
        origin.line + line - 1,
        column + (shift if line == 1 else 0),
        origin.line + end_line - 1,
        end_column + (shift if end_line == 1 else 0),
    )


class Blocks(Indenter):
    """A line that is indented further continues the one above, unless that one ends in `:`."""

    NL_type = "_NL"
    OPEN_PAREN_types = ["LPAR", "LSQB"]  # noqa: RUF012 (Lark's interface)
    CLOSE_PAREN_types = ["RPAR", "RSQB"]  # noqa: RUF012
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    tab_len = 4

    def __init__(self) -> None:
        super().__init__()
        self.begin("", NOWHERE)

    def begin(self, text: str, origin: Span) -> None:
        self.text = text
        self.origin = origin
        self.line_tokens: list[Token] = []  # of the current line, with its continuations
        self.previous_line_tokens: list[Token] = []
        self.open_brackets: list[Token] = []

    def span(self, token: Token) -> Span:
        line, column = token.line or 1, token.column or 1
        return relocate(self.origin, line, column, line, column + max(1, len(token)))

    def at(self, line: int, column: int) -> Span:
        return relocate(self.origin, line, column, line, column + 1)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        yield from super().process(self._watched(stream))  # type: ignore[no-untyped-call]

    def handle_NL(self, token: Token) -> Iterator[Token]:  # noqa: N802
        margin = token.rsplit("\n", 1)[1]
        deeper = margin.count(" ") + margin.count("\t") * self.tab_len > self.indent_level[-1]
        if self.paren_level or (deeper and self._continues(token)):
            return
        self.previous_line_tokens, self.line_tokens = self.line_tokens, []
        try:
            yield from super().handle_NL(token)
        except DedentError:
            raise fault(
                "uneven-indent",
                "This line does not line up with any line above it.",
                self.at(token.end_line or 1, len(margin) + 1),
                "Indent the lines of one block alike. A tab counts as four spaces.",
            ) from None

    def _continues(self, newline: Token) -> bool:
        if not self.line_tokens:
            return False
        ends_line = self.line_tokens[-1].type in _NEVER_CONTINUED
        return not ends_line and not _OWN_LINE.match(self.text, newline.end_pos or 0)

    def _watched(self, stream: Iterator[Token]) -> Iterator[Token]:
        for token in stream:
            if token.type in self.OPEN_PAREN_types:
                self.open_brackets.append(token)
            elif token.type in self.CLOSE_PAREN_types and not self.open_brackets:
                raise fault("stray-bracket", f"This `{token}` closes nothing.", self.span(token))
            yield token
            if token.type in self.CLOSE_PAREN_types:
                self.open_brackets.pop()
            if token.type != self.NL_type:
                self.line_tokens.append(token)
