"""What one seat may know of the position, built up from what it has seen."""

from dataclasses import dataclass
from typing import Any

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import Grid
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import FACE_UP, STATUS, Variable
from rulewright.dsl.graph.types import NOTHING, PLAYER, TEXT
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.naming import UNSEEN
from rulewright.interpreter.prompts import wording_for
from rulewright.interpreter.tabletop import read_list


@dataclass(frozen=True)
class Reading:
    """A state or a printed attribute: `value` for programs, `text` for people."""

    label: str
    value: Any
    text: str
    quiet: bool = False


@dataclass(frozen=True)
class PieceView:
    """`row` is `None`, and `printed` and `state` are empty, for a piece the seat has not seen."""

    name: str
    label: str
    kind: str
    row: str | None
    owner: int | None
    face_up: bool
    printed: dict[str, Reading]
    state: dict[str, Reading]
    zones: dict[str, "ZoneView"]


@dataclass(frozen=True)
class ZoneView:
    """Pieces from the bottom up; in another player's hand, sorted, with the unseen ones last."""

    label: str
    kind: str
    pieces: tuple[PieceView, ...]
    quiet: bool = False


@dataclass(frozen=True)
class PlayerView:
    """`score` is `None` while it depends on something that the seat has not seen."""

    seat: int
    name: str
    score: int | None
    state: dict[str, Reading]
    zones: dict[str, ZoneView]


@dataclass(frozen=True)
class MarkView:
    """One thing drawn. `x` runs to the right and `y` down; `name` is as in a decision's options."""

    name: str
    text: str
    x: int
    y: int
    player: int | None = None
    toward: tuple[int, int] | None = None
    radius: int | None = None


@dataclass(frozen=True)
class PictureView:
    """Marks on squares, later over earlier, or with a `size`, on a measured table.

    `walls` holds the two squares, as `(x, y)`, that each wall parts.
    """

    label: str
    size: tuple[int, int] | None
    marks: tuple[MarkView, ...]
    walls: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = ()
    grids: tuple[str, ...] = ()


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
        self.wording = wording_for(machine, seat, names)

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
            pictures=self._pictures(),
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
            if self.table.includes(self.table.state_audience(self.m, state, holder), self.seat):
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
        if zone.is_hand and closed:
            views.sort(key=lambda view: (view.row is None, repr(view)))
        return ZoneView(variable.label, variable.type.of, tuple(views), variable.quiet)

    def _piece(self, piece: int) -> PieceView:
        kind, face, wording = self.table.kinds[piece].name, self.wording.face(piece), self.wording
        return PieceView(
            name=wording.piece(piece),
            label=wording.label(piece),
            kind=kind,
            row=None if face == UNSEEN else self.graph.rows[face].name,
            owner=wording.value(PLAYER, self.m[self.table.owners + piece]),
            face_up=bool(self.m[self.table.seen + piece] & FACE_UP),
            printed=self._printed(face),
            state=self._states(kind, piece),
            zones=self._zones(kind, piece),
        )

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

    def _pictures(self) -> dict[str, PictureView]:
        pictures = {picture.name: self._picture(picture) for picture in self.graph.pictures}
        drawn = {grid for picture in pictures.values() for grid in picture.grids}
        for name, grid in self._grids.items():
            if name not in drawn:
                marks = tuple(self._square(piece, *at) for piece, at in grid.squares.items())
                label = self.graph.variables[name].label
                pictures[name] = PictureView(label, None, marks, _walls([grid]), (name,))
        return pictures

    def _square(self, piece: int, row: int, column: int) -> MarkView:
        """With no picture declared, a square shows the initial of whoever has it."""
        kind = self.table.kinds[piece].name
        states = [s for s in self.table.members(kind, "state") if s.type == PLAYER]
        seats = [self._states(kind, piece).get(state.short_name) for state in states]
        owner = self.wording.value(PLAYER, self.m[self.table.owners + piece])
        seat = next((reading.value for reading in seats if reading and reading.value), owner)
        text = self.wording.player(seat)[:1] if seat else "."
        return MarkView(self.wording.piece(piece), text, column, row, seat)

    def _picture(self, picture: model.Picture) -> PictureView:
        marks, grids = [], dict[str, Grid]()
        for layer in picture.layers:
            for thing in self._known(layer.things) or ():
                if mark := self._mark(layer, thing):
                    marks.append(mark)
                if layer.things.type.base == "piece":
                    grids |= {name: g for name, g in self._grids.items() if thing in g.squares}
        size = self._numbers(picture.size)
        return PictureView(
            picture.label, size, tuple(marks), _walls(list(grids.values())), tuple(grids)
        )

    def _numbers(self, pair: tuple[Expr, ...]) -> tuple[int, int] | None:
        numbers = [self._known(expr) for expr in pair]
        return (numbers[0], numbers[1]) if numbers and None not in numbers else None

    def _mark(self, layer: model.Layer, thing: int) -> MarkView | None:
        self.m[self.machine.executable.evaluator.temporary(layer.item)] = thing
        if (at := self._numbers(layer.at)) is None:
            return None
        text, player = self._known(layer.text), layer.player and self._known(layer.player)
        return MarkView(
            self.wording.option(layer.things.type.element, thing),
            "?" if text is None else self.wording.text(text, bare=True),
            *at,
            None if player == NOTHING else player,
            self._numbers(layer.toward),
            layer.radius and self._known(layer.radius),
        )


def _walls(grids: list[Grid]) -> tuple[tuple[tuple[int, int], tuple[int, int]], ...]:
    return tuple(
        (grid.squares[one][::-1], grid.squares[other][::-1])
        for grid in grids
        for one, other in grid.walls
        if one < other
    )
