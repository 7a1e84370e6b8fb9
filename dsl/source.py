"""Texts, and places in them."""

import re
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(eq=False)
class Source:
    """One rules file or table. The loader sets `variant` once it knows whose file this is.

    `other_sheets` are those passed over, if this is a workbook's first for want of a name.
    A `literal` source is from a game saved before tables had comments, totals or usual headings:
    it is read as it was then, so that the game keeps its pieces. One that is `in_an_editor` is not
    mended if it was pasted, as its lines and columns must stay those of the editor.
    """

    name: str
    text: str = field(repr=False)
    variant: str | None = None
    encoding: str = "utf-8"
    other_sheets: tuple[str, ...] = ()
    literal: bool = False
    in_an_editor: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, line: int = 1, column: int = 1, length: int = 1) -> "Span":
        return Span(self, line, column, line, column + length)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a source. Lines and columns count from 1, and the end column is excluded."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def variant(self) -> str | None:
        return self.source.variant

    @property
    def source_line(self) -> str:
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    @property
    def text(self) -> str:
        """What the author typed here, as far as the end of the first line."""
        end = self.end_column - 1 if self.end_line == self.line else None
        return self.source_line[self.column - 1 : end].strip()

    def narrowed(self, name: str) -> "Span":
        """Just that name, if it is spelled out once on the first line."""
        start, pattern = self.column - 1, re.compile(rf"(?<![\w.]){re.escape(name)}(?![\w.])")
        found = list(pattern.finditer(self.source_line, start, start + len(self.text)))
        if len(found) != 1:
            return self
        return self.source.span(self.line, found[0].start() + 1, len(name))

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


NOWHERE = Source("", "").span()
