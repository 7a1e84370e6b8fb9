"""Counting how often each value of a reading comes up, as in `interpreter/engines/readings.py`.

Python lays the records at `k.counted`, and those of their base at `k.counted_base`.
"""

from rulewright.codegen.wasm.runtime.base import (
    Long,
    inline,
    k,
    long,
    low_half,
    m,
    r,
    select,
    unsigned,
    wide,
)
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.engines.outcomes import FINISHED, RecordLayout
from rulewright.interpreter.engines.readings import Way

MOST_GAMES = 2**13
SLOTS = 2 * MOST_GAMES
ROOM = 2**20  # words for each side's records, and for the plan
_LEFT_OUT, _FAR = -(2**62), 2**40


class Plan:
    """A `Count`. The weights are `Long`."""

    WAY, AT, BASE_WAY, BASE_AT, WEIGHT = range(5)
    BASE_WEIGHT, SIZE = 6, 8


class Found:
    """A `Long` value, how often it came up, and its place in `k.slots`."""

    VALUE, TIMES, SLOT, SIZE = 0, 2, 3, 4


def count() -> int:
    """Of `r.wanted` games, go through the plan from `r.done`, while there is room at `k.found`.

    The values of each step end with an entry that came up 0 times.
    """
    r.writing = k.found
    while r.done < r.planned and r.writing + Found.SIZE * (r.wanted + 1) <= k.found + ROOM:
        step = k.plan + r.done * Plan.SIZE
        _read_all(k.values, m[step + Plan.WAY], m[step + Plan.AT], k.counted, r.width)
        if r.base_width:
            way, at = m[step + Plan.BASE_WAY], m[step + Plan.BASE_AT]
            _read_all(k.base_values, way, at, k.counted_base, r.base_width)
            _weigh(wide[step + Plan.WEIGHT], wide[step + Plan.BASE_WEIGHT])
        _count_values()
        r.done += 1
    return r.done == r.planned


def _read_all(to: int, way: int, at: int, record: int, width: int) -> None:
    for place in range(to, to + 2 * r.wanted, 2):
        if m[record + RecordLayout.STATUS] != FINISHED:
            wide[place] = _LEFT_OUT
        elif way == Way.WORD:
            wide[place] = m[record + at]
        else:
            wide[place] = _read(way, record, record + at)
        record += width


@inline
def _read(way: int, record: int, at: int) -> Long:
    value, scores = long(0), record + RecordLayout.SCORES
    if way == Way.TOTAL:
        for n in range(k.players):
            value += m[at + n]
    elif way == Way.MARGIN:
        value = _margin(m[record + RecordLayout.WINNERS], scores)
    elif way == Way.SPREAD:
        low, high = m[scores], m[scores]
        for n in range(1, k.players):
            low, high = min(low, m[scores + n]), max(high, m[scores + n])
        value = long(high) - low
    elif way == Way.MEASURE:
        value = select(m[at] == NOTHING, _LEFT_OUT, long(m[at]))
    elif way == Way.COURSE:
        digest = 0
        for word in range(record + RecordLayout.DECISIONS, scores + k.players):
            digest = (digest + m[word]) * 0x2C1B3C6D
        value = unsigned(digest)
    return value


@inline
def _margin(winners: int, scores: int) -> Long:
    winner, nearest = 1, long(_FAR)
    for seat in range(2, k.players + 1):
        winner = select(winners >> seat & 1, seat, winner)
    side = m[k.sides + winner]
    for seat in range(1, k.players + 1):
        gap = long(m[scores + seat - 1]) - m[scores + winner - 1]
        nearest = select(side >> seat & 1, nearest, min(nearest, max(gap, long(0) - gap)))
    return select((winners == 0) | (winners & ~side) | (nearest == _FAR), long(0), nearest)


def _weigh(weight: Long, base_weight: Long) -> None:
    for n in range(0, 2 * r.wanted, 2):
        own, other = wide[k.values + n], wide[k.base_values + n]
        is_out = (own == _LEFT_OUT) | (other == _LEFT_OUT)
        wide[k.values + n] = select(is_out, _LEFT_OUT, own * weight + other * base_weight)


def _count_values() -> None:
    first, end = r.writing, r.writing
    for n in range(0, 2 * r.wanted, 2):
        value = wide[k.values + n]
        if value == _LEFT_OUT:
            continue
        slot = low_half(value * 0x2545_F491_4F6C_DD1D >> 40) & SLOTS - 1
        while m[k.slots + slot] and wide[m[k.slots + slot] + Found.VALUE] != value:
            slot = slot + 1 & SLOTS - 1
        if not m[k.slots + slot]:
            m[k.slots + slot], wide[end + Found.VALUE] = end, value
            m[end + Found.TIMES], m[end + Found.SLOT] = 0, slot
            end += Found.SIZE
        m[m[k.slots + slot] + Found.TIMES] += 1
    for found in range(first, end, Found.SIZE):
        m[k.slots + m[found + Found.SLOT]] = 0
    m[end + Found.TIMES] = 0
    r.writing = end + Found.SIZE
