"""A seat's view as a vector of fixed length. The graph gives the layout, and never a value."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulewright.adapters import survey
from rulewright.adapters.actions import Actions, Menu
from rulewright.dsl.graph.boards import Spot
from rulewright.dsl.graph.model import CLUES, Graph, Variable
from rulewright.dsl.graph.types import PLAYER, SPOT, TEXT, Type
from rulewright.interpreter.tabletop import Tabletop
from rulewright.interpreter.views import PieceView, Reading, View, ZoneView
from rulewright.interpreter.words.naming import Naming

Vector = NDArray[np.float32]
Features = Iterator[tuple[str, int]]
_BOX = "the box"


@dataclass(frozen=True)
class OwnDecision:
    """The seat's open decision, and the actions that it has taken since another seat last did."""

    path: str
    menu: Menu
    page: int
    run: tuple[int, ...]


class Observations:
    """`names` says what each element means.

    A view does not tell copies apart, so the copies of a row fill that row's places in the order
    in which the view lists them. Unseen pieces are only counted, unless they have zones.
    """

    def __init__(self, graph: Graph, actions: Actions) -> None:
        self._graph, self._actions = graph, actions
        self._seats = survey.plain_names(graph, PLAYER)
        self._members: dict[tuple[str, str], list[Variable]] = {}
        for variable in graph.variables.values():
            if not variable.short_name.startswith("$"):
                self._members.setdefault((variable.holder, variable.role), []).append(variable)
        self._domains = {
            state.type: set(survey.plain_names(graph, state.type.element))
            for state in graph.variables.values()
            if state.role == "state"
        }
        self._places = {kind: dict.fromkeys(graph.place_names(kind)) for kind in graph.kinds}
        self._at = {name: at for at, name in enumerate(dict.fromkeys(self._layout()))}
        self.names = tuple(self._at)

    def vector(self, view: View, decision: OwnDecision | None) -> Vector:
        vector, features = np.zeros(len(self.names), np.float32), self.features(view, decision)
        vector[[self._at[name] for name in features]] = list(features.values())
        return vector

    def features(self, view: View, decision: OwnDecision | None) -> dict[str, int]:
        """The elements that are not 0, by name."""
        found = Counter[str]()
        for name, value in (*self._view(view), *(self._decision(decision) if decision else ())):
            found[name] += value
        return {name: value for name, value in found.items() if value}

    # ---- The layout

    def _layout(self) -> Iterator[str]:
        graph, actions = self._graph, self._actions
        yield "over"
        yield from (f"phase is {phase.name}" for phase in graph.phases)
        yield from self._state_layout("", "")
        for seat in self._seats:
            yield from (f"I am {seat}", f"{seat} is asked")
            yield from (f"score({seat}) is known", f"score({seat})")
            yield from self._state_layout("Player", f"{seat}.")
        for kind in graph.kinds:
            yield from self._kind_layout(kind)
        yield from (f"deciding {question.path}" for question in graph.questions)
        yield from (f"just chose {name}" for name in actions.names)
        yield from (f"{actions.names[spare]} number" for spare in actions.spares)
        yield from ["page"] if actions.spares else ()

    def _kind_layout(self, kind: str) -> Iterator[str]:
        zones = [_BOX]
        for (holder, role), variables in self._members.items():
            names = [v.short_name for v in variables if role == "zone" and v.type.of == kind]
            zones += [f"{prefix}{name}" for name in names for prefix in self._prefixes(holder)]
        for piece in self._pieces(kind):
            if piece not in self._places[kind]:
                yield from (f"{piece} in {zone}" for zone in zones)
                yield from (f"{piece} position", f"{piece} face up")
            yield from (f"{piece}.owner is {seat}" for seat in self._seats)
            yield from self._state_layout(kind, f"{piece}.")
        yield from self._clue_layout(kind, zones) if CLUES + kind in self._graph.variables else ()
        for zone in zones if self._has_loose_pieces(kind) else ():
            yield from (f"unseen {kind} of {owner} in {zone}" for owner in ("nobody", *self._seats))

    def _clue_layout(self, kind: str, zones: Iterable[str]) -> Iterator[str]:
        graph, naming = self._graph, Naming(Tabletop(self._graph), [], None)
        for name, about in graph.attributes.items():
            if about.holder == kind and not about.type.many and about.type != TEXT:
                values = dict.fromkeys(
                    naming.value(about.type, v) for v in graph.printed[name].values()
                )
                for zone, at, value in product(zones, range(graph.kinds[kind].count), values):
                    yield f"{zone}[{at + 1}].{about.short_name} may be {value}"

    def _state_layout(self, holder: str, prefix: str) -> Iterator[str]:
        for state in self._members.get((holder, "state"), ()):
            name, element = f"{prefix}{state.short_name}", state.type.element
            if state.is_secret:
                yield f"{name} is known"
            if state.type.many:
                yield f"count({name})"
            if element == SPOT:
                yield from () if state.type.many else (f"{name}.{part}" for part in Spot._fields)
            elif element.is_plain and state.type.many:
                capacity = self._graph.layout.slots[state.name].capacity
                yield from (f"{name}[{n + 1}]" for n in range(capacity))
            elif element.is_plain:
                yield name
            else:
                for value in (*survey.plain_names(self._graph, element), "an unseen piece"):
                    if value in self._domains[state.type] or element.base == "piece":
                        yield f"{name} is {value}"
                        yield from [f"position({value}, {name})"] if state.type.many else ()

    def _prefixes(self, holder: str) -> list[str]:
        if not holder:
            return [""]
        return [
            f"{name}." for name in (self._seats if holder == "Player" else self._pieces(holder))
        ]

    def _has_loose_pieces(self, kind: str) -> bool:
        return self._graph.kinds[kind].count > len(self._places[kind])

    def _pieces(self, kind: str) -> Iterator[str]:
        yield from self._places[kind]
        if self._has_loose_pieces(kind):
            copies = {row.name: row.copies for row in self._graph.rows if row.kind == kind}
            if (kind, "zone") in self._members:
                copies[f"unseen {kind}"] = self._graph.kinds[kind].count
            yield from (f"{row}#{n + 1}" for row, count in copies.items() for n in range(count))

    # ---- The values

    def _view(self, view: View) -> Features:
        met = Counter[str]()
        yield from (("over", view.over), (f"phase is {view.phase}", 1), (f"I am p{view.seat}", 1))
        yield from ((f"p{seat} is asked", 1) for seat in view.asked)
        yield from self._states("", "", view.state)
        yield from self._zones("", view.zones, met)
        for player in view.players:
            yield f"score(p{player.seat}) is known", player.score is not None
            yield f"score(p{player.seat})", player.score or 0
            yield from self._states("Player", f"p{player.seat}.", player.state)
            yield from self._zones(f"p{player.seat}.", player.zones, met)
        yield from self._zone(_BOX, view.box, met)

    def _decision(self, decision: OwnDecision) -> Features:
        names = self._actions.names
        yield from ((f"deciding {decision.path}", 1), ("page", decision.page))
        yield from ((f"just chose {names[action]}", 1) for action in decision.run)
        for spare in self._actions.spares:
            number = (decision.menu.get(spare) or "").rpartition("_")[2]
            if number.removeprefix("-").isdecimal():
                yield f"{names[spare]} number", int(number)

    def _zones(self, prefix: str, zones: Mapping[str, ZoneView], met: Counter[str]) -> Features:
        for name, zone in zones.items():
            on_board = not prefix and name in self._graph.boards
            yield from self._zone(None if on_board else f"{prefix}{name}", zone.pieces, met)

    def _zone(self, zone: str | None, pieces: Iterable[PieceView], met: Counter[str]) -> Features:
        """`zone` is `None` for a board. `met` counts the copies of each row so far."""
        for position, piece in enumerate(pieces, 1):
            name, row = piece.name, piece.row or f"unseen {piece.kind}"
            if zone and not piece.row:
                owner = f"p{piece.owner}" if piece.owner else "nobody"
                yield f"{row} of {owner} in {zone}", 1
                for attribute, clue in piece.clues.items():
                    yield from (
                        (f"{zone}[{position}].{attribute} may be {v}", 1) for v in clue.value
                    )
                if not piece.zones:
                    continue
            if zone:
                met[row] += 1
                name = f"{row}#{met[row]}"
                yield from ((f"{name} in {zone}", 1), (f"{name} position", position))
                yield f"{name} face up", piece.face_up
            if piece.owner:
                yield f"{name}.owner is p{piece.owner}", 1
            yield from self._states(piece.kind, f"{name}.", piece.state)
            yield from self._zones(f"{name}.", piece.zones, met)

    def _states(self, holder: str, prefix: str, readings: Mapping[str, Reading]) -> Features:
        for state in self._members.get((holder, "state"), ()):
            if reading := readings.get(state.short_name):
                name = f"{prefix}{state.short_name}"
                yield f"{name} is known", state.is_secret
                if reading.value is not None:
                    yield from self._value(name, state.type, reading.value)

    def _value(self, name: str, type_: Type, value: Any) -> Features:
        if type_.element == SPOT:
            parts = {} if type_.many else Spot.named(value)._asdict()
            yield from ((f"{name}.{part}", number) for part, number in parts.items())
            return
        if not type_.many:
            yield (name, value) if type_.is_plain else (f"{name} is {self._plain(type_, value)}", 1)
            return
        yield f"count({name})", len(value)
        if type_.element.is_plain:
            yield from ((f"{name}[{n}]", item) for n, item in enumerate(value, 1))
            return
        items = [self._plain(type_, item) for item in value]
        yield from ((f"{name} is {item}", 1) for item in items)
        yield from ((f"position({i}, {name})", items.index(i) + 1) for i in dict.fromkeys(items))

    def _plain(self, type_: Type, value: Any) -> str:
        """A value's name, less any number that tells a piece from its look-alikes."""
        name = f"p{value}" if type_.base == "player" else str(value)
        known = self._domains[type_]
        return next((n for n in (name, name.rpartition("_")[0]) if n in known), "an unseen piece")
