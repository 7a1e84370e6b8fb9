"""The fields of a saved game. Only saving and resuming import this, as pydantic is slow to load."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Link(_Strict):
    """`wanted`, as written in the source `beside` (or by the user, if empty), was `source`."""

    beside: str
    wanted: str
    included: bool
    source: str
    sheet: str = ""


class Note(_Strict):
    """What a playtester said when the whole log had so many `lines`."""

    lines: int
    text: str


class SavedGame(_Strict):
    """`tables` is absent from the saves of the first release, whose sources are `literal`."""

    format: Literal["rulewright saved game"]
    version: Literal[1]
    game: str
    variants: list[str]
    settings: dict[str, str]
    players: int
    names: list[str]
    seed: int
    bots: list[str] = []
    apart: bool = False
    notes: list[Note] = []
    answers: list[tuple[int, str, str]]
    chance: list[int | str | list[str]]
    tables: Literal["literal", "as kept"] = "literal"
    links: list[Link]
    sources: dict[str, list[str]]
