"""Merging pieces into options, as in `interpreter/options.py`."""

from rulewright.codegen.wasm.runtime.base import (
    NUMBERED,
    ONLY_LOOK,
    Kind,
    Long,
    Question,
    State,
    inline,
    k,
    long,
    low_half,
    lowest_bit,
    m,
    question,
    r,
    select,
    wide,
)
from rulewright.codegen.wasm.runtime.lists import compare, copy, find, sort, widest_gap
from rulewright.codegen.wasm.runtime.scripts import one_of
from rulewright.codegen.wasm.runtime.zones import audience, keeps_picks_secret, position, sees_state
from rulewright.dsl.graph.model import FACE_UP
from rulewright.dsl.graph.types import NOTHING

UNSEEN = 2**20 - 1
INDEX_BITS = 15  # enough for the longest list
INDEX = 2**INDEX_BITS - 1


@inline
def key_of(piece: int, seat: int) -> Long:
    zone, marks = m[k.places + piece], m[k.seen + piece]
    if m[k.zone_facts + zone] & NUMBERED:
        return long(zone) << 26 | position(piece)
    face = select(marks >> seat & 1, m[k.rows + piece], UNSEEN)
    return long(zone) << 26 | face << 6 | max(m[k.owners + piece], 0) << 1 | marks & FACE_UP


def count_options(number: int) -> int:
    """How many options a question has, apart from declining."""
    question(number, ONLY_LOOK)
    facts = k.questions + number * Question.SIZE
    if not m[facts + Question.OF_PIECES]:
        return r.value_count
    kind, ordered = m[facts + Question.KIND], m[facts + Question.ORDERED]
    return merge(kind, r.values, r.value_count, r.chooser, ordered)


def merge(kind: int, at: int, count: int, seat: int, ordered: int) -> int:
    """Count the options, and leave them for `group_start` and `group_size` to find."""
    detailed = m[kind + Kind.OWNS_ZONES] | m[m[kind + Kind.STATES]]
    face_up = FACE_UP
    for n in range(count):
        wide[k.keys + 2 * n] = key_of(m[at + n], seat) << INDEX_BITS | n
        face_up &= m[k.seen + m[at + n]]
    sort(k.keys, count)
    if detailed:
        _sort_ties(kind, at, count, seat)
    groups, members, last_key, last = 0, 0, long(-1), 0
    for n in range(count):
        entry = wide[k.keys + 2 * n]
        index = low_half(entry) & INDEX
        piece = m[at + index]
        if entry >> INDEX_BITS != last_key or (detailed and _details(kind, last, piece, seat)):
            wide[k.groups + 2 * groups] = long(index) << 32 | members << 16
            groups += 1
        elif m[k.zone_facts + m[k.places + piece]] & NUMBERED:
            continue
        m[k.members + members] = piece
        members += 1
        m[k.groups + 2 * groups - 2] += 1
        last_key, last = entry >> INDEX_BITS, piece
    if ordered & face_up:
        sort(k.groups, groups)
    return groups


@inline
def group_start(option: int) -> int:
    return k.members + (m[k.groups + 2 * option] >> 16)


@inline
def group_size(option: int) -> int:
    return m[k.groups + 2 * option] & 0xFFFF


def among(to: int, wanted: int, wanted_count: int, at: int, count: int) -> int:
    """Copy those of a list that are wanted, in its own order, and count them."""
    kept = 0
    for n in range(count):
        m[to + kept] = m[at + n]
        kept += find(wanted, wanted_count, m[at + n]) != NOTHING
    return kept


def with_twins(to: int, wanted: int, wanted_count: int, merged: int) -> int:
    """Copy the whole of each option just merged that has a wanted piece, and count the pieces."""
    kept = 0
    for option in range(merged):
        group, size = group_start(option), group_size(option)
        if among(to + kept, wanted, wanted_count, group, size):
            copy(to + kept, group, size)
            kept += size
    return kept


def _sort_ties(kind: int, at: int, count: int, seat: int) -> None:
    gap = widest_gap(count)
    while gap:
        for n in range(gap, count):
            entry, hole = wide[k.keys + 2 * n], n
            while hole >= gap:
                earlier = wide[k.keys + 2 * (hole - gap)]
                if earlier >> INDEX_BITS != entry >> INDEX_BITS:
                    break
                a, b = low_half(earlier) & INDEX, low_half(entry) & INDEX
                order = _details(kind, m[at + a], m[at + b], seat)
                if select(order, order, a - b) < 0:
                    break
                wide[k.keys + 2 * hole] = earlier
                hole -= gap
            wide[k.keys + 2 * hole] = entry
        gap //= 3


def _details(kind: int, a: int, b: int, seat: int) -> int:
    """Order two pieces of one key. The seat sees the same states of both."""
    r.effort += 1
    if m[kind + Kind.OWNS_ZONES] and audience(m[k.places + a]) >> seat & 1:
        return position(a) - position(b)
    states = m[kind + Kind.STATES]
    for at in range(states + 1, states + 1 + m[states]):
        state = m[at]
        origin, stride = m[state + State.ORIGIN], m[state + State.STRIDE]
        order = compare(origin + a * stride, origin + b * stride, m[state + State.IS_LIST])
        if order and sees_state(state, a, seat):
            return order
    return 0


@inline
def faces_on_offer(at: int, count: int, seat: int, first_row: int, hides: int, spread: int) -> Long:
    """A bit for each row, if the seat has seen the pieces and only their rows differ. Otherwise 0.

    Only pieces that are `spread` can lie in different zones.
    """
    faces, differences = long(0), 0
    if count:
        first = m[at]
        for n in range(count - 1, -1, -1):
            piece = m[at + n]
            faces |= long(1) << m[k.rows + piece] - first_row
            m[k.first_of_row + m[k.rows + piece]] = piece
            differences |= m[k.owners + piece] ^ m[k.owners + first]
            if spread:
                differences |= m[k.places + piece] ^ m[k.places + first]
            if hides:
                marks = m[k.seen + piece]
                differences |= (marks ^ m[k.seen + first]) & FACE_UP | ~marks & 1 << seat
    return select(differences, 0, faces)


@inline
def with_face(faces: Long, option: int, first_row: int) -> int:
    """The first piece that has the row of that option, just after `faces_on_offer`."""
    faces &= faces - (option > 0)  # few options are the rule, so the first need no branch
    faces &= faces - (option > 1)
    faces &= faces - (option > 2)
    for _ in range(3, option):
        faces &= faces - 1
    return m[k.first_of_row + (first_row + lowest_bit(faces))]


@inline
def note_pick(piece: int, seat: int) -> None:
    secret = ~m[k.seen + piece] & FACE_UP & keeps_picks_secret(m[k.places + piece])
    m[k.pickers + piece] = select(secret, 1 << seat, m[k.pickers + piece])


@inline
def is_unsure(kind: int, piece: int, seat: int) -> int:
    """Whether the seat has not seen the piece, or does not see one of its states."""
    if not m[k.seen + piece] & (FACE_UP | 1 << seat):
        return True
    return m[kind + Kind.HAS_SECRET_STATES] and _misses_a_state(kind, piece, seat)


def _misses_a_state(kind: int, piece: int, seat: int) -> int:
    states, missed = m[kind + Kind.STATES], 0
    for at in range(states + 1, states + 1 + m[states]):
        missed |= not sees_state(m[at], piece, seat)
    return missed


def take(kind: int, group: int, size: int, seat: int) -> int:
    """The piece that a seat gets from a group: by chance, if they could differ unseen."""
    if size > 1 and is_unsure(kind, m[group], seat):
        group += one_of(group, size)
    note_pick(m[group], seat)
    return m[group]
