"""Listing the open decisions, and the course of an `at once`, as in `interpreter/machine.py`."""

from rulewright.codegen.wasm.runtime.base import (
    EFFORT_IN_A_CALL,
    OFFER_SIZE,
    Sealed,
    find_seats,
    inline,
    k,
    m,
    question,
    r,
    resume,
)
from rulewright.codegen.wasm.runtime.options import count_options
from rulewright.codegen.wasm.runtime.sealed_answers import take_sealed_picks
from rulewright.dsl.graph.model import DECISIONS, POSITION, STATUS, Status
from rulewright.dsl.limits import ITEMS_BETWEEN_DECISIONS, STEPS_BETWEEN_DECISIONS

SLOT_BITS = 16


@inline
def settle(steps: int) -> None:
    """End a stretch with no decision, after that many more steps."""
    total = r.steps + steps
    assert total <= STEPS_BETWEEN_DECISIONS
    r.effort += total + r.work
    if k.thinks:
        r.ran_on = True
    r.steps = 0
    r.work = 0


@inline
def charge(items: int) -> None:
    work = r.work + items
    assert work <= ITEMS_BETWEEN_DECISIONS
    r.work = work


@inline
def must_pause() -> int:
    return m[DECISIONS] >= r.stop or r.effort > EFFORT_IN_A_CALL


@inline
def note_limit() -> None:
    if m[DECISIONS] >= k.decision_limit and not m[STATUS]:
        m[STATUS] = Status.OUT_OF_DECISIONS


@inline
def answer_slot(question_number: int, seat: int, value: int) -> int:
    """Where the search keeps when that answer was last given."""
    key = ((value * 32 + seat) * 256 + question_number) * 0x2C1B3C6D
    return k.last_given + (key >> 32 - SLOT_BITS)


@inline
def note_answer(question_number: int, seat: int, value: int) -> None:
    if k.thinks and k.is_open:
        r.clock += 1
        m[answer_slot(question_number, seat, value)] = r.clock


def look() -> None:
    """List the open decisions at `k.offers`."""
    r.offer_count = 0
    node = m[POSITION]
    sealed = m[k.sealed + node]
    if m[STATUS]:
        return
    if not sealed:
        if m[k.asks + node] >= 0:
            _list_offer(m[k.asks + node])
        return
    find_seats(node)
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        left = m[m[sealed + Sealed.PROGRESS] + seat]
        if left:
            m[m[sealed + Sealed.PLAYER]] = seat
            _list_offer(m[sealed + Sealed.FIRST] + m[sealed + Sealed.COUNT] - left)


def _list_offer(number: int) -> None:
    count, offer = count_options(number), k.offers + r.offer_count * OFFER_SIZE
    m[offer], m[offer + 1], m[offer + 2] = r.chooser, number, count + r.declines
    r.offer_count += 1


def open_decision(seat: int) -> int:
    """Find the first open decision, or that of `seat`. Gives the number of its options."""
    sealed = m[k.sealed + m[POSITION]]
    r.question = m[k.asks + m[POSITION]]
    if sealed:
        find_seats(m[POSITION])
        for n in range(r.seat_count - 1, -1, -1):
            waiting = m[r.seats + n]
            left = m[m[sealed + Sealed.PROGRESS] + waiting]
            if left and (seat == 0 or seat == waiting):
                m[m[sealed + Sealed.PLAYER]] = waiting
                r.question = m[sealed + Sealed.FIRST] + m[sealed + Sealed.COUNT] - left
    count = count_options(r.question)
    r.viewer = r.chooser
    return count + r.declines


def give_answer(option: int) -> None:
    r.spent += r.effort + 8
    r.choice, r.answerer, r.stop, r.effort = option, r.viewer, m[DECISIONS] + 1, 0
    resume()
    note_limit()


def answer_sealed(node: int) -> int:
    """Answer as far as the registers allow. Gives whether everyone has now answered."""
    sealed = m[k.sealed + node]
    player, progress = m[sealed + Sealed.PLAYER], m[sealed + Sealed.PROGRESS]
    first = m[sealed + Sealed.FIRST]
    end, waiting = first + m[sealed + Sealed.COUNT], 0
    m[POSITION] = node
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        while m[progress + seat] and (r.answerer == 0 or r.answerer == seat) and not must_pause():
            if m[DECISIONS] + 1 == k.decision_limit:
                look()  # a seat that will never answer may still have no option
            m[player] = seat
            m[progress + seat] -= question(end - m[progress + seat], r.choice)
        waiting |= m[progress + seat]
    if not waiting:
        take_sealed_picks(sealed)
    return not waiting
