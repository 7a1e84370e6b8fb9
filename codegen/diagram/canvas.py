"""The little of SVG that our drawings need."""

from html import escape

from rulewright.codegen.escaping import printable

CENTRED = 'text-anchor="middle"'
_FONTS = "Libertinus Serif, Linux Libertine, Times New Roman, Liberation Serif, serif"


def text(x: float, y: float, content: str, size: float, look: str = "") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" {look}>{escape(printable(content))}</text>'
    )


def rectangle(x: float, y: float, width: float, height: float, look: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" {look}/>'


def drawing(width: float, height: float, title: str, shapes: list[str]) -> str:
    size = f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONTS}" role="img">',
            f"<title>{escape(printable(title))}</title>",
            rectangle(0, 0, width, height, 'fill="#fff"'),
            *shapes,
            "</svg>\n",
        ]
    )
