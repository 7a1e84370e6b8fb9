"""What Python calls in a module that thinks, as in `runtime/batches.py`."""

from rulewright.codegen.wasm.runtime import batches, studying
from rulewright.codegen.wasm.runtime.base import (
    EFFORT_IN_A_CALL,
    k,
    m,
    r,
    wide,
    write_record,
)
from rulewright.codegen.wasm.runtime.batches import FRESH, begin_paused, enter, next_seed
from rulewright.codegen.wasm.runtime.decisions import give_answer, open_decision
from rulewright.codegen.wasm.runtime.learning.policy import (
    SHARP,
    instinct,
    weigh,
    write_down,
)
from rulewright.codegen.wasm.runtime.learning.training import forget_traces, practise
from rulewright.codegen.wasm.runtime.learning.vectors import ONE
from rulewright.codegen.wasm.runtime.retracing import retrace_step
from rulewright.codegen.wasm.runtime.searching import Node, deal_world, explore, loses_at_once
from rulewright.codegen.wasm.runtime.sight import sight_digest
from rulewright.dsl.graph.model import STATUS


def train() -> int:
    """Practise for one call's effort, across any faults. The last game's seed is `r.first_seed`."""
    r.steps, r.work, r.still = 0, 0, 0
    while r.spent <= EFFORT_IN_A_CALL:
        if r.stage == FRESH or m[STATUS]:
            r.first_seed += 1
            r.done += 1
            r.spent += 64
            forget_traces()
            begin_paused(r.first_seed)
        else:
            practise()
    r.spent = 0
    return True


def weigh_options() -> int:
    """Give the odds and preferences of the open decision of `r.seat`."""
    enter()
    write_down(k.traces, open_decision(r.seat))
    weigh(k.traces, SHARP)
    return True


def play_guided_games() -> int:
    """As `play_games`, but each seat answers as `k.networks` says."""
    enter()
    while r.done < r.wanted and r.spent <= EFFORT_IN_A_CALL:
        if r.stage == FRESH:
            begin_paused(next_seed())
        elif not m[STATUS]:
            give_answer(instinct(open_decision(0)))
        else:
            write_record(k.records + r.done * k.record_size)
            r.stage = FRESH
            r.done += 1
    return r.done == r.wanted


def retrace() -> int:
    """From step number `r.wanted` on, and count in `r.done` those that are right."""
    enter()
    r.retracing, r.done = True, 0
    r.reading, r.hearing, r.writing = k.script, k.told, k.retraced
    while _has_more_steps() and retrace_step(r.wanted + r.done):
        r.done += 1
    return True


def list_facts() -> int:
    sight_digest(r.seat)
    return True


def _has_more_steps() -> int:
    if r.recording:
        return r.reading < r.reading_end or r.wanted + r.done == 0
    return r.hearing < r.hearing_end


def try_options() -> int:
    """In each playout from `r.done` up to `r.wanted`, explore each of `k.candidates`."""
    enter()
    while r.done < r.wanted and r.spent <= EFFORT_IN_A_CALL:
        first = m[k.candidates + r.candidate]
        deal_world()
        explore(first)
        _tally(m[k.worths + r.seat])
        if first < 0 and r.root and m[r.root + Node.PROOF]:
            return True
    return r.done >= r.wanted


def glance() -> int:
    """Count 1 for the candidate if it loses at once in world number `r.done`."""
    enter()
    if r.done < r.wanted:
        deal_world()
        _tally(loses_at_once(m[k.candidates]))
    return True


def skip_playout() -> int:
    _tally(-ONE)
    return True


def _tally(worth: int) -> None:
    wide[k.tallies + 2 * r.candidate] += worth
    r.candidate += 1
    if r.candidate == r.candidate_count:
        r.candidate = 0
        r.done += 1


EXPORTS = (
    *batches.EXPORTS,
    *(train, weigh_options, play_guided_games),
    *(retrace, list_facts, try_options, glance, skip_playout),
    *(studying.study_game, studying.count_without),
)
