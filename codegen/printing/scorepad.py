"""The score pad: a row for each part of the score in each round, and a column for each player."""

from collections.abc import Iterator

from rulewright.codegen.english import names
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.english.usage import sides
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Row, Table, unlinked
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree

_ROWS_ON_A_PAGE = 20
_USUAL_ROUNDS, _MOST_ROUNDS = 12, 40


def context(book: Book) -> dict[str, object]:
    writer, score = book.writer, book.terms.defines["score"]
    labels = [
        (names.label_of(part), writer.amendments.at("part", f"score.{part.name}"))
        for part in score.parts
    ]
    modifiers = [(writer.title(m), writer.amendments.of(m)) for m in book.terms.modifiers(score)]
    labels += [("Score", writer.amendments.of(score))] if not labels and modifiers else []
    if rounds := writer.program.rounds:
        parts = list(zip(labels, map(rounds.is_banked, score.parts), strict=False))
        once = [label for label, is_banked in parts if rounds.banks and not is_banked]
        each = [label for label, _ in parts if label not in once]
        labels = [*_by_round(book, rounds, each), *once]
    labels = labels or [(f"Game {number}", "") for number in range(1, _USUAL_ROUNDS + 1)]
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


def _by_round(
    book: Book, rounds: typed.Rounds, parts: list[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    """As many rounds as the rules fix, or else about a page of them."""
    count = max(3, _USUAL_ROUNDS // max(1, len(parts)))
    for test in typed.joined_by(rounds.until, "or"):
        compared = sides(test, "is", ">=", ">")
        if compared and any(isinstance(used, tree.Rounds) for used in typed.uses(compared[0])):
            last = [value.value for value in book.writer.figures.known(compared[1]).values()]
            count = min(max(last, default=count) + bool(sides(test, ">")), _MOST_ROUNDS)
    name = names.label_of(rounds)
    for number in range(1, count + 1):
        for label, mark in parts if parts[1:] else [("", "")]:
            yield f"{name} {number}" + f": {label}" * bool(label), mark
