"""Choices that follow a script while `r.retracing`, as in `interpreter/worlds/retracing.py`."""

from rulewright.codegen.wasm.runtime.base import inline, k, m, r, wide
from rulewright.codegen.wasm.runtime.chance import pick, request, shuffle
from rulewright.codegen.wasm.runtime.lists import copy, find, new_stamp
from rulewright.codegen.wasm.runtime.sight import blend, face_for
from rulewright.dsl.graph.model import CHANCES
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.worlds.script import (
    BLANK,
    END,
    GLIMPSED,
    OPTIONS,
    ROLLED,
    SHUFFLED,
    SIZE,
    TAKEN,
    TOLD,
    VALUE,
)

ROOM = 2**21  # words for a script


def write_event(sort: int, value: int, options: int, was: int) -> None:
    at = r.writing
    assert at < k.retraced + ROOM
    m[at], m[at + 1], m[at + 2], m[at + 3] = sort, value, options, was
    r.writing = at + SIZE


def next_choice() -> int:
    """The address of this step's next, or else of a blank."""
    while r.reading < r.reading_end and m[r.reading] != END:
        r.reading += SIZE
        if m[r.reading - SIZE] >= BLANK:
            return r.reading - SIZE
    return k.blank_event


def witnessed(real: int) -> int:
    if r.recording:
        return real
    if m[r.hearing] != TOLD:
        r.failed = True
        return 0
    r.hearing += SIZE
    return m[r.hearing - SIZE + VALUE]


def afresh(is_lost: int, count: int) -> int:
    r.failed |= r.recording or (is_lost and r.strict and count > 1)
    return pick(count)


@inline
def roll(sides: int) -> int:
    """From 0."""
    if k.thinks and r.retracing:
        return _scripted_roll(sides) - 1
    return request(sides)


@inline
def one_of(group: int, size: int) -> int:
    if k.thinks and r.retracing:
        return _scripted_pick(group, size)
    return request(size)


@inline
def shuffle_zone(zone: int) -> None:
    if k.thinks and r.retracing:
        _scripted_shuffle(zone)
    else:
        shuffle(zone)


def glimpse(piece: int) -> None:
    if face_for(piece, r.seat) >= 0:
        write_event(GLIMPSED, piece, 1, 1)
        r.heard += blend(-1, m[k.rows + piece])


def _scripted_roll(sides: int) -> int:
    m[CHANCES] += 1
    event = next_choice()
    value = m[event + VALUE]
    if not r.veiled:
        value = witnessed(value)
        r.failed |= value < 1 or value > sides
        value = min(max(value, 1), sides)
        write_event(TOLD, value, sides, 1)
        write_event(ROLLED, value, 1, 1)
    elif m[event] == ROLLED and value >= 1 and value <= sides:
        write_event(ROLLED, value, sides, m[event + OPTIONS])
    else:
        value = afresh(m[event] == ROLLED, sides) + 1
        write_event(ROLLED, value, sides, sides)
    return value


def _scripted_pick(group: int, size: int) -> int:
    m[CHANCES] += 1
    event = next_choice()
    place, was = find(group, size, m[event + VALUE]), m[event + OPTIONS]
    if m[event] != TAKEN or place == NOTHING:
        place, was = afresh(m[event] == TAKEN, size) + 1, size
    write_event(TAKEN, m[group + place - 1], size, was)
    return place - 1


def _scripted_shuffle(zone: int) -> None:
    count, stamp = m[zone], new_stamp()
    if count < 2:
        return
    m[CHANCES] += 1
    copy(k.members, zone + 1, count)
    for at in range(zone + 1, zone + 1 + count):
        glimpse(m[at])
        event = next_choice()
        piece, m[at] = m[event + VALUE], NOTHING
        if m[event] == SHUFFLED:
            if m[k.places + piece] == zone and wide[k.taken + 2 * piece] != stamp:
                m[at], wide[k.taken + 2 * piece] = piece, stamp
            r.failed |= r.strict and m[at] == NOTHING
    spare = 0
    for n in range(count):
        m[k.members + spare] = m[k.members + n]
        spare += wide[k.taken + 2 * m[k.members + n]] != stamp
    for place in range(1, count + 1):
        if m[zone + place] == NOTHING:
            at = k.members + afresh(False, spare)
            spare -= 1
            m[zone + place], m[at] = m[at], m[k.members + spare]
        write_event(SHUFFLED, m[zone + place], place, place)
