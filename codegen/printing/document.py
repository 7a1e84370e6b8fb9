"""What a template is given. All text here is plain: a template's format escapes it.

`house_rule` is everywhere the title of the variant behind something, or empty for the game's own.
`about` is the part of the rules that something tells of, as an edit names it: `step turn.draw`.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

CORRECTION, ASSUMED = "◆ But now:", "Assumed:"
_NUMBER = r"(?<![\w.,-])\d+(?![\w-]|\.\d)"
_CARD_AREA = 44_000  # letters on a card, times the square of their size in points


class Mark(str):
    """The title of a variant, which knows how high in the stack that lies."""

    height = 0


def latest(*marks: str) -> str:
    """A line names one variant. Of several behind it, that is the one laid over the others."""
    return max(filter(None, marks), key=lambda mark: getattr(mark, "height", 0), default="")


@dataclass(frozen=True)
class Reference:
    anchor: str
    title: str
    house_rule: str = ""


@dataclass
class Line:
    """A paragraph, a numbered step or a bullet, with the `lines` that are indented under it.

    `made` tells prose from generated text, of which a `condition` opens a list. `terms` names the
    defines that it rests on, and `timing` is that of the trigger that it tells of, if any.
    `lead` is a start of `text`, such as "Once a game", that stays ahead of any opening added to it.
    """

    text: str = ""
    title: str = ""
    style: Literal["paragraph", "step", "bullet"] = "paragraph"
    number: int = 0
    house_rule: str = ""
    see: list[Reference] = field(default_factory=list)
    lines: list["Line"] = field(default_factory=list)
    made: Literal["prose", "assumption", "example", "sentence", "condition"] = field(
        default="prose", compare=False
    )
    terms: list[str] = field(default_factory=list, compare=False)
    key_terms: list[str] = field(default_factory=list, compare=False)
    timing: str = ""
    lead: str = field(default="", compare=False)
    about: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.text or self.lines or self.see or self.house_rule)

    def corrected(self, *corrections: str) -> None:
        """What is so now goes in the same line as what it corrects."""
        if fresh := [text for text in dict.fromkeys(corrections) if text not in self.text]:
            self.text += f" {CORRECTION} {' '.join(fresh)}"

    @property
    def runs(self) -> list[tuple[str, bool]]:
        """The text in stretches, each with whether it is bold: a number, or a new key term."""
        bold = [
            CORRECTION,
            _NUMBER,
            *(rf"(?<![\w{{]){re.escape(t)}(?![\w}}])" for t in self.key_terms),
        ]
        parts = re.split(f"({'|'.join(bold)})", self.text, flags=re.IGNORECASE)
        found, seen = [], set()
        for at, part in enumerate(parts):
            found.append((part, at % 2 == 1 and part.lower() not in seen))
            seen |= {part.lower()} & {term.lower() for term in self.key_terms}
        return [run for run in found if run[0]]

    @property
    def heading(self) -> str:
        """The title, closed with a full stop."""
        return self.title if self.title.endswith((".", "!", "?", ":")) else f"{self.title}."


@dataclass
class Row:
    cells: list[str]
    house_rule: str = ""
    about: str = field(default="", compare=False)


@dataclass
class Table:
    headings: list[str]
    rows: list[Row]

    def without(self, headings: Collection[str]) -> "Table":
        kept = [at for at, heading in enumerate(self.headings) if heading not in headings]
        rows = [replace(row, cells=[row.cells[at] for at in kept]) for row in self.rows]
        return Table([self.headings[at] for at in kept], rows)

    @property
    def wordy(self) -> list[bool]:
        """For each column, whether it holds words, to be set flush left, or only short figures."""
        return [
            at == 0 or any(len(row.cells[at]) > 6 for row in self.rows)
            for at in range(len(self.headings))
        ]


@dataclass
class Picture:
    """`source` is the same as text, in `language`, for a format that cannot hold a drawing."""

    caption: str
    svg: str
    source: str
    language: str = ""


@dataclass
class Section:
    """One that is `apart` belongs on a reference page, after the rest."""

    anchor: str
    title: str
    lines: list[Line] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)
    house_rule: str = ""
    apart: bool = False
    about: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.lines or self.tables or self.pictures or self.sections)


@dataclass
class HouseRule:
    title: str
    reason: str
    differences: list["Difference"] = field(default_factory=list)


@dataclass
class Difference:
    """`was` is empty for something new, and `now` for something that is gone."""

    title: str
    was: list[Line]
    now: list[Line]


@dataclass
class Card:
    title: str
    kind: str
    facts: list[str]
    lines: list[Line]
    house_rule: str
    copies: int = 1

    @property
    def type_size(self) -> float:
        """The size in points at which its text should fit a poker card."""
        texts = [*self.facts, *(line.title + line.text for line in every_line(self.lines))]
        letters = 2 * len(self.title) + 90 + sum(len(text) + 25 for text in texts)
        return round(min(10.5, math.sqrt(_CARD_AREA / letters)), 1)


@dataclass
class Game:
    """What heads every sheet."""

    name: str
    title: str
    players: str
    aim: list[str]
    notices: list[str]
    credits: list[str]
    house_rules: list[HouseRule]


def every_line(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from every_line(line.lines)


def every_section(sections: Sequence[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from every_section(section.sections)


def cited_once(lines: list[Line]) -> list[Line]:
    """Keeps the first cross-reference to each place, and any that is all that its line says."""
    seen: set[Reference] = set()
    for line in every_line(lines):
        line.see = [to for to in line.see if to not in seen or not line.text]
        seen.update(line.see)
    return lines


def unlinked(lines: Sequence[Line]) -> list[Line]:
    """Without the cross-references, for a sheet that lacks what they lead to."""
    return [replace(line, see=[], lines=unlinked(line.lines)) for line in lines]


def headed(title: str, lines: list[Line], house_rule: str = "", about: str = "") -> Line:
    """A bullet with a title, whose text is the first of `lines` if that is a paragraph."""
    line = Line(title=title, style="bullet", house_rule=house_rule, lines=lines, about=about)
    if lines and lines[0].style == "paragraph" and not lines[0].title:
        first, *rest = lines
        has_sequel = any(other.style == "paragraph" for other in rest)
        if not (first.lines and has_sequel) and not (
            first.lines and rest and first.made != "prose"
        ):
            line.made, line.terms, line.about = first.made, first.terms, about or first.about
            line.text, line.see, line.lines = first.text, first.see, first.lines + rest
            line.lead, line.house_rule = first.lead, latest(first.house_rule, house_rule)
    return line


def numbered(lines: list[Line]) -> list[Line]:
    """Numbers the steps at each level. A step that is alone there becomes a paragraph."""
    steps = [line for line in lines if line.style == "step"]
    for number, step in enumerate(steps, 1):
        step.number = number
    if len(steps) == 1:
        steps[0].style, steps[0].number = "paragraph", 0
    for line in lines:
        numbered(line.lines)
    return lines
