"""A shaped board in SVG, for paper."""

from collections.abc import Sequence

from rulewright.codegen.diagram import canvas
from rulewright.codegen.diagram.boards.places import places_in
from rulewright.interpreter.pictures import PictureView

_STEP, _MARGIN = 6, 34  # for a step across, and round the edge


def board_svg(picture: PictureView) -> str:
    places, down = places_in(picture), _STEP * (picture.aspect or 2)
    points = [point for place in places for point in place.course] or [(0, 0)]
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))

    def at(x: float, y: float) -> tuple[float, float]:
        return round(_MARGIN + (x - left) * _STEP, 1), round(_MARGIN + (y - top) * down, 1)

    def path(outline: Sequence[tuple[int, int]], look: str, ending: str = "") -> str:
        corners = "L".join("{:g} {:g}".format(*at(*point)) for point in outline)
        return f'<path d="M{corners}{ending}" {look}/>'

    shapes, words = [], []
    has_areas = any(len(place.outline) > 2 for place in places)
    for place in places:
        x, y = at(*(sum(axis) / len(place.outline) for axis in zip(*place.outline, strict=True)))
        x, y = (x, y) if place.course == place.outline else at(place.x, place.y)
        if len(place.outline) > 2:
            shapes.append(
                path(place.outline, f'fill="{place.colour or "none"}" stroke="#777"', "Z")
            )
            words.append(canvas.text(x, y - 8, place.label, 10, f'{canvas.CENTRED} fill="#555"'))
        elif len(place.outline) == 2:
            shapes.append(path(place.course, 'fill="none" stroke="#888" stroke-width="3"'))
        else:
            shapes.append(f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="#fff" stroke="#333"/>')
            words += [] if has_areas else _haloed(x, y - 10, place.label, 13)
        below = {1: 18, 2: 4}.get(len(place.outline), 9)
        words += _haloed(x, y + below, place.text, 12) if place.text else []
    shapes += (path(wall, 'stroke="#000" stroke-width="5"') for wall in picture.walls)
    width, height = (edge + _MARGIN for edge in at(right, bottom))
    return canvas.drawing(width, height, picture.label, [*shapes, *words])


def _haloed(x: float, y: float, words: str, size: int) -> list[str]:
    looks = (
        f'{canvas.CENTRED} stroke="#fff" stroke-width="3" stroke-linejoin="round"',
        canvas.CENTRED,
    )
    return [canvas.text(x, y, words, size, look) for look in looks]
