"""Lining up the rows of a table or a drawn grid, by the width that they take on a screen."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from rulewright.dsl.syntax.tables import MARKDOWN_RULE, SQUARE

_BAR = re.compile(r"(?<!\\)\|")

Aligned = tuple[str, str]  # a row, and the remark after its last bar


def aligned_table(rows: Sequence[str]) -> list[Aligned]:
    """Short rows are filled out with blank cells, and a Markdown rule is stretched to fit."""
    table, remarks = [], []
    for row in rows:
        *cells, rest = (cell.strip() for cell in _BAR.split(row[1:]))
        if rest and not rest.startswith("#"):
            cells, rest = [*cells, rest], ""
        table.append(cells)
        remarks.append(rest)
    widths = _widths(
        [[c and "---" for c in cells] if _is_rule(cells) else cells for cells in table]
    )
    lines = []
    for cells in table:
        fit = _stretched if _is_rule(cells) else padded
        filled = zip([*cells, *[""] * len(widths)], widths, strict=False)
        lines.append("|" + "".join(f" {fit(cell, width)} |" for cell, width in filled))
    return list(zip(lines, remarks, strict=True))


def aligned_grid(rows: Sequence[str]) -> list[Aligned]:
    """Every square gets the same width, so that the drawing keeps its shape."""
    drawn = [list(SQUARE.finditer(row, 1)) for row in rows]
    width = max((cell_len(square[1].strip()) for row in drawn for square in row), default=0)
    aligned = []
    for row, squares in zip(rows, drawn, strict=True):
        line = "".join(f" {padded(square[1].strip(), width)} {square[2]}" for square in squares)
        aligned.append((f"|{line}", row[squares[-1].end() if squares else 1 :].strip()))
    return aligned


def padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _widths(table: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip_longest(*table, fillvalue="")]


def _is_rule(cells: Sequence[str]) -> bool:
    return any(cells) and all(not cell or MARKDOWN_RULE.fullmatch(cell) for cell in cells)


def _stretched(rule: str, width: int) -> str:
    return rule[0] + "-" * (width - 2) + rule[-1] if rule else " " * width
