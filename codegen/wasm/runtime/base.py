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
    real: int  # three more: the position that is being sampled,
    blank: int  # the same with its secrets taken out,
    world: int  # and one sample

    # Add a piece's number to these.
    rows: int
    owners: int
    places: int
    seen: int
    pickers: int
    fixed_positions: int  # its place in its zone if it never moves, or else 0

    numbers_secrets: int  # whether a numbered zone can hold a piece that is not face up
    has_clues: int  # these three say whether the game has any at all
    has_uncounted: int
    has_shown: int
    zone_facts: int  # add a zone's address
    audiences: int  # add a zone's address: where its `Slot.audiences` lie, from its own seat on
    kinds: int
    kind_count: int
    secret_states: int  # the list of those that belong to the game or to players
    questions: int
    sealed: int  # add a node's index: its `Sealed` record, or 0
    asks: int  # add a node's index: its question's number

    # Room to work in, each for the longest list.
    keys: int
    members: int
    groups: int
    picks: int
    hashes: int
    unseen: int
    pinned: int
    taken: int  # add twice a piece's number: the stamp of the last `at once` that took it
    listings: int  # add a piece's number: its address in its kind's `Kind.EVERY`
    decks: int

    # What Python reads and writes.
    offers: int
    seeds: int
    records: int
    record_size: int
    scores: int
    candidates: int
    tallies: int


class Registers:
    """Words of memory outside the state. Python can read and write them too."""

    steps: int  # since the last decision
    work: int  # items gone through since the last decision
    effort: int  # both of those, since Python called
    finished: int  # what the function that Python called gave
    stamp: Long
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
    seed: Long
    stage: int
    done: int
    wanted: int
    seat: int
    signature: Long
    attempts: int
    pinning: int  # unless 0, the mark in `k.pinned` of the pieces that must keep their faces
    deck_words: int
    has_secrets: int
    candidate: int
    candidate_count: int
    horizon: int
    direction: int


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
    OWNS_ZONES, STATES, ZONES, HIDES, HAS_SECRET_STATES = range(5)
    EVERY = 5  # see `model.EVERY`
    CLUES, CLUE_STRIDE, FIRST_ROW, SIZE = range(6, 10)  # the stride is 0 if it has no clues


class State:
    ORIGIN, STRIDE, IS_LIST, HOLDERS = range(4)
    AUDIENCES = 4  # the address of `Slot.audiences`, or 0 if it is public
    VALUES, PIECES = 5, 6  # what a sample draws it from: a list, or a kind. Otherwise 0.
    SHOWN = 7  # the origin of its `model.SHOWN` list, or 0


class Question:
    KIND, ORDERED, IS_MULTIPLE, ORIGIN, STRIDE, OF_PIECES, SIZE = range(7)


class Sealed:
    FIRST, COUNT, PLAYER, PROGRESS = range(4)


class Tally:
    WINS, MARGIN, CUT, FAULTS, SIZE = range(0, 10, 2)


OFFER_SIZE = 3

# The bits of a zone's facts. `SEAT` and `HOLDER` are shifts; a holder is a piece's number plus 1.
IS_HAND, NUMBERED, IS_BOX, UNCOUNTED, SEAT, HOLDER = 1, 2, 4, 8, 4, 9

# Choices that are not the index of an option.
AT_RANDOM, ONLY_LOOK = -1, -2

PAUSED = -1
EFFORT_IN_A_CALL = 2_000_000
WHOLE_WIN = 720_720  # any number of winners up to 16 divides it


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
