"""From Lark's parse tree to expression nodes. A rule of the grammar is a method, or in `FORMS`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, get_origin

from lark import Token, Tree

from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.forms import FORMS
from rulewright.dsl.syntax.indentation import relocate
from rulewright.dsl.syntax.tree import Expression

PLACEHOLDER = re.compile(r"(?<!\{)\{([^\W\d][^{}]*)\}(?!\})")
_BRACES = re.compile(r"(?<!\{)\{([^{}]+)\}(?!\})")
_SPELLINGS = {"=": "is", "==": "is", "!=": "is not", "<>": "is not"}
_LARGEST = 2**31 - 1


def unquote(token: Token | None) -> str | None:
    return None if token is None else token[1:-1].replace('\\"', '"')


def without_notes(items: Sequence[Any]) -> tuple[tuple[Any, ...], tuple[tree.Note, ...]]:
    notes = tuple(item for item in items if isinstance(item, tree.Note))
    return tuple(item for item in items if not isinstance(item, tree.Note)), notes


class ExpressionBuilder:
    def __init__(self, origin: Span, parse_value: Callable[[str, Span], Expression]) -> None:
        self.origin = origin
        self.parse_value = parse_value

    def build(self, node: Tree[Token]) -> Any:
        parts = [self.build(part) if isinstance(part, Tree) else part for part in node.children]
        span = self.origin if node.meta.empty else self.span_of(node.meta)
        if node.data in FORMS:
            return self.form(node.data, span, *parts)
        return getattr(self, node.data)(span, *parts)

    def form(self, rule: str, span: Span, *parts: Any) -> Any:
        sort, names, fixed = FORMS[rule]
        given, waiting = dict(fixed), iter(parts)
        for name in names:
            if name[0] != "*":
                given[name] = self._read(next(waiting), sort.fields[name])
                continue
            taken = islice(waiting, len(parts) - len(names) + 1)
            several = tuple(unquote(part) if type(part) is Token else part for part in taken)
            if name.endswith("+notes"):
                several, given["notes"] = without_notes(several)
            given[name[1:].removesuffix("+notes")] = several
        return sort(span, **given)

    def _read(self, part: Any, wanted: Any) -> Any:
        if wanted is bool:
            return bool(part)
        if part is None:
            return () if get_origin(wanted) is tuple else None
        if not isinstance(part, Token):
            return part.name if wanted is str and type(part) is tree.Name else part
        if wanted is int:
            return self.whole_number(part)
        if wanted == tree.Text | None:
            return self.text(self.span_of(part), part)
        if wanted in (tree.Name, tree.Name | None):
            return self.word(part)
        return unquote(part) if part.type == "STRING" else " ".join(part.split())

    def span_of(self, at: Any) -> Span:
        return relocate(self.origin, at.line, at.column, at.end_line, at.end_column)

    def word(self, token: Token) -> tree.Name:
        return tree.Name(self.span_of(token), str(token))

    def whole_number(self, token: Token) -> int:
        if len(token) > 10 or int(token) > _LARGEST:
            message = f"Numbers go up to {_LARGEST:,}."
            raise fault("number-too-large", message, self.span_of(token))
        return int(token)

    def gathered(self, _span: Span, *parts: Any) -> tuple[Any, ...]:
        return parts

    cell = arguments = gathered

    def text(self, span: Span, quoted: Token) -> tree.Text:
        parts: list[str | Expression] = []
        column = span.column + 1
        for at, typed in enumerate(_BRACES.split(quoted[1:-1])):
            part = typed.replace('\\"', '"')
            if at % 2:
                parts.append(
                    self._braces(part, span.source.span(span.line, column + 1, len(typed)))
                )
            elif part:
                parts.append(part)
            column += len(typed) + 2 * (at % 2)
        return tree.Text(span, tuple(parts))

    def _braces(self, inside: str, place: Span) -> str | Expression:
        """A bare number, such as a cost of `{2}`, is no formula."""
        typed = f"{{{inside}}}"
        if PLACEHOLDER.fullmatch(typed):
            return self.parse_value(inside, place)
        with suppress(RulesError):
            if not re.fullmatch(r"[-\s]*\d[\s\d,]*", inside):
                return tree.Braces(place, self.parse_value(inside, place), typed)
        return typed

    def each(self, span: Span, value: Expression, *loops: Any) -> Expression:
        for name, source in reversed([*zip(loops[::2], loops[1::2], strict=True)]):
            value = tree.Each(span, value, self.word(name), source)
        return value

    def bracketed(self, span: Span, inner: Expression) -> Expression:
        return inner.replaced(span=span)

    def binary(self, span: Span, left: Expression, sign: Token, right: Expression) -> Expression:
        operator = " ".join(sign.split())
        return tree.Binary(span, _SPELLINGS.get(operator, operator), left, right)

    def is_(self, span: Span, left: Expression, *rest: Any) -> Expression:
        return tree.Binary(span, " ".join(filter(None, ("is", *rest[:-1]))), left, rest[-1])

    def facing(self, span: Span, piece: Expression, not_: Token | None, side: Token) -> Expression:
        up = (side.type == "FACE_UP") == (not_ is None)
        return tree.Unary(span, "is face up" if up else "is face down", piece)

    def refined(self, span: Span, subject: Expression, refinement: Expression) -> Expression:
        return refinement.replaced(span=span, subject=subject)

    def key(self, span: Span, end: Token, value: Expression) -> tree.Key:
        return tree.Key(span, end == "highest", value)

    def path(self, span: Span, *words: Token) -> tree.Name:
        return tree.Name(span, ".".join(words))

    def type(self, span: Span, name: Token, other: Token | None) -> tree.TypeName:
        return tree.TypeName(span, f"{name}/{other}" if other else str(name))

    def row_type(self, span: Span, kind: Token) -> tree.TypeName:
        return tree.TypeName(span, f"{kind} name")

    def list_type(self, span: Span, most: Token | None, element: tree.TypeName) -> tree.TypeName:
        if element.many:
            raise fault("list-of-lists", "A list cannot hold lists.", span)
        capacity = self.parse_value(most, self.span_of(most)) if most else None
        return tree.TypeName(span, element.name, True, capacity)
