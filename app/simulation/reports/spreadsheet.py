"""The CSV with one row for each game."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.outcomes import FINISHED, STATUS_NAMES
from rulewright.simulation.figures import Figure
from rulewright.simulation.tally import Played

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def header(columns: Sequence[str]) -> str:
    """It opens with the mark by which spreadsheets know UTF-8."""
    return "\ufeff" + _lines([["rules", "seed", "status", "winners", *columns, "reproduce"]])


def rows(columns: Sequence[str], arms: Iterable[tuple[str, str, list[Figure], Played]]) -> str:
    """Each arm is its label, its command, its figures and its games. A seed's rows lie together."""
    sheets = [_sheet(columns, *arm) for arm in arms]
    return _lines(chain.from_iterable(zip(*sheets, strict=True)))


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_MARKS) else cell


def _sheet(
    columns: Sequence[str], label: str, again: str, figures: list[Figure], played: Played
) -> list[list[object]]:
    records, blank = played.records, [""] * len(played.seeds)
    cells = {figure.key: _cells(figure, played.columns[figure.key]) for figure in figures}
    games = zip(*(cells.get(key, blank) for key in columns), strict=True)
    names = {mask: _winners(mask) for mask in set(records.winners)}
    label, missing = as_text(label), [""] * len(columns)
    return [
        [label, seed, STATUS_NAMES[status], names[mask], *values, ""]
        if status == FINISHED
        else [label, seed, STATUS_NAMES[status], "", *missing, f"{again} {seed}"]
        for seed, status, mask, values in zip(
            played.seeds, records.status, records.winners, games, strict=True
        )
    ]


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
