"""Listing the open decisions, and the course of an `at once`, as in `interpreter/machine.py`."""

from rulewright.codegen.wasm.runtime.base import (
    EFFORT_IN_A_CALL,
    OFFER_SIZE,
    Long,
    Question,
    Sealed,
    find_seats,
    inline,
    k,
    long,
    m,
    question,
    r,
)
from rulewright.codegen.wasm.runtime.chance import mixed
from rulewright.codegen.wasm.runtime.options import count_options, group_start, key_of
from rulewright.codegen.wasm.runtime.sealed_answers import take_sealed_picks
from rulewright.dsl.graph.model import DECISIONS, POSITION, STATUS
from rulewright.dsl.limits import ITEMS_BETWEEN_DECISIONS, STEPS_BETWEEN_DECISIONS


@inline
def settle(steps: int) -> None:
    """End a stretch with no decision, after that many more steps."""
    total = r.steps + steps
    assert total <= STEPS_BETWEEN_DECISIONS
    r.effort += total + r.work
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


def look() -> Long:
    """List the open decisions at `k.offers`. Gives a digest of what `r.seat` is offered."""
    r.offer_count = 0
    node, digest = m[POSITION], long(0)
    sealed = m[k.sealed + node]
    if m[STATUS]:
        return digest
    if not sealed:
        return _list_offer(m[k.asks + node]) if m[k.asks + node] >= 0 else digest
    find_seats(node)
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        left = m[m[sealed + Sealed.PROGRESS] + seat]
        if left:
            m[m[sealed + Sealed.PLAYER]] = seat
            digest += _list_offer(m[sealed + Sealed.FIRST] + m[sealed + Sealed.COUNT] - left)
    return digest


def _list_offer(number: int) -> Long:
    facts = k.questions + number * Question.SIZE
    count, digest = count_options(number), long(r.declines + 1)
    offer = k.offers + r.offer_count * OFFER_SIZE
    m[offer], m[offer + 1], m[offer + 2] = r.chooser, number, count + r.declines
    r.offer_count += 1
    if r.pinning and m[facts + Question.OF_PIECES]:
        for n in range(r.value_count):
            m[k.pinned + m[r.values + n]] = r.pinning
    if r.chooser != r.seat:
        return 0
    for option in range(count):
        if m[facts + Question.OF_PIECES]:
            digest = mixed(digest + key_of(m[group_start(option)], r.seat) + 1)
        else:
            digest = mixed(digest + m[r.values + option] + 1)
    return digest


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
