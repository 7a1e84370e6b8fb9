"""The player aid: all of the rules in the order of play, and then what is on the cards."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from rulewright.codegen.printing import strategies
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.box import Box
from rulewright.codegen.printing.course import Course
from rulewright.codegen.printing.document import Line, Section, cited_once, every_section

# About what two columns of the smallest type hold. The PDF then picks the size that really fits.
_LETTERS_IN_A_ROW, _ROWS_ON_A_PAGE = 84, 180
# An assumption that only says where a rule came from is of no help at the table.
_OF_SOURCES = re.compile(
    r"\b(rulebooks?|summary|sources?|sourced|reviews?|digests?|ours|our own|our guess|recalled"
    r"|published|fan-made|report|official|publisher)\b"
)


def context(book: Book, *, with_reference: bool = True) -> dict[str, object]:
    """Beside the pieces themselves, it needs no reference page."""
    automas = strategies.automas(book.writer)  # first, since they name terms
    course, box = Course(book, has_glossary=False, edit=_for_play), Box(book)
    phases = box.with_set_up(course.phases())
    scoring = course.unfolded(Section("scoring", "Scoring", book.scoring))
    other_rules, abilities = course.abilities() if with_reference else (course.other_rules(), [])
    contents = course.unfolded(box.contents())
    automas = list(map(course.unfolded, automas))
    if book.abilities and with_reference:
        contents.lines.append(Line("What the cards say is on the reference page.", style="bullet"))
    terms = Section("terms", "Terms", course.other_terms())
    aid = [
        Section("aim", "Aim", book.aim),
        contents,
        *phases,
        scoring,
        *automas,
        other_rules,
        terms,
    ]
    apart = (*abilities, *box.reference()) if with_reference else ()
    reference = [replace(section, apart=True) for section in apart]
    sections = [*filter(None, aid), *reference]
    for section in every_section(sections):
        section.lines = cited_once(section.lines)
    pages = math.ceil(_rows(sections) / _ROWS_ON_A_PAGE)
    return {"sections": sections, "pages": pages, "abridged": ""}


def _for_play(lines: list[Line]) -> list[Line]:
    kept = []
    for line in lines:
        text = line.text
        if line.made == "assumption" and not line.house_rule:
            sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
            text = " ".join(part for part in sentences if not _OF_SOURCES.search(part))
        if text or line.made != "assumption":
            kept.append(replace(line, text=text))
    return kept


def _rows(sections: Sequence[Section]) -> float:
    rows = 10.0
    for section in every_section(sections):
        rows += 2 + sum(2.5 + 1.3 * len(table.rows) for table in section.tables)
        rows += _rows_of(section.lines, _LETTERS_IN_A_ROW)
    return rows


def _rows_of(lines: Sequence[Line], room: int) -> float:
    rows = 0.0
    for line in lines:
        width = max(20, room - 4 * (line.style != "paragraph"))
        letters = len(" ".join([line.title, line.text, *(f"See {to.title}" for to in line.see)]))
        rows += math.ceil(letters / width) + 0.15 + _rows_of(line.lines, width - 4)
    return rows
