"""Games in which `r.seat` is watched, barred from `r.subject`, or made to take that once.

Until the subject makes a difference, each is the very game that `play_guided_games` would play.
`codegen/wasm/subjects.py` numbers the subjects.
"""

from rulewright.codegen.wasm.runtime.base import (
    EFFORT_IN_A_CALL,
    find_scores,
    k,
    m,
    r,
    select,
    write_record,
)
from rulewright.codegen.wasm.runtime.batches import FRESH, begin_paused, enter
from rulewright.codegen.wasm.runtime.decisions import give_answer, open_decision
from rulewright.codegen.wasm.runtime.learning.features import NAME, PIECE, Asked, Probe
from rulewright.codegen.wasm.runtime.learning.policy import (
    SHARP,
    UNTHINKABLE,
    drawn,
    instinct,
    set_odds,
)
from rulewright.codegen.wasm.runtime.options import group_start
from rulewright.codegen.wasm.runtime.zones import zone_owner
from rulewright.dsl.graph.model import DECISIONS, STATUS

NO_SUBJECT = -1
TOOK, PASSED = 1, 2  # the bits of what the seat did with a subject that was on offer
ANSWERS, LEADS_TOO = 1, 2  # what `r.watching` can be
MOST_LEADS = 2**12


def study_game() -> int:
    enter()
    if r.stage == FRESH:
        for at in range(k.notes, select(r.watching, k.notes_end, 0)):
            m[at] = 0
        r.forced_answers, r.leader, r.lead_count = 0, 0, 0
        begin_paused(r.first_seed)
    while not m[STATUS] and r.spent <= EFFORT_IN_A_CALL:
        _answer()
        if r.watching == LEADS_TOO:
            _note_lead()
    if m[STATUS]:
        write_record(k.records)
    return m[STATUS]


def count_without() -> int:
    """Take a piece of row `r.subject` from `r.seat`, if it has one, and write the record again.

    The position is good for nothing else after that.
    """
    enter()
    for at in range(k.every_zone + 1, k.every_zone + 1 + m[k.every_zone]):
        zone = m[at]
        end = zone + 1 + m[zone] * (zone_owner(zone) == r.seat)
        for place in range(zone + 1, end):
            if m[k.rows + m[place]] == r.subject and not m[k.fixed_positions + m[place]]:
                for later in range(place + 1, end):
                    m[later - 1] = m[later]
                m[zone] -= 1
                write_record(k.records)
                return True
    return False


def _answer() -> None:
    options = open_decision(0)
    option = instinct(options)
    r.forced_answers += options == 1
    is_tried = r.viewer == r.seat and r.subject != NO_SUBJECT
    if (r.watching or is_tried) and _find_subjects(options):
        if r.watching:
            _note_offers(options, m[k.on_offer + option])
        elif r.forcing and m[k.on_offer + option] != r.subject:
            option = _forced(options, option)
        elif not r.forcing and m[k.on_offer + option] == r.subject:
            option = _among(options, False)
    give_answer(option)


def _find_subjects(options: int) -> int:
    """List each option's at `k.on_offer`. Gives whether they differ, so that there is a choice."""
    sort = m[m[k.asked + r.question * Asked.SIZE + Asked.ANSWER] + Probe.SORT]
    first, differ = m[k.first_subjects + r.question], False
    for option in range(options):
        subject = NO_SUBJECT
        if option < options - r.declines:
            if sort == PIECE:
                subject = _subject_of(m[group_start(option)])
            elif sort == NAME and first >= 0:
                subject = 2 * m[r.values + option]
            elif first >= 0:
                subject = first + m[r.values + option]
        m[k.on_offer + option] = subject
        differ |= subject != m[k.on_offer]
    return differ


def _subject_of(piece: int) -> int:
    if not m[k.seen + piece] >> r.viewer & 1:
        return NO_SUBJECT
    holder = zone_owner(m[k.places + piece])
    is_own = select(holder > 0, holder, m[k.owners + piece]) == r.viewer
    return 2 * m[k.rows + piece] + is_own


def _note_offers(options: int, taken: int) -> None:
    for at in range(k.on_offer, k.on_offer + options):
        subject = m[at]
        if subject != NO_SUBJECT and m[k.last_offered + subject] <= m[DECISIONS]:
            m[k.last_offered + subject] = m[DECISIONS] + 1
            m[k.times_offered + subject] += 1
            m[k.times_taken + subject] += subject == taken
            if r.viewer == r.seat:
                m[k.conduct + subject] |= select(subject == taken, TOOK, PASSED)


def _forced(options: int, own: int) -> int:
    for option in range(options):
        if m[k.on_offer + option] == r.subject:
            chosen, r.subject = _among(options, True), NO_SUBJECT
            return chosen
    return own


def _among(options: int, of_subject: int) -> int:
    """The seat's choice among only the subject's options, or only the others."""
    is_guided = m[k.networks + r.viewer]
    for option in range(options):
        is_allowed = (m[k.on_offer + option] == r.subject) == of_subject
        liking = select(is_guided, m[k.preferences + option], 0)
        m[k.preferences + option] = select(is_allowed, liking, UNTHINKABLE)
    return drawn(set_odds(options, SHARP))


def _note_lead() -> None:
    """Each time that the side with the best score changes, list the decision and that side."""
    find_scores(k.scores)
    best, leaders = m[k.scores] * r.direction, m[k.sides + 1]
    for seat in range(2, k.players + 1):
        score = m[k.scores + seat - 1] * r.direction
        if score > best:
            best, leaders = score, m[k.sides + seat]
        elif score == best and not leaders >> seat & 1:
            leaders = 0
    if leaders != r.leader:
        at = k.leads + 2 * min(r.lead_count, MOST_LEADS - 1)
        m[at], m[at + 1] = m[DECISIONS], leaders
        r.leader, r.lead_count = leaders, min(r.lead_count + 1, MOST_LEADS)
