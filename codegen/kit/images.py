"""The kit as PNG files: each face, back and board, and deck sheets for Tabletop Simulator.

Its knowledge base asks for RGB sheets of at most 4096 pixels a side, and takes the last cell of a
sheet for the face of a hidden card. Its own template has 10 columns and 7 rows.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from io import BytesIO

from PIL import Image

from rulewright.codegen.kit.contents import Contents, Item
from rulewright.codegen.kit.imposition import Window
from rulewright.codegen.kit.pieces import Piece
from rulewright.codegen.kit.press import UNFIT, Plates, unfit_warnings
from rulewright.codegen.kit.specs import Spec, identity
from rulewright.codegen.printing.pdf import missing_glyphs, photograph_and_ask
from rulewright.dsl import icons
from rulewright.dsl.diagnostics import Diagnostic

_PPI, _LONGEST_SIDE = 300, 4096
_COLUMNS, _ROWS, _FEWEST = 10, 7, 2
_BATCH = 25  # pictures at a time, which bounds the typesetter's memory
_MAIN = '#import "pages.typ": pictures\n#pictures()'


class Album:
    """`files` are by their paths inside the folder."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.files: dict[str, bytes] = {}
        self._paths: dict[str, str] = {}  # by the identity of a spec
        self._taken: set[str] = set()
        self._unfit: list[str] = []
        self._words: set[str] = set()
        self._draw_faces()
        for poster in contents.posters:
            plates = Plates(contents)
            whole = Window(0, 0, poster.width, poster.height, 1, 1, 1, 1, False)
            marks = list(plates.marks_in(poster.marks, whole))
            board = {"size": whole[2:4], "ground": poster.ground, "marks": marks}
            self._draw(plates, [self._path("boards", poster.title)], [board], max(whole[2:4]))
        notes = [line for deck in self._decks().values() for line in self._deck_sheets(deck)]
        self.files["README.txt"] = self._notes(notes).encode(errors="replace")

    @property
    def warnings(self) -> list[Diagnostic]:
        return [*unfit_warnings(self._unfit), *missing_glyphs("".join(sorted(self._words)))]

    def _path(self, folder: str, name: str) -> str:
        """One that no file system mistakes for another."""
        stem = re.sub(r"[\W_]+", "-", name.lower().replace("'", "")).strip("-")[:50] or "piece"
        stem += "-piece" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem))
        path, twin = f"{folder}/{stem}.png", 1
        while path in self._taken:
            path = f"{folder}/{stem}-{(twin := twin + 1)}.png"
        self._taken.add(path)
        return path

    def _back_of(self, item: Item) -> Spec:
        """Tabletop Simulator needs one even for a card that is never hidden."""
        if item.back or not item.piece:
            return item.back or item.front
        face = item.piece.face
        plain = self._contents.book.looks.plain_back(face)
        return self._contents.specs.back(Piece(plain)) or item.front

    def _draw_faces(self) -> None:
        by_size: dict[float, list[tuple[str, Spec]]] = {}
        for item in self._contents.items:
            sides = [("faces", item.label, item.front)]
            if item.back or _is_for_a_deck(item):
                sides.append(("backs", item.group, self._back_of(item)))
            for folder, name, spec in sides:
                if identity(spec) not in self._paths:
                    path = self._paths[identity(spec)] = self._path(folder, name)
                    by_size.setdefault(max(spec["w"], spec["h"]), []).append((path, spec))
        for longest, waiting in by_size.items():
            for start in range(0, len(waiting), _BATCH):
                paths, specs = zip(*waiting[start : start + _BATCH], strict=True)
                plates = Plates(self._contents)
                self._draw(plates, paths, [*map(plates.number, specs)], longest)

    def _draw(
        self, plates: Plates, paths: Sequence[str], wanted: Sequence[object], longest: float
    ) -> None:
        files = plates.files({"wanted": wanted})
        ppi = min(_PPI, math.floor(_LONGEST_SIDE * 25.4 / longest))
        pages, unfit = photograph_and_ask(_MAIN, files, UNFIT, max(ppi, 1))
        self.files |= zip(paths, pages, strict=True)
        self._unfit += plates.labels(json.loads(unfit))
        self._words.update(files["kit.json"].decode())

    def _decks(self) -> dict[tuple[str, str], list[Item]]:
        decks: dict[tuple[str, str], list[Item]] = {}
        for item in filter(_is_for_a_deck, self._contents.items):
            key = (item.group, identity(self._back_of(item)))
            decks.setdefault(key, []).extend([item] * item.copies)
        return decks

    def _deck_sheets(self, deck: list[Item]) -> Iterator[str]:
        """Makes them, and gives what to type in for each."""
        back, most = self._back_of(deck[0]), _COLUMNS * _ROWS - 1
        back_path = self._path("tabletop-simulator", f"{deck[0].group} back")
        self.files[back_path] = _as_png(self._trimmed(back))
        for number, start in enumerate(range(0, len(deck), most), 1):
            faces = [item.front for item in deck[start : start + most]]
            rows = max(_FEWEST, min(_ROWS, math.ceil(math.sqrt((len(faces) + 1) * 0.7))))
            columns = max(_FEWEST, math.ceil((len(faces) + 1) / rows))
            path = self._path("tabletop-simulator", f"{deck[0].group} {number}")
            self.files[path] = _as_png(self._sheet(faces, back, columns, rows))
            sizes = f"Width: {columns}  Height: {rows}  Number: {len(faces)}"
            yield f"Face: {path}  Back: {back_path}  {sizes}"

    def _sheet(self, faces: list[Spec], back: Spec, columns: int, rows: int) -> Image.Image:
        fitting = (_LONGEST_SIDE / (columns * back["w"]), _LONGEST_SIDE / (rows * back["h"]))
        scale = min(_PPI / 25.4, *fitting)
        cell = (int(back["w"] * scale), int(back["h"] * scale))
        sheet, shrunk = Image.new("RGB", (columns * cell[0], rows * cell[1]), "white"), {}
        for at, spec in (*enumerate(faces), (columns * rows - 1, back)):
            if id(spec) not in shrunk:
                shrunk[id(spec)] = self._trimmed(spec).resize(cell, Image.Resampling.LANCZOS)
            sheet.paste(shrunk[id(spec)], (at % columns * cell[0], at // columns * cell[1]))
        return sheet

    def _trimmed(self, spec: Spec) -> Image.Image:
        picture = Image.open(BytesIO(self.files[self._paths[identity(spec)]])).convert("RGB")
        bleed = self._contents.order.bleed
        edge = round(picture.width * bleed / (spec["w"] + 2 * bleed))
        return picture.crop((edge, edge, picture.width - edge, picture.height - edge))

    def _notes(self, sheets: list[str]) -> str:
        contents = self._contents
        lines = [contents.book.rules.title, *contents.book.game().notices, "", "Copies to make:"]
        lines += [f"{i.copies:>5}  {self._paths[identity(i.front)]}" for i in contents.items]
        if sheets:
            lines += ["", "In Tabletop Simulator, choose Objects > Components > Custom > Deck:"]
            lines += [f"  {sheet}" for sheet in sheets]
        lines += ["", *contents.book.game().credits, *[icons.CREDIT] * bool(contents.specs.icons)]
        return "\n".join(lines) + "\n"


def _is_for_a_deck(item: Item) -> bool:
    shape = item.piece.face.shape if item.piece else ""
    return shape == "card" or (shape == "tile" and item.back is not None)


def _as_png(picture: Image.Image) -> bytes:
    data = BytesIO()
    picture.save(data, "PNG", compress_level=3)
    return data.getvalue()
