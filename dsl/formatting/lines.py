"""The lines of a file that parses: what each one is, and how deep it lies.

This follows `syntax/indentation.py`, but keeps the comments and line breaks that the parser drops.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulewright.dsl.syntax.indentation import Blocks
from rulewright.dsl.syntax.typography import letters_of

_TOKEN = r'"(?:\\"|[^"\n])*"|#.*|[^\W\d]{letter}*|[0-9]+|<=|>=|<>|!=|==|[^ \t]'
_ASSUMPTION = re.compile(r'assume\s*"')
OPENERS, CLOSERS = ("(", "["), (")", "]")

Role = Literal["blank", "comment", "prose", "row", "code", "continuation"]


class Token(NamedTuple):
    text: str
    line: int
    column: int

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        return self.line, self.column + len(self.text)


@dataclass
class Line:
    """`margin` is the width of the indentation as typed, and `depth` counts the blocks around it.

    A continuation has the depth of the line that it continues.
    """

    role: Role
    margin: int
    text: str
    depth: int = 0
    tokens: list[Token] = field(default_factory=list)
    comment: str = ""


def scan(text: str) -> list[Line]:
    lines: list[Line] = []
    margins, brackets, can_continue = [0], 0, False
    comments: list[Line] = []
    token = re.compile(_TOKEN.format(letter=letters_of(text)))
    for number, typed in enumerate(text.split("\n"), 1):
        content = typed.lstrip(" \t")
        indent = typed[: len(typed) - len(content)]
        margin = len(indent.replace("\t", " " * Blocks.tab_len)) if number > 1 else 0
        lines.append(line := Line("code", margin, content.rstrip()))
        if not content:
            line.role = "blank"
            continue
        if content.startswith("#"):
            line.role, line.comment = "comment", line.text
            comments.append(line)
            continue
        stands_alone = content[0] in ">|" or _ASSUMPTION.match(content)
        before = list(margins)
        if brackets or (can_continue and margin > margins[-1] and not stands_alone):
            line.role = "continuation"
        else:
            line.role = "prose" if content[0] == ">" else "row" if content[0] == "|" else "code"
            margins = [*(outer for outer in margins if outer < margin), margin]
        line.depth = len(margins) - 1
        _place_comments(comments, before, line.depth)
        comments, can_continue = [], False
        if line.role in ("code", "continuation"):
            line.tokens = [Token(m[0], number, m.start() + 1) for m in token.finditer(typed)]
            if line.tokens[-1].text.startswith("#"):
                line.comment = line.tokens.pop().text.rstrip()
            brackets += sum((t.text in OPENERS) - (t.text in CLOSERS) for t in line.tokens)
            can_continue = line.tokens[-1].text != ":"
    _place_comments(comments, margins, 0)
    return lines


def _place_comments(comments: list[Line], margins: list[int], next_depth: int) -> None:
    """A comment goes with the next line, unless it was indented as the end of the block above."""
    for comment in comments:
        margins = [margin for margin in margins if margin <= comment.margin]
        comment.depth = max(next_depth, len(margins) - 1)
