"""An author's `>` lines."""

import re
from collections.abc import Iterable

from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of


def notes_of(node: tree.Node) -> list[tree.Note]:
    """Its own prose and assumptions: under its line, or in its body."""
    return [n for n in (*getattr(node, "notes", ()), *body_of(node)) if isinstance(n, tree.Note)]


def paragraphs(nodes: Iterable[tree.Node]) -> list[str]:
    """Lines run on. A bare `>` starts a new paragraph."""
    text = "\n".join(n.text for n in nodes if isinstance(n, tree.Note) and not n.assumed)
    return [part.replace("\n", " ").strip() for part in re.split(r"\n{2,}", text) if part.strip()]
