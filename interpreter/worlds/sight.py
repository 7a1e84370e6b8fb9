"""What one seat sees of a position, as facts that do not depend on how pieces are numbered.

`codegen/wasm/runtime/sight.py` lists the same facts.
"""

import zlib
from collections.abc import Hashable, Iterator

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.control import reached
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import EVERY, FACE_UP, PHASE, STATUS, Graph
from rulewright.dsl.graph.quiet_answers import unshown_answers
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.tabletop import Memory, Tabletop, Zone, read_list
from rulewright.interpreter.words.naming import UNSEEN

FACE, CLUES, VALUE, OTHER = range(4)
"""What a fact tells of: a piece's face and back, the clues to it, or the plain value of a state."""
Fact = tuple[int, int, int, int]
"""Its topic, its place, its value, and the piece that it tells of.

A place, and the value of `CLUES` or `OTHER`, means nothing but that it equals another or does not.
"""
ROW_SHIFT = 6
"""The value of a `FACE` has 1 + the row from this bit, or 0 if unseen; then owner and `FACE_UP`."""


def has_secrets(graph: Graph) -> bool:
    """If not, every seat knows the whole position but for the chance to come."""
    hides = any(variable.is_secret for variable in graph.variables.values())
    conceals = any(node.footprint().conceals for node in graph.nodes)
    return hides or conceals or bool(unshown_answers(graph))


def name_key(*names: object) -> int:
    """An odd number that fits a word, and is the same in every run."""
    return zlib.crc32(" ".join(map(str, names)).encode(errors="replace")) >> 1 | 1


def spoken_values(text: Expr, graph: Graph) -> list[Expr]:
    """Those that a text surely shows, or goes by. For a piece, its marks tell who saw it."""
    parts = text.args if text.op is Op.TEXT else text.args[:1] if text.op is Op.IF else ()
    return [
        part
        for part in parts
        if part.type.base not in ("text", "piece", "nothing")
        and not any(read.name in graph.made_secret for read in reached(part, graph.functions))
    ]


def named_piece(move: nodes.Move, graph: Graph) -> Expr | None:
    """The one piece that it moves, if the log names that and it can have been hidden."""
    pieces, saying = move.pieces, move.saying
    if not move.only_piece or pieces.rolls or EVERY + pieces.type.of not in graph.variables:
        return None
    said = [repr(part) for part in saying.args] if saying else None
    is_quiet = graph.variables[move.zone.name].quiet
    is_named = not is_quiet if said is None else repr(pieces.args[0]) in said
    return pieces.args[0] if is_named else None


class Sight:
    def __init__(self, table: Tabletop, m: Memory, seat: int) -> None:
        self._table, self._m, self._seat = table, m, seat

    def facts(self) -> Iterator[Fact]:
        table, m = self._table, self._m
        yield OTHER, 0, m[table.slots[PHASE].origin] * 4 + m[STATUS], NOTHING
        for seat in range(table.graph.players + 1):
            yield from self._states("Player" if seat else "", seat, seat)
        for zone in table.zones.values():
            if m[zone.address]:
                yield from self._contents(zone)

    def face(self, piece: int) -> int:
        table, m = self._table, self._m
        return m[table.rows + piece] if m[table.seen + piece] >> self._seat & 1 else UNSEEN

    def look(self, piece: int) -> tuple[int, int, int]:
        """What the seat can tell of a piece when a state names it."""
        table, m = self._table, self._m
        zone = table.zone_of(m, piece)
        apart = table.members(zone.variable.type.of, "zone") and self._sees_into(zone)
        position = table.position(m, piece) if zone.variable.numbered or apart else 0
        board = zone.address * (zone.variable.numbered and zone.piece == NOTHING)
        return self.face(piece), m[table.owners + piece], board + position

    def pointed_at(self, piece: int) -> Hashable:
        """The same with where it lies and its states, which tell it from its twins."""
        table, is_seen = self._table, self.face(piece) != UNSEEN
        states = self._states(table.kinds[piece].name, piece, 0) if is_seen else ()
        return self.look(piece), self.zone_name(table.zone_of(self._m, piece)), *states

    def zone_name(self, zone: Zone) -> Hashable:
        if zone.piece == NOTHING:
            return zone.address
        outer = self._table.zone_of(self._m, zone.piece)
        return zone.variable.name, self.look(zone.piece), self.zone_name(outer)

    def _sees_into(self, zone: Zone) -> bool:
        return bool(self._table.audience(self._m, zone) >> self._seat & 1)

    def _contents(self, zone: Zone) -> Iterator[Fact]:
        table, m, kind = self._table, self._m, zone.variable.type.of
        name, closed = self.zone_name(zone), not self._sees_into(zone)
        uncounted = closed and zone.variable.uncounted
        in_order = not (uncounted or (closed and zone.is_hand))
        has_states = bool(table.members(kind, "state"))
        for position, piece in enumerate(read_list(m, zone.address)):
            face, place = self.face(piece), hash((name, position * in_order))
            if face != UNSEEN or not uncounted:
                back = max(m[table.owners + piece], 0) * 2 + (m[table.seen + piece] & FACE_UP)
                yield FACE, place, (0 if face == UNSEEN else face + 1 << ROW_SHIFT) + back, piece
            if face != UNSEEN and has_states:
                yield from self._states(kind, piece, (place, face))
            elif face == UNSEEN and kind in table.clued and not uncounted:
                rows = table.graph.rows_of(kind)
                told = tuple(row for row in rows if m[table.clue(piece, row)] >> self._seat & 1)
                yield CLUES, place, hash(told), piece

    def _states(self, kind: str, holder: int, name: Hashable) -> Iterator[Fact]:
        table, m = self._table, self._m
        for state in table.members(kind, "state"):
            if not state.is_secret or table.state_audience(m, state, holder) >> self._seat & 1:
                value = table.read(m, state, holder)
                for item, each in enumerate([*value, NOTHING] if state.type.many else [value]):
                    place = hash((state.name, name, item))
                    if state.type.base == "piece" and each != NOTHING:
                        yield OTHER, place, hash(self.look(each)), NOTHING
                    else:
                        yield VALUE, place, int(each), NOTHING
