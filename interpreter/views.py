"""What one seat may know of the position, built up from what it has seen."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import MEMBERS, Grid, Outline, Point, middle
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import FACE_UP, STATUS, Variable
from rulewright.dsl.graph.types import NOTHING, PLAYER, TEXT
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.pictures import (
    MarkView,
    PictureView,
    outlined,
    spot_outline,
    tile_marks,
)
from rulewright.interpreter.tabletop import read_list
from rulewright.interpreter.words.naming import UNSEEN
from rulewright.interpreter.words.prompts import wording_for


@dataclass(frozen=True)
class Reading:
    """A state or a printed attribute: `value` for programs, `text` for people."""

    label: str
    value: Any
    text: str
    quiet: bool = False


@dataclass(frozen=True)
class PieceView:
    """`row` is `None`, and `printed` and `state` are empty, for a piece the seat has not seen.

    `clues` has each attribute that the seat was told something of, with the values left to it.
    """

    name: str
    label: str
    kind: str
    row: str | None
    owner: int | None
    face_up: bool
    printed: dict[str, Reading]
    state: dict[str, Reading]
    zones: dict[str, "ZoneView"]
    clues: dict[str, Reading] = field(default_factory=dict)


@dataclass(frozen=True)
class ZoneView:
    """Pieces from the bottom up; in another player's hand, sorted, with the unseen ones last.

    If it is `uncounted`, its count is hidden from the seat, and only pieces it has seen are listed.
    """

    label: str
    kind: str
    pieces: tuple[PieceView, ...]
    quiet: bool = False
    numbered: bool = False
    uncounted: bool = False


@dataclass(frozen=True)
class PlayerView:
    """`score` is `None` while it depends on something that the seat has not seen."""

    seat: int
    name: str
    score: int | None
    state: dict[str, Reading]
    zones: dict[str, ZoneView]


@dataclass(frozen=True)
class View:
    """`asked` has the seats that the open decision is put to, even those that have answered."""

    seat: int | None
    phase: str
    over: bool
    asked: tuple[int, ...]
    state: dict[str, Reading]
    zones: dict[str, ZoneView]
    players: tuple[PlayerView, ...]
    box: tuple[PieceView, ...]
    pictures: dict[str, PictureView]


class Viewer:
    def __init__(self, machine: Machine, seat: int | None, names: tuple[str, ...]) -> None:
        self.machine = machine
        self.table = machine.table
        self.graph = machine.table.graph
        self._grids = self.graph.grids
        self.m = machine.memory
        self.seat = seat
        self.wording = wording_for(machine, seat, names).at_rest()

    def view(self) -> View:
        graph, zones = self.graph, self._zones("", 0)
        boxes = [name for name in zones if name.startswith("$")]
        return View(
            seat=self.seat,
            phase=graph.phases[self.table.read(self.m, graph.variables[model.PHASE])].name,
            over=bool(self.m[STATUS]),
            asked=self._asked(),
            state=self._states("", 0),
            players=tuple(map(self._player, range(1, graph.players + 1))),
            box=tuple(piece for name in boxes for piece in zones.pop(name).pieces),
            zones=zones,
            pictures=self.pictures(),
        )

    def _asked(self) -> tuple[int, ...]:
        node = None if self.m[STATUS] else self.machine.node
        if isinstance(node, nodes.Ask):
            return (self.machine.value(node.question.chooser),)
        return tuple(self.machine.value(node.players)) if isinstance(node, nodes.AskAll) else ()

    def _known(self, expr: Expr) -> Any:
        """The value, or `None` if it rests on something unseen or cannot be worked out yet."""
        try:
            value, audience = self.machine.watched_value(expr, pointing=False)
        except RulesError:
            return None
        return value if self.table.includes(audience, self.seat) else None

    def _player(self, seat: int) -> PlayerView:
        score = self.graph.functions["$score"]
        self.m[self.machine.executable.evaluator.temporary(score.parameters[0])] = seat
        states, zones = self._states("Player", seat), self._zones("Player", seat)
        return PlayerView(seat, self.wording.player(seat), self._known(score.body), states, zones)

    def _states(self, kind: str, holder: int) -> dict[str, Reading]:
        readings = {}
        for state in self.table.members(kind, "state"):
            if self.table.sees_state(self.m, state, holder, self.seat):
                value = self.table.read(self.m, state, holder)
                plain = self.wording.value(state.type, value)
                text = self.wording.words(state.type, value, bare=True)
                readings[state.short_name] = Reading(state.label, plain, text, state.quiet)
        return readings

    def _zones(self, kind: str, holder: int) -> dict[str, ZoneView]:
        zones = self.table.members(kind, "zone")
        return {z.short_name if kind else z.name: self._zone(z, holder) for z in zones}

    def _zone(self, variable: Variable, holder: int) -> ZoneView:
        zone = self.table.zones[self.table.address(variable, holder)]
        pieces = read_list(self.m, zone.address)
        views = [self._piece(piece) for piece in pieces]
        closed = not self.table.includes(self.table.audience(self.m, zone), self.seat)
        if uncounted := variable.uncounted and closed:
            views = [view for view in views if view.row]
        if (zone.is_hand or uncounted) and closed:
            views.sort(key=lambda view: (view.row is None, repr(view)))
        facts = (variable.quiet, variable.numbered, uncounted)
        return ZoneView(variable.label, variable.type.of, tuple(views), *facts)

    def _piece(self, piece: int) -> PieceView:
        kind, face, wording = self.table.kinds[piece].name, self.wording.face(piece), self.wording
        return PieceView(
            name=wording.piece(piece),
            label=wording.label(piece),
            kind=kind,
            row=None if face == UNSEEN else self.graph.rows[face].name,
            owner=None if piece in self.table.teams else self._owner(piece),
            face_up=bool(self.m[self.table.seen + piece] & FACE_UP),
            printed=self._printed(face),
            state=self._members(piece) | self._states(kind, piece),
            zones=self._zones(kind, piece),
            clues={
                about.short_name: Reading(about.label, wording.value(about.type.listed, left), text)
                for about, left, text in wording.clues_to(piece)
            },
        )

    def _members(self, piece: int) -> dict[str, Reading]:
        seats = self.graph.relations.get(MEMBERS, {}).get(piece)
        names = self.wording.words(PLAYER.listed, seats or ())
        return {MEMBERS: Reading("players", list(seats), names)} if seats else {}

    def _owner(self, piece: int) -> int | None:
        owner: int = self.m[self.table.owners + piece]
        return None if owner == NOTHING else owner

    def _printed(self, row: int) -> dict[str, Reading]:
        readings = {}
        for name, cells in self.graph.printed.items():
            if row in cells:
                attribute, cell = self.graph.attributes[name], cells[row]
                plain, text = cell, str(cell)
                if (type_ := attribute.type) != TEXT:
                    plain, text = self.wording.value(type_, cell), self.wording.words(type_, cell)
                readings[attribute.short_name] = Reading(attribute.label, plain, text)
        return readings

    def pictures(self) -> dict[str, PictureView]:
        pictures = {picture.name: self._picture(picture) for picture in self.graph.pictures}
        drawn = {grid for picture in pictures.values() for grid in picture.grids}
        for name in (*self.graph.boards, *self.graph.tilings):
            if name in drawn or (name == model.TEAMS and self.table.teams):
                continue
            label = self.graph.variables[name].label
            if (grid := self._grids.get(name)) and not grid.outlines:
                marks = tuple(self._square(piece, *at) for piece, at in grid.squares.items())
                pictures[name] = PictureView(label, None, marks, _walls([grid]), (name,))
            elif name in self.graph.tilings or self.graph.boards[name].family == name:
                pictures[name] = self._shaped(label, [name], (), ())
        return pictures

    def _shaped(
        self,
        label: str,
        families: Sequence[str],
        marks: Sequence[MarkView],
        coloured: Container[str],
    ) -> PictureView:
        """Marks over whole boards. Unless `coloured` by them, a board shows who has each place."""
        graph, under = self.graph, list[MarkView]()
        boards = [board for board in graph.boards.values() if board.family in families]
        tilings = [tiling for tiling in graph.tilings.values() if tiling.name in families]
        for tiling in tilings:
            under += tile_marks(self.wording, tiling)
        for board in boards:
            rows = {piece: self.m[self.table.rows + piece] for piece in board.outlines}
            tints = {row: at for at, row in enumerate(sorted(set(rows.values())))}
            for piece, outline in board.outlines.items():
                name, own, row = board.places[piece], board.labels[piece], graph.rows[rows[piece]]
                text = row.label if len(tints) > 1 and len(outline) > 2 and name != row.name else ""
                seat = None if board.name in coloured else self._taken_by(piece)
                mark = outlined(name, outline, text, seat, own, tints[rows[piece]])
                x, y = self._middle(piece, outline)
                under.append(replace(mark, x=x, y=y))
        names = (*(board.name for board in boards), *(tiling.name for tiling in tilings))
        walls = [board for board in boards if isinstance(board, Grid)]
        aspect = boards[0].aspect if boards else 2
        return PictureView(label, None, (*under, *marks), _shared_sides(walls), names, aspect)

    def _taken_by(self, piece: int) -> int | None:
        kind = self.table.kinds[piece].name
        states = [s for s in self.table.members(kind, "state") if s.type == PLAYER]
        seats = (self._states(kind, piece).get(state.short_name) for state in states)
        return next((seat.value for seat in seats if seat and seat.value), self._owner(piece))

    def _square(self, piece: int, row: int, column: int) -> MarkView:
        """With no picture declared, a square shows the initial of whoever has it or is on it.

        Pieces that are nobody's show as their number.
        """
        zones = self.table.members(self.table.kinds[piece].name, "zone")
        held = [x for z in zones if not z.is_secret for x in self.table.read(self.m, z, piece)]
        seat = (self._owner(held[-1]) if held else None) or self._taken_by(piece)
        text = self.wording.player(seat)[:1] if seat else str(len(held) or ".")
        return MarkView(self.wording.piece(piece), text, column, row, seat)

    def _picture(self, picture: model.Picture) -> PictureView:
        graph, marks, drawn = self.graph, [], dict[str, bool]()
        for layer in picture.layers:
            for thing in self._known(layer.things) or ():
                if mark := self._mark(layer, thing):
                    marks.append(mark)
                if layer.things.type.base == "piece":
                    home = self.table.zone_of(self.m, thing).variable.name
                    drawn[home] = drawn.get(home) or layer.player is not None
        families = [family for layer in picture.layers for family in self._families(layer)]
        if families:
            return self._shaped(picture.label, families, marks, {*filter(drawn.get, drawn)})
        grids = {name: graph.grids[name] for name in drawn if name in self._grids}
        size, walls = self._numbers(picture.size), _walls(list(grids.values()))
        return PictureView(picture.label, size, tuple(marks), walls, tuple(grids))

    def _families(self, layer: model.Layer) -> list[str]:
        """The shaped boards and layouts that a layer is on, even while it draws nothing."""
        graph = self.graph
        homes = {name: board.family for name, board in graph.boards.items() if board.outlines}
        homes |= {name: name for name in graph.tilings}
        kind = layer.on and layer.on.type.of
        named = [part.name for part in layer.things.walk() if part.name in homes]
        likely = [name for name in homes if graph.variables[name].type.of == kind]
        return [homes[name] for name in [name for name in likely if name in named] or likely]

    def _numbers(self, pair: tuple[Expr, ...]) -> tuple[int, int] | None:
        numbers = [self._known(expr) for expr in pair]
        return (numbers[0], numbers[1]) if numbers and None not in numbers else None

    def _mark(self, layer: model.Layer, thing: int) -> MarkView | None:
        self.m[self.machine.executable.evaluator.temporary(layer.item)] = thing
        at, outline = self._numbers(layer.at), self._outline(place := self._place_of(layer))
        if outline:
            at = self._middle(place, outline)
        elif grid := next((grid for grid in self._grids.values() if place in grid.squares), None):
            at = grid.squares[place][::-1]
        if at is None:
            return None
        text, player = self._known(layer.text), layer.player and self._known(layer.player)
        return MarkView(
            self.wording.option(layer.things.type.element, thing),
            "?" if text is None else self.wording.text(text, bare=True),
            *at,
            None if player == NOTHING else player,
            self._numbers(layer.toward),
            layer.radius and self._known(layer.radius),
            outline,
        )

    def _place_of(self, layer: model.Layer) -> int:
        place = layer.on and self._known(layer.on)
        return NOTHING if place is None else int(place)

    def _middle(self, place: int, outline: Outline) -> Point:
        bends = (board.bends.get(place) for board in self.graph.boards.values())
        return next(filter(None, bends), middle(outline))

    def _outline(self, place: int) -> Outline:
        graph = self.graph
        home = "" if place == NOTHING else self.table.zone_of(self.m, place).variable.name
        if tiling := graph.tilings.get(home):
            return spot_outline(self.table.read(self.m, graph.variables[tiling.spot], place))
        return graph.boards[home].outlines.get(place, ()) if home in graph.boards else ()


def _walls(grids: list[Grid]) -> tuple[tuple[tuple[int, int], tuple[int, int]], ...]:
    return tuple(
        (grid.squares[one][::-1], grid.squares[other][::-1])
        for grid in grids
        for one, other in grid.walls
        if one < other
    )


def _shared_sides(grids: list[Grid]) -> tuple[tuple[Point, Point], ...]:
    pairs = ((grid.outlines[a], grid.outlines[b]) for grid in grids for a, b in grid.walls if a < b)
    return tuple((min(side := {*one} & {*other}), max(side)) for one, other in pairs)
