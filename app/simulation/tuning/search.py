"""Which values to try next. A point has the index of a value for each knob."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from rulewright.simulation.tuning.knobs import Knob

Point = tuple[int, ...]

_TRY_ALL = 12
_AT_A_TIME = 5
_PASSES = 3


def rounds(knobs: Sequence[Knob], loss: Callable[[Point], float]) -> Iterator[list[Point]]:
    """The caller must know the `loss` of each point of a round before it asks for the next.

    Where there are too many to try all, each knob in turn is narrowed down, with the others held.
    """
    if math.prod(len(knob.values) for knob in knobs) <= _TRY_ALL:
        yield list(product(*(range(len(knob.values)) for knob in knobs)))
        return
    best = tuple(len(knob.values) // 2 for knob in knobs)
    for _ in range(_PASSES if len(knobs) > 1 else 1):
        before = best
        for at, knob in enumerate(knobs):
            low, high, step = 0, len(knob.values) - 1, 0
            while step != 1:
                step = max(1, math.ceil((high - low) / (_AT_A_TIME - 1))) if knob.is_ordered else 1
                indices = dict.fromkeys([best[at], *range(low, high, step), high])
                points = [(*best[:at], index, *best[at + 1 :]) for index in indices]
                yield points
                best = min(points, key=loss)
                low, high = max(low, best[at] - step + 1), min(high, best[at] + step - 1)
        if best == before:
            return


def likely_points(knobs: Sequence[Knob]) -> int:
    """About how many a search tries."""

    def loss(point: Point) -> float:
        return sum(abs(index - len(k.values) / 3) for index, k in zip(point, knobs, strict=True))

    return len({point for points in rounds(knobs, loss) for point in points})
