"""Writing scanned lines out again. No line is joined to another, or split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from rich.cells import cell_len

from rulewright.dsl.formatting.columns import aligned_grid, aligned_table, padded
from rulewright.dsl.formatting.lines import CLOSERS, OPENERS, Line
from rulewright.dsl.formatting.spacing import Spacing

INDENT = 2

_DRAWN = ("grid", "hex", "map", "track", "ring")


@dataclass
class _Written:
    line: Line
    indent: int
    text: str
    remark: str = ""


def laid_out(lines: Sequence[Line], spacing: Spacing) -> str:
    written = [_plain(line) for line in lines]
    solid = [each for each in written if each.line.role not in ("blank", "comment")]
    statements = _statements(solid)
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        if statement[0].line.role == "code":
            heads_block = bool(following and following[0].indent > statement[0].indent)
            _write_code(statement, spacing, heads_block)
    _write_rows(statements)
    _indent_comments_inside_statements(written)
    return "".join(f"{text}\n" for text in _without_spare_blanks(list(_with_remarks(written))))


def _plain(line: Line) -> _Written:
    text = line.text
    if line.role == "prose":
        words = text[1:]
        text = f">{words}" if words.startswith(" ") else f"> {words.lstrip()}".rstrip()
    return _Written(line, line.depth * INDENT, text)


def _statements(solid: Sequence[_Written]) -> list[list[_Written]]:
    statements: list[list[_Written]] = []
    for each in solid:
        if each.line.role != "continuation":
            statements.append([])
        statements[-1].append(each)
    return statements


def _write_code(statement: Sequence[_Written], spacing: Spacing, heads_block: bool) -> None:
    """A continuation keeps its distance from the first line, or its place under a bracket.

    It is pushed in far enough not to be taken for a statement, or for a line of the block below.
    """
    head = statement[0]
    tokens = [token for each in statement for token in each.line.tokens]
    ahead = dict(pairwise(tokens))
    brackets: list[tuple[int, int] | None] = []  # the first item's column, as typed and as written
    for each in statement:
        line, previous = each.line, None
        if each is not head:
            least = 0 if line.tokens[0].text in CLOSERS else INDENT * (1 + heads_block)
            each.indent = head.indent + max(least, line.margin - head.line.margin)
            if brackets and (item := brackets[-1]) and item[0] == line.margin:
                each.indent = item[1]
        each.text, each.remark = "", line.comment
        for token in line.tokens:
            if previous and spacing.is_spaced(previous, token, ahead.get(token)):
                each.text += " "
            if previous and previous.text in OPENERS:
                typed = line.margin + cell_len(line.text[: token.column - line.tokens[0].column])
                brackets[-1] = (typed, each.indent + cell_len(each.text))
            if token.text in OPENERS:
                brackets.append(None)
            elif token.text in CLOSERS:
                brackets.pop()
            each.text, previous = each.text + token.text, token


def _write_rows(statements: Sequence[Sequence[_Written]]) -> None:
    """The rows of one declaration line up, whatever notes or comments stand between them."""
    tables: list[tuple[Line, list[_Written]]] = []
    for first, *_ in statements:
        if first.line.depth == 0:
            tables.append((first.line, []))
        elif first.line.role == "row":
            tables[-1][1].append(first)
    for head, rows in tables:
        words = [token.text for token in head.tokens if token.text not in ("add", "replace")]
        align = aligned_grid if words and words[0] in _DRAWN else aligned_table
        for row, aligned in zip(rows, align([row.text for row in rows]), strict=True):
            row.text, row.remark = aligned


def _indent_comments_inside_statements(written: Sequence[_Written]) -> None:
    below = None
    for each in reversed(written):
        if each.line.role not in ("blank", "comment"):
            below = each
        elif below and below.line.role == "continuation":
            each.indent = below.indent


def _with_remarks(written: Sequence[_Written]) -> Iterator[str]:
    """Comments at the ends of neighbouring lines start in one column."""
    for _, group in groupby(written, lambda each: bool(each.remark)):
        run = [(" " * each.indent + each.text, each.remark) for each in group]
        width = max(cell_len(text) for text, _ in run)
        yield from (f"{padded(text, width)}  {remark}".rstrip() for text, remark in run)


def _without_spare_blanks(texts: list[str]) -> list[str]:
    kept = [text for text, above in zip(texts, ["", *texts], strict=False) if text or above]
    return kept[:-1] if kept and not kept[-1] else kept
