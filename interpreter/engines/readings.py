"""Numbers that are read from each game's record, and counting how often each value comes up.

This is the plain version. `codegen/wasm/runtime/counting.py` does the same inside the fast engine.
"""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.engines.outcomes import FINISHED, OutcomeColumns

JOINED = 2**32
"""As a `Count.base_weight`, it keeps both games' masks of winners in one number."""


class Way(IntEnum):
    ZERO = 0
    WORD = 1
    MEASURE = 2  # a word that may be `NOTHING`, and its game is then left out
    TOTAL = 3  # of a word for each seat
    MARGIN = 4  # from a sole winning side to the nearest other, whether high or low scores win
    SPREAD = 5
    COURSE = 6  # a digest of the length, the winners and the scores


class Reading(NamedTuple):
    way: Way = Way.ZERO
    at: int = 0


class Count(NamedTuple):
    """The value counted is the weighted sum of two readings: of a game, and of its base's twin."""

    reading: Reading
    weight: int = 1
    base_reading: Reading = Reading()
    base_weight: int = 0


def sole_winner(winners: int, sides: Sequence[int]) -> int:
    """A member of the side that won alone, or 0."""
    seat = max(winners.bit_length() - 1, 0)
    return 0 if winners & ~sides[seat] else seat


def read(games: OutcomeColumns, reading: Reading, sides: Sequence[int]) -> Sequence[int]:
    """Only the values of finished games mean anything."""
    tables = zip(*games.scores, strict=True)
    match reading.way:
        case Way.WORD | Way.MEASURE:
            return games.column(reading.at)
        case Way.TOTAL:
            return list(map(sum, zip(*games.by_seat(reading.at), strict=True)))
        case Way.MARGIN:
            return [_margin(*game, sides) for game in zip(games.winners, tables, strict=True)]
        case Way.SPREAD:
            return [max(scores) - min(scores) for scores in tables]
        case Way.COURSE:
            return list(map(_digest, games.decisions, games.winners, *games.scores))
    return [0] * len(games)


def count(
    games: OutcomeColumns, base: OutcomeColumns | None, plan: Sequence[Count], sides: Sequence[int]
) -> list[Counter[int]]:
    """Over the games that finished, on both sides if there is a `base`."""
    twins = games if base is None else base
    finished = [a == b == FINISHED for a, b in zip(games.status, twins.status, strict=True)]

    def counted(wanted: Count) -> Counter[int]:
        own, other = wanted.reading, wanted.base_reading
        return Counter(
            a * wanted.weight + b * wanted.base_weight
            for is_whole, a, b in zip(
                finished, read(games, own, sides), read(twins, other, sides), strict=True
            )
            if is_whole and (Way.MEASURE, NOTHING) not in ((own.way, a), (other.way, b))
        )

    return list(map(counted, plan))


def _margin(winners: int, scores: tuple[int, ...], sides: Sequence[int]) -> int:
    winner = sole_winner(winners, sides)
    side, best = sides[winner], scores[winner - 1]
    gaps = [abs(score - best) for seat, score in enumerate(scores, 1) if not side >> seat & 1]
    return min(gaps) if winner and gaps else 0


def _digest(*words: int) -> int:
    digest = 0
    for word in words:
        digest = (digest + word) * 0x2C1B3C6D % 2**32
    return digest
