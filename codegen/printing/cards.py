"""A reference of pieces and abilities, and cut-out cards for those that a variant has touched."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.kit.contents import Contents
from rulewright.codegen.kit.order import Order
from rulewright.codegen.kit.pieces import Piece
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
    return {"sections": sections, "cards": list(_cut_outs(book))}


def card_of(book: Book, piece: Piece, copies: int) -> Card:
    """A piece in words alone."""
    program = book.writer.program
    row = program.rows.get(piece.face.row)
    kind = program.kinds[piece.face.kind].label if row else "counter"
    facts = book.components.facts(row) if row else []
    lines, mark = _unmarked(piece.lines), piece.house_rule
    return Card(piece.label, capitalised(kind), facts, lines, mark, min(copies, _MOST_COPIES))


def _unmarked(lines: Sequence[Line]) -> list[Line]:
    return [replace(x, house_rule="", style="paragraph", lines=_unmarked(x.lines)) for x in lines]


def _cut_outs(book: Book) -> Iterator[Card]:
    """Those that the game's own kit lacks."""
    if book.writer.ruleset.changes:
        for item in Contents(book, Order(), since=book.beneath(0)).items:
            if item.piece and item.piece.house_rule:
                yield card_of(book, item.piece, item.copies)
