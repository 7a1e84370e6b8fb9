"""Where a space goes between two tokens of a line."""

from collections.abc import Sequence

from rulewright.dsl.formatting.lines import CLOSERS, OPENERS, Token
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


class Spacing:
    """Any word can be a name, so only the syntax tree tells `count(x)` from `not (x)`."""

    def __init__(self, items: Sequence[tree.Node]) -> None:
        self._applied: set[tuple[int, int]] = set()  # ends of what is called or indexed
        self._negated: set[tuple[int, int]] = set()  # starts of what follows a minus sign
        self._parameters: set[tuple[int, int]] = set()
        self._verbatim: list[Span] = []  # a look's values, such as `two-coins`
        for node in tree.walk(*items):
            if isinstance(node, tree.Look):
                self._verbatim += [
                    c.span for c in node.cells if c.span.source_line.strip()[0] != "|"
                ]
            elif isinstance(node, tree.Call):
                self._applied.add(_end(node.function.span))
            elif isinstance(node, tree.Do):
                self._applied.add(_end(node.rule.span))
            elif isinstance(node, tree.Index):
                self._applied.add(_end(node.subject.span))
            elif isinstance(node, tree.Unary) and node.operator == "-":
                self._negated.add(_start(node.operand.span))
            elif isinstance(node, tree.Parameter):
                self._parameters.add(_start(node.span))

    def is_spaced(self, left: Token, right: Token, following: Token | None) -> bool:
        """`following` comes after `right`, perhaps on the next line."""
        is_value = any(_start(span) <= left.start < _end(span) for span in self._verbatim)
        if is_value and "," not in (left.text, right.text):
            return left.end != right.start
        if left.text in (*OPENERS, ".") or right.text in (*CLOSERS, ".", ",", ":"):
            return False
        if left.text == "-" and right.start in self._negated:
            return False
        if (left.text, right.text) in (("yes", "/"), ("/", "no")):
            return False
        declares = following and (following.text == ")" or following.start in self._parameters)
        if right.text == "(" and declares:
            return False
        return not (right.text in OPENERS and left.end in self._applied)


def _start(span: Span) -> tuple[int, int]:
    return span.line, span.column


def _end(span: Span) -> tuple[int, int]:
    return span.end_line, span.end_column
