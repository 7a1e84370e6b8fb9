"""Any one named part of the rules, written up so that it can be read apart from the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rulewright.codegen.english import things, words
from rulewright.codegen.english.figures import PLAYERS, by_count
from rulewright.codegen.english.prose import is_silent, notes_in
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line
from rulewright.codegen.printing.procedures import numbered
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of


@dataclass
class Entry:
    """`position` says where a step or phase comes. Bookkeeping is of no interest by itself."""

    title: str
    lines: list[Line]
    position: str = ""
    is_bookkeeping: bool = False


def entry(book: Book, category: str, path: str) -> Entry | None:
    """`None` if the rules have no such thing, or it cannot apply to this many players."""
    writer = book.writer
    owner, _, name = path.rpartition(".")
    found: tree.Node | None
    if category in ("step", "option"):
        found = writer.part(category, path)
    elif category in ("part", "choice"):
        whole = writer.declared["define" if category == "part" else "choices"].get(owner)
        members = getattr(whole, "parts", None) or getattr(whole, "members", ())
        found = next((member for member in members if member.name == name), None)
    else:
        found = writer.declared[category].get(path)
    form = next(
        (form for sort, form in _FORMS.items() if type(found).__name__ == sort.__name__), None
    )
    if found is None or form is None or not writer.flow.can_apply(found):
        return None
    return form(book, found, path)


def _body(line: Line) -> list[Line]:
    """A titled line without its title."""
    if not (line.text or line.see):
        return numbered(line.lines)
    return numbered([Line(line.text, see=line.see, lines=line.lines)])


def _place_of(book: Book, path: str) -> str:
    """`Reckoning: Cannons` for a step, and `Reckoning` for a rule or a decision."""
    writer = book.writer
    holder, step = writer.holder(path), writer.part("step", path)
    title = writer.title(holder)
    return f"{title}: {writer.title(step)}" if isinstance(step, tree.Step) else title


def _among(book: Book, siblings: list[Any], node: tree.Node) -> str:
    at = next(at for at, sibling in enumerate(siblings) if sibling is node)
    if len(siblings) == 1:
        return ""
    if at == 0:
        return f"Comes first, before {words.quoted(book.writer.title(siblings[1]))}."
    return f"Comes after {words.quoted(book.writer.title(siblings[at - 1]))}."


def _step(book: Book, step: tree.Step, path: str) -> Entry:
    holder = book.writer.holder(path)
    block = next(b for b in map(body_of, tree.walk(holder)) if any(node is step for node in b))
    lines = _body(book.procedures.step(step, book.procedures.place(holder)))
    position = _among(book, [node for node in block if isinstance(node, tree.Step)], step)
    return Entry(_place_of(book, path), lines or [Line("Nothing happens.")], position)


def _option(book: Book, option: tree.Option, path: str) -> Entry:
    place = book.procedures.place(book.writer.holder(path))
    line = book.procedures.option(option, path.rpartition(".")[0], place)
    menu = book.writer.decision(path.rpartition(".")[0])
    options = [node for node in body_of(menu) if isinstance(node, tree.Option)]
    rank = next(at for at, other in enumerate(options, 1) if other is option)
    return Entry(
        f"{_place_of(book, path)}: {line.title}",
        _body(line),
        f"The {words.ordinal(rank)} thing that may be chosen.",
    )


def _routine(book: Book, routine: tree.Routine, _path: str) -> Entry:
    lines, phases = book.procedures.routine(routine), book.writer.flow.phases
    position = _among(book, phases, routine) if routine.role == "phase" else ""
    is_idle = not lines and (routine.role == "event" or is_silent(routine.body))
    return Entry(book.writer.title(routine), lines or [Line("Nothing happens.")], position, is_idle)


def _trigger(book: Book, trigger: tree.Trigger, _path: str) -> Entry:
    target = trigger.target.name
    line = book.procedures.trigger(trigger, book.procedures.place(book.writer.holder(target)))
    when = f"{words.capitalised(trigger.timing)} {words.quoted(_place_of(book, target))}:"
    return Entry(book.writer.title(trigger), _body(line), when)


def _restriction(book: Book, ruling: tree.Restriction, _path: str) -> Entry:
    target = ruling.target.name
    line = book.procedures.restriction(ruling, book.procedures.place(book.writer.holder(target)))
    return Entry(f"{_place_of(book, target)}: {line.title}", _body(line))


def _setting(book: Book, setting: tree.Setting, _path: str) -> Entry:
    value = words.capitalised(by_count(book.writer.figures.named(setting.name)))
    return Entry(book.writer.title(setting), [Line(value)])


def _define(book: Book, define: tree.Define, _path: str) -> Entry:
    is_minor = not notes_in(tree.walk(define)) and define.name not in book.named_terms
    return Entry(book.writer.title(define), book.terms.meaning(define), is_bookkeeping=is_minor)


def _part(book: Book, part: tree.Part, path: str) -> Entry:
    define = book.terms.defines[path.partition(".")[0]]
    line = book.terms.part(define, part)
    return Entry(f"{book.writer.title(define)}: {line.title}", _body(line))


def _modifier(book: Book, modifier: tree.Modifier, _path: str) -> Entry:
    line, define = book.terms.modifier(modifier), book.terms.defines[modifier.target.name]
    return Entry(f"{book.writer.title(define)}: {line.title}", _body(line))


def _member(book: Book, member: tree.Member, _path: str) -> Entry:
    line = book.components.member(member, always=True)
    assert line
    holder = member.name.rpartition(".")[0]
    one = book.writer.figures.program.kinds.get(holder, PLAYERS).label
    opening = f"Each {one} has this." if holder else "This is on the table."
    is_quiet = member.role == "attribute" or any(flag.name == "quiet" for flag in member.flags)
    lines = [Line(f"{opening} {line.text}".strip())]
    return Entry(line.title, lines, is_bookkeeping=is_quiet and not notes_in(member.notes))


def _row(book: Book, row: tree.Row, _path: str) -> Entry:
    components, program = book.components, book.writer.figures.program
    zone = program.variables[program.rows[row.name].starts_in].label
    facts = [f"How many: {components.amount(row)}", *components.facts(row)]
    facts += [f"Called {words.quoted(components.label(row))}"] * _is_renamed(book, row)
    inside = "among" if words.is_plural(zone) else things.inside(zone)
    facts += [f"Starts {inside} {words.definite(zone)}"]
    title = f"{components.label(row)} ({program.kinds[row.kind.name].label})"
    return Entry(title, [Line(words.sentence(fact)) for fact in facts])


def _is_renamed(book: Book, row: tree.Row) -> bool:
    return f"{row.name}.label" in book.writer.amendments.figures


def _kind(book: Book, kind: tree.Kind, _path: str) -> Entry:
    noun = book.writer.program.kinds.get(kind.name, PLAYERS)
    one, many = noun.label, noun.plural
    lines = [Line(f"{words.capitalised(words.indefinite(one))} is a kind of piece.")]
    return Entry(words.capitalised(many), book.writer.prose(kind.notes) or lines)


def _choices(book: Book, choices: tree.Choices, _path: str) -> Entry:
    labels = series([things.label_of(member) for member in choices.members], "or")
    lines = [Line(words.sentence(labels)), *book.writer.prose(choices.notes)]
    return Entry(words.capitalised(things.label_of(choices).lower()), lines)


def _choice(_book: Book, choice: tree.Declaration, path: str) -> Entry:
    whole = spoken(path.partition(".")[0]).lower()
    return Entry(words.capitalised(things.label_of(choice)), [Line(f"A possible {whole}.")])


def _grid(book: Book, grid: tree.Grid, _path: str) -> Entry:
    if grid.size:
        line = book.components.plain_grid(grid)
        return Entry(line.title, _body(line))
    rows: dict[int, list[str]] = {}
    for square in grid.squares:
        walls = " (wall to the right)" * square.wall_right + " (wall below)" * square.wall_below
        rows.setdefault(square.row, []).append(square.code + walls)
    lines = [Line(f"Row {row}: {', '.join(codes)}.") for row, codes in rows.items()]
    return Entry(words.capitalised(things.label_of(grid)), lines)


def _seats(_book: Book, seats: tree.Seats, _path: str) -> Entry:
    return Entry("Seats", [Line(words.sentence(series(seats.names)))])


_FORMS: dict[type, Callable[[Book, Any, str], Entry]] = {
    tree.Step: _step,
    tree.Option: _option,
    tree.Routine: _routine,
    tree.Trigger: _trigger,
    tree.Restriction: _restriction,
    tree.Setting: _setting,
    tree.Define: _define,
    tree.Part: _part,
    tree.Modifier: _modifier,
    tree.Member: _member,
    tree.Row: _row,
    tree.Kind: _kind,
    tree.Choices: _choices,
    tree.Declaration: _choice,
    tree.Grid: _grid,
    tree.Seats: _seats,
}
