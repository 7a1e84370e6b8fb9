"""The types of the language. Every value but a text is one 32-bit integer, or a list of them."""

from dataclasses import dataclass, field
from typing import Literal

NOTHING = -(2**31)
"""`nothing`, in every type. Numbers therefore run from `-LARGEST` to `LARGEST`."""
LARGEST = 2**31 - 1

Base = Literal["number", "yes/no", "text", "choice", "piece", "name", "player", "nothing"]


@dataclass(frozen=True, slots=True)
class Type:
    """`of` is the kind of a piece or of a row's name, or the set that a choice is from.

    A piece is its index among all pieces, a name its row's index, a player a seat from 1, and a
    choice its index in its set. A list never holds `nothing`, and `[]` is a list of `nothing`.
    A number or a yes/no can be `nothing` only where it is `optional`.
    """

    base: Base
    of: str = ""
    many: bool = False
    optional: bool = field(default=False, compare=False)

    @property
    def element(self) -> "Type":
        return Type(self.base, self.of)

    @property
    def listed(self) -> "Type":
        return Type(self.base, self.of, many=True)

    @property
    def maybe(self) -> "Type":
        return Type(self.base, self.of, self.many, optional=True)

    @property
    def is_plain(self) -> bool:
        return self.base in ("number", "yes/no") and not self.many

    def __str__(self) -> str:
        named = {"name": f"{self.of} name", "player": "Player"}
        word = named.get(self.base, self.of or self.base)
        if self.many:
            return "an empty list" if self.base == "nothing" else f"a list of {word}"
        if self.base in ("nothing", "text"):
            return word
        return f"{'an' if word[0] in 'AEIOUaeiou' else 'a'} {word}"


NUMBER = Type("number")
YES_NO = Type("yes/no")
TEXT = Type("text")
PLAYER = Type("player")
SPOT = Type("number", "Spot")  # where a tile lies. No arithmetic takes it.
NOTHING_TYPE = Type("nothing")
