"""Telling players apart: by colour, and by a letter for where there is no colour."""

import re
from collections.abc import Sequence

from rich.text import Text

from rulewright.interpreter.views import View
from rulewright.play.appearance import COLOURS, own_colour, seat_colours, seat_letters

_STYLES = dict(zip(COLOURS, COLOURS, strict=True)) | {
    "red": "bright_red",
    "blue": "dodger_blue1",
    "purple": "magenta",
    "orange": "dark_orange",
    "teal": "cyan",
    "pink": "hot_pink",
    "brown": "orange4",
    "grey": "grey58",
    "black": "grey42",
    "white": "default",
}


class Palette:
    """A player named for a colour gets it."""

    def __init__(self, names: Sequence[str], colours: Sequence[str] = ()) -> None:
        self.names = tuple(names)
        self._styles = [_STYLES.get(colour or "", "") for colour in seat_colours(colours or names)]
        self._letters = seat_letters(names)

    @classmethod
    def of(cls, view: View) -> "Palette":
        return cls([player.name for player in view.players], [*map(own_colour, view.players)])

    def style(self, seat: int | None) -> str:
        return f"bold {self._styles[seat - 1]}" if seat else ""

    def letter(self, seat: int) -> str:
        return self._letters[seat - 1]

    def name(self, seat: int) -> Text:
        return Text.assemble((self.names[seat - 1], self.style(seat)))

    def tinted(self, sentence: str) -> Text:
        """A sentence with each player's name in their colour."""
        text = Text(sentence)
        for seat, name in enumerate(self.names, 1):
            text.highlight_regex(rf"(?<!\w){re.escape(name)}(?!\w)", self.style(seat))
        return text
