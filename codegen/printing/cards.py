"""A reference of pieces and abilities, and cut-out cards for those that a variant has touched."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Card, Line, every_line, unlinked
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree

_MOST_COPIES = 36


def context(book: Book) -> dict[str, object]:
    abilities = {section.anchor: section for section in book.ability_sections()}
    sections = []
    for section in book.components.kinds():
        section.lines += book.members.places(section.anchor.removeprefix("kind-"))
        sections.append(section)
        if found := abilities.get(f"{section.anchor}-abilities"):
            section.sections.append(replace(found, lines=unlinked(found.lines)))
    return {"sections": sections, "cards": list(_cut_outs(book))}


def _unmarked(lines: Sequence[Line]) -> list[Line]:
    return [replace(x, house_rule="", style="paragraph", lines=_unmarked(x.lines)) for x in lines]


def _cut_outs(book: Book) -> Iterator[Card]:
    components, writer = book.components, book.writer
    squares = {grid.kind.name for grid in writer.program.each(tree.Grid)}
    for kind, one in ((k.name, k.label) for k in writer.program.kinds.values()):
        for row in components.rows_of(kind) if kind not in squares else ():
            lines = unlinked(book.abilities.get(row.name, []))
            marks = [line.house_rule for line in every_line(lines)]
            marks += [
                writer.amendments.title(change.variant)
                for change in writer.ruleset.changes
                if change.edit.category == "ability" and change.edit.path.startswith(f"{row.name}.")
            ]
            copies = max(components.total_copies(row).values())
            if not any(marks):
                copies -= _copies_in_the_box(book, row)
            mark = writer.amendments.at("pieces", row.name) or next(filter(None, marks), "")
            if mark and copies > 0:
                face = (components.label(row), capitalised(one), components.facts(row))
                yield Card(*face, _unmarked(lines), mark, min(copies, _MOST_COPIES))


def _copies_in_the_box(book: Book, row: typed.Row) -> int:
    """How many the game already has with the same face."""
    box, now = book.beneath(0).components, book.components
    usual = box.program.rows.get(row.name)
    if usual is None:
        return 0
    was = usual
    is_alike = (box.label(was), box.facts(was)) == (now.label(row), now.facts(row))
    return max(box.total_copies(was).values()) if is_alike else 0
