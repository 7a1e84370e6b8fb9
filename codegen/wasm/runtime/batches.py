"""What Python calls. Each gives whether it has finished: if not, the next call carries on.

After a fault, `skip_game` makes ready for that.
"""

from rulewright.codegen.wasm.runtime.base import (
    AT_RANDOM,
    EFFORT_IN_A_CALL,
    Long,
    begin,
    copy_block,
    inline,
    k,
    long,
    m,
    r,
    resume,
    write_record,
)
from rulewright.codegen.wasm.runtime.chance import seed_game
from rulewright.codegen.wasm.runtime.counting import count
from rulewright.codegen.wasm.runtime.decisions import look, note_limit
from rulewright.dsl.graph.model import DECISIONS, POSITION, STATUS
from rulewright.interpreter.engines.outcomes import FAULT

FRESH, UNDER_WAY = range(2)


@inline
def enter() -> None:
    r.steps, r.work, r.effort, r.spent, r.still = 0, 0, 0, 0, 0


def open_game(seed: Long) -> None:
    copy_block(0, k.opening, k.size)
    r.effort += k.size >> 4
    seed_game(seed)


@inline
def next_seed() -> Long:
    return r.first_seed + long(r.done) * r.seed_step


def begin_paused(seed: Long) -> None:
    """Run a new game as far as its first decision."""
    r.stage, r.stop = UNDER_WAY, 0
    open_game(seed)
    begin(m[POSITION])


def start() -> int:
    """Run from the entry `r.choice`, with `r.first_seed`."""
    enter()
    open_game(r.first_seed)
    r.stop = 0
    begin(r.choice)
    return show()


def show() -> int:
    enter()
    look()
    return True


def answer() -> int:
    """Give `r.choice` for `r.answerer`, or go past the line of an example."""
    enter()
    r.stop = m[DECISIONS] + (r.answerer > 0)
    resume()
    note_limit()
    return show()


def report() -> int:
    enter()
    write_record(k.records)
    return True


def play_games() -> int:
    """Play a random game from each of `r.wanted` seeds, and write its record."""
    enter()
    r.choice, r.answerer, r.stop = AT_RANDOM, 0, k.decision_limit
    while r.done < r.wanted and r.effort <= EFFORT_IN_A_CALL:
        if r.stage == UNDER_WAY:
            resume()
        else:
            r.stage = UNDER_WAY
            open_game(next_seed())
            begin(m[POSITION])
        note_limit()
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


EXPORTS = (start, show, answer, report, play_games, skip_game, count)
