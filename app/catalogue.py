"""What is bundled, read from the opening lines of each file without compiling anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rulewright.dsl.source import Source
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.parser import parse_file
from rulewright.library import bundled

_WANTED = re.compile(r"^(?:(?:game|variant|notice|include)\b.*(?:\n[ \t]+\S.*)*|>.*)", re.MULTILINE)


@dataclass(frozen=True)
class Listing:
    """`game` is at the bottom of all that it builds on, and is its own name for a game."""

    name: str
    title: str
    game: str
    base: str | None
    players: tuple[int, ...]
    summary: str
    notices: tuple[str, ...]


def catalogue() -> list[Listing]:
    """Each game, followed by its variants."""
    items = {name: list(_opening_items(path)) for name, path in bundled().items()}
    headers = {
        name: item for name in items for item in items[name] if isinstance(item, tree.Header)
    }
    listings = []
    for name, header in headers.items():
        stack = [header]
        while (base := stack[-1].base) and base.name in headers and len(stack) <= len(headers):
            stack.append(headers[base.name])
        prose = [i.text for i in items[name] if isinstance(i, tree.Note) and not i.assumed]
        listings.append(
            Listing(
                name,
                header.title,
                stack[-1].name,
                header.base.name if header.base else None,
                next((lower.players for lower in stack if lower.players), ()),
                re.split(r"(?<=[.!?]) ", " ".join(prose))[0],
                tuple(i.text for i in items[name] if isinstance(i, tree.Remark)),
            )
        )
    return listings


def _opening_items(path: Path) -> Iterator[tree.Node]:
    text = "\n".join(_WANTED.findall(path.read_text(encoding="utf-8")))
    for item in parse_file(Source(path.name, text)).items:
        if isinstance(item, tree.Include) and (included := path.parent / item.path).is_file():
            yield from (i for i in _opening_items(included) if isinstance(i, tree.Remark))
        else:
            yield item
