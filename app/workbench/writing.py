"""What Write and Print ask of a worker: the catalogue and sheets."""

from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from rulewright.api import require_players
from rulewright.catalogue import catalogue
from rulewright.interpreter.game import Rules
from rulewright.sheets import print_sheet
from rulewright.workbench.editing import words
from rulewright.workbench.folder import Folder
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Selection, header_of

_catalogue = cache(catalogue)


class Order(Message):
    selection: Selection
    sheet: str
    format: str
    paper: str = "a4"


def shelf(folder: Folder) -> Json:
    """Every game and variant on offer. `game` is the one at the bottom of what each builds on."""
    listings = [{**asdict(listing), "own": False} for listing in _catalogue()]
    files, headers = folder.rules_files(), {}
    for file in files:
        with suppress(Refusal):
            headers[file] = header_of(folder.read(file)["text"])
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
            listings.append({**listing, "summary": file, "own": True})
    return {"listings": listings, "files": files, "words": words()}


def sheet(order: Order) -> tuple[bytes, str]:
    """The file, and a name for it."""
    rules, players = seated(order.selection), order.selection.players
    try:
        made = print_sheet(rules, order.sheet, order.format, players=players, paper=order.paper)
    except ValueError as error:
        raise Refusal(422, str(error)) from None
    return made.data, f"{(rules.name, *rules.variants)[-1]}-{order.sheet}.{order.format}"


def seated(selection: Selection) -> Rules:
    """The rules, if they are for the selection's number of players."""
    rules = selection.load()
    if selection.players is not None:
        require_players(rules, selection.players)
    return rules
