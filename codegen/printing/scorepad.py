"""The score pad: a row for each part of the score, and a column for each player."""

from rulewright.codegen.english import names
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Row, Table, unlinked

_ROWS_ON_A_PAGE = 20


def context(book: Book) -> dict[str, object]:
    writer, score = book.writer, book.terms.defines["score"]
    labels = [
        (names.label_of(part), writer.amendments.at("part", f"score.{part.name}"))
        for part in score.parts
    ]
    modifiers = [(writer.title(m), writer.amendments.of(m)) for m in book.terms.modifiers(score)]
    labels += [("Score", writer.amendments.of(score))] if not labels and modifiers else []
    blanks = [""] * max(writer.figures.counts)
    rows = [
        Row([capitalised(writer.figures.prose(label)), *blanks], mark)
        for label, mark in (*labels, *modifiers, ("Total", ""))
    ]
    return {
        "pad": Table(["Player", *blanks], rows),
        "games": max(1, _ROWS_ON_A_PAGE // (len(rows) + 2)),
        "scoring": unlinked(book.scoring),
    }
