"""Things that have names, and finding them in a ruleset by the paths that variants use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rulewright.dsl.builtins import BuiltIn
from rulewright.dsl.graph.types import Type
from rulewright.dsl.program import Program
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.dsl.variants.ruleset import FLOWS, Ruleset


@dataclass(frozen=True)
class Entry:
    """`sort` is the word that `remove` would take, or `name`, `built-in`, `keyword` or `file`.

    `path` is its full name, and `holder` the rule, define or set of choices that it is part of.
    """

    sort: str
    path: str
    node: tree.Node | None = None
    holder: tree.Declaration | None = None
    type: Type | None = None
    about: BuiltIn | None = None


Entries = dict[str, Entry]


def declared(rules: Program | Ruleset, *sorts: str) -> Entries:
    return {entry.path: entry for sort in sorts for entry in _of_sort(rules, sort)}


def _of_sort(rules: Program | Ruleset, sort: str) -> Iterator[Entry]:
    if sort in ("step", "decision", "option"):
        for holder in (each for flow in FLOWS for each in rules.declared[flow].values()):
            for category, path, _, node in named_parts(holder):
                if category == sort:
                    yield Entry(sort, f"{holder.name}.{path}", node, holder)
        for found in rules.each(tree.Reaction) if sort == "decision" else ():
            yield Entry(sort, f"{found.name}.{found.answer.name}", found.answer, found)
    elif sort == "part":
        for define in rules.each(tree.Define):
            yield from (Entry(sort, f"{define.name}.{p.name}", p, define) for p in define.parts)
    elif sort == "priorities":
        for each in rules.each(tree.Strategy):
            yield from (Entry(sort, f"{each.name}.{plan.name}", plan, each) for plan in each.plans)
    elif sort == "choice":
        for choices in rules.each(tree.Choices):
            yield from (
                Entry(sort, f"{choices.name}.{m.name}", m, choices) for m in choices.members
            )
    else:
        # Reversed, so that the first of a grid's several drawings stands for it.
        for declaration in reversed(rules.declared.get(sort, {}).values()):
            yield Entry(sort, declaration.name, declaration)


def last_word(path: str) -> str:
    return path.rpartition(".")[2]


def name_span(node: tree.Node, path: str) -> Span:
    """Where a node's own name is written, or failing that its first line."""
    if isinstance(name := getattr(node, "name", None), tree.Name):
        return name.span
    span = node.span
    pattern = re.compile(rf"(?<!\w){re.escape(last_word(path))}(?!\w)")
    found = pattern.search(span.source_line, span.column - 1)
    if found and path:
        return span.source.span(span.line, found.start() + 1, len(found[0]))
    return span.source.span(span.line, span.column, len(span.text))
