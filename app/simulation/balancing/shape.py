"""How the lead moved in one game."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rulewright.interpreter.engines.readings import sole_winner

CHANGES, COMEBACK, DECIDED, LEADER_WINS = "lead changes", "comeback", "decided", "leader wins"
TENTHS = range(1, 10)
WHOLE_GAME = 1_000


def shape_of(
    leads: Sequence[tuple[int, int]], length: int, winners: int, sides: Sequence[int]
) -> Iterator[tuple[str | tuple[str, int], int]]:
    """Keys and values. A game whose scores name no leader before its end gives none.

    `DECIDED` is the part of `WHOLE_GAME` after which the winner always led. A `COMEBACK` is a win
    by a side that did not lead at half-way, when another did.
    """
    early = [(at, side) for at, side in leads if at < length]
    if not any(side for _, side in early) or len(set(sides[1:])) < 2:
        return
    leaders = [side for _, side in leads if side]
    yield CHANGES, sum(old != new for old, new in pairwise(leaders))
    winner = sides[sole_winner(winners, sides)]
    if not winner:
        return
    since, last = leads[-1]
    yield DECIDED, WHOLE_GAME * since // length if last == winner else WHOLE_GAME
    for tenth in TENTHS:
        leader = next((side for at, side in reversed(early) if 10 * at <= tenth * length), 0)
        if leader:
            yield (LEADER_WINS, tenth), int(leader == winner)
        if tenth == 5:
            yield COMEBACK, int(leader not in (0, winner))
