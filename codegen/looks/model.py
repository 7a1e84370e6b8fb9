"""A face, as plain data. A colour is `#rrggbb`, an icon is its name, and either may be empty."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rulewright.dsl.looks import SLOTS

__all__ = ["SLOTS", "Back", "Face", "Fact", "Image", "Runs", "Sign", "in_words"]


@dataclass(frozen=True)
class Sign:
    """A word, with the icon and the colour that go with it. Without an icon, the word is shown."""

    word: str
    icon: str = ""
    colour: str = ""


Runs = tuple[str | Sign, ...]


def in_words(runs: Runs) -> str:
    text = ""
    for before, run in zip(("", *runs), runs, strict=False):
        is_row_of_icons = isinstance(before, Sign) and isinstance(run, Sign)
        text += " " * is_row_of_icons + (run if isinstance(run, str) else run.word)
    return text


@dataclass(frozen=True)
class Fact:
    """An attribute with its own icon, or a quoted text, which has no `name` or `label`.

    `runs` is the value. That of a yes/no is empty, as its label says it all.
    """

    name: str
    label: str
    runs: Runs
    icon: str = ""
    colour: str = ""

    @property
    def text(self) -> str:
        return in_words(self.runs)


@dataclass(frozen=True)
class Back:
    shape: str
    width: float
    height: float
    colour: str
    ink: str
    icon: str
    picture: str
    text: str


@dataclass(frozen=True)
class Face:
    """One row of pieces, or of a board's places. Its size is in millimetres.

    `colour` is strong, `ink` can be read on it, and `tint` is the pale ground. The art is the
    `picture`, or else the `icon`, `pips` times. `facts` are the attributes that have no slot.
    A tile of a layout has four `edges`, clockwise from its top. Of all the `sorts_of_edge` that
    its kind has, the commonest comes first, and is the ground. A die has six `faces`.
    """

    row: str
    kind: str
    label: str
    title: str
    subtitle: str
    shape: str
    width: float
    height: float
    colour: str
    ink: str
    tint: str
    icon: str
    pips: int = 1
    picture: str = ""
    slots: dict[str, tuple[Fact, ...]] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    text: tuple[Runs, ...] = ()
    edges: tuple[Sign, ...] = ()
    sorts_of_edge: tuple[Sign, ...] = ()
    faces: tuple[Runs, ...] = ()
    back: Back | None = None
    has_rules: bool = True  # whether what the rules do with it is printed on it


class Image(NamedTuple):
    data: bytes
    media_type: str
