"""How large pieces are, in millimetres."""

import math
import re

from rulewright.dsl.diagnostics import fault, series
from rulewright.dsl.syntax import tree

Size = tuple[float, float]

_NAMED = {"poker": (63.5, 88.9), "bridge": (57.2, 88.9), "mini": (44.0, 63.0), "tarot": (70, 120)}
_USUAL = {"tile": 45.0, "token": 25.0, "hexagon": 45.0, "die": 20.0}
_UNITS = {"": 1, "mm": 1, "cm": 10, "in": 25.4, "inch": 25.4, "inches": 25.4}
_NUMBER, _UNIT = r"(\d{1,4}(?:\.\d+)?) *", r"(mm|cm|inches|inch|in|)"
_MEASURES = re.compile(rf"{_NUMBER}(?:{_UNIT} *(?:by|x|\u00d7) *{_NUMBER})?{_UNIT}")
SMALLEST, LARGEST = 8, 1200


def usual(shape: str) -> Size:
    return _with_side(shape, _USUAL[shape]) if shape in _USUAL else _NAMED["poker"]


def stated(shape: str, cell: tree.Cell) -> Size:
    text = cell.text.strip('"').lower()
    if text in _NAMED:
        return _NAMED[text]
    if not (match := _MEASURES.fullmatch(text)):
        named = series([f"`{name}`" for name in _NAMED], "or")
        hint = f"Write `63 by 88`, `25` or `2.5 by 3.5 in`; or {named}."
        raise fault("bad-look", f"`{cell.text}` is not a size.", cell.span, hint)
    across, first_unit, down, last_unit = match.groups("")
    width = float(across) * _UNITS[first_unit or last_unit]
    height = float(down or 0) * _UNITS[last_unit or first_unit]
    size = (round(width, 2), round(height, 2)) if down else _with_side(shape, round(width, 2))
    if not SMALLEST <= min(size) <= max(size) <= LARGEST:
        message = f"A piece measures from {SMALLEST} to {LARGEST} mm each way."
        raise fault("bad-look", message, cell.span, "For inches, write `2.5 by 3.5 in`.")
    return size


def _with_side(shape: str, width: float) -> Size:
    """A hexagon stands on a point, and is measured across its flat sides."""
    return width, round(width * 2 / math.sqrt(3), 2) if shape == "hexagon" else width
