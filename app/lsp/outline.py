"""A file's declarations, steps and decisions as a tree of symbols."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from lsprotocol import types
from lsprotocol.types import SymbolKind

from rulewright.assist.declared import last_word, name_span
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.report import Report
from rulewright.dsl.source import Source, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.builder import category_of
from rulewright.dsl.syntax.parser import parse_file
from rulewright.dsl.tables.reading import TableReader
from rulewright.lsp.positions import Positions

_KINDS = {
    **dict.fromkeys(("game", "variant", "phase"), SymbolKind.Module),
    **dict.fromkeys(("rule", "ability", "define", "measure", "example"), SymbolKind.Function),
    **dict.fromkeys(("trigger", "event", "reaction"), SymbolKind.Event),
    **dict.fromkeys(("modifier", "forbid", "allow"), SymbolKind.Operator),
    **dict.fromkeys(("attribute", "part", "rounds"), SymbolKind.Property),
    **dict.fromkeys(("state", "zone", "grid", "layout", "team"), SymbolKind.Variable),
    **dict.fromkeys(("choice", "option"), SymbolKind.EnumMember),
    **dict.fromkeys(("choices", "decision"), SymbolKind.Enum),
    **dict.fromkeys(("strategy", "automa"), SymbolKind.Interface),
    "priorities": SymbolKind.Enum,
    "setting": SymbolKind.Constant,
    "kind": SymbolKind.Class,
    "step": SymbolKind.Method,
}


def outline(source: Source, positions: Positions) -> list[types.DocumentSymbol]:
    """Lines with mistakes are left out."""
    with suppress(RulesError):
        items = TableReader(Report()).with_rows(parse_file(source).items, beneath=())
        return list(_symbols(items, positions))
    return []


def _symbols(
    nodes: Iterable[tree.Node], positions: Positions, *, nested: bool = False
) -> Iterator[types.DocumentSymbol]:
    for node in nodes:
        content = node.new or node if isinstance(node, tree.Edit) else node
        inner = list(_symbols(_parts(content), positions, nested=True))
        name, sort = _name_and_sort(node)
        if not name.strip():
            yield from inner
            continue
        label = getattr(content, "label", None) or getattr(content, "title", None)
        verb = node.verb if isinstance(node, tree.Edit) else ""
        named = positions.range(name_span(node, name))
        whole = positions.range(_without_trailing_lines(node.span))
        yield types.DocumentSymbol(
            name=last_word(name) if nested and sort != "priorities" else name,
            detail=f"{verb} {sort}".strip() + (f' "{label}"' if isinstance(label, str) else ""),
            kind=_KINDS.get(sort, SymbolKind.Object),
            range=types.Range(whole.start, max(whole.end, named.end)),
            selection_range=named,
            children=inner,
        )


def _parts(node: tree.Node) -> Iterator[tree.Node]:
    if isinstance(node, tree.Example):
        return iter(())
    return (part for part in tree.children(node) if not isinstance(part, tree.Expression))


def _name_and_sort(node: tree.Node) -> tuple[str, str]:
    if isinstance(node, tree.Header):
        return node.name, "variant" if node.base else "game"
    if isinstance(node, tree.Edit):
        return node.path, node.category
    if isinstance(node, tree.Choose | tree.Menu):
        return node.name.name, "decision"
    if isinstance(node, tree.Declaration | tree.Step | tree.Option):
        return node.name, "choice" if type(node) is tree.Declaration else category_of(node)
    return "", ""


def _without_trailing_lines(span: Span) -> Span:
    """The parser's span of a block runs on to where the next line starts."""
    lines, last = span.source.lines, min(span.end_line, len(span.source.lines))
    if last == span.end_line and lines[last - 1][: span.end_column - 1].strip():
        return span
    last -= last == span.end_line
    while last > span.line and lines[last - 1].strip()[:1] in ("", "#"):
        last -= 1
    return Span(span.source, span.line, span.column, last, len(lines[last - 1]) + 1)
