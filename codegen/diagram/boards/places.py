"""A shaped board or a layout of tiles, as places that can be drawn in text, in SVG or on a page."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from rulewright.dsl.graph.boards import Outline, Point, middle
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.pictures import MarkView, PictureView
from rulewright.interpreter.views import Viewer

_TINTS = ("#f3ecd9", "#cfe6c4", "#f6d3ae", "#cfdff2", "#f5e9a6", "#e0d5ee", "#f3c9c9", "#d9d9d4")
_SUGGESTIVE = (
    "lane road path",
    "green field forest grass meadow wood",
    "orange brick clay hill",
    "blue brook lake river sea water",
    "yellow gold desert grain sand",
    "purple heath",
    "red",
    "grey gray mountain ore rock stone",
)
_TINT_OF = {word: _TINTS[at] for at, words in enumerate(_SUGGESTIVE) for word in words.split()}


class Place(NamedTuple):
    """All the marks of one outline. `counters` has each player's seat, and any text of theirs.

    `course` is the outline as it is drawn: that of a link may bend at `x` and `y`.
    """

    outline: Outline
    x: int
    y: int
    label: str
    text: str
    colour: str | None
    counters: tuple[tuple[int, str], ...]
    option: str | None
    course: Outline


def places_in(picture: PictureView, offered: Collection[str] = ()) -> list[Place]:
    """From the bottom up. A way to turn a tile is left out unless it is on offer."""
    stacks: defaultdict[tuple[Outline, Point], list[MarkView]] = defaultdict(list)
    for mark in picture.marks:
        stacks[mark.outline or ((mark.x, mark.y),), (mark.x, mark.y)].append(mark)
    places = []
    for (outline, centre), (first, *later) in stacks.items():
        names = (mark.name for mark in (first, *later) if not mark.name.lstrip("-").isdigit())
        option = next((name for name in names if name in offered), None)
        text = next((mark.text for mark in reversed(later) if not mark.player), first.text)
        owned = [(mark.player, mark.text.strip("#*@ ")) for mark in later if mark.player]
        counters = tuple(dict.fromkeys(owned or ([(first.player, "")] if first.player else [])))
        colour = None if first.tint is None else _TINTS[first.tint % len(_TINTS)]
        colour = colour and _TINT_OF.get(first.text.lower(), colour)
        if option or colour or len(outline) != 3:
            is_bent = len(outline) == 2 and centre != middle(outline)
            course = (outline[0], centre, outline[1]) if is_bent else outline
            words = (first.label, " ".join(text.split()))
            places.append(Place(outline, *centre, *words, colour, counters, option, course))
    # Tiles lie under their quarters, but what stands on them is drawn last in any case.
    return sorted(places, key=lambda place: -len(place.outline))


def opening_pictures(executable: Executable) -> dict[str, PictureView]:
    """For paper: each picture of a shaped board, before anything has been set up."""
    pictures = Viewer(Machine(executable, executable.opening(0)), 0, ()).pictures()
    tilings = executable.graph.tilings.keys()
    return {n: p for n, p in pictures.items() if p.aspect and not tilings >= {*p.grids}}
