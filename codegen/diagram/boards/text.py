"""A shaped board or a layout of tiles in characters, for the terminal and for plain text."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len

from rulewright.codegen.diagram.boards.places import Place, places_in
from rulewright.dsl.graph.boards import Point
from rulewright.dsl.lowering.shapes import sides_of
from rulewright.interpreter.pictures import PictureView

_LONGEST = 14  # characters, of a text that has no area to keep within


class Ink(NamedTuple):
    character: str
    seat: int | None = None
    offered: bool = False
    faint: bool = False


def board_text(picture: PictureView) -> str:
    drawing = TextDrawing(picture, ())
    lines = ["".join(ink.character for ink in row).rstrip() for row in drawing.rows()]
    return "\n".join([*lines, *drawing.key()])


class TextDrawing:
    """`players` has each one's name and letter. A place that is `offered` gets a star."""

    def __init__(
        self,
        picture: PictureView,
        players: Sequence[tuple[str, str]],
        offered: Collection[str] = (),
    ) -> None:
        self._players, self._places = players, places_in(picture, offered)
        self._ink: dict[Point, Ink] = {}
        self._has_areas = any(len(place.outline) > 2 for place in self._places)
        if self._places and all(map(self._is_plain_hex, self._places)):
            self._draw_small()
            return
        for place in self._places:
            self._draw_lines(place)
        for start, end in picture.walls:
            self._line(start, end, Ink("═" if start[1] == end[1] else "║"))
        for place in self._places:
            self._draw_words(place)

    def rows(self) -> Iterator[list[Ink]]:
        if self._ink:
            across, down = (range(min(n), max(n) + 1) for n in zip(*self._ink, strict=True))
            yield from ([self._ink.get((x, y), Ink(" ")) for x in across] for y in down)

    def key(self) -> list[str]:
        edges = {p.text for p in self._places if len(p.outline) == 3 and not p.option}
        key = [f"{text[0].lower()} {text}" for text in sorted(edges) if len(text) > 1]
        if any(len(place.outline) == 3 and place.option for place in self._places):
            key.append("An arrow is a way that the top of the tile can face.")
        return key + ["* can be chosen"] * any(
            p.option and len(p.outline) != 3 for p in self._places
        )

    def seats(self) -> list[int]:
        return sorted({seat for place in self._places for seat, _ in place.counters})

    def _is_plain_hex(self, place: Place) -> bool:
        return len(place.outline) == 6 and len(self._counters(place)) + len(place.text) < 3

    def _draw_small(self) -> None:
        """Each hex is only its mark. The top row, and the first of every other, are named."""
        top, named = self._places[0].y, set()
        for place in self._places:
            x, y = place.x // 3, place.y // 3
            marks = [*_inked(place.text), *self._counters(place)]
            self._write(x, y, marks or [Ink("*" if place.option else "·", faint=True)], place)
            if place.y == top:
                self._write(x - 1, y - 1, _inked(place.label, faint=True))
            elif y not in named:
                self._write(x - 3 - len(place.label) // 2, y, _inked(place.label, faint=True))
            named.add(y)

    def _draw_lines(self, place: Place) -> None:
        outline = place.outline
        if len(outline) == 2:
            seat = place.counters[-1][0] if place.counters else None
            ink = Ink(self._player(seat)[1].lower(), seat) if seat else Ink("·", faint=True)
            for start, end in pairwise(place.course):
                self._line(start, end, ink)
        elif len(outline) > 3 and place.colour:
            for start, end in sides_of(outline):
                stroke = "─" if start[1] == end[1] else "│"
                self._line(start, end, Ink(stroke if len(outline) == 4 else "·", faint=True))
            if len(outline) == 4:
                self._ink |= dict.fromkeys(outline, Ink("┼", faint=True))

    def _draw_words(self, place: Place) -> None:
        x, y, outline, counters = place.x, place.y, place.outline, self._counters(place)
        star = [Ink("*")] * bool(place.option)
        if len(outline) == 3:
            (ax, ay), (bx, by), (x, y) = outline
            x, y = x + ((ax + bx) // 2 - x) * 3 // 4, y + ((ay + by) // 2 - y) // 2
            self._write(x, y, _inked(place.text[:1].lower(), faint=not place.option), place)
        elif len(outline) > 3:
            room = max(px for px, _ in outline) - min(px for px, _ in outline) - 1
            label = place.label if len(place.label) <= room else place.label.split()[-1]
            if self._is_quartered(place):
                marks = counters or _inked(place.text or label.replace(" ", ""), faint=True)
                self._write(x, y, [*marks, *star][: room - 2 * bool(place.colour)])
                return
            self._write(x, y - 1, _inked(label[:room], faint=True), place)
            self._write(x, y, _inked(place.text[:room]))
            self._write(x, y + 1, [*counters, *star][:room], place)
        elif len(outline) == 2 or self._has_areas:
            marks = [*_inked(place.text[:_LONGEST]), *counters, *star]
            self._write(x, y, marks or _inked("o" * (len(outline) == 1), faint=True), place)
        else:
            words = _inked(f" {place.label} {place.text[:_LONGEST]}".rstrip())
            self._write(x, y, [*words, *star, Ink(" "), *counters], place)

    def _is_quartered(self, place: Place) -> bool:
        centre = (place.x, place.y)
        return any(len(p.outline) == 3 and p.outline[2] == centre for p in self._places)

    def _counters(self, place: Place) -> list[Ink]:
        inks = []
        for seat, text in place.counters:
            name, letter = self._player(seat)
            inks += _inked(letter + ("" if text in (name, letter) else text), seat)
        return inks

    def _player(self, seat: int) -> tuple[str, str]:
        return self._players[seat - 1] if self._players else ("", str(seat))

    def _line(self, start: Point, end: Point, ink: Ink) -> None:
        """A character in each row, or where the line is nearly flat, in every second column."""
        (x, y), (to_x, to_y) = sorted((start, end))
        rows, across = abs(to_y - y), (to_x - x) // (1 if ink.character in "─═" else 2)
        steps = rows if rows > 2 else max(rows, across, 1)
        for n in range(steps + 1):
            self._ink[x + round((to_x - x) * n / steps), y + round((to_y - y) * n / steps)] = ink

    def _write(self, x: int, y: int, inks: Sequence[Ink], place: Place | None = None) -> None:
        for at, ink in enumerate(inks, x - (len(inks) - 1) // 2):
            self._ink[at, y] = ink._replace(offered=bool(place and place.option))


def _inked(text: str, seat: int | None = None, *, faint: bool = False) -> list[Ink]:
    """A character that is not one column wide would bend the drawing."""
    return [Ink(c if cell_len(c) == 1 else "?", seat, faint=faint) for c in text]
