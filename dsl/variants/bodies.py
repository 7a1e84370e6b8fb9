"""Finding and splicing the steps and options inside a body."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rulewright.dsl.syntax import tree

_Holder = TypeVar("_Holder", bound=tree.Node)
Trail = tuple[str, ...]


def body_of(node: tree.Node) -> tree.Block:
    body: tree.Block = getattr(node, "body", ())
    return body


def named_parts(
    holder: tree.Node, trail: Trail = (), decision: str = ""
) -> Iterator[tuple[str, str, Trail, tree.Statement]]:
    """Each step, decision and option inside: its category, its path, and the names around it.

    A path is `step`, `decision` or `decision.option`, however deep the thing lies.
    """
    for node in body_of(holder):
        inner = trail
        if isinstance(node, tree.Step | tree.Option):
            inner = (*trail, node.name)
            if isinstance(node, tree.Step):
                yield "step", node.name, inner, node
            else:
                yield "option", f"{decision}.{node.name}", inner, node
        elif isinstance(node, tree.Menu | tree.Choose):
            inner = (*trail, f"choice of {node.name.name}")
            yield "decision", node.name.name, inner, node
        menu = node.name.name if isinstance(node, tree.Menu) else decision
        yield from named_parts(node, inner, menu)


def names_made(holder: tree.Node) -> Iterator[tree.Name]:
    """The names that a body gives to the block it lies in. A step is no block of its own."""
    for node in body_of(holder):
        if isinstance(node, tree.Let | tree.Choose | tree.Menu | tree.Offer):
            yield node.name
        elif isinstance(node, tree.Step | tree.Parts):
            yield from names_made(node)


def bypasses_target(trigger: tree.Trigger) -> bool:
    """Whether its target can never run: it always stands in, and does not call the original."""
    calls = (node.rule.name for node in tree.walk(trigger) if isinstance(node, tree.Do))
    return trigger.timing == "instead of" and not trigger.when and trigger.target.name not in calls


def splice(
    holder: _Holder, old: tree.Node, new: Callable[[tree.Statement], Sequence[tree.Statement]]
) -> _Holder:
    """A copy of `holder` with the statements `new(old)` where `old` itself stood."""
    if not body_of(holder):
        return holder
    body: list[tree.Statement] = []
    for node in body_of(holder):
        body += new(node) if node is old else [splice(node, old, new)]
    return holder.replaced(body=tuple(body))
