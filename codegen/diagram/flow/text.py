"""An outline as Mermaid and as DOT. Names are numbered, so an author's text is only a label."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rulewright.codegen.diagram.flow.outline import Box, Outline
from rulewright.codegen.escaping import printable


class _Edge(NamedTuple):
    start: str
    end: str
    label: str = ""
    dotted: bool = False


class _Graph:
    """Each phase and rule is a group: a node for itself, then its steps and triggers."""

    def __init__(self, outline: Outline) -> None:
        tops = [*outline.phases, *outline.rules.values()]
        self.groups = [list(top.walk()) for top in tops]
        boxes = [box for group in self.groups for box in group]
        self.names = {id(box): f"n{at}" for at, box in enumerate(boxes, 1)}
        self.edges = [self._edge(a, b, "then") for a, b in pairwise(outline.phases)]
        for box in boxes:
            chain = pairwise([box, *box.steps])
            self.edges += [self._edge(a, b, b.manner) for a, b in chain]
            self.edges += [self._edge(box, t, t.manner, True) for t in box.triggers]
            self.edges += [
                self._edge(box, outline.rules[c.rule], c.manner, True) for c in box.calls
            ]

    def _edge(self, start: Box, end: Box, label: str, dotted: bool = False) -> _Edge:
        return _Edge(self.names[id(start)], self.names[id(end)], label, dotted)


def _label(box: Box) -> str:
    return printable(f"◆ {box.title} ({box.house_rule})" if box.house_rule else box.title)


def mermaid(outline: Outline) -> str:
    return "\n".join(_mermaid_lines(_Graph(outline))) + "\n"


def _mermaid_lines(graph: _Graph) -> Iterator[str]:
    shapes = {"phase": "([{}])", "rule": "[[{}]]", "step": "[{}]", "trigger": "{{{{{}}}}}"}
    yield "flowchart TD"
    yield "  classDef variant fill:#ffe9a8,stroke:#000,stroke-width:3px"
    for box in (box for group in graph.groups for box in group):
        label = re.sub(r"[^\w ,.'()◆-]|_", lambda match: f"#{ord(match[0])};", _label(box))
        node = graph.names[id(box)] + shapes[box.role].format(f'"{label}"')
        yield f"  {node}{':::variant' if box.house_rule else ''}"
    for edge in graph.edges:
        label = f"|{edge.label}|" if edge.label else ""
        yield f"  {edge.start} {'-.->' if edge.dotted else '-->'}{label} {edge.end}"


def dot(outline: Outline) -> str:
    return "\n".join(_dot_lines(outline, _Graph(outline))) + "\n"


def _dot_lines(outline: Outline, graph: _Graph) -> Iterator[str]:
    shapes = {"phase": "oval", "rule": "box, peripheries=2", "step": "box", "trigger": "hexagon"}
    yield "digraph rules {"
    yield f"  label={_dot_string(outline.title)}; labelloc=t;"
    for number, group in enumerate(graph.groups, 1):
        yield f'  subgraph cluster_{number} {{ label=""; color=gray;'
        for box in group:
            style = ', style=filled, fillcolor="#ffe9a8", penwidth=3' if box.house_rule else ""
            look = f"label={_dot_string(_label(box))}, shape={shapes[box.role]}{style}"
            yield f"    {graph.names[id(box)]} [{look}];"
        yield "  }"
    for edge in graph.edges:
        style = "dashed" if edge.dotted else "solid"
        yield f'  {edge.start} -> {edge.end} [label="{edge.label}", style={style}];'
    yield "}"


def _dot_string(text: str) -> str:
    escaped = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
