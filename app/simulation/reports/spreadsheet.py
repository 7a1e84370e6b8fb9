"""The CSV with one row for each game."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.engines.outcomes import FINISHED, STATUS_NAMES
from rulewright.interpreter.engines.readings import read
from rulewright.simulation.figures import Figure
from rulewright.simulation.tally import Played

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def header(columns: Sequence[str]) -> str:
    """It opens with the mark by which spreadsheets know UTF-8."""
    return "\ufeff" + _lines([["rules", "seed", "status", "winners", *columns, "reproduce"]])


Sheet = tuple[str, Callable[[int], str], list[Figure], Played]
"""An arm's label, the command for a seed of it, its figures, and some of its games."""


def rows(columns: Sequence[str], sheets: Iterable[Sheet]) -> str:
    """A seed's rows lie together."""
    lines = (line for sheet in sheets for line in _sheet(columns, *sheet))
    return _lines(sorted(lines, key=itemgetter(1)))


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_MARKS) else cell


def _sheet(
    columns: Sequence[str],
    label: str,
    again: Callable[[int], str],
    figures: list[Figure],
    played: Played,
) -> list[list[Any]]:
    records, blank = played.records, [""] * len(played.seeds)
    cells = {figure.key: _cells(figure, _values(figure, played)) for figure in figures}
    games = zip(*(cells.get(key, blank) for key in columns), strict=True)
    names = {mask: _winners(mask) for mask in set(records.winners)}
    label, missing = as_text(label), [""] * len(columns)
    return [
        [label, seed, STATUS_NAMES[status], names[mask], *values, ""]
        if status == FINISHED
        else [label, seed, STATUS_NAMES[status], "", *missing, again(seed)]
        for seed, status, mask, values in zip(
            played.seeds, records.status, records.winners, games, strict=True
        )
    ]


def _values(figure: Figure, played: Played) -> Sequence[int]:
    if reading := played.readings.get(figure.key):
        return read(played.records, reading, played.engine.graph.sides)
    masks = played.records.winners
    values = {mask: int(played.of_winners[figure.key](mask)) for mask in set(masks)}
    return list(map(values.__getitem__, masks))


def _cells(figure: Figure, values: Sequence[int]) -> Sequence[object]:
    if figure.group == "measure":
        return ["" if value == NOTHING else value for value in values]
    if figure.scale == 1:
        return values
    shown = {value: f"{value / figure.scale:.4f}".rstrip("0").rstrip(".") for value in set(values)}
    return list(map(shown.__getitem__, values))


def _winners(mask: int) -> str:
    """Joined by a word: a spreadsheet takes `1,2` for a number and `1/2` for a date."""
    return " and ".join(str(seat) for seat in range(mask.bit_length()) if mask >> seat & 1)


def _lines(table: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue()
