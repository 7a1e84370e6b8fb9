"""Noting what a watched game's seats draw, against what they could expect to.

A shuffle is a fair experiment: whatever goes with a seat's luck of the draw is caused by it.
"""

from rulewright.codegen.wasm.runtime.base import inline, k, long, low_half, m, r
from rulewright.codegen.wasm.runtime.zones import zone_owner

WHOLE = 2**12  # one piece


@inline
def note_shuffle(zone: int) -> None:
    if k.thinks and r.watching:
        for at in range(zone + 1, zone + 1 + m[zone]):
            m[k.shuffled + m[at]] = True


def note_draw(at: int, count: int, zone: int, in_turn: int) -> None:
    """These are about to go to the zone. If that is nobody's, they are the luck of `in_turn`."""
    seat = zone_owner(zone) if zone_owner(zone) > 0 else in_turn
    if seat < 1 or not count:
        return
    pile = m[k.places + m[at]]
    for n in range(count):
        if m[k.places + m[at + n]] != pile or not _is_unknown(m[at + n]):
            return
    luck, size = k.luck + (seat - 1) * k.row_count, 0
    for place in range(pile + 1, pile + 1 + m[pile]):
        size += _is_unknown(m[place])
        m[k.in_pile + m[k.rows + m[place]]] += _is_unknown(m[place])
    for n in range(count):
        m[luck + m[k.rows + m[at + n]]] += WHOLE
    for place in range(pile + 1, pile + 1 + m[pile]):
        row = m[k.rows + m[place]]
        copies, m[k.in_pile + row] = m[k.in_pile + row], 0
        expected = (long(WHOLE) * count * copies + size // 2) // size
        m[luck + row] -= low_half(expected)
        variance = expected * (size - copies) * (size - count) // (size * max(size - 1, 1))
        m[k.luck_variance + row] += low_half(variance)


@inline
def _is_unknown(piece: int) -> int:
    return m[k.shuffled + piece] & (m[k.seen + piece] == 0)
