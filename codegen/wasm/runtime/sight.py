"""Digests of what one seat sees, of the facts that `interpreter/worlds/sight.py` lists."""

from rulewright.codegen.wasm.runtime.base import (
    HOLDER,
    IS_HAND,
    NUMBERED,
    UNCOUNTED,
    Kind,
    State,
    inline,
    k,
    m,
    r,
    select,
)
from rulewright.codegen.wasm.runtime.zones import audience, position, sees_state, shown_to
from rulewright.dsl.graph.model import FACE_UP, STATUS
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.worlds.sight import CLUES, FACE, OTHER, ROW_SHIFT, VALUE

FACT_SIZE = 4


@inline
def blend(a: int, b: int) -> int:
    once = (a ^ a >> 15) * 0x2C1B3C6D + b + 0x3C6EF372
    twice = (once ^ once >> 13) * 0x297A2D39
    return twice ^ twice >> 16


@inline
def face_for(piece: int, seat: int) -> int:
    return select(m[k.seen + piece] >> seat & 1, m[k.rows + piece], -1)


def look_of(piece: int, seat: int) -> int:
    zone, place = m[k.places + piece], 0
    facts = m[k.zone_facts + zone]
    if facts & NUMBERED:
        place = position(piece) + select(facts >> HOLDER, 0, zone)
    elif m[m[k.piece_kinds + piece] + Kind.OWNS_ZONES] and audience(zone) >> seat & 1:
        place = position(piece)
    return blend(face_for(piece, seat) * 32 + max(m[k.owners + piece], 0), place)


def zone_name(zone: int, seat: int) -> int:
    holder = m[k.zone_facts + zone] >> HOLDER
    if not holder:
        return zone
    outer = zone_name(m[k.places + holder - 1], seat)
    return blend(blend(m[k.zone_keys + zone], look_of(holder - 1, seat)), outer)


@inline
def sees_own_state(state: int, holder: int, seat: int) -> int:
    """Of the game, or of a player."""
    return (m[m[state + State.AUDIENCES] + holder] | shown_to(state, holder)) >> seat & 1


def sight_digest(seat: int) -> int:
    """Unless `r.listing` is 0, each fact is also written there."""
    total = _fact(OTHER, 0, m[k.phase] * 4 + m[STATUS], NOTHING)
    for at in range(k.own_states + 1, k.own_states + 1 + m[k.own_states]):
        state = m[at]
        for holder in range(m[state + State.HOLDERS] > 0, m[state + State.HOLDERS] + 1):
            if not m[state + State.AUDIENCES] or sees_own_state(state, holder, seat):
                total += _state_digest(state, holder, holder, seat)
    for at in range(k.changing_zones + 1, k.changing_zones + 1 + m[k.changing_zones]):
        if m[m[at]]:
            total += _zone_digest(m[at], seat)
    return total


@inline
def _fact(topic: int, place: int, value: int, piece: int) -> int:
    if r.listing:
        _list_fact(topic, place, value, piece)
    return blend(place + topic, value)


def _list_fact(topic: int, place: int, value: int, piece: int) -> None:
    at = r.listing
    m[at], m[at + 1], m[at + 2], m[at + 3] = topic, place, value, piece
    r.listing = min(at + FACT_SIZE, k.listing_end)


@inline
def _state_digest(state: int, holder: int, name: int, seat: int) -> int:
    at = m[state + State.ORIGIN] + holder * m[state + State.STRIDE]
    place = name * 0x2545F491 + state * 0x1003F1
    if m[state + State.IS_LIST] | m[state + State.OF_PIECES]:
        return _items_digest(state, at, place, seat)
    return _fact(VALUE, place, m[at], NOTHING)


def _items_digest(state: int, at: int, place: int, seat: int) -> int:
    first, count, total = at, 1, 0
    if m[state + State.IS_LIST]:
        first, count = at + 1, m[at]
        total = _fact(VALUE, place + 4 * count, NOTHING, NOTHING)
    for n in range(count):
        if m[state + State.OF_PIECES] and m[first + n] != NOTHING:
            total += _fact(OTHER, place + 4 * n, look_of(m[first + n], seat), NOTHING)
        else:
            total += _fact(VALUE, place + 4 * n, m[first + n], NOTHING)
    return total


def _zone_digest(zone: int, seat: int) -> int:
    closed = select(audience(zone) >> seat & 1, 0, m[k.zone_facts + zone])
    name, total = blend(zone_name(zone, seat), 0), 0
    kind, spacing = m[k.piece_kinds + m[zone + 1]], select(closed & (IS_HAND | UNCOUNTED), 0, 4)
    states = m[kind + Kind.STATES]
    for n in range(m[zone]):
        piece = m[zone + 1 + n]
        face, place = face_for(piece, seat), name + n * spacing
        if face >= 0 or not closed & UNCOUNTED:
            back = max(m[k.owners + piece], 0) * 2 + (m[k.seen + piece] & FACE_UP)
            total += _fact(FACE, place, (face + 1 << ROW_SHIFT) + back, piece)
            if k.has_clues and face < 0 and m[kind + Kind.CLUE_STRIDE]:
                total += _fact(CLUES, place, _clue_digest(kind, piece, seat), piece)
        for at in range(states + 1, states + 1 + m[states] * (face >= 0)):
            if not m[m[at] + State.AUDIENCES] or sees_state(m[at], piece, seat):
                total += _state_digest(m[at], piece, place + (face << 18), seat)
    return total


def pointed_at(piece: int, seat: int) -> int:
    digest = blend(look_of(piece, seat), zone_name(m[k.places + piece], seat))
    states = m[m[k.piece_kinds + piece] + Kind.STATES]
    for at in range(states + 1, states + 1 + m[states]):
        if sees_state(m[at], piece, seat):
            digest += _state_digest(m[at], piece, 0, seat)
    return digest


def _clue_digest(kind: int, piece: int, seat: int) -> int:
    first, digest = m[kind + Kind.CLUES] + piece * m[kind + Kind.CLUE_STRIDE], 0
    for row in range(1, m[kind + Kind.CLUE_STRIDE]):
        if m[first + row] >> seat & 1:
            digest = blend(digest, row)
    return digest
