"""Any one named part of the rules, written up so that it can be read apart from the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulewright.codegen.english import cast, names, nouns, occasions
from rulewright.codegen.english.figures import PLAYERS, by_count
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted, sentence
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.printing import strategies
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, numbered
from rulewright.codegen.printing.rounds import between_rounds
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import TEXT, YES_NO
from rulewright.dsl.inflection import indefinite, spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of, named_parts


@dataclass
class Entry:
    """`position` says where a step or phase comes. Bookkeeping is of no interest by itself."""

    title: str
    lines: list[Line]
    position: str = ""
    is_bookkeeping: bool = False


def entry(book: Book, category: str, path: str) -> Entry | None:
    """`None` if the rules have no such thing, or it cannot apply to this many players."""
    if category == "aim":
        return Entry("Aim", book.aim)
    found = find(book, category, path)
    if found is None or not book.writer.flow.can_apply(found):
        return None
    told = _in_play(book, found, path) or _in_the_box(book, found, path)
    if told and not told.lines and not book.writer.plain.literal:
        silenced = entry(book.literally, category, path)
        told.lines = silenced.lines if silenced else []
    if told and not (told.lines or told.is_bookkeeping):
        told.lines = [Line("Nothing happens.")]
    return told


def find(book: Book, category: str, path: str) -> tree.Node | None:
    declared, (owner, _, name) = book.writer.declared, path.rpartition(".")
    if category in ("step", "option"):
        holders = [h for h in book.writer.usage.holders.values() if path.startswith(f"{h.name}.")]
        parts = (
            n
            for h in holders
            for sort, at, _, n in named_parts(h)
            if (sort, f"{h.name}.{at}") == (category, path)
        )
        return next(parts, None)
    if category == "priorities":
        strategy, _, decision = path.partition(".")
        plans = getattr(declared["strategy"].get(strategy), "plans", ())
        return next((plan for plan in plans if plan.name == decision), None)
    if category in ("part", "choice"):
        whole = declared["define" if category == "part" else "choices"].get(owner)
        members = getattr(whole, "parts", None) or getattr(whole, "members", ())
        return next((member for member in members if member.name == name), None)
    return declared[category].get(path)


def _in_play(book: Book, node: tree.Node, path: str) -> Entry | None:
    writer, procedures, terms = book.writer, book.procedures, book.terms
    match node:
        case typed.Step():
            return _step(book, node)
        case typed.Option():
            holder = writer.usage.holder_of(path)
            line = procedures.option(node, procedures.place(holder))
            menu = next(
                n
                for n in tree.walk(holder)
                if isinstance(n, typed.Menu) and any(o is node for o in n.options)
            )
            title = f"{writer.title(holder)}: {line.title}"
            if node.span.variant and not any(
                c.was for c in writer.amendments.edits("option", path)
            ):
                return Entry(
                    title, numbered(procedures.added_option(menu, node, procedures.place(holder)))
                )
            is_moved = any(c.edit.verb == "move" for c in writer.amendments.edits("option", path))
            rank = next(at for at, other in enumerate(menu.options, 1) if other is node)
            position = f"It is offered {nouns.ordinal(rank)}." * is_moved
            return Entry(title, _body(line), position)
        case typed.Routine():
            position = _among(book, writer.flow.phases, node) if node.role == "phase" else ""
            return Entry(
                writer.title(node), procedures.routine(node), position, node.role == "event"
            )
        case typed.Trigger():
            line = procedures.trigger(node, is_near=False)
            voice = procedures.place(node).voice
            opening = occasions.around(voice, node.timing, node.laid_on, []).opening
            when = f"{capitalised(node.timing)} {quoted(_place_of(book, node.laid_on))}:"
            when = when if node.timing == "instead of" else Speaker().sentence(opening, ":")
            is_worded = any(x.made == "sentence" for x in _body(line)[:1])  # and so says when
            return Entry(line.title, _body(line), when * (line.made == "prose" and not is_worded))
        case typed.Reaction():
            windows = (t for h in _hookables(book) for t in h.hooks.before if t.reaction is node)
            return next((_in_play(book, window, path) for window in windows), None)
        case typed.Rounds():
            section = between_rounds(procedures, node)
            return Entry(section.title, section.lines)
        case typed.Automa():
            name = capitalised(names.label_of(writer.declared["strategy"][node.name]))
            seats = strategies.seating(writer, node.name)
            return Entry(f"{name} as an automa", seats) if seats else None
        case typed.Strategy():
            return Entry(node.title, strategies.lists(writer, node))
        case typed.Priorities():
            strategy = writer.declared["strategy"][path.partition(".")[0]]
            line = strategies.plan_of(writer, strategy.name, node)
            return Entry(f"{capitalised(names.label_of(strategy))}: {line.title}", _body(line))
        case typed.Restriction():
            holder = writer.usage.holder_of(node.target.name)
            line = procedures.restriction(node, procedures.place(holder), is_near=False)
            return Entry(f"{writer.title(holder)}: {line.title}", _body(line))
        case typed.Define():
            is_named = node.name in writer.voice.terms or paragraphs(tree.walk(node))
            return Entry(writer.title(node), terms.meaning(node), is_bookkeeping=not is_named)
        case typed.Part():
            define = terms.defines[path.partition(".")[0]]
            line, position = terms.part(define, node), _when_counted(book, define)
            return Entry(f"{writer.title(define)}: {line.title}", _body(line), position)
        case typed.Modifier():
            line = terms.modifier(node)
            position = _when_counted(book, node.define)
            return Entry(f"{writer.title(node.define)}: {line.title}", _body(line), position)
    return None


def _when_counted(book: Book, define: typed.Define) -> str:
    if define.name != "score":
        return ""
    is_running = book.writer.usage.is_score_read_in_play
    return "When you add up your score:" if is_running else "At the end of the game:"


def _in_the_box(book: Book, node: tree.Node, path: str) -> Entry | None:
    writer = book.writer
    match node:
        case typed.Setting():
            return Entry(
                writer.title(node), [Line(capitalised(by_count(writer.figures.named(path))))]
            )
        case typed.Member():
            line = book.members.member(node, always=True)
            return Entry(
                capitalised(names.label_of(node)),
                _body(line) if line else [],
                is_bookkeeping=not line,
            )
        case typed.Row():
            return _row(book, node)
        case typed.Grid():
            return _grid(book, node)
        case typed.Layout() | typed.Team():
            line = (
                book.members.team(node) if isinstance(node, typed.Team) else book.boards.line(node)
            )
            return Entry(line.title, _body(line))
        case tree.Kind():
            noun = writer.program.kinds.get(node.name, PLAYERS)
            told = Line(sentence(f"{indefinite(noun.label)} is a kind of piece"))
            return Entry(
                capitalised(noun.plural),
                writer.prose(node.notes) or [told],
                is_bookkeeping=not node.notes,
            )
        case tree.Choices():
            labels = series([names.label_of(member) for member in node.members], "or")
            return Entry(
                capitalised(names.label_of(node).lower()),
                [Line(sentence(labels)), *writer.prose(node.notes)],
            )
        case tree.Seats():
            return Entry("Seats", [Line(sentence(series(node.names)))])
        case tree.Limit():
            limits = {
                count: f"{graph.decision_limit:,}" for count, graph in writer.figures.graphs.items()
            }
            return Entry(
                "Length", [Line(f"A game is given up after {by_count(limits, ' decisions')}.")]
            )
        case tree.Declaration() if type(node) is tree.Declaration:
            whole = spoken(path.partition(".")[0]).lower()
            return Entry(capitalised(names.label_of(node)), [Line(f"A possible {whole}.")])
    return None


def _hookables(book: Book) -> Iterator[typed.Hookable]:
    inside = tree.walk(*book.writer.usage.holders.values())
    return (node for node in inside if isinstance(node, typed.Hookable))


def _body(line: Line) -> list[Line]:
    """A titled line without its title."""
    if not (line.text or line.see):
        return numbered(line.lines)
    body = Line(line.text, see=line.see, lines=line.lines, made=line.made, terms=line.terms)
    return numbered([replace(body, lead=line.lead)])


def _place_of(book: Book, target: cast.Target) -> str:
    """`Reckoning: Cannons` for a step, and `Reckoning` for a rule."""
    title = book.writer.title(book.writer.usage.holder_of(target.path))
    return f"{title}: {book.writer.title(target)}" if isinstance(target, typed.Step) else title


def _among(book: Book, siblings: Sequence[typed.Step | typed.Routine], node: tree.Node) -> str:
    at = next(at for at, sibling in enumerate(siblings) if sibling is node)
    if len(siblings) == 1:
        return ""
    if node.span.variant and not paragraphs(tree.walk(node)):
        timing, beside = ("after", siblings[at - 1]) if at else ("before", siblings[1])
        opening = occasions.around(book.writer.voice, timing, beside, []).opening
        return Speaker().sentence(opening, ":")
    if at == 0:
        return f"Comes first, before {quoted(book.writer.title(siblings[1]))}."
    return f"Comes after {quoted(book.writer.title(siblings[at - 1]))}."


def _step(book: Book, step: typed.Step) -> Entry:
    holder = book.writer.usage.holder_of(step.path)
    block = next(b for b in map(body_of, tree.walk(holder)) if any(node is step for node in b))
    place = book.procedures.place(holder)
    steps = [node for node in block if isinstance(node, typed.Step)]
    position = ""
    at = next(at for at, sibling in enumerate(steps) if sibling is step)
    if steps[1:]:
        timing, beside = ("before", steps[at + 1]) if steps[at + 1 :] else ("after", steps[at - 1])
        position = Speaker().sentence(
            occasions.around(place.voice, timing, beside, []).opening, ":"
        )
    return Entry(_place_of(book, step), _body(book.procedures.step(step, place)), position)


def _row(book: Book, row: typed.Row) -> Entry:
    components, program = book.components, book.writer.program
    zone = program.variables[row.starts_in].label
    facts = [f"How many: {components.amount(row)}", *components.facts(row)]
    if f"{row.name}.label" in book.writer.amendments.figures:
        facts.append(f"Called {quoted(components.label(row))}")
    facts.append(f"Starts {nouns.inside(zone)} {nouns.definite(zone)}")
    title = f"{components.label(row)} ({program.kinds[row.kind.name].label})"
    return Entry(title, [Line(sentence(fact)) for fact in facts])


def new_pieces(book: Book, row: typed.Row) -> Line:
    """A row in sentences. Its entry has a line for each cell, so that two can be compared."""
    components, program = book.components, book.writer.program
    zone, sort = program.variables[row.starts_in].label, program.kinds[row.kind.name].label
    for name in row.subkinds[:1]:
        sort = names.label_of(program.declared["subkind"][name]).lower()
    figures, texts = [], []
    for member in components.columns(row.kind.name):
        label, type_ = names.label_of(member), member.variable.type
        if text := components.cell(row, member):
            if type_ == TEXT:
                texts.append(f"its {label} is {quoted(text)}")
            else:
                figures.append(label if type_ == YES_NO else f"{label}: {text}")
    start = f"start with {components.amount(row)} {nouns.inside(zone)} {nouns.definite(zone)}"
    what = f"this is {indefinite(sort)}" + f" ({'; '.join(figures)})" * bool(figures)
    said = (what, *texts, start)
    return Line(" ".join(map(sentence, said)))


def _grid(book: Book, grid: typed.Grid) -> Entry:
    if not grid.squares:
        line = book.boards.line(grid)
        return Entry(line.title, _body(line))
    rows: dict[int, list[str]] = {}
    for square in grid.squares:
        walls = " (wall to the right)" * square.wall_right + " (wall below)" * square.wall_below
        rows.setdefault(square.row, []).append(square.code + walls)
    lines = [Line(f"Row {row}: {', '.join(codes)}.") for row, codes in rows.items()]
    return Entry(capitalised(names.label_of(grid)), lines)
