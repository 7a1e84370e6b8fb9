"""A table: one game, who plays each seat, and the tokens of the seats' links."""

import re
from typing import Literal

from pydantic import Field

from rulewright.play.seats import PERSON
from rulewright.workbench.messages import Message
from rulewright.workbench.selection import Selection


class Seat(Message):
    player: str = Field(default=PERSON, max_length=60)
    name: str = Field(default="", max_length=30)


class Opening(Message):
    """A new game of `selection`, or else the one in `saved`, the text of a file called `file`."""

    selection: Selection | None = None
    seats: list[Seat] = Field(default_factory=list)
    seed: int | None = None
    saved: str = ""
    file: str = "The file"
    links: bool = False


class StoredTable(Message):
    """All that is kept of a game between requests. `saved` is in the form of any saved game.

    A seat's ticket goes with each of its clicks, and changes whenever a click made earlier would
    no longer mean the same. `by_hand` numbers the answers that people gave themselves.
    """

    format: Literal["rulewright table"] = "rulewright table"
    version: Literal[1] = 1
    title: str
    names: list[str]
    seating: list[str]
    tokens: dict[int, str]
    tickets: dict[int, str]
    by_hand: list[int] = Field(default_factory=list)
    status: str = ""
    over: bool = False
    bots_due: bool = False
    fault: str = ""
    saved: str = ""

    def as_file(self) -> tuple[bytes, str]:
        """The saved game, and a name for it."""
        stem = "_".join(re.findall(r"\w+", self.title.lower()))[:80] or "game"
        return self.saved.encode(), f"{stem}.save"
