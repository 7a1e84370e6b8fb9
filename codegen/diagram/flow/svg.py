"""The turn-flow picture. Boxes nest instead of being joined by long arrows, so no line crosses.

A rule is opened up where play first reaches it, and only named after that.
"""

import textwrap
from dataclasses import dataclass, field

from rulewright.codegen.diagram import canvas
from rulewright.codegen.diagram.flow.outline import Box, Outline

_WIDTH, _PAD, _GAP, _ARROW = 680, 7, 7, 20
_SIZE, _SMALL, _LEADING = 12.5, 10.5, 14
_LETTER = 0.5  # a generous mean width of a letter, as a share of the font size
_NARROWEST_GROUP, _LEAF_LETTERS = 300, 24
_FILLS = {"phase": "#ece8dc", "rule": "#f8f6f0", "step": "#fff", "trigger": "#fff"}


@dataclass
class _Tile:
    """A box with its size settled. `rows` hold the tiles inside it."""

    box: Box
    title: list[str]
    remarks: list[str]
    width: float = 0
    height: float = 0
    rows: list[list["_Tile"]] = field(default_factory=list)
    follows: bool = False

    @property
    def heading(self) -> float:
        return _LEADING * (len(self.title) + len(self.remarks)) + _PAD


def turn_flow(outline: Outline, tallest: float | None = None) -> str:
    """With `tallest`, rules are opened up only as deep as that height allows."""
    for depth in (len(outline.rules), 5, 4, 3, 2, 1, 0):
        layout = _Layout(outline, depth)
        tiles = [layout.tile(phase, "", _WIDTH - 4, 0, whole=True) for phase in outline.phases]
        height = sum(tile.height + _ARROW for tile in tiles) - _ARROW + 4
        if tallest is None or height <= tallest:
            break
    shapes: list[str] = []
    y = 2.0
    for at, tile in enumerate(tiles):
        shapes += [_arrow(_WIDTH / 2, y - _ARROW, down=True)] if at else []
        _draw(tile, 2, y, shapes)
        y += tile.height + _ARROW
    return canvas.drawing(_WIDTH, height, f"{outline.title}: the order of play", shapes)


class _Layout:
    def __init__(self, outline: Outline, depth: int) -> None:
        self.rules = outline.rules
        self.depth = depth
        self.opened: set[str] = set()

    def tile(self, box: Box, manner: str, room: float, depth: int, whole: bool = False) -> _Tile:
        has_room = room > _NARROWEST_GROUP and depth < self.depth
        opened = [call for call in box.calls if has_room and call.rule not in self.opened]
        self.opened.update(call.rule for call in opened)
        remarks = [f"House rule: {box.house_rule}"] if box.house_rule else []
        for call in (call for call in box.calls if call not in opened):
            rule = self.rules[call.rule]
            marked = any(inner.house_rule for inner in rule.walk())
            remarks.append(f"→ {'◆ ' * marked}{rule.title}")
        title = "◆ " * bool(box.house_rule) + box.title + (f" ({manner})" if manner else "")
        inner = room - 2 * _PAD
        before = [t for t in box.triggers if not t.manner.startswith("after")]
        after = [t for t in box.triggers if t.manner.startswith("after")]
        parts = [self.tile(t, t.manner.removesuffix(" of"), inner, depth) for t in before]
        is_guarded = all(step.manner == "sometimes" for step in box.steps)
        steps = [self.tile(s, "" if is_guarded else s.manner, inner, depth) for s in box.steps]
        for at in range(len(steps) + 1):
            calls = (call for call in opened if call.after == at)
            called = [self.tile(self.rules[c.rule], c.manner, inner, depth + 1) for c in calls]
            for tile in called[:1]:
                tile.follows = at > 0
            for step in steps[at : at + 1]:
                step.follows = at > 0 or bool(called)
            parts += [*called, *steps[at : at + 1]]
        parts += [self.tile(trigger, "after", inner, depth) for trigger in after]
        letters = max(8, int(inner / (_SIZE * _LETTER))) if parts or whole else _LEAF_LETTERS
        remarks = [line for remark in remarks for line in textwrap.wrap(remark, letters + 4)]
        tile = _Tile(box, textwrap.wrap(title, letters), remarks)
        _pack(tile, parts, inner)
        tile.width = room if whole else tile.width
        return tile


def _pack(tile: _Tile, parts: list[_Tile], room: float) -> None:
    used = room
    for part in parts:
        if used + _ARROW + part.width > room:
            tile.rows.append([])
            used = -_ARROW
        tile.rows[-1].append(part)
        used += _ARROW + part.width
    widths = [sum(part.width + _ARROW for part in row) - _ARROW for row in tile.rows]
    widths += [
        (len(line) + sum(map(line.count, "mwMW")) / 2) * _SIZE * _LETTER for line in tile.title
    ]
    widths += [len(line) * _SMALL * _LETTER for line in tile.remarks]
    tile.width = round(max(widths, default=0)) + 2 * _PAD
    tile.height = tile.heading + sum(
        _rise(row, at) + _height(row) for at, row in enumerate(tile.rows)
    )
    tile.height += _PAD if tile.rows else 3


def _height(row: list[_Tile]) -> float:
    return max(part.height for part in row)


def _rise(row: list[_Tile], at: int) -> float:
    return 0 if at == 0 else _ARROW - 4 if row[0].follows else _GAP


def _draw(tile: _Tile, x: float, y: float, shapes: list[str]) -> None:
    box = tile.box
    fill, weight = ("#ffe9a8", 2.4) if box.house_rule else (_FILLS[box.role], 0.8)
    dashes = ' stroke-dasharray="5 3"' if box.role == "trigger" else ""
    corner = 8 if box.role == "phase" else 3
    look = f'rx="{corner}" fill="{fill}" stroke="#222" stroke-width="{weight}"'
    shapes.append(canvas.rectangle(x, y, tile.width, tile.height, look + dashes))
    bold = 'font-weight="bold"' if box.role in ("phase", "rule") else ""
    texts = [(t, _SIZE, bold) for t in tile.title]
    texts += [(remark, _SMALL, 'font-style="italic"') for remark in tile.remarks]
    for at, (text, size, style) in enumerate(texts, 1):
        shapes.append(canvas.text(x + _PAD, y + at * _LEADING + 1.5, text, size, style))
    top, last = y + tile.heading, (0.0, 0.0)
    for at, row in enumerate(tile.rows):
        top, left = top + _rise(row, at), x + _PAD
        for part in row:
            if part.follows and part is row[0]:
                shapes.append(_return_sweep(*last, left + 16, top))
            elif part.follows:
                shapes.append(_arrow(left - _ARROW, top + 12, down=False))
            _draw(part, left, top, shapes)
            last = (left + 16, top + part.height)
            left += part.width + _ARROW
        top += _height(row)


def _return_sweep(from_x: float, from_y: float, x: float, y: float) -> str:
    """From under the last box of one row, to the top of the first of the next."""
    line = f'<path d="M{from_x:g} {from_y:g}V{y - 11:g}H{x:g}v4" fill="none" stroke="#222"/>'
    return f'{line}<path d="M{x - 3.6:g} {y - 7:g}h7.2l-3.6 6z" fill="#222"/>'


def _arrow(x: float, y: float, *, down: bool) -> str:
    turn = " rotate(90)" if down else ""
    outline = "M4 -0.6h7v-3l6 3.6l-6 3.6v-3h-7z"
    return f'<path transform="translate({x:g} {y:g}){turn}" d="{outline}" fill="#222"/>'
