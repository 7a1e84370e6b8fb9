"""What the runtime is written with.

An `int` is 32 bits and a `Long` 64, and both wrap; a mix of the two is a `Long`. `>>` brings in
zeros. There are `if`, `while`, `for` over a `range`, `min`, `max`, and calls; a failed `assert`
is a fault of the rules. A branch on a constant costs nothing.
"""
# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., object])

Long = int


class Constants:
    """Known when the module is made. Most are addresses."""

    players: int
    everyone: int
    sides: int  # add a seat: the mask of its side
    together: int
    decision_limit: int
    stack: int
    stack_end: int
    size: int  # of the state image and the counters after it
    opening: int  # a copy of those before anything has run

    # Add a piece's number to these.
    rows: int
    owners: int
    places: int
    seen: int
    pickers: int
    fixed_positions: int  # its place in its zone if it never moves, or else 0

    have_twins: int  # add a row: whether it has several copies
    numbers_secrets: int  # whether a numbered zone can hold a piece that is not face up
    has_clues: int  # these two say whether the game has any at all
    has_shown: int
    zone_facts: int  # add a zone's address
    audiences: int  # add a zone's address: where its `Slot.audiences` lie, from its own seat on
    questions: int
    sealed: int  # add a node's index: its `Sealed` record, or 0
    asks: int  # add a node's index: its question's number

    # Room to work in, each for the longest list.
    keys: int
    members: int
    groups: int
    picks: int
    hashes: int
    first_of_row: int  # add a row
    taken: int  # add twice a piece's number: the stamp of the last to take it

    # What Python reads and writes.
    offers: int
    records: int
    record_size: int

    # For `counting.py`.
    plan: int
    counted: int
    counted_base: int
    values: int
    base_values: int
    slots: int
    found: int

    # Only a module that thinks has the rest: see `senses.py`. First, for the network.
    thinks: int
    scores: int
    guided: int  # the seats that are not automas
    weights: int  # of the first of several networks
    networks: int  # add a seat: which of them it plays by, from 1, or 0 to play at random
    usual_lead: int  # at the end of a game, in 16ths of a point; it is learned with the weights
    game_probes: int
    seat_probes: int
    asked: int
    every_zone: int
    shown_zones: int  # those that are not `quiet`
    own_zones: int  # add a seat: the list of those that it holds itself
    zone_keys: int  # add a zone's address
    row_keys: int
    piece_keys: int  # add a piece's number to these three; a piece that can move has no key
    looks: int
    neighbours: int
    odds_table: int
    zeros: int
    position_sum: int
    option_sum: int
    position_gradient: int
    option_gradient: int
    head_gradient: int
    preferences: int
    odds: int
    focus: int
    later: int
    traces: int
    traces_end: int

    # For digests and scripts.
    phase: int
    piece_kinds: int
    own_states: int  # the list of those that belong to the game or to players
    changing_zones: int
    question_keys: int  # add a question's number to these two
    announced: int  # a key for its name, or 0 if other seats do not witness the answer
    blank_event: int
    fitting: int
    script: int
    told: int
    retraced: int
    listing_end: int

    # For the search.
    is_open: int  # whether the game has no secrets
    worlds: int  # each is a state, and then the list of its loose piles
    world_size: int
    most_worlds: int
    spare_world: int
    trees: int
    path: int
    last_given: int
    worths: int  # add a seat to these three
    unsettled: int
    latest: int
    candidates: int
    tallies: int

    # For studies. All from `notes` to `notes_end` is of the game that is being watched.
    row_count: int
    subject_count: int
    first_subjects: int  # add a question's number
    on_offer: int
    in_pile: int
    leads: int
    notes: int
    times_offered: int  # add a subject to these four
    times_taken: int
    last_offered: int
    conduct: int
    luck: int
    luck_variance: int  # add a row
    shuffled: int  # add a piece's number
    notes_end: int


class Registers:
    """Words of memory outside the state. Python can read and write them too."""

    steps: int  # since the last decision
    work: int  # items gone through since the last decision
    effort: int  # both of those, since Python called
    finished: int  # what the function that Python called gave
    stamp: Long
    moments: int  # how often the game has stood still for its scores to be worked out
    still: int  # which of those moments this is, or 0 in play
    stream: Long  # the random players' generator

    # How the next decisions are answered: by `choice`, for `answerer` or any seat if that is 0,
    # until the game has had `stop` decisions.
    choice: int
    answerer: int
    stop: int

    # What a question or an `at once` last showed.
    chooser: int
    values: int
    value_count: int
    declines: int
    seats: int
    seat_count: int
    offer_count: int

    # The batch in hand. All of it is here, so that a call can stop and the next one go on.
    stage: int
    done: int
    wanted: int
    first_seed: Long
    seed_step: int

    # Counting: the steps in the plan, and the size of each side's records.
    planned: int
    width: int
    base_width: int

    # Studying `seat`.
    watching: int
    subject: int
    forcing: int
    forced_answers: int
    leader: int
    lead_count: int

    # Searching for `seat`.
    seed: Long
    seat: int
    world_count: int
    tree: int
    root: int
    is_lucky: int
    clock: int  # it counts answers
    candidate: int
    candidate_count: int

    # Retracing a script for `seat`.
    retracing: int
    recording: int
    strict: int
    reading: int  # the script
    reading_end: int
    hearing: int  # what the seat was told
    hearing_end: int
    writing: int
    listing: int
    heard: int  # a digest of what the seat has witnessed in this step
    veiled: int  # whether it cannot see a die that is rolled now
    ran_on: int
    failed: int

    # Playing by a network.
    spent: int  # as `effort`, which is cleared for each answer so that it cannot pause one
    network: int  # how far its rows lie past `k.weights`
    direction: int  # -1 if the lowest score wins, or else 1
    question: int
    viewer: int
    noted: int  # where the next feature goes
    noted_end: int
    focus_end: int
    near: int  # the features that each option is paired with
    near_end: int
    in_hand: int  # the identity of the loose piece that the rule has named last, or 0
    next_trace: int
    latest_trace: int
    usual_advantage: int


class _Memory:
    """Indexed by word. In `m[a + b]` with a constant on one side, the other is not negative."""

    def __getitem__(self, address: int) -> int: ...

    def __setitem__(self, address: int, value: int) -> None: ...


m = _Memory()
wide = _Memory()
"""The same memory, as a `Long` in two words."""
k = cast(Constants, object())
r = cast(Registers, object())


# The fields of the records in tables. A list is its length, then its items.
class Kind:
    OWNS_ZONES, STATES, HAS_SECRET_STATES = range(3)
    CLUES, CLUE_STRIDE, FIRST_ROW = range(3, 6)  # the stride is 0 if it has no clues


class State:
    ORIGIN, STRIDE, IS_LIST, OF_PIECES, HOLDERS = range(5)
    AUDIENCES = 5  # the address of `Slot.audiences`, or 0 if it is public
    SHOWN = 6  # the origin of its `model.SHOWN` list, or 0


class Question:
    KIND, ORDERED, IS_MULTIPLE, ORIGIN, STRIDE, OF_PIECES, SIZE = range(7)


class Sealed:
    FIRST, COUNT, PLAYER, PROGRESS = range(4)


OFFER_SIZE = 3

# The bits of a zone's facts. `SEAT` and `HOLDER` are shifts; a holder is a piece's number plus 1.
IS_HAND, NUMBERED, IS_BOX, UNCOUNTED, SEAT, HOLDER = 1, 2, 4, 8, 4, 9

# Choices that are not the index of an option.
AT_RANDOM, ONLY_LOOK = -1, -2

PAUSED = -1
EFFORT_IN_A_CALL = 2_000_000


def inline(function: _Function) -> _Function:
    """Its code is copied to each call, where constant arguments simplify it."""
    function.__dict__["inline"] = True
    return function


def generated(function: _Function) -> _Function:
    """Only the signature: the body is made from the graph."""
    function.__dict__["generated"] = True
    return function


def select(condition: int, yes: int, no: int) -> int:
    """Both sides are worked out, and there is no branch."""


def long(value: int) -> Long: ...


def unsigned(value: int) -> Long: ...


def low_half(value: Long) -> int: ...


def rotated(value: int, left: int) -> int: ...


def count_bits(value: int) -> int: ...


def lowest_bit(value: int) -> int:
    """Its number, from 0."""


def copy_block(to: int, source: int, count: int) -> None:
    """Quick for many words, and slow for a few."""


@generated
def begin(node: int) -> None:
    """Run from the entry of the game or of an example until something pauses."""


@generated
def resume() -> None:
    """Go on from the node at which the game is paused."""


@generated
def question(number: int, choice: int) -> int:
    """Put a question, and answer it unless `choice` is `ONLY_LOOK`. Gives whether it is settled."""


@generated
def find_seats(node: int) -> None:
    """Point `r.seats` at the players of an `at once`."""


@generated
def find_scores(to: int) -> None:
    """Write each seat's score."""


@generated
def find_winners() -> int:
    """Bit n is seat n."""


@generated
def write_record(to: int) -> None:
    """Write what `RecordLayout` lays out."""
