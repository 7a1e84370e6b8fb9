"""The lines that a `look` can have, and merging the looks of a game and its variants.

Looks stand apart from the other declarations, so no engine ever has them. Their values are read
and checked where they are drawn, in `codegen/looks`.
"""

from collections.abc import Iterable, Iterator, Sequence

from rulewright.dsl.diagnostics import Diagnostic, fault, suggestion, warning
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree

SLOTS = ("top left", "top right", "middle", "bottom left", "bottom", "bottom right")

TRAITS: dict[str, tuple[str, ...]] = {
    "shape": ("card", "tile", "token", "hexagon", "die", "none"),
    **dict.fromkeys(("size", "colour", "icon", "picture", "pips", "faces"), ()),
    **dict.fromkeys(("title", "subtitle", *SLOTS, "text", "hide"), ()),
    "back": ("none",),
    "spread": ("fan", "row", "piles", "stack", "none"),
    **dict.fromkeys(("back colour", "back icon", "back picture", "back text"), ()),
    **dict.fromkeys(("wall colour", "copies", "bring"), ()),
}
"""Each line, with the words that it takes if those are few."""

_SPELLINGS = {"color": "colour", "image": "picture", "center": "middle", "centre": "middle"}


def trait_named(typed: str, span: Span) -> str:
    words = typed.lower().replace("_", " ").replace("-", " ").split()
    trait = " ".join(_SPELLINGS.get(word, word) for word in words)
    if trait not in TRAITS:
        hint = suggestion(trait, TRAITS, "It can have")
        raise fault("unknown-trait", f"A look has no `{typed}`.", span, hint)
    return trait


def table_of_looks(lines: Sequence[Sequence[tuple[str, Span]]]) -> Iterator[tree.Look]:
    """A look for each line under the headings, named in its first cell."""
    (first, place), *headings = lines[0]
    if first.lower() != "name":
        raise fault("looks-without-names", "The first column of `looks` is `name`.", place)
    columns = [trait_named(*heading) for heading in headings]
    for (name, span), *cells in lines[1:]:
        if not name or any(text for text, _ in cells[len(columns) :]):
            message = "Each row of `looks` has a name, and no more cells than there are headings."
            raise fault("ragged-looks", message, span)
        pairs = zip(columns, cells, strict=False)
        filled = tuple(tree.Cell(at, column, text) for column, (text, at) in pairs if text)
        yield tree.Look(span, name, cells=filled)


def is_about_looks(item: tree.Node) -> bool:
    return isinstance(item, tree.Look) or (isinstance(item, tree.Edit) and item.category == "look")


def merged(items: Iterable[tree.Node], problems: list[Diagnostic]) -> dict[str, tree.Look]:
    """A later look of one name changes the lines that it has. Looks never conflict."""
    looks: dict[str, tree.Look] = {}
    for item in filter(is_about_looks, items):
        new = item.new if isinstance(item, tree.Edit) else item
        if isinstance(item, tree.Edit) and item.verb in ("replace", "remove"):
            if item.verb == "remove" and item.path not in looks:
                message, hint = f"`{item.path}` has no look.", suggestion(item.path, looks)
                problems.append(warning("no-effect", message, item.span, hint))
            looks.pop(item.path, None)
        if isinstance(new, tree.Look):
            earlier = looks[new.name].cells if new.name in looks else ()
            cells = {cell.column: cell for cell in (*earlier, *new.cells)}
            looks[new.name] = new.replaced(cells=tuple(cells.values()))
    return looks
