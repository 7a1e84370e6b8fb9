"""The names that files, records and the API use for values, as one seat may know them."""

from collections import defaultdict
from typing import Any, Self

from rulewright.dsl.graph.boards import Spot
from rulewright.dsl.graph.types import NOTHING, SPOT, Type
from rulewright.dsl.inflection import spoken
from rulewright.interpreter.tabletop import Memory, Tabletop, read_list

UNSEEN = 2**31


def unseen_name(kind: str) -> str:
    return spoken(kind).lower().replace(" ", "_")


class Naming:
    """`seat` is `None` for the host, who sees everything."""

    def __init__(self, table: Tabletop, m: Memory, seat: int | None) -> None:
        self.table = table
        self.graph = table.graph
        self.m = m
        self.seat = seat
        self._numbers: dict[object, dict[int, int]] | None = None
        self._followers: dict[int, int] | None = None

    def at_rest(self) -> Self:
        """A promise that the position will not change, so that each zone is gone through once."""
        self._numbers, self._followers = {}, {}
        return self

    @property
    def outlook(self) -> object:
        """Whatever decides, besides the position, which faces are known."""
        return self.seat

    def face(self, piece: int) -> int:
        """The piece's row, or `UNSEEN`."""
        known = self.table.includes(self.m[self.table.seen + piece], self.seat)
        return self.m[self.table.rows + piece] if known else UNSEEN

    def sees_into(self, piece: int) -> bool:
        zone = self.table.zone_of(self.m, piece)
        return self.table.includes(self.table.audience(self.m, zone), self.seat)

    def number(self, piece: int) -> int:
        """What tells a piece from others with its face, or 0 if it needs or has no number."""
        table, m, face = self.table, self.m, self.face(piece)
        zone = table.zone_of(m, piece)
        if zone.variable.numbered:
            unique = face != UNSEEN and self.graph.rows[face].copies == 1
            return 0 if unique else table.position(m, piece)
        if not table.members(table.kinds[piece].name, "zone") or not self.sees_into(piece):
            return 0
        known, key = {} if self._numbers is None else self._numbers, (zone.address, self.outlook)
        if key not in known:
            alike = defaultdict[tuple[int, int], list[int]](list)
            for other in read_list(m, zone.address):
                alike[self.face(other), m[table.owners + other]].append(other)
            twins = (pieces for pieces in alike.values() if len(pieces) > 1)
            known[key] = {twin: n for pieces in twins for n, twin in enumerate(pieces, 1)}
        return known[key].get(piece, 0)

    def piece(self, piece: int) -> str:
        if piece in self.table.place_names:
            return self.table.place_names[piece]
        face, number = self.face(piece), self.number(piece)
        kind = unseen_name(self.table.kinds[piece].name)
        name = kind if face == UNSEEN else self.graph.rows[face].name
        return f"{name}_{number}" if number else name

    def value(self, type_: Type, value: Any) -> Any:
        """A value as plain Python: pieces and choices as names, players as seats."""
        if type_.many:
            return [self.value(type_.element, item) for item in value]
        if value == NOTHING:
            return None
        if type_.base == "piece":
            return self.piece(value)
        if type_.base == "name":
            return self.graph.rows[value].name
        if type_.base == "choice":
            return self.graph.choices[type_.of][value].name
        if type_ == SPOT:
            return Spot.numbered(value).name
        return bool(value) if type_.base == "yes/no" else int(value)

    def option(self, type_: Type, value: int) -> str:
        if type_.base == "yes/no":
            return "yes" if value else "no"
        return f"p{value}" if type_.base == "player" else str(self.value(type_, value))
