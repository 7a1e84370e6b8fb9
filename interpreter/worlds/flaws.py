"""How a step of a script differs from what a seat really saw."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from rulewright.interpreter.worlds.evidence import Evidence
from rulewright.interpreter.worlds.retracing import Image
from rulewright.interpreter.worlds.script import Events
from rulewright.interpreter.worlds.sight import CLUES, FACE, OTHER, ROW_SHIFT, Fact

Tally = Counter[tuple[int, int, int]]
"""Facts, without the pieces that they tell of."""

_anonymous = itemgetter(0, 1, 2)


class Misfit(NamedTuple):
    """A fact that has a `value` where the seat saw the `wanted` one."""

    topic: int
    piece: int
    value: int
    wanted: int


def tally(facts: list[Fact]) -> Tally:
    return Counter(map(_anonymous, facts))


class Flaw:
    """A script whose step number `at` is the first to go wrong, in a fault or at `image`."""

    def __init__(
        self,
        evidence: Evidence,
        real_facts: Callable[[int], Tally],
        steps: list[Events],
        at: int,
        image: Image | None,
    ) -> None:
        self._evidence, self._real_facts = evidence, real_facts
        self.steps, self.at, self.image = steps, at, image

    @cached_property
    def distance(self) -> float:
        """A face that is only in the wrong place counts for less than one that is wrong."""
        if self.image is None:
            return math.inf
        return len(self._wrong) + self._missing.total() + sum(map(Counter.total, self._faces))

    @cached_property
    def strangers(self) -> list[Misfit]:
        """Each piece with a face that is too often in sight, with each face that is too seldom."""
        surplus, lacking = self._faces
        wrong = (fact for fact in self._seen if fact[0] == FACE and fact[2] | 1 in surplus)
        return sorted(Misfit(FACE, piece, value, n) for *_, value, piece in wrong for n in lacking)

    @cached_property
    def misfits(self) -> list[Misfit]:
        """By place. Their order is the same whichever retracer found them."""
        wanted = defaultdict(list)
        for topic, place, value in self._missing:
            wanted[topic, place].append(value)
        return sorted(
            Misfit(topic, piece, *((0, 0) if topic == CLUES else (value, other)))
            for topic, place, value, piece in self._wrong
            for other in wanted[topic, place] * (topic != OTHER)
        )

    @cached_property
    def _faces(self) -> tuple[Counter[int], Counter[int]]:
        wrong, missing = (
            Counter(fact[2] | 1 for fact in facts if fact[0] == FACE and fact[2] >> ROW_SHIFT)
            for facts in (self._wrong, self._missing.elements())
        )
        return wrong - missing, missing - wrong

    @cached_property
    def _wrong(self) -> list[Fact]:
        surplus = self._differences[0]
        return [fact for fact in self._seen if fact[:3] in surplus] if surplus else []

    @property
    def _missing(self) -> Tally:
        return self._differences[1]

    @cached_property
    def _differences(self) -> tuple[Tally, Tally]:
        if self.image is None:
            return Counter(), Counter()
        seen, real = tally(self._seen), self._real_facts(self.at)
        surplus, missing = Tally(), Tally()
        for fact in {fact for fact, _ in seen.items() ^ real.items()}:
            more = seen[fact] - real[fact]
            (surplus if more > 0 else missing)[fact] = abs(more)
        return surplus, missing

    @cached_property
    def _seen(self) -> list[Fact]:
        return self._evidence.seen_in(self.steps[self.at], self.image) if self.image else []
