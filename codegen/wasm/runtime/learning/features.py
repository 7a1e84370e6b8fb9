"""Describing a decision by what `r.viewer` can see, and by nothing else.

A feature is a hash of names, so it keeps its row under a variant. Seats are counted from the
viewer's own. The *focus* holds the values that an option's own are compared with, such as the suit
that was led.

The network is slow to find for itself that an option suits some positions and not others. So an
option is also paired with each *near* feature, which are those of the game's and the seat's own
states and of the sizes of its zones, and is described again for the piece *in hand*, such as the
card that is being played.
"""

from rulewright.codegen.wasm.runtime.base import (
    HOLDER,
    IS_BOX,
    NUMBERED,
    UNCOUNTED,
    Kind,
    inline,
    k,
    m,
    r,
    select,
)
from rulewright.codegen.wasm.runtime.learning.vectors import HEADS, ROW_BITS, square_root, times
from rulewright.codegen.wasm.runtime.lists import find
from rulewright.codegen.wasm.runtime.options import group_start
from rulewright.codegen.wasm.runtime.zones import audience, position, zone_owner
from rulewright.dsl.graph.model import FACE_UP
from rulewright.dsl.graph.types import NOTHING


class Probe:
    """A variable or an attribute. Values with one `UNIT` can be compared.

    A list of players `IS_ORDER`, such as of turns or of strength at a place.
    """

    KEY, SORT, UNIT, IS_ORDER, ORIGIN, STRIDE, AUDIENCES = range(7)


class Look:
    """Of a kind: lists of probes, and whether its pieces stay put."""

    ATTRIBUTES, STATES, ZONES, IS_FIXED = range(4)


class Asked:
    """Of a question: a probe for its answer, its head, and probes for the names in sight."""

    ANSWER, HEAD, NAMES, SIZE = range(4)


NUMBER, PLAYER, PIECE, NAME, PLAIN = range(5)
FULL, HALF = 256, 128
FOCUS_SIZE, MOST_IN_FOCUS = 3, 32
_FEW_PIECES, _MANY_PIECES, _MOST_OF_POSITION, _MOST_OF_OPTION = 4, 26, 600, 160
_MOST_NEAR = 48


@inline
def _joined(a: int, b: int) -> int:
    mixed = (a + b) * 0x2C1B3C6D + b * 0x297A2D39
    return mixed ^ mixed >> 15


@inline
def _note(key: int, value: int, strength: int) -> None:
    m[r.noted] = (_joined(key, value) * 0x5BD1E995 >> 32 - ROW_BITS) + HEADS | strength << 16
    r.noted += r.noted < r.noted_end


@inline
def _relative(seat: int) -> int:
    return select(seat < 1, -1, seat - r.viewer + select(seat < r.viewer, k.players, 0))


@inline
def _is_seen(piece: int) -> int:
    return m[k.seen + piece] >> r.viewer & 1


def _number(key: int, value: int) -> None:
    """Once as a size, which carries over to other numbers, and once as itself."""
    size = min(max(value, -value), 10_000)
    root, sign = square_root(size * 4_096), select(value < 0, -1, 1)
    _note(key, NOTHING + 1, min(root, 4 * FULL) * sign)
    _note(key, select(size < 32, size, 26 + (root >> 6)) * sign, HALF)


def _value(key: int, sort: int, value: int) -> None:
    if value == NOTHING or sort == PLAIN:
        _note(key, value, FULL)
    elif sort == NUMBER:
        _number(key, value)
    elif sort == PLAYER:
        _note(key, _relative(value), FULL)
    else:
        _note(key, m[k.row_keys + value] if sort == NAME else _identity(value), FULL)


@inline
def _probed(key: int, probe: int, holder: int) -> None:
    _value(key, m[probe + Probe.SORT], _read(probe, holder))
    if m[probe + Probe.IS_ORDER]:
        place = _place_in(probe, holder)
        _note(key + 2, place, FULL)
        _note(key + 3, _joined(place, _read(probe, holder)), FULL)


def _place_in(order: int, holder: int) -> int:
    """The viewer's, from 1, or `nothing`."""
    seats = m[order + Probe.ORIGIN] + holder * m[order + Probe.STRIDE]
    return find(seats + 1, m[seats], r.viewer)


@inline
def _identity(piece: int) -> int:
    face = select(_is_seen(piece), m[k.row_keys + m[k.rows + piece]], 0)
    return select(m[k.piece_keys + piece], m[k.piece_keys + piece], face)


@inline
def _read(probe: int, holder: int) -> int:
    return m[m[probe + Probe.ORIGIN] + holder * m[probe + Probe.STRIDE]]


@inline
def _sees(probe: int, seat: int) -> int:
    return m[m[probe + Probe.AUDIENCES] + seat] >> r.viewer & 1


@inline
def _can_count(zone: int) -> int:
    return not m[k.zone_facts + zone] & UNCOUNTED or audience(zone) >> r.viewer & 1


def describe_position(number: int) -> None:
    """Write the list of the features of the position, at a question, and fill the focus."""
    start, asked = _open_list(_MOST_OF_POSITION), k.asked + number * Asked.SIZE
    r.focus_end, r.in_hand = k.focus, 0
    _note(m[m[asked + Asked.ANSWER] + Probe.KEY], NOTHING + 2, FULL)
    _note(0, r.viewer, HALF)
    _attend_to_all(m[asked + Asked.NAMES], 0)
    in_hand, r.near = r.in_hand, r.noted
    _attend_to_all(k.seat_probes, r.viewer)
    own = m[k.own_zones + r.viewer]
    for at in range(own + 1, own + 1 + m[own]):
        if _can_count(m[at]):
            _number(m[k.zone_keys + m[at]], m[m[at]])
    _attend_to_all(k.game_probes, 0)
    r.in_hand, r.near_end = in_hand, min(r.noted, r.near + _MOST_NEAR)
    for seat in range(1, k.players + 1):
        if seat != r.viewer:
            _states(_relative(seat), k.seat_probes, seat, seat)
    for at in range(k.shown_zones + 1, k.shown_zones + 1 + m[k.shown_zones]):
        if m[m[at]] and not m[k.zone_facts + m[at]] & IS_BOX and _can_count(m[at]):
            _zone(m[at])
    m[start] = r.noted - start - 1


def names_digest() -> int:
    """Of the values that the rule of the open decision has in sight."""
    probes, digest = m[k.asked + r.question * Asked.SIZE + Asked.NAMES], 0
    for at in range(probes + 1, probes + 1 + m[probes]):
        digest = _joined(digest, _read(m[at], 0) * _sees(m[at], 0))
    return digest


def _open_list(most: int) -> int:
    start = r.noted
    r.noted += 1
    r.noted_end = min(r.noted + most, k.traces_end)
    return start


def _attend_to_all(probes: int, seat: int) -> None:
    for at in range(probes + 1, probes + 1 + m[probes]):
        probe = m[at]
        if _sees(probe, seat):
            value, key = _read(probe, seat), m[probe + Probe.KEY]
            _attend(key, probe, value)
            if m[probe + Probe.SORT] == PIECE and value != NOTHING:
                _piece(key, value, False)
                _attend_to_face(key, value)
                r.in_hand = select(m[k.piece_keys + value], r.in_hand, _identity(value))
            else:
                _probed(key, probe, seat)


@inline
def _attend(key: int, probe: int, value: int) -> None:
    end = r.focus_end
    m[end], m[end + 1], m[end + 2] = key, m[probe + Probe.UNIT], value
    r.focus_end += FOCUS_SIZE * (value != NOTHING and end < k.focus + FOCUS_SIZE * MOST_IN_FOCUS)


def _attend_to_face(key: int, piece: int) -> None:
    look = m[k.looks + piece]
    for part in range(Look.ATTRIBUTES, (Look.STATES + 1) * _is_seen(piece)):
        probes, holder = m[look + part], select(part == Look.STATES, piece, m[k.rows + piece])
        for at in range(probes + 1, probes + 1 + m[probes]):
            _attend(key, m[at], _read(m[at], holder))


def _states(key: int, probes: int, holder: int, seat: int) -> None:
    """Those that are not blank."""
    for at in range(probes + 1, probes + 1 + m[probes]):
        value = _read(m[at], holder)
        if value != NOTHING and (value or m[m[at] + Probe.SORT] > NUMBER) and _sees(m[at], seat):
            _probed(_joined(key, m[m[at] + Probe.KEY]), m[at], holder)


@inline
def _zone_key(zone: int) -> int:
    return _joined(m[k.zone_keys + zone], _relative(zone_owner(zone)))


def _zone(zone: int) -> None:
    key, count, holder = _zone_key(zone), m[zone], m[k.zone_facts + zone] >> HOLDER
    if m[m[k.looks + m[zone + 1]] + Look.IS_FIXED]:
        for at in range(zone + 1, zone + 1 + count):
            piece, owner = m[at], m[k.owners + m[at]]
            if owner != NOTHING:
                _note(m[k.piece_keys + piece], _relative(owner), FULL)
            _states(m[k.piece_keys + piece], m[m[k.looks + piece] + Look.STATES], piece, 0)
        return
    _contents(_joined(key, _holder_key(holder - 1)) if holder else key, zone)
    if not holder and zone_owner(zone) == NOTHING and audience(zone) & FACE_UP:
        first = zone + select(count <= _FEW_PIECES, 1, count)
        for at in range(first, zone + 1 + count):
            _attend_to_face(_joined(key, at - first), m[at])


def _holder_key(piece: int) -> int:
    """Where a piece ranks the players, the viewer's place says more than which copy it is."""
    probes, key = m[m[k.looks + piece] + Look.STATES], _identity(piece)
    for at in range(probes + 1, probes + 1 + m[probes] * _is_seen(piece)):
        if m[m[at] + Probe.IS_ORDER]:
            key = _joined(m[k.row_keys + m[k.rows + piece]], _place_in(m[at], piece))
    return key


def _contents(key: int, zone: int) -> None:
    """Nothing here depends on the order of the pieces, which may be a secret."""
    count, own = m[zone], 0
    for at in range(zone + 1, zone + 1 + count * (count <= _MANY_PIECES)):
        piece = m[at]
        own += m[k.owners + piece] == r.viewer
        if _is_seen(piece):
            face = _joined(m[k.row_keys + m[k.rows + piece]], _relative(m[k.owners + piece]))
            _note(key, face, HALF)
            _states(face, m[m[k.looks + piece] + Look.STATES], piece, 0)
    _number(key, count)
    if own and own < count:
        _number(key + 1, own)


def describe_option(number: int, option: int, declines: int) -> None:
    """Write the list of the features of one of the options that `count_options` has just found."""
    start, answer = _open_list(_MOST_OF_OPTION), m[k.asked + number * Asked.SIZE + Asked.ANSWER]
    key, sort = m[answer + Probe.KEY], m[answer + Probe.SORT]
    if declines:
        _note(key, NOTHING, FULL)
        _pair(key, NOTHING)
    elif sort == PIECE:
        piece = m[group_start(option)]
        _piece(key, piece, True)
        _compare(answer, piece)
        if r.in_hand:
            _piece(_joined(key, r.in_hand), piece, False)
        if not m[k.piece_keys + piece]:
            _pair(key, _identity(piece))
    else:
        value = m[r.values + option]
        _value(key, sort, value)
        _compare(answer, value)
        if sort == PLAYER:
            _states(key, k.seat_probes, value, value)
        _pair(key, _relative(value) if sort == PLAYER else value)
    m[start] = r.noted - start - 1


def _pair(key: int, option: int) -> None:
    paired = _joined(key, option)
    for at in range(r.near, r.near_end):
        _note(paired, m[at] & 0xFFFF, times(m[at], 1))


def _compare(probe: int, value: int) -> None:
    for at in range(k.focus, r.focus_end * (value != NOTHING), FOCUS_SIZE):
        if m[at + 1] == m[probe + Probe.UNIT]:
            key, other = _joined(m[at], m[probe + Probe.KEY]), m[at + 2]
            if m[probe + Probe.SORT] == NUMBER:
                _note(key, max(min(value - other, 2), -2), FULL)
            elif value == other:
                _note(key, 0, FULL)


def _piece(key: int, piece: int, is_option: int) -> None:
    look, zone = m[k.looks + piece], m[k.places + piece]
    _note(key, _joined(_zone_key(zone), _relative(m[k.owners + piece])), HALF)
    _note(key + 1, _identity(piece), FULL)
    if m[k.zone_facts + zone] & NUMBERED and not m[look + Look.IS_FIXED]:
        _note(key + 2, position(piece), FULL)
    for part in range(Look.ATTRIBUTES, (Look.STATES + 1) * _is_seen(piece)):
        probes, holder = m[look + part], select(part == Look.STATES, piece, m[k.rows + piece])
        for at in range(probes + 1, probes + 1 + m[probes]):
            _probed(_joined(key, m[m[at] + Probe.KEY]), m[at], holder)
            if is_option:
                _compare(m[at], _read(m[at], holder))
    if k.has_clues and not _is_seen(piece):
        _clues(key + 1, m[k.piece_kinds + piece], piece)
    zones = m[look + Look.ZONES]
    for at in range(zones + 1, zones + 1 + m[zones] * _is_seen(piece)):
        inner = m[m[at] + Probe.ORIGIN] + piece * m[m[at] + Probe.STRIDE]
        if _can_count(inner):
            _contents(_joined(key, m[m[at] + Probe.KEY]), inner)
    around = m[k.neighbours + piece]
    for n in range(m[around] * is_option):
        other = m[around + 1 + n]
        side = _joined(key, other - piece)
        _note(
            side, _joined(_relative(m[k.owners + other]), m[k.row_keys + m[k.rows + other]]), HALF
        )
        _states(side, m[m[k.looks + other] + Look.STATES], other, 0)


def _clues(key: int, kind: int, piece: int) -> None:
    """Each face that it may still have, in equal parts."""
    rows, left = m[kind + Kind.CLUE_STRIDE] - 1, 0
    first = m[kind + Kind.CLUES] + piece * (rows + 1) + 1
    for row in range(rows):
        left += ~m[first + row] >> r.viewer & 1
    for row in range(rows * (left < rows)):
        if not m[first + row] >> r.viewer & 1:
            _note(key, m[k.row_keys + m[kind + Kind.FIRST_ROW] + row], 2 * FULL // left)
