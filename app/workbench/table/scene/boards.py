"""Boards and pictures of every shape, in one form: places, the tokens on them, walls and a key.

A square or a hexagon is about `_CELL` across. A measured table keeps its own units.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import (
    Board,
    Grid,
    Outline,
    Spot,
    Tiling,
    middle,
    square_name,
)
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.graph.types import NOTHING, PLAYER, SPOT
from rulewright.interpreter.pictures import MarkView, open_cells, spot_outline
from rulewright.interpreter.words.wording import capitalised
from rulewright.workbench.messages import Json
from rulewright.workbench.table.scene.pieces import Pieces, present

_CELL = 100
_STEP = _CELL / 8  # for one across, in the drawing of a shaped board
_Point = tuple[float, float]


def boards_of(pieces: Pieces) -> list["Drawing"]:
    """Each `picture`, and then each board that is in none."""
    eyes, graph, found = pieces.eyes, pieces.eyes.graph, list[Drawing]()
    for picture in graph.pictures:
        if pieces.spread_of(picture.name) != "none":
            marks = eyes.marks(picture)
            things = (thing for layer, thing, _ in marks if layer.things.type.base == "piece")
            homes = {eyes.table.zone_of(eyes.m, thing).variable.name for thing in things}
            homes |= {p.name for layer in picture.layers for p in layer.things.walk()}
            families = eyes.families(picture) or sorted(homes & graph.grids.keys())
            found.append(Drawing(pieces, picture.name, picture.label, families, picture, marks))
    drawn = {name for drawing in found for name in drawing.zones}
    for name in (*graph.boards, *graph.tilings):
        is_part = name in graph.boards and graph.boards[name].family not in ("", name)
        if not (name in drawn or is_part or (name == model.TEAMS and eyes.table.teams)):
            found.append(Drawing(pieces, name, graph.variables[name].label, [name]))
    return [drawing for drawing in found if drawing.places or drawing.size]


class Drawing:
    """`zones` are those whose pieces are its places, and `shown` the other pieces that it draws."""

    def __init__(
        self,
        pieces: Pieces,
        name: str,
        label: str,
        families: Sequence[str],
        picture: model.Picture | None = None,
        marks: Sequence[tuple[model.Layer, int, MarkView]] = (),
    ) -> None:
        self._pieces, self._eyes, self._name, self._label = pieces, pieces.eyes, name, label
        self._looks, graph = pieces.guide.looks, pieces.eyes.graph
        self._boards = [b for b in graph.boards.values() if (b.family or b.name) in families]
        tilings = [tiling for tiling in graph.tilings.values() if tiling.name in families]
        self.zones = [board.name for board in self._boards] + [tiling.name for tiling in tilings]
        sides = [self._eyes.known(side) for side in picture.size] if picture else []
        self.size = sides if sides and None not in sides else None
        is_shaped = bool(tilings) or any(board.outlines for board in self._boards)
        aspect = self._boards[0].aspect if self._boards else 2
        self._scale = (_STEP, _STEP * aspect) if is_shaped else (_CELL, _CELL)
        self._scale = (1, 1) if self.size else self._scale
        self.places: dict[object, Json] = {}
        self.shown: set[int] = set()
        self._bodies: list[Json] = []
        self._standing: dict[object, list[Json]] = defaultdict(list)
        self._spots: dict[tuple[object, int, int], object] = {}
        self._has_words = self._looks.trait(name, "text").lower() != "none"
        for board in self._boards:
            self._lay_board(board)
        for tiling in tilings:
            self._lay_tiles(tiling)
        for mark in marks:
            self._draw(*mark)

    def drawn(self) -> Json:
        looks, names = self._looks, [self._name, *self.zones]
        kinds = dict.fromkeys(self._eyes.graph.variables[name].type.of for name in self.zones)
        places, tokens = list(self.places.values()), self.tokens()
        key = [asdict(sign) for kind in kinds for sign in looks.key(kind)]
        return {
            "name": self._name,
            "label": looks.trait(self._name, "title") or capitalised(self._label),
            "box": self._box(),
            "size": self.size,
            "ground": next(filter(None, map(looks.colour, names)), ""),
            "places": sorted(places, key=lambda place: -min(len(place["points"]), 3)),
            "tokens": tokens,
            "walls": list(self._walls()),
            "wall_colour": next(filter(None, (looks.colour(n, "wall colour") for n in names)), ""),
            "rulers": list(self._rulers()),
            "key": key,
        }

    def tokens(self) -> list[Json]:
        """Those that share a place stand in a row, and keep clear of what is written on it."""
        found = list(self._bodies)
        for at, tokens in self._standing.items():
            place = self.places[at]
            is_area, is_busy = len(place["points"]) > 2, self._is_busy(place)
            size = min(46 if is_busy or not is_area else 72, 116 / len(tokens))
            drop = (0 if place.get("loose") else 22) * (is_area and is_busy)
            for number, token in enumerate(tokens):
                x = place["x"] + (number - (len(tokens) - 1) / 2) * size * 0.8
                found.append(
                    token | {"on": place.get("id", 0), "x": x, "y": place["y"] + drop, "size": size}
                )
        return found

    # ---- Places

    def _point(self, x: float, y: float) -> _Point:
        return round(x * self._scale[0], 1), round(y * self._scale[1], 1)

    def _add_place(self, at: object, outline: Outline, x: int, y: int, fields: Json) -> Json:
        """With no `outline`, it is the square at `x` and `y`."""
        corners = [(x - 0.5, y - 0.5), (x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5)]
        points = [self._point(*corner) for corner in outline or corners]
        centre = [round(sum(axis) / len(points), 1) for axis in zip(*points, strict=True)]
        if len(outline) == 2 and (x, y) != middle(outline):
            centre = list(self._point(x, y))
        self._spots[outline, x, y] = at
        self.places[at] = fields | {"points": points, "x": centre[0], "y": centre[1]}
        return self.places[at]

    def _lay_board(self, board: Board) -> None:
        for piece in board.places:
            if outline := board.outlines.get(piece, ()):
                x, y = board.bends.get(piece) or middle(outline)
            else:
                y, x = board.squares[piece] if isinstance(board, Grid) else (0, 0)
            self._lay_piece(piece, outline, x, y)

    def _lay_piece(self, piece: int, outline: Outline, x: int, y: int) -> Json:
        eyes = self._eyes
        place = self._add_place(piece, outline, x, y, self._pieces.piece(eyes.piece(piece)))
        if seat := eyes.taken_by(piece):
            self._add_counter(piece, seat, self._counter_icon(piece))
        for inside in (each for zone in place.get("zones", ()) for each in zone["pieces"]):
            self._standing[piece].append({"piece": inside, "seat": inside.get("owner")})
        return place

    def _lay_tiles(self, tiling: Tiling) -> None:
        eyes, variables = self._eyes, self._eyes.graph.variables
        tiles = eyes.contents(variables[tiling.name])
        spots = {tile: eyes.table.read(eyes.m, variables[tiling.spot], tile) for tile in tiles}
        for tile, spot in spots.items():
            outline = spot_outline(spot)
            self._lay_piece(tile, outline, *middle(outline))["turn"] = spot % 4
        for cell in open_cells(spots.values()):
            outline, turns = spot_outline(4 * cell), range(4 if eyes.element == SPOT else 0)
            options = ((turn, eyes.option_of_value(4 * cell + turn)) for turn in turns)
            ways = [{"turn": turn, "option": option} for turn, option in options if option]
            fields = {"label": Spot.numbered(4 * cell).label, "open": True, "ways": ways}
            fields |= present(laying=ways and self._tile_to_lay(variables[tiling.name].type.of))
            self._add_place(("spot", cell), outline, *middle(outline), fields)

    def _tile_to_lay(self, kind: str) -> str | None:
        """The row of the one tile that the spots on offer are for, if it is in sight."""
        eyes = self._eyes
        assert eyes.offer
        parts = eyes.offer.compiled.question.options.walk()
        named = (p for p in parts if p.op is Op.READ and p.type.of == kind and not p.type.many)
        tiles = {eyes.known(part) for part in named if not part.args} - {None, NOTHING}
        return eyes.row_of(*tiles) if len(tiles) == 1 and eyes.is_in_sight(*tiles) else None

    def _is_busy(self, place: Json) -> bool:
        face = place.get("row") and self._looks.face(place["row"])
        return bool(place.get("text") or (face and (face.slots or face.icon)))

    # ---- Marks

    def _draw(self, layer: model.Layer, thing: int, mark: MarkView) -> None:
        sort, text = layer.things.type.base, mark.text.strip() * self._has_words
        if self.size:
            self._draw_body(sort, thing, mark, text)
            return
        at = self._spots.get((mark.outline, mark.x, mark.y))
        if sort == "piece" and at is None:
            self.shown.add(at := thing)
            self._lay_piece(thing, mark.outline, mark.x, mark.y)["loose"] = True
        elif at is None:
            self._add_place(at := (mark.x, mark.y), mark.outline, mark.x, mark.y, {"label": ""})
        if sort == "piece" and at != thing:
            self.shown.add(thing)
            piece = self._pieces.piece(self._eyes.piece(thing))
            self._standing[at].append({"piece": piece, "seat": mark.player})
        elif mark.player or sort == "player":
            icon = self._counter_icon(thing if sort == "piece" else NOTHING)
            seat = mark.player or thing
            self._add_counter(at, seat, icon, moves=sort == "player")
            is_sign = text[:1] in "#*@" or self._eyes.wording.player(seat).startswith(text)
            self.places[at] |= present(text=sort != "player" and not is_sign and text)
        elif self._has_words:
            self.places[at]["text"] = text.strip(".")
            if layer.things.type.element == self._eyes.element and sort != "piece":
                self.places[at] |= present(option=self._eyes.option_of_value(thing))

    def _add_counter(self, at: object, seat: int, icon: str, *, moves: bool = False) -> None:
        if len(self.places[at]["points"]) == 2 and not moves:
            self.places[at]["seat"] = seat
        elif not any(t["seat"] == seat and "piece" not in t for t in self._standing[at]):
            option = moves and self._eyes.option_of_player(seat)
            self._standing[at].append(
                {"seat": seat} | present(icon=icon, moves=moves, option=option)
            )

    def _counter_icon(self, piece: int) -> str:
        """That of the state that puts a player on a place, or a place on a player."""
        table = self._eyes.table
        if piece == NOTHING:
            states = [s for s in table.members("Player", "state") if s.type.base == "piece"]
        else:
            states = [
                s for s in table.members(table.kinds[piece].name, "state") if s.type == PLAYER
            ]
        return str(self._pieces.guide.sign(*(s.name for s in states), "Player").get("icon", ""))

    def _draw_body(self, sort: str, thing: int, mark: MarkView, text: str) -> None:
        assert self.size
        eyes, size = self._eyes, 2 * (mark.radius or max(self.size) / 60)
        body: Json = {"x": mark.x, "y": mark.y, "size": size, "seat": mark.player, "moves": True}
        if mark.toward:
            angle = math.atan2(mark.toward[1] - mark.y, mark.toward[0] - mark.x)
            body["angle"] = round(math.degrees(angle))
        if sort == "piece":
            self.shown.add(thing)
            body["piece"] = self._pieces.piece(eyes.piece(thing))
            self._pieces.measured.add(thing)
        elif sort == "player":
            body |= present(option=eyes.option_of_player(thing))
        self._bodies.append(body | present(text=capitalised(text)))

    # ---- Around the places

    def _box(self) -> list[float]:
        """Left, top, width and height. Of a measured table, it is the part that is in use."""
        if self.size:
            reach = max(self.size) / 8
            ends = [(b["x"], b["y"], b["size"] / 2 + reach) for b in self._bodies]
            points = [(x + way * r, y + way * r) for x, y, r in ends for way in (-1, 1)]
            wide, high = self.size
            points = [(min(max(x, 0), wide), min(max(y, 0), high)) for x, y in points]
            points, margin = points or [(0, 0), (wide, high)], reach / 6
        else:
            places = self.places.values()
            points = [p for place in places for p in (*place["points"], (place["x"], place["y"]))]
            is_map = all(len(place["points"]) < 3 for place in places)
            margin = 70 if is_map else 36 if any(self._rulers()) else 26
        (left, right), (top, bottom) = (
            (min(axis), max(axis)) for axis in zip(*points, strict=True)
        )
        return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin]

    def _walls(self) -> Iterator[list[_Point]]:
        for grid in (board for board in self._boards if isinstance(board, Grid)):
            for one, other in (pair for pair in grid.walls if pair[0] < pair[1]):
                yield sorted({*self.places[one]["points"]} & {*self.places[other]["points"]})

    def _rulers(self) -> Iterator[Json]:
        """The log knows a column by its number, if that is what the rules ask for."""
        for grid in (b for b in self._boards[:1] if isinstance(b, Grid) and not b.outlines):
            asks = (n.question for n in self._eyes.graph.nodes if isinstance(n, nodes.Ask))
            by_number = any(q.name == "column" and q.options.type.base == "number" for q in asks)
            rows, columns = (sorted({*axis}) for axis in zip(*grid.squares.values(), strict=True))
            for column in columns:
                text = str(column) if by_number else square_name(1, column)[:-1].upper()
                yield {"x": column * _CELL, "y": (rows[0] - 0.68) * _CELL, "text": text}
            for row in rows * (not by_number):
                yield {"x": (columns[0] - 0.68) * _CELL, "y": row * _CELL, "text": str(row)}
