"""The parts of a face that are drawn from its attributes, as SVG."""

from rulewright.codegen.looks import colours
from rulewright.codegen.looks.model import Face, Sign

_MIDDLES = ("50 0", "100 50", "50 100", "0 50")
_WAY = 17  # its width, out of 100
_DASHES = ("7 3 1.5 3", "6 4", "", "1.5 4.5")  # so that ways differ by more than their colours


def edges_svg(face: Face, *, low_ink: bool = False) -> str:
    """A tile's ground, with a way from the middle of each other edge. Like ways join up."""
    ground = "#fff" if low_ink else colours.tint_of(face.sorts_of_edge[0].colour, 0.55)
    shapes = [f'<rect width="100" height="100" fill="{ground}"/>']
    ways = [edge for edge in reversed(face.sorts_of_edge[1:]) if edge in face.edges]
    shapes += (_way(face, edge, low_ink) for edge in ways)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{"".join(shapes)}</svg>'


def _way(face: Face, edge: Sign, low_ink: bool) -> str:
    ends = [_MIDDLES[side] for side, other in enumerate(face.edges) if other == edge]
    course = "".join(f"M{end}L50 50" for end in ends)
    if len(ends) == 2:
        course = f"M{ends[0]}Q50 50 {ends[1]}"
    bank, bed = colours.mixed(edge.colour, colours.DARK, 0.45), colours.tint_of(edge.colour, 0.25)
    drawn = ""
    for colour, width in ((bank, _WAY + 3), ("#fff" if low_ink else bed, _WAY)):
        drawn += f'<path d="{course}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        if len(ends) != 2:
            drawn += (
                f'<circle cx="50" cy="50" r="{width / 2 + 5 * (len(ends) == 1)}" fill="{colour}"/>'
            )
    dashes = _DASHES[face.sorts_of_edge.index(edge) % len(_DASHES)]
    line = f'stroke="{bank}" stroke-width="1.2" stroke-dasharray="{dashes}"'
    return drawn + f'<path d="{course}" fill="none" {line}/>' * bool(dashes)
