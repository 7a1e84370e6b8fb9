"""Answering decisions by the network. Each is first written down as a *trace* of its features."""

from rulewright.codegen.wasm.runtime.base import (
    AT_RANDOM,
    count_bits,
    find_scores,
    find_winners,
    inline,
    k,
    long,
    low_half,
    m,
    r,
    resume,
    select,
)
from rulewright.codegen.wasm.runtime.chance import pick
from rulewright.codegen.wasm.runtime.decisions import give_answer, note_limit, open_decision
from rulewright.codegen.wasm.runtime.learning.features import (
    Asked,
    describe_option,
    describe_position,
)
from rulewright.codegen.wasm.runtime.learning.vectors import (
    NETWORK_SIZE,
    ONE,
    read_out,
    row_at,
    sum_rows,
    times,
)
from rulewright.dsl.graph.model import DECISIONS, STATUS, Status


class Trace:
    """Then come the list of the position's features, and a list for each option."""

    PREVIOUS, SEAT, HEAD, OPTIONS, CHOSEN, STRAYED, STANDING, VALUE, SIZE = range(9)


ODDS_STEPS, ODDS_STEP_BITS = 704, 10  # `k.odds_table` falls by a factor of e every 64 steps
SHARP = 3 * ONE  # preferences count this much more in play than in training, which must explore
UNTHINKABLE = -2_000 * ONE  # a preference far below any that a network gives
_FARTHEST, _WIDEST = 2**20, 2**35
_HORIZON = 200  # decisions of a playout
_TRUST = ONE // 4  # the part of a playout's worth that each of a seat's decisions settles
_SETTLED = ONE // 5  # a playout stops when no more than this is left for the seat that searches
QUARTER_SQUARED = ONE * ONE // 4


def write_down(trace: int, options: int) -> None:
    """Trace the open decision, as far as that many options. It ends at `r.noted`."""
    m[trace + Trace.SEAT], m[trace + Trace.OPTIONS] = r.viewer, options
    m[trace + Trace.HEAD] = row_at(m[k.asked + r.question * Asked.SIZE + Asked.HEAD])
    r.noted = trace + Trace.SIZE
    describe_position(r.question)
    for option in range(options):
        describe_option(r.question, option, r.declines and option == options - 1)
    r.spent += r.noted - trace


def weigh(trace: int, sharpness: int) -> int:
    """Fill `k.position_sum`, `k.preferences` and `k.odds`. Gives the total of the odds."""
    at, options = trace + Trace.SIZE, m[trace + Trace.OPTIONS]
    sum_rows(k.position_sum, k.zeros, at)
    for option in range(options):
        at += m[at] + 1
        sum_rows(k.option_sum, k.position_sum, at)
        m[k.preferences + option] = read_out(k.option_sum, m[trace + Trace.HEAD])
    return set_odds(options, sharpness)


def set_odds(options: int, sharpness: int) -> int:
    """From `k.preferences`. Gives their total."""
    best, total = UNTHINKABLE, 0
    for option in range(options):
        best = max(best, m[k.preferences + option])
    for option in range(options):
        behind = times(best - m[k.preferences + option], sharpness) >> ODDS_STEP_BITS
        m[k.odds + option] = m[k.odds_table + min(behind, ODDS_STEPS - 1)]
        total += m[k.odds + option]
    return total


def drawn(total: int) -> int:
    """An option, by the odds that `weigh` has left. It takes one `pick`, like a random answer."""
    left, option = pick(total) - m[k.odds], 0
    while left >= 0:
        option += 1
        left -= m[k.odds + option]
    return option


def instinct(options: int) -> int:
    """An answer to the open decision: by the seat's network if it has one, or else at random."""
    network = m[k.networks + r.viewer]
    if options == 1 or not network:
        return pick(options)
    r.network = (network - 1) * NETWORK_SIZE
    write_down(k.traces, options)
    total = weigh(k.traces, SHARP)
    r.network = 0
    return drawn(total)


def margin_of(seat: int) -> int:
    """By `k.scores`, how far a seat leads the mean of its rivals, in 16ths of a point."""
    own, others, side = m[k.scores + seat - 1], 0, m[k.sides + seat]
    for other in range(1, k.players + 1):
        score = max(min(m[k.scores + other - 1], _FARTHEST), -_FARTHEST)
        others += select(side >> other & 1, 0, score)
    rivals = max(k.players - count_bits(side >> 1), 1)
    return (
        16 * max(min(own, _FARTHEST), -_FARTHEST) - times(16 * others, ONE // rivals)
    ) * r.direction


@inline
def standing_of(seat: int) -> int:
    """A usual lead at the end is worth half a win."""
    standing = long(margin_of(seat)) * (QUARTER_SQUARED // max(m[k.usual_lead], 16))
    return low_half(max(min(standing, long(_WIDEST)), long(0) - _WIDEST) >> 15)


def final_winners() -> int:
    return find_winners() if m[STATUS] == Status.FINISHED else 0


def winnings_of(seat: int) -> int:
    """The share of the win that goes to its side, once the game is over."""
    winners = final_winners()
    won = count_bits(winners & m[k.sides + seat]) * (winners >> seat & 1)
    return ONE * won // max(count_bits(winners), 1)


def play_out() -> None:
    """Play on, and leave at `k.worths` what that is worth to each seat.

    At each decision of a seat, part of what is left of its worth is settled by the network's value.
    That takes out some luck, and lets a long game be cut short.
    """
    horizon = m[DECISIONS] + _HORIZON
    for seat in range(1, k.players + 1):
        m[k.worths + seat], m[k.unsettled + seat] = 0, ONE
    while not m[STATUS] and m[DECISIONS] < horizon and m[k.unsettled + r.seat] > _SETTLED:
        options = open_decision(0)
        if options > 1 and k.guided >> r.viewer & 1:
            write_down(k.traces, options)
            option = drawn(weigh(k.traces, SHARP))
            find_scores(k.scores)
            m[k.latest + r.viewer] = read_out(k.position_sum, row_at(0))
            _settle_worth(
                r.viewer, times(m[k.unsettled + r.viewer], _TRUST), m[k.latest + r.viewer]
            )
            give_answer(option)
        else:
            give_answer(pick(options))
    find_scores(k.scores)
    for seat in range(1, k.players + 1):
        left = m[k.unsettled + seat]
        _settle_worth(
            seat, left, winnings_of(seat) if m[STATUS] else m[k.latest + seat] * (left < ONE)
        )


def play_out_at_random() -> None:
    """As `play_out`, but sooner. With no luck to vary them, the network's games would be alike."""
    if not m[STATUS]:
        r.choice, r.answerer, r.effort = AT_RANDOM, 0, 0
        r.stop = min(m[DECISIONS] + 4 * _HORIZON, k.decision_limit)
        resume()
        note_limit()
        r.spent += r.effort
    find_scores(k.scores)
    for seat in range(1, k.players + 1):
        m[k.worths + seat] = winnings_of(seat) + standing_of(seat)


def _settle_worth(seat: int, part: int, to_come: int) -> None:
    m[k.worths + seat] += times(standing_of(seat) + to_come, part)
    m[k.unsettled + seat] -= part
