"""Each board at its true size, as a drawing of faces, lines and words."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.kit.pieces import Piece, has_room
from rulewright.codegen.kit.specs import Spec, Specs, identity
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.model import Face
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import unlinked
from rulewright.dsl.graph import model
from rulewright.dsl.graph.boards import Board, Grid, Outline, rectangle, square_name

_BORDER, _HEADING, _KEY_ROW, _KEY_ENTRY = 9.0, 9.0, 10.0, 44.0
_TOWNS_IN_A_STEP = 6.5  # a town is that many of a map's steps wide
_LINK = 3.0


@dataclass
class Poster:
    """Something that may be larger than a page. Each mark has the `box` that it lies within."""

    title: str
    width: float
    height: float
    ground: str = ""
    marks: list[Spec] = field(default_factory=list)
    names: frozenset[str] = frozenset()

    @property
    def identity(self) -> str:
        return identity(*(mark for mark in self.marks if "heading" not in mark))


def boards_of(book: Book, specs: Specs, low_ink: bool) -> list[Poster]:
    """A board that differs with the number of players is there in each of its forms."""
    figures, found = book.writer.figures, dict[str, tuple[Poster, list[int]]]()
    for count, graph in figures.graphs.items():
        for name, board in graph.boards.items():
            if board.family == name and board.places and book.looks.trait(name, "shape") != "none":
                poster = _Drawing(book, specs, graph, board, low_ink).poster()
                found.setdefault(name + poster.identity, (poster, []))[1].append(count)
    for poster, counts in found.values():
        poster.title += f", for {player_counts(counts)}" * (len(counts) < len(figures.counts))
        heading = {"heading": specs.runs([poster.title]), "at": [_BORDER, 3.0]}
        poster.marks.append(heading | {"box": [0, 0, poster.width, _HEADING + 3]})
    return [poster for poster, _ in found.values()]


class _Drawing:
    """Points are complex numbers of millimetres, from the top left of the poster."""

    def __init__(
        self, book: Book, specs: Specs, graph: model.Graph, board: Board, low_ink: bool
    ) -> None:
        self._book, self._specs, self._graph, self._board = book, specs, graph, board
        self._looks, self._low_ink = book.looks, low_ink
        self._family = [other for other in graph.boards.values() if other.family == board.name]
        self._outlines = _outlines(board)
        self._drawn: dict[tuple[str, float, float], Spec] = {}
        first = next(iter(board.places))
        face, sides = self._face(first), len(self._outlines[first])
        self._scale = {
            1: (face.width / _TOWNS_IN_A_STEP, 2 * face.width / _TOWNS_IN_A_STEP),
            4: (face.width / 8, face.height / 4),
            6: (face.width / 12, face.width / 12 * board.aspect),
        }[sides]
        points = [point for outline in self._outlines.values() for point in outline]
        points += [bend for other in self._family for bend in other.bends.values()]
        (left, right), (top, bottom) = ((min(v), max(v)) for v in zip(*points, strict=True))
        rim = complex(1, 1) * (_BORDER + face.width / 2 * (sides == 1))
        self._origin = 0j
        self._origin = rim + _HEADING * 1j - self._at((left, top))
        self._corner = self._at((right, bottom)) + rim

    def poster(self) -> Poster:
        board, marks = self._board, list[Spec]()
        kinds = [self._graph.variables[each.name].type.of for each in self._family]
        for other in self._family:
            marks += (mark for piece in other.bends for mark in self._link(other, piece))
        marks += (self._place(number, piece) for number, piece in enumerate(board.places, 1))
        marks += (*self._walls(), *self._corners(), *self._coordinates())
        width = max(self._corner.real, _KEY_ENTRY + 2 * _BORDER)
        height, key = self._key(kinds, width)
        colour = self._looks.colour(board.name)
        ground = "" if self._low_ink or not colour else colours.tint_of(colour, 0.6)
        label = self._graph.variables[board.name].label
        names = frozenset({board.name, label, "board", "boards", *kinds})
        return Poster(capitalised(label), width, height, ground, marks + key, names)

    def _at(self, point: tuple[int, int]) -> complex:
        return self._origin + complex(point[0] * self._scale[0], point[1] * self._scale[1])

    def _face(self, piece: int) -> Face:
        slot = self._graph.layout.slots[model.ROW]
        row = self._graph.layout.opening[slot.origin + piece * slot.stride]
        return self._looks.face(self._graph.rows[row].name)

    def _place(self, number: int, piece: int) -> Spec:
        face, outline = self._face(piece), self._outlines[piece]
        points = [self._at(point) for point in outline]
        left, top, right, bottom = _box(points, face.width / 2 * (len(points) == 1))
        size = (face.row, round(right - left, 2), round(bottom - top, 2))
        if size not in self._drawn:
            shape = {1: "token", 4: "tile", 6: "hexagon"}[len(points)]
            shown = replace(face, shape=shape, width=size[1], height=size[2])
            lines = unlinked(self._book.abilities.get(face.row, [])) * face.has_rules
            lines *= has_room(shown, lines)  # or else the aid has them
            self._drawn[size] = self._specs.front(Piece(shown, lines=lines), is_place=True)
        note = str(number) if len(points) == 4 and not isinstance(self._board, Grid) else ""
        return {"place": self._drawn[size], "note": note, "box": [left, top, right, bottom]}

    def _link(self, links: Board, piece: int) -> Iterator[Spec]:
        """With `pips`, it has that many spaces along it."""
        face, (start, end) = self._face(piece), map(self._at, links.outlines[piece])
        bend, town = self._at(links.bends[piece]), self._scale[0] * _TOWNS_IN_A_STEP / 2
        course = [start, end] if abs(bend - (start + end) / 2) < town / 2 else [start, bend, end]
        yield _line(course, face.colour, 1.0 if self._low_ink else _LINK)
        length = sum(abs(b - a) for a, b in pairwise(course))
        step = (length - 2 * town - 4) / face.pips
        for at in range(face.pips * (face.pips > 1 or "pips" in self._looks.lines.of(face.kind))):
            middle, way = _along(course, town + 2 + (at + 0.5) * step)
            half = way * min(step / 2 - 0.7, 7)
            ends = [middle - half, middle + half]
            yield _line(ends, face.colour, 7.0, "butt")
            inner = [ends[0] + 0.6 * way, ends[1] - 0.6 * way]
            yield _line(inner, colours.LIGHT if self._low_ink else face.tint, 5.8, "butt")
        facts = [*(fact for held in face.slots.values() for fact in held), *face.facts]
        words = ", ".join(f"{f.label} {f.text}" if f.text.isdigit() else f.text for f in facts)
        middle, way = _along(course, length / 2)
        aside = way * 1j * (1 if way.real >= 0 else -1) * 6.5
        angle = (cmath.phase(way) * 180 / cmath.pi + 90) % 180 - 90
        yield _words(self._specs.runs([words.strip()]), middle + aside, angle)

    def _walls(self) -> Iterator[Spec]:
        colour = self._looks.colour(self._board.name, "wall colour") or colours.DARK
        for one, other in self._board.walls if isinstance(self._board, Grid) else ():
            side = sorted({*self._outlines[one]} & {*self._outlines[other]})
            if one < other and side:
                yield _line([*map(self._at, side)], colour, 2.6)

    def _corners(self) -> Iterator[Spec]:
        """Corners are dots and edges are bars, for counters to stand on."""
        others = [b for b in self._family if b is not self._board and not b.bends]
        outlines = [outline for other in others for outline in other.outlines.values()]
        for outline in sorted(outlines, key=len, reverse=True):
            start, end = self._at(outline[0]), self._at(outline[-1])
            course = [start + (end - start) * share for share in (0.28, 0.72)]
            width = 9.0 if len(outline) == 1 else 4.0
            yield from (_line(course, "#777777", width), _line(course, colours.LIGHT, width - 0.6))

    def _coordinates(self) -> Iterator[Spec]:
        board = self._board
        if isinstance(board, Grid) and len(next(iter(self._outlines.values()))) == 4:
            rows, columns = (sorted({*axis}) for axis in zip(*board.squares.values(), strict=True))
            for column in columns:
                at = self._at((8 * column + 4, 4 * rows[0])) - 3j
                yield _words([square_name(1, column)[:-1].upper()], at)
            for row in rows:
                yield _words([str(row)], self._at((8 * columns[0], 4 * row + 2)) - 4)

    def _key(self, kinds: list[str], width: float) -> tuple[float, list[Spec]]:
        """Where the poster ends, and what stands under the board."""
        signs = [sign for kind in kinds for sign in self._looks.key(kind)]
        named = {self._face(piece).title.lower() for piece in self._board.places}
        signs = [sign for sign in signs if sign.word.lower() not in named]
        columns, top, marks = int((width - 2 * _BORDER) / _KEY_ENTRY), self._corner.imag - 4, []
        for at, sign in enumerate(signs):
            x, y = _BORDER + at % columns * _KEY_ENTRY, top + at // columns * _KEY_ROW
            fill = colours.LIGHT if self._low_ink else colours.tint_of(sign.colour, 0.6)
            entry = {"key": self._specs.runs([capitalised(sign.word)]), "fill": fill}
            entry |= {"icon": self._specs.icon(sign.icon), "ink": colours.on_white(sign.colour)}
            marks.append(entry | {"box": [x, y, x + _KEY_ENTRY, y + _KEY_ROW]})
        top += -(-len(signs) // columns) * _KEY_ROW
        if text := self._book.writer.figures.prose(self._looks.trait(self._board.name, "text")):
            box = [_BORDER, top, width - _BORDER, top + _KEY_ROW]
            marks.append({"caption": self._specs.runs(self._looks.runs(text)), "box": box})
        return top + _KEY_ROW * bool(text) + 4, marks


def _outlines(board: Board) -> dict[int, Outline]:
    if board.outlines or not isinstance(board, Grid):
        return board.outlines
    return {piece: rectangle(8 * x, 4 * y, 8, 4) for piece, (y, x) in board.squares.items()}


def _box(points: list[complex], rim: float) -> list[float]:
    across, down = [p.real for p in points], [p.imag for p in points]
    edges = (min(across) - rim, min(down) - rim, max(across) + rim, max(down) + rim)
    return [round(edge, 3) for edge in edges]


def _line(points: list[complex], colour: str, width: float, cap: str = "round") -> Spec:
    course = [[round(point.real, 3), round(point.imag, 3)] for point in points]
    return {
        "line": course,
        "colour": colour,
        "width": width,
        "cap": cap,
        "box": _box(points, width),
    }


def _words(runs: object, middle: complex, angle: float = 0) -> Spec:
    return {"words": runs, "angle": round(angle, 1), "box": _box([middle], 25)}


def _along(course: list[complex], distance: float) -> tuple[complex, complex]:
    """The point that far along, and the way that the course runs there."""
    for start, end in pairwise(course):
        way = (end - start) / (abs(end - start) or 1)
        if distance <= abs(end - start) or end == course[-1]:
            break
        distance -= abs(end - start)
    return start + way * distance, way
