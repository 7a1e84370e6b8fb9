"""Learning from self-play: an actor and a critic, with advantages smoothed over later decisions.

A seat is rewarded for each change in its standing, and at the end for its share of the win.
"""

from rulewright.codegen.wasm.runtime.base import copy_block, find_scores, k, m, r
from rulewright.codegen.wasm.runtime.chance import pick
from rulewright.codegen.wasm.runtime.decisions import give_answer, open_decision
from rulewright.codegen.wasm.runtime.learning.policy import (
    QUARTER_SQUARED,
    Trace,
    drawn,
    margin_of,
    standing_of,
    weigh,
    winnings_of,
    write_down,
)
from rulewright.codegen.wasm.runtime.learning.vectors import (
    ONE,
    ROW,
    WIDTH,
    add_gradients,
    add_row,
    climb,
    measure,
    read_out,
    row_at,
    set_real,
    square_root,
    sum_rows,
    times,
)
from rulewright.dsl.graph.model import CHANCES, STATUS
from rulewright.dsl.graph.types import NOTHING


class Later:
    """For each seat, how it stood at its next decision, and how much better that turned out."""

    STANDING, VALUE, ADVANTAGE, SIZE = range(4)


STRETCH = 2**18  # words of traces; a longer game is learned from in parts
_RATE = ONE // 4
_FEW_FEATURES = 5  # of full strength; more of them share a step, or it would overshoot
_SMOOTHING = int(0.9 * ONE)  # how much of a later advantage counts for the decision before
_PATIENCE = int(0.995 * ONE)
_CURIOSITY = ONE // 100  # a pull toward even odds, which brings back even an option never tried
_STRAY_ONE_IN = 12
_CRITIC = ONE // 2
_FIRST_SQUARES = ONE // 10
_NEGLIGIBLE = ONE // 2_000


def practise() -> None:
    """Play one decision, and learn from the traces if the game ends or they fill up.

    With no luck, every game would soon be the same one, and its loser would learn nothing. So an
    answer there sometimes strays at random, and is learned from only if it turns out well.
    """
    options, trace = open_decision(0), r.next_trace
    if options > 1 and k.guided >> r.viewer & 1:
        write_down(trace, options)
        option = drawn(weigh(trace, ONE))
        strays = k.is_open and not m[CHANCES] and not pick(_STRAY_ONE_IN)
        option = pick(options) if strays else option
        m[trace + Trace.CHOSEN], m[trace + Trace.PREVIOUS] = option, r.latest_trace
        m[trace + Trace.STRAYED] = strays
        m[trace + Trace.VALUE] = read_out(k.position_sum, row_at(0))
        r.latest_trace, r.next_trace = trace, r.noted
        find_scores(k.scores)
        m[trace + Trace.STANDING] = standing_of(r.viewer)
        give_answer(option)
    else:
        give_answer(pick(options))
    if m[STATUS] or r.next_trace > k.traces + STRETCH:
        _learn()


def forget_traces() -> None:
    r.latest_trace, r.next_trace = 0, k.traces


def _learn() -> None:
    find_scores(k.scores)
    widest = 0
    for seat in range(1, k.players + 1):
        later = k.later + seat * Later.SIZE
        m[later + Later.STANDING], m[later + Later.ADVANTAGE] = standing_of(seat), 0
        m[later + Later.VALUE] = winnings_of(seat) if m[STATUS] else NOTHING
        widest = max(widest, margin_of(seat), -margin_of(seat))
    if m[STATUS]:
        m[k.usual_lead] += times(widest - m[k.usual_lead], ONE // 16) + (widest > m[k.usual_lead])
    trace = r.latest_trace
    while trace:
        later = k.later + m[trace + Trace.SEAT] * Later.SIZE
        standing, value, advantage = m[trace + Trace.STANDING], m[trace + Trace.VALUE], 0
        if m[later + Later.VALUE] != NOTHING:
            ahead = m[later + Later.VALUE] + times(m[later + Later.ADVANTAGE], _SMOOTHING)
            advantage = m[later + Later.STANDING] - standing + times(ahead, _PATIENCE) - value
            if advantage > 0 or not m[trace + Trace.STRAYED]:
                _improve(trace, max(min(advantage, 2 * ONE), -2 * ONE))
        m[later + Later.STANDING], m[later + Later.VALUE] = standing, value
        m[later + Later.ADVANTAGE] = advantage * (not m[trace + Trace.STRAYED])
        trace = m[trace + Trace.PREVIOUS]
    forget_traces()


def _improve(trace: int, advantage: int) -> None:
    """The answer is made likelier in proportion to its advantage, measured by the usual one."""
    total, options = weigh(trace, ONE), m[trace + Trace.OPTIONS]
    head, at = m[trace + Trace.HEAD], trace + Trace.SIZE
    size = max(advantage, -advantage)
    r.usual_advantage += times(size - r.usual_advantage, ONE // 512) + (size > r.usual_advantage)
    push = times(advantage, QUARTER_SQUARED // max(r.usual_advantage, 256))
    copy_block(k.position_gradient, k.zeros, ROW)
    copy_block(k.head_gradient, k.zeros, ROW)
    for option in range(options):
        at += m[at] + 1
        chance = m[k.odds + option] * (ONE >> 1) // total << 1
        scale = times(push, (option == m[trace + Trace.CHOSEN]) * ONE - chance)
        scale += times(ONE // options - chance, _CURIOSITY)
        if max(scale, -scale) > _NEGLIGIBLE:
            sum_rows(k.option_sum, k.position_sum, at)
            copy_block(k.option_gradient, k.zeros, ROW)
            add_gradients(k.option_gradient, k.head_gradient, k.option_sum, head, scale)
            add_row(k.position_gradient, k.option_gradient)
            _climb_all(at, k.option_gradient)
    _climb_head(head, k.head_gradient)
    copy_block(k.head_gradient, k.zeros, ROW)
    error = times(advantage, _CRITIC)
    add_gradients(k.position_gradient, k.head_gradient, k.position_sum, row_at(0), error)
    _climb_head(row_at(0), k.head_gradient)
    _climb_all(trace + Trace.SIZE, k.position_gradient)


def _climb_head(head: int, gradient: int) -> None:
    if not m[head + WIDTH]:
        _scatter(head, ONE // 4)
    measure(gradient)
    climb(head, gradient, 256, _RATE)


def _climb_all(features: int, gradient: int) -> None:
    measure(gradient)
    r.spent += 2 * m[features]
    squares = 0  # of the strengths, in 16ths
    for at in range(features + 1, features + 1 + m[features]):
        squares += times(m[at], 1) * times(m[at], 1) >> 12
    share = square_root((_FEW_FEATURES << 20) // max(squares, _FEW_FEATURES << 4)) << 8
    for at in range(features + 1, features + 1 + m[features]):
        row = row_at(m[at] & 0xFFFF)
        if not m[row + WIDTH]:
            _scatter(row, ONE // 16)
        climb(row, gradient, times(m[at], 1), times(_RATE, share))


def _scatter(row: int, farthest: int) -> None:
    """A row's first weights. Until training meets it, it is all zeros, and has no effect."""
    for at in range(row, row + WIDTH):
        set_real(at, pick(2 * farthest) - farthest)
    set_real(row + WIDTH, _FIRST_SQUARES)
