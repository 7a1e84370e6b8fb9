"""Figures written with as many digits as help."""

from rulewright.simulation.figures import Figure
from rulewright.simulation.results import Difference
from rulewright.simulation.statistics import Interval

_MOST_PLACES = 5


def places(figure: Figure, *values: float) -> int:
    size = max(map(abs, values))
    if figure.share:
        return 1
    return 1 if size >= 10 else 3 if 0 < size < 0.1 else 2


def places_to_tell_apart(difference: Difference) -> int:
    figure, before, after = difference.figure, difference.before, difference.after
    digits = places(figure, before, after)
    while difference.clear and digits < _MOST_PLACES:
        if shown(figure, before, digits) != shown(figure, after, digits):
            break
        digits += 1
    return digits


def shown(figure: Figure, value: float, digits: int | None = None) -> str:
    digits = places(figure, value) if digits is None else digits
    return f"{value:z,.{digits}{'%' if figure.share else 'f'}}"


def signed(figure: Figure, value: float, digits: int) -> str:
    """A change in a share is in percentage points."""
    return f"{value * (100 if figure.share else 1):+z,.{digits}f}"


def span(figure: Figure, interval: Interval | None, digits: int, *, of_change: bool = False) -> str:
    write = signed if of_change else shown
    return " to ".join(write(figure, end, digits) for end in interval or ())


def percent(share: float) -> str:
    """Only never is 0%, and only always is 100%."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
