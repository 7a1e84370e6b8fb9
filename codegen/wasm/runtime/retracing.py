"""The steps of a script under the eyes of `r.seat`, as in `interpreter/worlds/retracing.py`."""

from rulewright.codegen.wasm.runtime.base import (
    Question,
    Sealed,
    begin,
    find_seats,
    inline,
    k,
    m,
    r,
    select,
)
from rulewright.codegen.wasm.runtime.chance import mixed
from rulewright.codegen.wasm.runtime.decisions import give_answer, look, open_decision
from rulewright.codegen.wasm.runtime.lists import find
from rulewright.codegen.wasm.runtime.options import group_size, group_start
from rulewright.codegen.wasm.runtime.scripts import afresh, next_choice, witnessed, write_event
from rulewright.codegen.wasm.runtime.sight import blend, pointed_at, sight_digest
from rulewright.codegen.wasm.runtime.zones import keeps_picks_secret
from rulewright.dsl.graph.model import FACE_UP, POSITION, STATUS
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.chance import GOLDEN
from rulewright.interpreter.worlds.script import ANSWERED, END, OFFERED, OPTIONS, SIZE, TOLD, VALUE


def retrace_step(number: int) -> int:
    """Gives whether it was whole, and showed the seat what it should."""
    r.stream = mixed(r.seed + number + 3 * GOLDEN)
    r.ran_on, r.heard, r.failed, r.veiled = False, 0, False, False
    if number == 0:
        r.stop, r.effort = 0, 0
        begin(m[POSITION])
    while not r.ran_on and not _answer_next():
        continue
    digest = 0 if r.failed else r.heard + sight_digest(r.seat) + _asking_digest()
    if not r.recording:
        r.failed |= m[r.hearing] != END or m[r.hearing + VALUE] != digest
        r.hearing += SIZE
        while r.reading < r.reading_end:
            r.reading += SIZE
            if m[r.reading - SIZE] == END:
                break
    if not r.failed:
        write_event(END, digest, 1 + r.ran_on, 1 + r.ran_on)
    elif not m[STATUS] and not m[k.sealed + m[POSITION]]:
        for option in range((open_decision(0) - r.declines) * _of_pieces()):
            write_event(OFFERED, m[group_start(option)], 1, 1)
    return not r.failed


@inline
def _of_pieces() -> int:
    return m[k.questions + r.question * Question.SIZE + Question.OF_PIECES]


def option_value(option: int, options: int) -> int:
    if r.declines and option == options - 1:
        return NOTHING
    return m[group_start(option)] if _of_pieces() else m[r.values + option]


def _next_to_answer() -> int:
    """In an `at once`: the seat itself, and then the lowest. Otherwise 0."""
    sealed, lowest = m[k.sealed + m[POSITION]], k.players + 1
    if not sealed:
        return 0
    find_seats(m[POSITION])
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        if m[m[sealed + Sealed.PROGRESS] + seat]:
            lowest = min(lowest, select(seat == r.seat, 0, seat))
    return select(lowest, lowest, r.seat)


def _answer_next() -> int:
    """Gives whether the step ends here, even if the rules have not run on."""
    if m[STATUS]:
        r.failed = True
        return True
    options, event = open_decision(_next_to_answer()), next_choice()
    is_own, name = r.viewer == r.seat, m[k.announced + r.question]
    sort, is_told = ANSWERED + 2 * r.viewer + _of_pieces(), is_own or name != 0
    kept = _option_of(m[event + VALUE], options) if m[event] == sort else -1
    token, fitting, was = 0, 0, m[event + OPTIONS]
    if is_told:
        token = witnessed(_token(max(kept, 0), options))
        r.heard += select(is_own, 0, name)
    for option in range(options):
        m[k.fitting + fitting] = option
        fitting += not is_told or _token(option, options) == token
    if is_told:
        write_event(TOLD, token, options, max(fitting, 1))
    if not fitting:
        r.failed = True
        return True
    if find(k.fitting, fitting, kept) == NOTHING:
        kept, was = m[k.fitting + afresh(m[event] == sort, fitting)], fitting
    write_event(sort, option_value(kept, options), fitting, was)
    if not r.failed:
        give_answer(kept)
    return r.failed or is_told or m[STATUS]


def _option_of(value: int, options: int) -> int:
    for option in range(options):
        if option_value(option, options) == value:
            return option
        is_group = _of_pieces() and option < options - r.declines
        if is_group and find(group_start(option), group_size(option), value) != NOTHING:
            return option
    return -1


def _token(option: int, options: int) -> int:
    if r.viewer == r.seat:
        return option
    value = option_value(option, options)
    if value == NOTHING or not _of_pieces():
        return value
    if not m[k.seen + value] & FACE_UP and keeps_picks_secret(m[k.places + value]):
        return 0
    return (pointed_at(value, r.seat) >> 2) + 1


def _asking_digest() -> int:
    sealed, total = m[k.sealed + m[POSITION]], 0
    if m[STATUS]:
        return 0
    if sealed:
        look()  # another seat may have no option
        for n in range(r.seat_count):
            total += blend(-2, m[r.seats + n])
        if _next_to_answer() != r.seat:
            return total
    options = open_decision(r.seat)
    return total + (options_digest(options) if r.viewer == r.seat else blend(-2, r.viewer))


def options_digest(options: int) -> int:
    """Of the open decision, as its own seat sees it."""
    digest = m[k.question_keys + r.question]
    for option in range(options):
        value = option_value(option, options)
        if value != NOTHING and _of_pieces():
            value = pointed_at(value, r.viewer)
        digest = blend(digest, value)
    return digest
