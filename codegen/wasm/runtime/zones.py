"""Zones and secrecy marks, as in `interpreter/tabletop.py`. Even unused words agree."""

from rulewright.codegen.wasm.runtime.base import HOLDER, NUMBERED, SEAT, State, inline, k, m, select
from rulewright.codegen.wasm.runtime.lists import copy, find, reverse, unique
from rulewright.dsl.graph.model import FACE_UP
from rulewright.dsl.graph.types import NOTHING


def position(piece: int) -> int:
    if m[k.fixed_positions + piece]:
        return m[k.fixed_positions + piece]
    zone = m[k.places + piece]
    return find(zone + 1, m[zone], piece)


@inline
def zone_owner(zone: int) -> int:
    facts = m[k.zone_facts + zone]
    if facts >> HOLDER:
        return m[k.owners + (facts >> HOLDER) - 1]
    return select(facts >> SEAT, facts >> SEAT, NOTHING)


@inline
def keeps_picks_secret(zone: int) -> int:
    """Everyone can tell which place of a numbered zone is picked."""
    return not m[k.zone_facts + zone] & NUMBERED * k.numbers_secrets


@inline
def audience(zone: int) -> int:
    at, holder = m[k.audiences + zone], m[k.zone_facts + zone] >> HOLDER
    if holder:
        at += max(m[k.owners + holder - 1], 0)
    return m[at]


def sees_state(state: int, piece: int, seat: int) -> int:
    seats = m[k.seen + piece]
    if m[state + State.AUDIENCES]:
        owner = zone_owner(m[k.places + piece])
        owner = select(owner == NOTHING, m[k.owners + piece], owner)
        seats &= m[m[state + State.AUDIENCES] + max(owner, 0)] | shown_to(state, piece)
    return seats >> seat & 1


@inline
def shown_to(state: int, holder: int) -> int:
    """The seats to which a state has been revealed."""
    seats = 0
    if k.has_shown and m[state + State.SHOWN]:
        listed = m[state + State.SHOWN] + holder * (k.players + 1)
        for at in range(listed + 1, listed + 1 + m[listed]):
            seats |= 1 << m[at]
    return seats


@inline
def move(piece: int, zone: int, shown: int, traceable: int, hides: int) -> None:
    """Unless its kind `hides`, the piece is face up before and after."""
    source = m[k.places + piece]
    if hides:
        if not traceable and not m[k.seen + piece] & FACE_UP and keeps_picks_secret(source):
            _forget_faces(piece, source, shown)
        m[k.seen + piece] = m[k.seen + piece] & ~FACE_UP | shown
        m[k.pickers + piece] = 0
    count = m[source]
    at = source + count
    carried = m[at]
    while carried != piece:
        at -= 1
        m[at], carried = carried, m[at]
    m[source] = count - 1
    top = m[zone] + 1
    m[zone] = top
    m[zone + top] = piece
    m[k.places + piece] = zone


def move_each(at: int, count: int, zone: int, shown: int, traceable: int) -> None:
    for n in range(count):
        move(m[at + n], zone, shown, traceable, True)


@inline
def move_all(source: int, zone: int, shown: int, hides: int) -> None:
    """Move a whole zone, traceably, in one pass. It is left as moving one by one would leave it."""
    count, top = m[source], m[zone]
    if source == zone:
        copy(k.members, source + 1, count)
        move_each(k.members, count, zone, shown, True)
        return
    last = m[source + count]
    for n in range(1, count + 1):
        piece = m[source + n]
        m[source + n] = last
        m[zone + top + n] = piece
        m[k.places + piece] = zone
        if hides:
            m[k.seen + piece] = m[k.seen + piece] & ~FACE_UP | shown
            m[k.pickers + piece] = 0
    m[source] = 0
    m[zone] = top + count


def hide_picks(at: int, count: int, shown: int) -> None:
    for n in range(count):
        piece = m[at + n]
        if m[k.pickers + piece] and not m[k.seen + piece] & FACE_UP:
            _forget_faces(piece, m[k.places + piece], shown)
            m[k.pickers + piece] |= shown


def _forget_faces(piece: int, source: int, shown: int) -> None:
    watching = audience(source)
    aware = m[k.pickers + piece] | select(watching & FACE_UP, 0, watching)
    onlookers = k.everyone & ~FACE_UP & ~aware
    blind, surprised = onlookers & ~shown, onlookers & shown & ~m[k.seen + piece]
    if not blind and not m[k.have_twins + m[k.rows + piece]]:
        return
    for at in range(source + 1, source + 1 + m[source]):
        other = m[at]
        marks = m[k.seen + other]
        if marks & onlookers and not marks & FACE_UP:
            twins = m[k.rows + other] == m[k.rows + piece]
            twins &= m[k.owners + other] == m[k.owners + piece]
            lost = select(twins, surprised & marks, 0)
            m[k.seen + other] = marks & ~(blind | lost)
            surprised &= ~lost


def lower(zone: int, moved: int, count: int, place: int) -> None:
    """Take the pieces that were just moved to the top, and put them at a place from the bottom."""
    size = m[zone]
    stayed = size - unique(k.members, moved, count)
    under = min(max(place, 1) - 1, stayed)
    reverse(k.members, zone + 1 + under, size - under)
    reverse(zone + 1 + under, k.members, size - stayed)
    reverse(zone + 1 + under + size - stayed, k.members + size - stayed, stayed - under)


def refuse_nesting(zone: int, moving: int, count: int) -> None:
    holder = m[k.zone_facts + zone] >> HOLDER
    while holder:
        assert find(moving, count, holder - 1) == NOTHING
        holder = m[k.zone_facts + m[k.places + holder - 1]] >> HOLDER


def reorder(zone: int, order: int, count: int) -> None:
    assert count == m[zone]
    assert unique(k.members, order, count) == count
    for n in range(count):
        assert m[k.places + m[order + n]] == zone
    copy(zone + 1, k.members, count)


def lose_track(zone: int) -> None:
    watching = audience(zone)
    kept = select(watching & FACE_UP, 0, watching)
    for at in range(zone + 1, zone + 1 + m[zone]):
        piece = m[at]
        marks = m[k.seen + piece]
        m[k.seen + piece] = select(marks & watching & FACE_UP, marks, marks & kept)
        m[k.pickers + piece] = 0
