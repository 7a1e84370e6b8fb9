"""Taking the pieces that an `at once` picked, when all have answered."""

from rulewright.codegen.wasm.runtime.base import Long, Question, Sealed, inline, k, m, r, wide
from rulewright.codegen.wasm.runtime.lists import copy, find, new_stamp
from rulewright.codegen.wasm.runtime.options import (
    count_options,
    group_size,
    group_start,
    is_unsure,
    note_pick,
    take,
)
from rulewright.dsl.graph.types import NOTHING


def take_sealed_picks(sealed: int) -> None:
    """In seat order. Where there is a like piece, nobody gets one that an earlier seat took."""
    first, stamp = m[sealed + Sealed.FIRST], new_stamp()
    end = first + m[sealed + Sealed.COUNT]
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        m[m[sealed + Sealed.PLAYER]] = seat
        for number in range(first, end):
            if not _is_settled(number, seat, stamp):
                _take_each(number, end, seat, stamp)
        for number in range(first, end):
            picks, count = _picks(number, seat), _pick_count(number, seat)
            for at in range(picks, picks + count):
                wide[k.taken + 2 * m[at]] = stamp


@inline
def _picks(number: int, seat: int) -> int:
    facts = k.questions + number * Question.SIZE
    answer = m[facts + Question.ORIGIN] + seat * m[facts + Question.STRIDE]
    return answer + m[facts + Question.IS_MULTIPLE]


@inline
def _pick_count(number: int, seat: int) -> int:
    """How many pieces the seat's answer holds."""
    facts, picks = k.questions + number * Question.SIZE, _picks(number, seat)
    count = m[picks - 1] if m[facts + Question.IS_MULTIPLE] else m[picks] != NOTHING
    return count * m[facts + Question.OF_PIECES]


@inline
def _is_settled(number: int, seat: int, stamp: Long) -> int:
    """Take the picks as they stand, if nothing speaks against any of them."""
    picks, count = _picks(number, seat), _pick_count(number, seat)
    kind = m[k.questions + number * Question.SIZE + Question.KIND]
    for at in range(picks, picks + count):
        if wide[k.taken + 2 * m[at]] == stamp or is_unsure(kind, m[at], seat):
            return False
    for at in range(picks, picks + count):
        note_pick(m[at], seat)
    return True


def _take_each(number: int, end: int, seat: int, stamp: Long) -> None:
    picks, count = _picks(number, seat), _pick_count(number, seat)
    multiple = m[k.questions + number * Question.SIZE + Question.IS_MULTIPLE]
    copy(k.picks, picks, count)
    for n in range(count):
        if multiple:
            m[picks - 1] = n
        piece = m[k.picks + n]
        taken = _take_like(number, piece, seat, stamp)
        _replace(k.picks + n + 1, count - n - 1, taken, piece)
        for later in range(number + 1, end):
            _replace(_picks(later, seat), _pick_count(later, seat), taken, piece)
        m[picks + n] = taken
    if multiple:
        m[picks - 1] = count


def _replace(pieces: int, count: int, old: int, new: int) -> None:
    for at in range(pieces, pieces + count):
        if m[at] == old:
            m[at] = new


def _take_like(number: int, piece: int, seat: int, stamp: Long) -> int:
    kind = m[k.questions + number * Question.SIZE + Question.KIND]
    for option in range(count_options(number)):
        group, size, free = group_start(option), group_size(option), 0
        if find(group, size, piece) != NOTHING:
            for at in range(group, group + size):
                if wide[k.taken + 2 * m[at]] != stamp:
                    m[group + free] = m[at]
                    free += 1
            return take(kind, group, free if free else size, seat)
    note_pick(piece, seat)
    return piece
