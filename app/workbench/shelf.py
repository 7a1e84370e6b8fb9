"""The games and variants on offer: listing them, reading one, and starting a new game."""

import re
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pydantic import Base64Bytes, Field

from rulewright import starters
from rulewright.catalogue import catalogue
from rulewright.dsl.diagnostics import counts_in_words
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax.tables import identifier
from rulewright.library import bundled
from rulewright.storage import create_all
from rulewright.workbench.folder import Folder
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import header_of
from rulewright.workbench.writing.editing import words

_OPENING_PROSE = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)
_TABLES = (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".txt")


class Upload(Message):
    name: str
    data: Base64Bytes


class NewGame(Message):
    """It is a copy of the bundled game that it is `like`, or has the cards of a `table`."""

    title: str = Field(max_length=60)
    like: str | None = None
    table: Upload | None = None
    sheet: str = ""


def shelf(folder: Folder) -> Json:
    """`game` is the one at the bottom of what each builds on."""
    listings, files, texts = [*bundled_listings()], folder.rules_files(), {}
    for file in files:
        with suppress(Refusal):
            texts[file] = folder.read(file)["text"]
    headers = {file: header_of(text) for file, text in texts.items()}
    bases = {listing["name"]: listing["base"] for listing in listings}
    for file, (_, _, _, base) in headers.items():
        beside = Path(file).parent / f"{base.removesuffix('.rules')}.rules"
        bases[file] = beside.as_posix() if beside.as_posix() in headers.keys() - {file} else base
    for file, (sort, _, title, _) in headers.items():
        game = file
        for _ in bases:
            game = bases.get(game) or game
        if sort:
            listing = {"name": file, "title": title, "game": game, "base": bases[file] or None}
            listings.append({**listing, "summary": _summary(texts[file]), "own": True})
    return {"listings": listings, "files": files, "words": words()}


def text_of(folder: Folder, name: str) -> Json:
    """The main file of anything on the shelf."""
    return {"text": bundled()[name].read_text("utf-8")} if name in bundled() else folder.read(name)


def new_game(asked: NewGame) -> Json:
    """This runs in the served folder. `notes` are doubts about the table."""
    if not re.search(r"[^\W\d_]", asked.title):
        raise Refusal(422, "Give the game a name with some letters in it.")
    if asked.like and (asked.table or asked.like not in bundled()):
        raise Refusal(422, "Start from one bundled game, or from one spreadsheet.")
    word, notes, table = identifier(asked.title), list[str](), None
    word = word if word[0].isalpha() else f"game_{word.lstrip('_')}"
    try:
        if asked.table:
            if (suffix := Path(asked.table.name).suffix.lower()) not in _TABLES:
                raise Refusal(422, "Save the spreadsheet as XLSX, ODS or CSV, and choose that.")
            create_all({(table := Path(word + suffix)): asked.table.data})
        try:
            named = str(table) if table else None
            path = starters.start(
                word, notes.append, like=asked.like, table=named, sheet=asked.sheet
            )
        except BaseException:
            if table:
                table.unlink()
            raise
    except OSError as error:
        raise Refusal(422, f"{error.filename} cannot be written: {error.strerror}.") from None
    notes += [f"The cards are read from {table}, which is now in your folder."] if table else []
    return {
        "name": path.as_posix(),
        "notes": [note.replace("`--sheet`", "The box for the sheet") for note in notes],
    }


@cache
def bundled_listings() -> list[Json]:
    return [
        {
            **asdict(listing),
            "summary": _filled(listing.summary, bundled()[listing.name].read_text("utf-8")),
            "counts": counts_in_words(listing.players),
            "own": False,
        }
        for listing in catalogue()
    ]


def _summary(text: str) -> str:
    prose = _OPENING_PROSE.search(text)
    told = " ".join(line[1:].strip() for line in prose[0].splitlines()) if prose else ""
    return _filled(re.split(r"(?<=[.!?]) ", told)[0][:300], text)


def _filled(prose: str, text: str) -> str:
    """Without compiling: a placeholder is the number that the file gives it, or else its name."""

    def value(placeholder: re.Match[str]) -> str:
        given = re.search(rf"^set(?:ting)? {placeholder[1]}\b.*= (\d+)$", text, re.MULTILINE)
        return given[1] if given else f"[{spoken(placeholder[1])}]"

    return re.sub(r"\{([\w.]+)\}", value, prose)
