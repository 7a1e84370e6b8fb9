"""Sums that can be pooled, and the intervals worked out from them.

Every sum is a whole number, so pooling is exact: however the games are split into batches, the
totals are the same to the last digit.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from statistics import NormalDist

Interval = tuple[float, float]

RISK = 0.05
FEWEST_GAMES = 30  # for any verdict: with fewer, a mean is too far from normal
_DIGITS_KEPT = 3
_NEARLY_NORMAL = 200


@dataclass(frozen=True)
class Moments:
    """Of some whole numbers. `nonzero` is how many of them were not 0."""

    count: int = 0
    total: int = 0
    squares: int = 0
    nonzero: int = 0
    least: int = 0
    most: int = 0

    @classmethod
    def of(cls, values: Iterable[int]) -> "Moments":
        counts = values if isinstance(values, Counter) else Counter(values)
        totals = list(map(mul, counts, counts.values()))
        squares, nonzero = sum(map(mul, counts, totals)), counts.total() - counts[0]
        least, most = min(counts, default=0), max(counts, default=0)
        return cls(counts.total(), sum(totals), squares, nonzero, least, most)

    def __add__(self, other: "Moments") -> "Moments":
        if not (self.count and other.count):
            return self if self.count else other
        return Moments(
            self.count + other.count,
            self.total + other.total,
            self.squares + other.squares,
            self.nonzero + other.nonzero,
            min(self.least, other.least),
            max(self.most, other.most),
        )

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def deviation(self) -> float:
        """The sample standard deviation, and 0 for a single value."""
        n = self.count
        return math.sqrt((n * self.squares - self.total**2) / (n * (n - 1))) if n > 1 else 0.0

    def interval(self, risk: float = RISK, scale: float = 1) -> Interval | None:
        """Student's interval for the mean, over `scale`. One value gives none."""
        if self.count < 2:
            return None
        reach = student_bound(risk, self.count - 1) * self.deviation / math.sqrt(self.count)
        return (self.mean - reach) / scale, (self.mean + reach) / scale


@dataclass(frozen=True)
class Paired:
    """One figure in games with the same seeds: its total before, and each game's change."""

    before: int = 0
    change: Moments = Moments()

    def __add__(self, other: "Paired") -> "Paired":
        return Paired(self.before + other.before, self.change + other.change)


def wilson_interval(share: float, count: int, risk: float = RISK) -> Interval:
    """For a rate. It is on the safe side when some games count as a fraction."""
    z2 = NormalDist().inv_cdf(risk / 2) ** 2 / count
    reach = math.sqrt(z2 * share * (1 - share) + z2 * z2 / 4)
    low, high = ((share + z2 / 2 + side * reach) / (1 + z2) for side in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


@lru_cache(maxsize=256)
def student_bound(risk: float, freedom: int) -> float:
    """The size that Student's t exceeds, on either side, with chance `risk`."""
    if freedom > _NEARLY_NORMAL:  # Fisher's expansion
        z = -NormalDist().inv_cdf(risk / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_within(angle, freedom) < 1 - risk else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _student_within(angle: float, freedom: int) -> float:
    """The chance that |t| < sqrt(freedom) * tan(angle), by its finite series."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series


def histogram(values: Iterable[int]) -> Counter[int]:
    """Values keep three digits, so that no number of games can make it grow without end."""
    rounded = Counter[int]()
    for value, count in Counter(values).items():
        rounded[round(value, _DIGITS_KEPT - len(str(abs(value))))] += count
    return rounded


def quantile(counts: Counter[int], share: float) -> int:
    """The least value with at least that share of the histogram at or below it."""
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    raise ValueError("The histogram is empty.")
