"""What Python calls. Each gives whether it has finished: if not, the next call carries on.

After a fault, `skip_game` or `skip_playout` makes ready for that.
"""

from rulewright.codegen.wasm.runtime.base import (
    AT_RANDOM,
    EFFORT_IN_A_CALL,
    WHOLE_WIN,
    Tally,
    begin,
    copy_block,
    count_bits,
    find_scores,
    find_winners,
    inline,
    k,
    long,
    m,
    r,
    resume,
    wide,
    write_record,
)
from rulewright.codegen.wasm.runtime.chance import seed_game
from rulewright.codegen.wasm.runtime.decisions import look
from rulewright.codegen.wasm.runtime.sampling import deal, prepare
from rulewright.dsl.graph.model import DECISIONS, POSITION, STATUS, Status
from rulewright.dsl.graph.types import LARGEST
from rulewright.interpreter.outcomes import FAULT

FRESH, DEALING, DEALT, UNDER_WAY = range(4)


@inline
def _enter() -> None:
    r.steps, r.work, r.effort = 0, 0, 0


@inline
def _note_limit() -> None:
    if m[DECISIONS] >= k.decision_limit and not m[STATUS]:
        m[STATUS] = Status.OUT_OF_DECISIONS


def _open(seed: int) -> None:
    copy_block(0, k.opening, k.size)
    r.effort += k.size >> 4
    seed_game(wide[seed])


def start() -> int:
    """Run from the entry `r.choice`, with the first of `k.seeds`."""
    _enter()
    _open(k.seeds)
    r.stop = 0
    begin(r.choice)
    return show()


def show() -> int:
    _enter()
    r.seat, r.pinning = 0, 0
    look()
    return True


def answer() -> int:
    """Give `r.choice` for `r.answerer`, or go past the line of an example."""
    _enter()
    r.stop = m[DECISIONS] + (r.answerer > 0)
    resume()
    _note_limit()
    return show()


def report() -> int:
    _enter()
    write_record(k.records)
    return True


def play_games() -> int:
    """Play a random game from each of `r.wanted` seeds, and write its record."""
    _enter()
    r.choice, r.answerer, r.stop, r.seat, r.pinning = AT_RANDOM, 0, k.decision_limit, 0, 0
    while r.done < r.wanted and r.effort <= EFFORT_IN_A_CALL:
        if r.stage == UNDER_WAY:
            resume()
        else:
            r.stage = UNDER_WAY
            _open(k.seeds + 2 * r.done)
            begin(m[POSITION])
        _note_limit()
        if m[STATUS]:
            write_record(k.records + r.done * k.record_size)
            r.stage = FRESH
            r.done += 1
    return r.done == r.wanted


def skip_game() -> int:
    record = k.records + r.done * k.record_size
    for n in range(k.record_size):
        m[record + n] = 0
    m[record] = FAULT
    r.stage = FRESH
    r.done += 1
    return True


def sample() -> int:
    """Put world number `r.done` in place of the position."""
    _enter()
    if r.stage == FRESH:
        prepare()
        r.stage = DEALING
    while r.effort <= EFFORT_IN_A_CALL:
        if deal():
            return True
    return False


def play_options() -> int:
    """In each world from `r.done` up to `r.wanted`, play out each of `k.candidates`."""
    _enter()
    if r.stage == FRESH:
        prepare()
        r.stage = DEALING
    while r.done < r.wanted and r.effort <= EFFORT_IN_A_CALL:
        if r.stage != DEALING:
            _play_on()
        elif deal():
            copy_block(k.world, 0, k.size)
            wide[k.seeds] = r.stream
            r.stage, r.candidate = DEALT, 0
    return r.done == r.wanted


def _play_on() -> None:
    if r.stage == DEALT:
        if r.candidate:
            copy_block(0, k.world, k.size)
        r.stream = wide[k.seeds]
        r.choice, r.answerer, r.stop = m[k.candidates + r.candidate], r.seat, m[DECISIONS] + 1
        r.stage = UNDER_WAY
        effort, r.effort = r.effort, 0
        resume()
        r.effort += effort + (k.size >> 4)
    r.choice, r.answerer, r.stop = AT_RANDOM, 0, r.horizon
    if not m[STATUS]:
        resume()
    if m[STATUS] or m[DECISIONS] >= r.horizon:
        _judge()
        _next_candidate()


def _judge() -> None:
    find_scores(k.scores)
    own, best, leaders = m[k.scores + r.seat - 1] * r.direction, -LARGEST, 0
    side, top = m[k.sides + r.seat], own
    for n in range(k.players):
        if not side >> n + 1 & 1:
            best = max(best, m[k.scores + n] * r.direction)
        top = max(top, m[k.scores + n] * r.direction)
    for n in range(k.players):
        leaders |= (m[k.scores + n] * r.direction == top) << n + 1
    winners = find_winners() if m[STATUS] else leaders * (not k.together)
    tally = k.tallies + r.candidate * Tally.SIZE
    if winners >> r.seat & 1:
        wide[tally + Tally.WINS] += WHOLE_WIN * count_bits(winners & side) // count_bits(winners)
    wide[tally + Tally.MARGIN] += long(own) - best * (side | 1 != k.everyone)
    wide[tally + Tally.CUT] += not m[STATUS]


def skip_playout() -> int:
    if r.stage != DEALING:
        wide[k.tallies + r.candidate * Tally.SIZE + Tally.FAULTS] += 1
        _next_candidate()
    return True


def _next_candidate() -> None:
    r.stage = DEALT
    r.candidate += 1
    if r.candidate == r.candidate_count:
        r.stage = DEALING
        r.done += 1


EXPORTS = (start, show, answer, report, play_games, skip_game, sample, play_options, skip_playout)
