"""The chapters of the rulebook."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.diagram.flow.outline import outline_of
from rulewright.codegen.diagram.flow.svg import turn_flow
from rulewright.codegen.diagram.flow.text import mermaid
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.printing import changes, strategies
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.course import Course
from rulewright.codegen.printing.document import (
    Line,
    Picture,
    Section,
    cited_once,
    every_line,
    every_section,
)
from rulewright.codegen.printing.examples import WorkedExample, worked_examples
from rulewright.codegen.printing.figure_tables import figure_tables
from rulewright.dsl import typed
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.syntax import tree

_TALLEST_PICTURE, _FEWEST_BOXES = 620, 4
_EXAMPLES_SHARE = 0.2  # of all the text


def context(book: Book) -> dict[str, object]:
    ways_to_play = [*strategies.automas(book.writer), strategies.advice(book.writer)]  # name terms
    game, course = book.game(), Course(book, has_glossary=True)
    phases = course.phases()
    setup = _setup(book, phases.pop(0) if book.setup_phases else Section("setup", "Set-up"))
    scoring = course.unfolded(Section("scoring", "Scoring", book.scoring))
    other_rules, abilities = course.abilities()
    chapters = [
        Section("aim", "Aim", book.aim),
        _components(book),
        setup,
        Section("course", "The course of the game", pictures=_flow_pictures(book)),
        *phases,
        scoring,
        other_rules,
        *abilities,
        *ways_to_play,
        Section("terms", "Terms", course.other_terms()),
    ]
    house_rules = Section("house-rules", "House rules in this game", changes.introductions(book))
    chapters.insert(1, house_rules)
    for section in every_section(chapters):
        section.lines = cited_once(section.lines)
    chapters += [
        Section("assumptions", "Assumptions", _assumptions(book)),
        Section("credits", "Credits", [Line(text) for text in game.credits]),
    ]
    examples, left_out = worked_examples(book.writer, book.rules)
    book.warnings += left_out
    _add_examples(chapters, examples, course)
    return {"chapters": list(filter(None, chapters))}


def _components(book: Book) -> Section:
    """A kind has a section only if there is more to say of it than how many there are."""
    chapter = Section("components", "Components")
    for section in book.components.kinds():
        kind = section.anchor.removeprefix("kind-")
        section.lines += book.members.places(kind)
        section.tables = [book.components.beyond_abilities(t, kind) for t in section.tables]
        if section.lines[1:] or section.tables or section.pictures:
            chapter.sections.append(section)
        elif section.house_rule or not book.components.is_square(kind):
            chapter.lines.append(replace(section.lines[0], style="bullet"))
    places = [
        Section("each-player", "What each player has", book.members.places("Player")),
        Section("teams", "Teams", book.members.places(TEAM)),
        Section("the-table", "On the table", book.members.places("")),
    ]
    chapter.sections += filter(None, places)
    return chapter


def _setup(book: Book, chapter: Section) -> Section:
    components = book.components
    lines = [*components.starting_places(), *chapter.lines, *components.changed_pieces()]
    figures = Section(
        "figures", "The numbers", book.members.setting_notes(), figure_tables(components)
    )
    return replace(chapter, lines=lines, sections=[*chapter.sections, *filter(None, [figures])])


def _flow_pictures(book: Book) -> list[Picture]:
    """None if it would say no more than the headings do."""
    outline = outline_of(book.writer.flow)
    if (
        sum(1 for top in (*outline.phases, *outline.rules.values()) for _ in top.walk())
        < _FEWEST_BOXES
    ):
        return []
    svg = turn_flow(outline, tallest=_TALLEST_PICTURE)
    return [Picture("The order of play.", svg, mermaid(outline), "mermaid")]


def _size(lines: list[Line]) -> int:
    return sum(len(line.title) + len(line.text) for line in every_line(lines))


def _add_examples(chapters: list[Section], examples: list[WorkedExample], course: Course) -> None:
    """Each under its rule: a house rule's first, then one for each rule, as far as they fit."""
    sections = {section.anchor: section for section in every_section(chapters)}
    room = (
        sum(_size(section.lines) for section in sections.values())
        * _EXAMPLES_SHARE
        / (1 - _EXAMPLES_SHARE)
    )
    served: list[str] = []
    ranked: list[tuple[bool, int, int, str, Line]] = []
    for example in sorted(examples, key=lambda example: _size([example.line])):
        homes = [*map(course.home_of, example.anchors), "scoring" * (not example.anchors)]
        home = next(filter(None, homes), "house-rules" * bool(example.line.house_rule))
        ranked.append(
            (not example.line.house_rule, served.count(home), len(ranked), home, example.line)
        )
        served.append(home)
    for is_usual, _, _, home, line in sorted(ranked):
        if home in sections and (_size([line]) <= room or not is_usual):
            room -= _size([line])
            sections[home].lines = [*sections[home].lines, line]


def _assumptions(book: Book) -> list[Line]:
    """Those about the whole game, its pieces and its settings. The others stand by their rules."""
    lines = {line.text: line for line in _assumed(book)}
    opening = (
        "The sources do not settle these points, nor those marked “Assumed” beside a rule. "
        "If your copy of the game does, it is right."
    )
    is_assumed = any(note.assumed for _, notes in book.writer.ruleset.prose() for note in notes)
    return [Line(opening), *lines.values()] if lines or is_assumed else []


def _assumed(book: Book) -> Iterator[Line]:
    writer = book.writer

    def titled(title: str, lines: list[Line]) -> Iterator[Line]:
        return (replace(line, title=title, made="prose") for line in lines)

    def plainly(notes: tuple[tree.Note, ...] | list[tree.Note]) -> list[Line]:
        return [
            Line(writer.figures.prose(note.text), style="bullet") for note in notes if note.assumed
        ]

    for unit in writer.ruleset.units:
        yield from titled(unit.title, plainly(unit.notes))
    for change in writer.ruleset.changes:
        yield from titled(writer.amendments.title(change.variant), plainly(change.edit.notes))
    for declared in filter(writer.flow.can_apply, writer.program.each(tree.Declaration)):
        if isinstance(declared, typed.Row) and declared.notes:
            lines = book.components.of_table(
                plainly(declared.notes), declared.notes[0], declared.kind.name
            )
            yield from titled(capitalised(writer.program.kinds[declared.kind.name].plural), lines)
        elif isinstance(declared, typed.Setting):
            yield from titled(
                writer.title(declared), writer.assumptions(declared, [declared.value])
            )
        elif (
            isinstance(declared, typed.Routine)
            and declared.name in writer.flow.routines
            and not writer.is_printed(declared)
        ):
            yield from titled(
                writer.title(declared), writer.assumptions(declared, declared.body, declared)
            )
        elif isinstance(
            declared, tree.Kind | tree.Choices | tree.Grid | tree.Limit | tree.Requirement
        ) or (isinstance(declared, typed.Member) and not book.members.member(declared)):
            yield from titled(writer.title(declared), plainly(declared.notes))
