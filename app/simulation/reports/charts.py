"""Where each mark of a chart goes. The template draws them as SVG."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rulewright.simulation.statistics import Interval

WIDTH, HEIGHT = 420, 230
LEFT, RIGHT, TOP, BOTTOM = 52, 410, 10, 186
RANKING_WIDTH, NAMES_END = 640, 220
_UPWARD, _ACROSS, _RANK_HEIGHT, _LONGEST_NAME = (BOTTOM, TOP), (NAMES_END + 14, 620), 20, 34
_MOST_BINS = 24
_MOST_LABELS = 9

Point = tuple[float, Interval | None]


@dataclass(frozen=True)
class Dot:
    series: int
    x: float
    y: float
    low: float
    high: float
    tip: str


@dataclass(frozen=True)
class Bar:
    series: int
    x: float
    y: float
    width: float
    tip: str


@dataclass
class Chart:
    """`rule` is the height of a dashed line, which `note` explains."""

    title: str
    across: str
    legend: Sequence[str]
    x_labels: list[tuple[float, str]]
    y_labels: list[tuple[float, str]]
    dots: list[Dot] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    lines: list[list[Dot]] = field(default_factory=list)
    rule: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Rank:
    name: str
    y: float
    x: float
    low: float
    high: float
    marked: bool
    tip: str


@dataclass(frozen=True)
class Ranking:
    """Names down the side, each with a value and its interval. `rule` is a dashed line's place."""

    across: str
    ranks: list[Rank]
    x_labels: list[tuple[float, str]]
    rule: float
    bottom: float


class _Axis:
    """From a round number to a round number, taking in all the values."""

    def __init__(self, values: Sequence[float], ends: tuple[float, float], *, share: bool) -> None:
        self._ends, low, high = ends, min(values), max(values)
        step = _round_step((high - low) / 4 or abs(high) / 10 or 0.25)
        first = math.floor(low / step)
        ticks = [n * step for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]
        self._low, self._high = ticks[0], ticks[-1]
        digits = max(0, -math.floor(math.log10(step * (100 if share else 1)) + 1e-9))
        self.labels = [(self.at(t), f"{t:z,.{digits}{'%' if share else 'f'}}") for t in ticks]

    def at(self, value: float) -> float:
        start, end = self._ends
        return round(start + (value - self._low) / (self._high - self._low) * (end - start), 1)


def dots(
    title: str,
    across: str,
    series: Mapping[str, Mapping[str, Point]],
    *,
    share: bool,
    rule: tuple[float, str] | None = None,
    joined: bool = False,
) -> Chart:
    """Each series has a value and an interval for some of the places along the bottom."""
    places = list(dict.fromkeys(place for points in series.values() for place in points))
    ends = (end for points in series.values() for v, i in points.values() for end in i or (v,))
    axis, slot = (
        _Axis([*ends, *(rule[:1] if rule else ())], _UPWARD, share=share),
        _slot(len(places)),
    )
    chart = Chart(title, across, list(series), _x_labels(places), axis.labels)
    for number, (name, points) in enumerate(series.items()):
        shift = (number - (len(series) - 1) / 2) * min(
            4 if joined else 14, slot / (len(series) + 1)
        )
        line = []
        for place, (value, interval) in points.items():
            x = round(LEFT + (places.index(place) + 0.5) * slot + shift, 1)
            tip = f"{name}, {across.lower()} {place}: {value:{'.1%' if share else ',.2f'}}"
            low, high = interval or (value, value)
            line.append(Dot(number, x, axis.at(value), axis.at(low), axis.at(high), tip))
        chart.dots += line
        chart.lines += [line] if joined else []
    if rule:
        chart.rule, chart.note = axis.at(rule[0]), rule[1]
    return chart


def bars(title: str, across: str, series: Mapping[str, Counter[int]]) -> Chart:
    """Histograms side by side, each as shares of its own total."""
    values = [value for counts in series.values() for value in counts]
    size = max(1, round(_round_step((max(values) - min(values) + 1) / _MOST_BINS)))
    bins = range(min(values) // size, max(values) // size + 1)
    shares = {name: dict.fromkeys(bins, 0.0) for name in series}
    for name, counts in series.items():
        total = counts.total()
        for value in sorted(counts):
            shares[name][value // size] += counts[value] / total
    axis = _Axis(
        [0, *(min(1, max(by_bin.values())) for by_bin in shares.values())], _UPWARD, share=True
    )
    labels, slot = _x_labels([f"{at * size:,}" for at in bins]), _slot(len(bins))
    chart = Chart(title, across, list(series), labels, axis.labels)
    width = 0.84 * slot / len(series)
    for number, (name, by_bin) in enumerate(shares.items()):
        for at, share in by_bin.items():
            x = LEFT + (at - bins.start + 0.08) * slot + number * width
            held = f"{at * size:,}" + (f" to {at * size + size - 1:,}" if size > 1 else "")
            tip = f"{name}, {held}: {share:.1%}"
            chart.bars.append(Bar(number, round(x, 1), axis.at(share), round(width, 1), tip))
    return chart


def ranking(
    across: str, points: Mapping[str, Point], marked: Sequence[str], scale: int, rule: float = 0
) -> Ranking:
    ends = (end for value, interval in points.values() for end in interval or (value,))
    axis, ranks = _Axis([scale * end for end in (rule, *ends)], _ACROSS, share=False), []
    for at, (name, (value, interval)) in enumerate(points.items()):
        x, low, high = (axis.at(scale * end) for end in (value, *(interval or (value, value))))
        short = name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"
        tip, y = f"{name}: {scale * value:,.1f}", TOP + (at + 0.5) * _RANK_HEIGHT
        ranks.append(Rank(short, y, x, low, high, name in marked, tip))
    return Ranking(
        across, ranks, axis.labels, axis.at(scale * rule), TOP + len(ranks) * _RANK_HEIGHT
    )


def _slot(count: int) -> float:
    return (RIGHT - LEFT) / count


def _x_labels(places: Sequence[str]) -> list[tuple[float, str]]:
    every, slot = math.ceil(len(places) / _MOST_LABELS), _slot(len(places))
    return [(round(LEFT + (at + 0.5) * slot, 1), text) for at, text in enumerate(places)][::every]


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... (or their tenths, and so on) that is large enough."""
    power = math.pow(10, math.floor(math.log10(least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))
