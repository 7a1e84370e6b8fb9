"""Colours by name, and those that go with them."""

import re
from collections.abc import Sequence

SEAT_COLOURS = (
    *("red", "blue", "green", "yellow", "purple", "orange"),
    *("teal", "pink", "brown", "grey", "black", "white"),
)
PALETTE = {
    "red": "#b8312b",
    "blue": "#2566ab",
    "green": "#2f7d3c",
    "yellow": "#e3b505",
    "purple": "#74449b",
    "orange": "#d9701a",
    "teal": "#177c80",
    "pink": "#cf5a94",
    "brown": "#80522d",
    "grey": "#6d737a",
    "black": "#25272b",
    "white": "#f4f1ea",
    "gold": "#d6a21c",
    "silver": "#8e99a4",
    "navy": "#1d3a5f",
    "sky": "#4fa3d9",
    "olive": "#75802c",
    "lime": "#79b043",
    "maroon": "#7a1f2e",
    "violet": "#8459cf",
    "sand": "#d2b36c",
    "slate": "#47586b",
}
DARK, LIGHT = "#1c1c1e", "#ffffff"
# For things that have no colour of their own, in the order that tells them apart best.
_SPARE = ("navy", "maroon", "green", "purple", "orange", "teal", "brown", "pink", "olive", "slate")
_SUGGESTED = {
    word: colour
    for colour, words in {
        "sand": "lane road path desert beach",
        "green": "field forest grass meadow wood",
        "orange": "brick clay hill",
        "blue": "brook lake river sea water",
        "yellow": "grain wheat",
        "purple": "heath",
        "red": "fire",
        "grey": "gray mountain ore rock stone",
    }.items()
    for word in words.split()
}
SUITS = {"clubs": "black", "diamonds": "red", "hearts": "red", "spades": "black"}


def named(text: str) -> str:
    """The colour that a name or a `#code` stands for, or nothing."""
    text = text.strip().lower().replace("gray", "grey")
    if re.fullmatch(r"#[0-9a-f]{3}", text):
        return "#" + "".join(2 * digit for digit in text[1:])
    return text if re.fullmatch(r"#[0-9a-f]{6}", text) else PALETTE.get(text, "")


def suggested(word: str) -> str:
    """The colour that a word is, or brings to mind, or nothing."""
    return named(SUITS.get(word) or _SUGGESTED.get(word, word))


def spare(index: int) -> str:
    return PALETTE[_SPARE[index % len(_SPARE)]]


def mixed(colour: str, other: str, share: float) -> str:
    """With that `share` of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def tint_of(colour: str, share: float = 0.88) -> str:
    return mixed(colour, LIGHT, share)


def _is_light(colour: str) -> bool:
    """Whether dark text has more contrast on it than white has, by WCAG's measure."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22)


def ink_on(colour: str) -> str:
    return DARK if _is_light(colour) else LIGHT


def on_white(colour: str) -> str:
    """The colour, darkened if a drawing in it would be lost on a pale ground."""
    while _is_light(colour):
        colour = mixed(colour, DARK, 0.15)
    return colour


def seat_colours(wishes: Sequence[str]) -> list[str | None]:
    """A wish that names a colour gets it, and the others get spare ones while those last."""
    wanted = [wish.casefold().replace("gray", "grey") for wish in wishes]
    spares = (colour for colour in SEAT_COLOURS if colour not in wanted)
    return [colour if colour in SEAT_COLOURS else next(spares, None) for colour in wanted]
