"""A reference of pieces and abilities, and cut-out cards for those that a variant has touched."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.kit.contents import Contents, Item
from rulewright.codegen.kit.order import Order
from rulewright.codegen.kit.pieces import REFERENCE
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Card, Line, unlinked

_MOST_COPIES = 36


def context(book: Book) -> dict[str, object]:
    abilities = {section.anchor: section for section in book.ability_sections()}
    sections = []
    for section in book.components.kinds():
        section.lines += book.members.places(section.anchor.removeprefix("kind-"))
        sections.append(section)
        if found := abilities.get(f"{section.anchor}-abilities"):
            section.sections.append(replace(found, lines=unlinked(found.lines)))
    changed = Contents(book, Order(), book.beneath(0)).items if book.writer.ruleset.changes else []
    return {"sections": sections, "cards": [c for c in in_words(book, changed) if c.house_rule]}


def in_words(book: Book, items: Iterable[Item]) -> list[Card]:
    """A card for each row. Whose a copy is, or for how many players, is left out."""
    program, found = book.writer.program, dict[str, Card]()
    for piece, copies in ((item.piece, item.copies) for item in items if item.piece):
        if piece.group == REFERENCE and piece.face.row in found:
            found[piece.face.row].lines = _unmarked(piece.lines)
        elif row := program.rows.get(piece.face.row):
            kind, lines = capitalised(program.kinds[piece.face.kind].label), _unmarked(piece.lines)
            new = Card(
                piece.face.label, kind, book.components.facts(row), lines, piece.house_rule, 0
            )
            card = found.setdefault(row.name, new)
            card.copies = min(card.copies + copies, _MOST_COPIES)
    return list(found.values())


def _unmarked(lines: Sequence[Line]) -> list[Line]:
    return [replace(x, house_rule="", style="paragraph", lines=_unmarked(x.lines)) for x in lines]
