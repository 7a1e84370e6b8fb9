"""The chapters of the rulebook."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.diagram.outline import outline_of
from rulewright.codegen.diagram.svg import turn_flow
from rulewright.codegen.diagram.text import mermaid
from rulewright.codegen.english import words
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, Picture, Section, headed
from rulewright.codegen.printing.entries import entry
from rulewright.codegen.printing.examples import worked_examples
from rulewright.dsl.syntax import tree

_TALLEST_PICTURE = 760
_FEW_PIECES = 6


def context(book: Book) -> dict[str, object]:
    game, components = book.game(), book.components
    aim = [Line(text) for text in game.aim]
    house_rules = [headed(f"◆ {r.title}", [Line(r.reason)]) for r in game.house_rules]
    places = [
        Section("each-player", "What each player has", components.places("Player")),
        Section("the-table", "On the table", components.places("")),
    ]
    kinds = [*components.kinds(), *filter(None, places)]
    routines, phases = dict(book.routines), book.phases
    turn = [routines.pop("turn")] if "turn" in routines else []
    scoring = book.terms.scoring()
    examples, left_out = worked_examples(book.writer)
    book.warnings += left_out
    chapters = [
        Section("aim", "Aim", aim),
        Section("house-rules", "House rules in this game", house_rules),
        Section("components", "Components", sections=kinds),
        _setup(book),
        Section(
            "course",
            "The course of the game",
            pictures=_flow_pictures(book),
            sections=phases[book.setup_phases :],
        ),
        *(replace(section, title="A turn") for section in turn),
        Section("procedures", "Procedures", sections=list(routines.values())),
        Section("abilities", "Abilities", sections=list(book.ability_sections())),
        Section("scoring", "Scoring", scoring),
        Section("terms", "Terms", book.terms.glossary()),
        Section("examples", "Worked examples", sections=examples),
        Section("assumptions", "Assumptions", _assumptions(book)),
        Section("credits", "Credits", [Line(text) for text in game.credits]),
    ]
    return {"chapters": list(filter(None, chapters))}


def _setup(book: Book) -> Section:
    components, phases = book.components, book.phases[: book.setup_phases]
    chapter = Section("setup", "Set-up", components.starting_places())
    if len(phases) == 1:
        chapter.lines += phases[0].lines
        chapter.house_rule = phases[0].house_rule
    else:
        chapter.sections += phases
    chapter.lines += _added_pieces(book)
    figures = Section(
        "figures", "The numbers", components.setting_notes(), components.figure_tables()
    )
    chapter.sections += [figures] if figures else []
    return chapter


def _added_pieces(book: Book) -> list[Line]:
    """The game's own prose cannot know of them. Many are left to the tables of components."""
    lines = []
    for change in book.writer.ruleset.changes:
        edit, mark = change.edit, book.writer.amendments.title(change.variant)
        is_new = edit.category == "pieces" and change.was is None
        if is_new and (found := entry(book, edit.category, edit.path)):
            text = f"{found.lines[0].text} {found.lines[-1].text}"
            lines.append(Line(text, found.title, "bullet", house_rule=mark))
    return lines if len(lines) <= _FEW_PIECES else []


def _flow_pictures(book: Book) -> list[Picture]:
    """None if it would be a single box."""
    outline = outline_of(book.writer.flow)
    if sum(1 for top in (*outline.phases, *outline.rules.values()) for _ in top.walk()) < 2:
        return []
    svg = turn_flow(outline, tallest=_TALLEST_PICTURE)
    return [Picture("The order of play.", svg, mermaid(outline), "mermaid")]


def _assumptions(book: Book) -> list[Line]:
    lines: dict[str, Line] = {}
    for place, note in _assumed(book):
        text = book.writer.figures.prose(note.text)
        lines.setdefault(text, Line(text, place, "bullet"))
    if not lines:
        return []
    opening = "The sources do not settle these points. If your copy of the game does, it is right."
    return [Line(opening), *lines.values()]


def _assumed(book: Book) -> Iterator[tuple[str, tree.Note]]:
    """Each assumption that bears on this game, with the title of what it is about."""
    writer = book.writer
    for unit in writer.ruleset.units:
        yield from ((unit.title, note) for note in unit.notes if note.assumed)
    for change in writer.ruleset.changes:
        title = writer.amendments.title(change.variant)
        yield from ((title, note) for note in change.edit.notes if note.assumed)
    for declaration in filter(writer.flow.can_apply, writer.program.each(tree.Declaration)):
        notes = [n for n in tree.walk(declaration) if isinstance(n, tree.Note) and n.assumed]
        is_rule = getattr(declaration, "role", "") == "rule"
        if not notes or (is_rule and declaration.name not in writer.flow.routines):
            continue
        if isinstance(declaration, tree.Row):
            title = words.capitalised(writer.figures.program.kinds[declaration.kind.name].plural)
        else:
            title = writer.title(declaration)
        yield from ((title, note) for note in notes)
