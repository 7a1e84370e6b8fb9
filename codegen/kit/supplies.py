"""What a game needs that is not paper: dice, counters, pawns and the like."""

from collections import Counter
from collections.abc import Iterator

from rulewright.codegen.english import nouns
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.english.usage import built_in, head_of, operands
from rulewright.codegen.kit.mats import Mats
from rulewright.codegen.printing.book import Book
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NUMBER, PLAYER
from rulewright.dsl.lowering.simplify import constant_items
from rulewright.dsl.syntax import tree


def supplies(book: Book, mats: Mats) -> list[str]:
    own = (book.looks.trait(name, "bring") for name in book.looks.lines.by_name)
    stated = [book.writer.figures.prose(text) for text in own if text.lower() not in ("", "none")]
    found = [*_dice(book), *stated, *_for_places(book), *_room(book), *_round_counters(book)]
    found += _for_states(book, mats)
    return [capitalised(text).removesuffix(".") + "." for text in dict.fromkeys(found)]


def _in_play(book: Book) -> Iterator[list[tree.Node]]:
    """Each block that can run."""
    flow = book.writer.flow
    waiting: list[tree.Node] = [*flow.phases, *flow.abilities, *flow.routines.values()]
    for node in waiting:
        yield (block := flow.inside(node))
        waiting += (*block, *flow.triggers(node))


def _dice(book: Book) -> Iterator[str]:
    """As many of each sort as one block rolls. A roll that picks from a list needs no such die."""
    most, figures = Counter[int](), book.writer.figures
    for block in _in_play(book):
        rolled, nodes = Counter[int](), list(tree.walk(*(p for x in block for p in head_of(x))))
        picks = [id(node.position) for node in nodes if isinstance(node, typed.Index)]
        for node in nodes:
            if isinstance(node, typed.Each) and operands(node.value, "roll"):
                lists = filter(None, map(constant_items, figures.known(node.source).values()))
                rolled[_sides(book, node.value)] += max(map(len, lists), default=1) - 1
            elif operands(node, "roll"):
                rolled[0 if id(node) in picks else _sides(book, node)] += 1
        most |= rolled
    for kind, line in book.writer.usage.dice.items():
        rows, sides = book.components.rows_of(kind), _sides(book, line.value)
        pieces = sum(max(book.components.total_copies(row).values()) for row in rows)
        most[sides] = max(most[sides], pieces)
    for sides, count in most.items():
        dice = f"{count} dice" if count > 1 else "1 die"
        yield f"{dice} with {sides} sides" if sides else "a way to draw lots"


def _sides(book: Book, roll: tree.Node) -> int:
    """0 if they are not always the same."""
    return book.writer.figures.fixed(operands(roll, "roll")[0]) or 0


def _round_counters(book: Book) -> Iterator[str]:
    """Where the turns stop at a certain count."""
    for loop in (n for block in _in_play(book) for n in block if isinstance(n, typed.TakeTurns)):
        names = (n.name for n in tree.walk(*filter(None, [loop.until])) if isinstance(n, tree.Name))
        if loop.counting and loop.counting.name in names:
            yield "something to count the rounds with"


def _is_seen_to(book: Book, name: str) -> bool:
    return bool(book.looks.trait(name, "bring") or book.looks.copies(name))


def _for_states(book: Book, mats: Mats) -> Iterator[str]:
    writer, counted, noted = book.writer, [], []
    faces = {line.target.code.name for line in writer.usage.dice.values()}  # dice show these
    members = (m for m in writer.program.each(typed.Member) if m.role == "state")
    for state in (m.variable for m in members if not (m.counters and m.counters[0] in mats.tracks)):
        is_idle = state.quiet or state.name in writer.figures.blank_states
        is_idle |= state.name in faces
        if is_idle or state in mats.tracks or _is_seen_to(book, state.name):
            continue
        if line := _marker_for(book, state):
            yield line
        elif state.type == NUMBER and not state.is_secret:
            counted.append(_called(book, state))
        else:
            noted.append(_called(book, state))
    if markers := sum(2 if state.type == NUMBER else 1 for state in mats.tracks):
        how = " A number takes two: one for its ones, and one for its tens." * (
            markers > len(mats.tracks)
        )
        yield f"{markers} small marker{'s' * (markers > 1)} for each player's mat.{how}"
    if counted:
        yield f"coins or counters, for {series(counted)}"
    yield "a pencil" + f", and paper to note {series(noted)}" * bool(noted)


def _called(book: Book, state: Variable) -> str:
    kinds = book.writer.program.kinds
    holder = kinds[state.holder].label if state.holder in kinds else state.holder.lower()
    return f"“{state.label}”" + f" of each {holder}" * bool(holder)


def _marker_for(book: Book, state: Variable) -> str:
    kinds = book.writer.program.kinds
    if state.type == PLAYER and state.holder in kinds:
        return f"counters in each player's colour, as {nouns.plural(state.label)}"
    if state.type.base == "piece" and not state.type.many and state.holder == "Player":
        return f"a pawn for each player, to show their {state.label}"
    if state.type.base in ("piece", "player") and not (state.type.many or state.holder):
        return f"a marker for {nouns.definite(state.label)}"
    return ""


def _for_places(book: Book) -> Iterator[str]:
    """A place of a board cannot be picked up, so its owner has to mark it."""
    targets = (n.target for block in _in_play(book) for n in block if isinstance(n, typed.Set))
    owned = (t.subject.type.of for t in targets if isinstance(t, typed.Field) and built_in(t))
    for kind in dict.fromkeys(owned):
        if book.looks.kind(kind).boards and not _is_seen_to(book, kind):
            plural = book.writer.program.kinds[kind].plural
            yield f"counters in each player's colour, to mark the {plural} that they own"


def _room(book: Book) -> Iterator[str]:
    program = book.writer.program
    for zone in (v for v in program.variables.values() if v.role == "zone" and v.is_secret):
        rows = book.looks.kind(zone.type.of).rows[:1]
        is_loose = any(book.looks.face(row).shape != "card" for row in rows)
        if is_loose and "bag" in zone.label.split() and not _is_seen_to(book, zone.name):
            yield f"a bag for the {program.kinds[zone.type.of].plural}"
    for picture in program.each(tree.Picture):
        if picture.size and not _is_seen_to(book, picture.name):
            yield "a ruler, and a clear table"
