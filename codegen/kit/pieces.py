"""The things to cut out: every copy of every piece, and the counters that looks ask for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.looks import colours, sizes
from rulewright.codegen.looks.model import Face, Sign
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.card_text import CardTexts
from rulewright.codegen.printing.document import Line, every_line, latest
from rulewright.dsl import typed
from rulewright.dsl.graph.types import PLAYER

REFERENCE = "Reference cards"
_LETTER = 2.0  # square millimetres, in the smallest type that is easy to read
_ROOM = {"tile": 0.55, "hexagon": 0.3, "token": 0.3, "die": 0.0}  # the share that can be text


@dataclass(frozen=True)
class Piece:
    """`group` is what a list of contents calls it, and `names` are those that `--only` takes."""

    face: Face
    copies: int = 1
    lines: list[Line] = field(default_factory=list)
    owner: Sign | None = None
    house_rule: str = ""
    group: str = ""
    names: frozenset[str] = frozenset()
    players: str = ""

    @property
    def label(self) -> str:
        aside = self.owner.word if self.owner else self.players
        return self.face.label + f" ({aside})" * bool(aside)


def seats_of(book: Book) -> list[Sign]:
    """For the most players that the kit covers."""
    figures = book.writer.figures
    names = figures.graphs[max(figures.counts)].seats
    wanted = zip(names, colours.seat_colours(names), strict=True)
    return [Sign(name, "", colours.PALETTE[colour or "grey"]) for name, colour in wanted]


def pieces_of(book: Book) -> Iterator[Piece]:
    """Enough for any number of players that the book covers."""
    texts, seats, program = CardTexts(book), seats_of(book), book.writer.program
    references = []
    for kind in program.kinds.values():
        sets: list[list[Piece]] = [[] for _ in seats]
        for row in book.components.rows_of(kind.name) if _is_cut_out(book, kind.name) else ():
            face = book.looks.face(row.name)
            if face.shape == "none":
                continue
            lines = texts.of(row.name)
            marks = (book.components.mark(row), *(line.house_rule for line in every_line(lines)))
            names = frozenset({kind.name, kind.label, kind.plural, row.name, *row.subkinds})
            piece = Piece(face, 1, lines, None, latest(*marks), capitalised(kind.plural), names)
            if not has_room(face, lines):
                references.append(_as_reference(piece))
                piece = replace(piece, lines=[])
            copies = book.components.copies(row)
            if not row.each_player:
                yield from _by_players(piece, copies)
            for seat, owner in enumerate(seats if row.each_player else (), 1):
                if most := max(each for players, each in copies.items() if players >= seat):
                    sets[seat - 1].append(replace(piece, copies=most, owner=owner))
        yield from chain(*sets)
    yield from references


def has_room(face: Face, lines: list[Line]) -> bool:
    """Whether its rules could be read on it. A card is taken to have room, and shrinks them."""
    letters = sum(len(line.title + line.text) + 15 for line in every_line(lines))
    share = 0.12 if face.edges else _ROOM.get(face.shape, math.inf)
    return letters * _LETTER <= share * face.width * face.height


def _as_reference(piece: Piece) -> Piece:
    """One card with the rules of a piece that is too small for them."""
    width, height = sizes.usual("card")
    face = replace(piece.face, shape="card", width=width, height=height, edges=(), back=None)
    face = replace(face, title=face.label, subtitle="Reference", tint=colours.tint_of(face.colour))
    return replace(piece, face=face, group=REFERENCE)


def _by_players(piece: Piece, copies: dict[int, int]) -> Iterator[Piece]:
    """Copies that only some numbers of players use say which."""
    for fewer, more in pairwise(sorted({0, *copies.values()})):
        users = [players for players, wanted in copies.items() if wanted >= more]
        is_upward = users[1:] and users == list(copies)[-len(users) :]
        note = f"{users[0]}+ players" if is_upward else player_counts(users)
        yield replace(piece, copies=more - fewer, players="" if users == list(copies) else note)


def _is_cut_out(book: Book, kind: str) -> bool:
    """A board's places are printed with it. Pieces that no player ever sees are bookkeeping."""
    is_bookkeeping = book.components.is_printed_on(kind) and not book.looks.lines.of(kind)
    return not (book.looks.kind(kind).boards or is_bookkeeping)


def counters_of(book: Book) -> Iterator[Piece]:
    """Each player has a set if the state is theirs or names them. A colour makes them common."""
    program, seats = book.writer.program, seats_of(book)
    marked = [(kind, True) for kind in program.kinds if book.looks.kind(kind).boards]
    for state in (m.variable for m in program.each(typed.Member) if m.role == "state"):
        marked.append((state.name, state.holder == "Player" or state.type == PLAYER))
    for name, is_personal in marked:
        if not (copies := book.looks.copies(name)):
            continue
        face, is_common = book.looks.counter(name), bool(book.looks.colour(name))
        names = frozenset({name.rpartition(".")[2], face.label, "counters"})
        piece = Piece(face, max(copies.values()), group=f"Counters for “{face.label}”")
        piece = replace(piece, names=names)
        if not is_personal:
            yield replace(piece, group=face.label) if piece.copies == 1 else piece
        elif is_common and name not in program.kinds:
            yield replace(piece, copies=max(players * each for players, each in copies.items()))
        else:
            yield from (replace(piece, owner=seat) for seat in seats)
