"""What is really on a PDF's pages, in millimetres from the top left."""

import io
from typing import NamedTuple

from pypdf import PdfReader

import rulewright

MILLIMETRES = 25.4 / 72


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self):
        return round(self.right - self.left, 1), round(self.bottom - self.top, 1)

    def holds(self, x, y):
        return self.left < x < self.right and self.top < y < self.bottom


class Words(NamedTuple):
    """`up` is the way that the tops of its letters point."""

    text: str
    x: float
    y: float
    up: tuple[int, int]


class Page:
    """`fills` and `strokes` have the box round each path. The first also has its colour."""

    def __init__(self, page):
        self.width, self.height = (float(side) * MILLIMETRES for side in page.mediabox[2:])
        self.fills, self.strokes, self.words = [], [], []
        self._points, self._colour = [], None
        self.text = page.extract_text(visitor_operand_before=self._draw, visitor_text=self._write)

    def _at(self, x, y, matrix):
        a, b, c, d, e, f = matrix
        return (a * x + c * y + e) * MILLIMETRES, self.height - (b * x + d * y + f) * MILLIMETRES

    def _draw(self, operator, operands, matrix, _text_matrix):
        if operator in (b"m", b"l", b"c"):
            self._points.append(self._at(*map(float, operands[-2:]), matrix))
        elif operator == b"re":
            x, y, width, height = map(float, operands)
            self._points += [self._at(x, y, matrix), self._at(x + width, y + height, matrix)]
        elif operator in (b"scn", b"rg", b"g"):
            self._colour = tuple(round(float(part), 2) for part in operands)
        elif operator in (b"f", b"f*", b"B", b"S", b"n") and self._points:
            across, down = zip(*self._points, strict=True)
            box, self._points = Box(min(across), min(down), max(across), max(down)), []
            if operator == b"S":
                self.strokes.append(box)
            elif operator != b"n":
                self.fills.append((box, self._colour))

    def _write(self, text, matrix, text_matrix, *_):
        if text.strip():
            x, y = self._at(*text_matrix[4:], matrix)
            top = self._at(text_matrix[4] + text_matrix[2], text_matrix[5] + text_matrix[3], matrix)
            up = tuple(round((b - a) / MILLIMETRES) for a, b in zip((x, y), top, strict=True))
            self.words.append(Words(text.strip(), x, y, up))

    def filled(self, *size):
        """The boxes of that size, either way up."""
        return [box for box, _ in self.fills if sorted(box.size) == sorted(size)]

    def words_in(self, box):
        return [words for words in self.words if box.holds(words.x, words.y)]


def pages_of(sheet):
    return [Page(page) for page in PdfReader(io.BytesIO(sheet.data)).pages]


def kit(rules, **options):
    return pages_of(rulewright.print_sheet(rules, "kit", "pdf", **options))
