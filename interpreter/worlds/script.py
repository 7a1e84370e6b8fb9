"""A history as numbers, which either engine can replay.

It is a list of *steps*, each from one moment at which a seat looks at the table to the next. The
seat's own answer is a step. So are all the answers that it does not witness in a row, such as the
other seats' in an `at once`. A step is an array of *events*, and its last is an `END`.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    Events: TypeAlias = array[int]
else:
    Events = array  # it takes no subscript before Python 3.12

SORT, VALUE, OPTIONS, WAS, SIZE = range(5)
"""The words of an event. It had so many `OPTIONS`; a replay that kept its value says in `WAS` how
many it had before. In a shuffle, both are the piece's place from the bottom."""

END = 0  # the value is a digest of all that the seat saw; `OPTIONS` is `RAN_ON` if the rules did
TOLD = 1  # what the seat witnessed of the next choice; `WAS` is how many options look like that
GLIMPSED = 2  # a piece that the seat saw being moved, or knew until it was shuffled
OFFERED = 3  # a piece that was on offer where a replay went wrong
# The rest are choices, by chance or by a seat. The value of an odd one is a piece.
BLANK = 4  # it is to be drawn afresh
SHUFFLED = 5
ROLLED = 6
TAKEN = 7  # from among pieces that look alike
ANSWERED = 8  # add twice the seat, and 1 for a piece

RAN_ON = 2


def answered(seat: int, of_pieces: bool) -> int:
    return ANSWERED + 2 * seat + of_pieces


def answerer(sort: int) -> int:
    """The seat, or less than 1 for any event but an answer."""
    return (sort - ANSWERED) // 2


def is_piece(sort: int) -> bool:
    return sort > BLANK and sort % 2 == 1


def joined(steps: Sequence[Events]) -> Events:
    return array("i", b"".join(steps))


def split(events: Events) -> list[Events]:
    """What follows the last `END` is a step too, if there is any."""
    sorts, steps, start = [*events[SORT::SIZE], END], [], 0
    while start < len(events):
        end = (sorts.index(END, start // SIZE) + 1) * SIZE
        steps.append(events[start:end])
        start = end
    return steps


def starts(step: Events) -> range:
    return range(0, len(step), SIZE)


def values_of(step: Events, sort: int) -> list[int]:
    return [step[at + VALUE] for at in starts(step) if step[at] == sort]


def choices(step: Events) -> list[tuple[int, int]]:
    """The sort and value of each."""
    return [(step[at], step[at + VALUE]) for at in starts(step) if step[at] > BLANK]


def hidden(step: Events) -> list[int]:
    """Where the choices start that could have gone another way, for all that the seat was told."""
    return [
        at
        for at in starts(step)
        if step[at] == SHUFFLED or (step[at] > BLANK and step[at + OPTIONS] > 1)
    ]


def shuffle_at(step: Events, at: int) -> range:
    """Where each event starts, of the shuffle that this one is part of."""
    first, end = at - (step[at + OPTIONS] - 1) * SIZE, at + SIZE
    while end < len(step) and step[end] == SHUFFLED and step[end + OPTIONS] > 1:
        end += SIZE
    return range(first, end, SIZE)


def choices_of(piece: int, steps: Sequence[Events]) -> Iterator[tuple[int, int]]:
    """The step and start of each hidden choice of a piece, latest first."""
    for number in reversed(range(len(steps))):
        if piece in (step := steps[number])[VALUE::SIZE]:
            found = (at for at in reversed(hidden(step)) if step[at + VALUE] == piece)
            yield from ((number, at) for at in found if is_piece(step[at]))


def late_choices(steps: Sequence[Events], most: int) -> Iterator[tuple[int, int]]:
    """The step and start of the last hidden choices other than shuffles, latest first."""
    found = (
        (number, at)
        for number in reversed(range(len(steps)))
        for at in reversed(hidden(steps[number]))
        if steps[number][at] != SHUFFLED
    )
    return islice(found, most)


def recast(steps: Sequence[Events], first: int, parts: Mapping[int, int]) -> list[Events]:
    """From that word of the first step on, each of these pieces has its part played by another."""
    changed = list(steps)
    for number, step in enumerate(steps):
        if not parts.keys().isdisjoint(step[VALUE::SIZE]):
            step = changed[number] = step[:]
            for at in range(0 if number else first, len(step), SIZE):
                if step[at + VALUE] in parts and is_piece(step[at]):
                    step[at + VALUE] = parts[step[at + VALUE]]
    return changed


def blanked(step: Events, places: Sequence[int]) -> Events:
    step = step[:]
    for at in places:
        step[at] = BLANK
    return step
