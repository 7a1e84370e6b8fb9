"""A position as the lines of an example that set it up again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rulewright.dsl.graph.model import FACE_UP, Variable
from rulewright.dsl.graph.types import NOTHING, PLAYER, Type
from rulewright.interpreter.tabletop import Tabletop, Zone, read_list

_TOP_OF_A_PILE = 4


class Unnameable(Exception):
    """The rules' own words cannot point to that piece, as when it is in the box."""


class Position:
    def __init__(self, table: Tabletop, memory: Sequence[int]) -> None:
        self._table, self._graph, self._m = table, table.graph, list(memory)

    def rigging(self, opening: "Position") -> Iterator[str]:
        """Pieces are put in place first, since states may name them."""
        zones = sorted(self._named_zones(), key=lambda pair: pair[1].piece != NOTHING)
        for place, zone in zones:
            pieces, usual = (read_list(p._m, zone.address) for p in (self, opening))  # noqa: SLF001
            if zone.variable.visibility == "hidden" and pieces != usual:
                yield from self._puts(pieces[-_TOP_OF_A_PILE:], place, zone)
            else:
                yield from self._puts(
                    [piece for piece in pieces if piece not in usual], place, zone
                )
        usual_states = opening.states()
        for name, value in self.states().items():
            yield from [f"set {name} = {value}"] * (usual_states.get(name) != value)

    def facts(self) -> dict[str, str]:
        """What an example could expect: each state, and how many of each row each place has."""
        found = {
            name: value for name, value in self.states().items() if "first(" not in name + value
        }
        for place, zone in self._named_zones():
            found[f"count({place})"] = str(self._m[zone.address])
        for place, zone in self._named_zones():
            rows = Counter(self._m[self._table.rows + p] for p in read_list(self._m, zone.address))
            for row in self._graph.rows_of(zone.variable.type.of):
                found[f"count({place} where it is {self._graph.rows[row].name})"] = str(rows[row])
        return found

    def states(self) -> dict[str, str]:
        found = {}
        for state in self._graph.variables.values():
            for holder in self._table.slots[state.name].holders if self._is_named(state) else ():
                try:
                    found[self._member(state, holder)] = self.held(state, holder)
                except Unnameable:
                    continue
        return found

    def held(self, variable: Variable, holder: int = 0) -> str:
        slot, type_ = self._table.slots[variable.name], variable.type
        address = slot.origin + holder * slot.stride
        if type_.many:
            return f"[{', '.join(self._value(type_, v) for v in read_list(self._m, address))}]"
        return self._value(type_, self._m[address])

    def _is_named(self, variable: Variable) -> bool:
        return (
            variable.role == "state" and "$" not in variable.name and variable.type.base != "text"
        )

    def _named_zones(self) -> Iterator[tuple[str, Zone]]:
        for zone in self._table.zones.values():
            if "$" not in zone.variable.name:
                try:
                    yield self._zone(zone), zone
                except Unnameable:
                    continue

    def _puts(self, pieces: Sequence[int], place: str, zone: Zone) -> Iterator[str]:
        m, table = self._m, self._table

        def sort(piece: int) -> tuple[str, int, bool]:
            is_down = zone.variable.visibility == "public" and not m[table.seen + piece] & FACE_UP
            return self._graph.rows[m[table.rows + piece]].name, m[table.owners + piece], is_down

        for (row, owner, is_down), alike in groupby(pieces, sort):
            count, whose = len(list(alike)), f" of p{owner}" * (owner > 0)
            yield f"put {f'{count} ' * (count > 1)}{row}{whose} in {place}{' face down' * is_down}"

    def _member(self, variable: Variable, holder: int) -> str:
        if not variable.holder:
            return variable.name
        type_ = PLAYER if variable.holder == "Player" else Type("piece", variable.holder)
        return f"{self._value(type_, holder)}.{variable.short_name}"

    def _zone(self, zone: Zone) -> str:
        if "$" in zone.variable.name:
            raise Unnameable
        return self._member(zone.variable, zone.seat if zone.piece == NOTHING else zone.piece)

    def _value(self, type_: Type, value: int) -> str:
        if value == NOTHING or (type_.base == "player" and value < 1):
            return "nothing"
        match type_.base:
            case "player":
                return f"p{value}"
            case "yes/no":
                return "yes" if value else "no"
            case "choice":
                return self._graph.choices[type_.of][value].name
            case "name":
                return self._graph.rows[value].name
            case "piece":
                return self._piece(value)
        return str(value)

    def _piece(self, piece: int) -> str:
        m, table = self._m, self._table
        zone, row = table.zones[m[table.places + piece]], self._graph.rows[m[table.rows + piece]]
        if row.copies == 1:
            return f"first({row.name})"
        if zone.variable.numbered or zone.variable.name in self._graph.boards:
            return f"{self._zone(zone)}[{read_list(m, zone.address).index(piece) + 1}]"
        whose = f" and it.owner is p{m[table.owners + piece]}" * (m[table.owners + piece] > 0)
        return f"first({self._zone(zone)} where it is {row.name}{whose})"
