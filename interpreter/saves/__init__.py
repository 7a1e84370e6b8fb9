"""Saved games: versioned JSON with the rules' own text, and every answer and chance by name."""

import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.variants.archive import Archive
from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Game, Rules, RulesMaker, compiled_game, game_state
from rulewright.interpreter.replaying import Misfit, replayed
from rulewright.interpreter.saves.paths import SavePaths

if TYPE_CHECKING:
    from rulewright.interpreter.saves.schema import SavedGame

FORMAT = "rulewright saved game"
VERSION = 1


class SaveError(ValueError):
    """A saved game cannot be written or opened. The message names the file and the cause."""


def dumps(
    game: Game, bots: list[str] | None = None, *, apart: bool = False, folder: Path | None = None
) -> str:
    """A front end can note who plays each seat, and that its people each have a screen.

    `folder` is where it will be saved.
    """
    from rulewright.interpreter.saves.schema import Link, Note, SavedGame

    if game.seed is None:
        raise SaveError("A sampled game has no true history, so it cannot be saved.")
    compiled, history = compiled_game(game.rules), game_state(game).history
    archive, paths = compiled.archive, SavePaths(compiled.archive, folder)
    record = SavedGame(
        format="rulewright saved game",
        version=1,
        game=paths.typed(compiled.game),
        variants=[paths.typed(variant) for variant in compiled.variants],
        settings=compiled.settings,
        players=game.players,
        names=list(game.names),
        seed=game.seed,
        bots=bots or [],
        apart=apart,
        answers=game.answers,
        chance=[o if isinstance(o, int | str) else list(o) for e in history for o in e.outcomes],
        tables="literal" if archive.literal else "as kept",
        links=[
            Link(**vars(paths.request(request)), source=paths.source(name))
            for request, name in archive.found.items()
        ],
        sources={paths.source(name): text.split("\n") for name, text in archive.texts.items()},
        notes=[Note(lines=lines, text=text) for lines, text in game_state(game).notes],
    )
    written = record.model_dump(exclude={f for f in ("apart", "notes") if not getattr(record, f)})
    fields = (f' "{key}": {_laid_out(key, value)}' for key, value in written.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def loads(text: str, name: str, make: RulesMaker = Rules) -> tuple[Game, list[str]]:
    """The game as it stood, and the `bots` noted with it. `name` is for messages."""
    record = record_in(text, name)
    archive = Archive()
    archive.texts = {source: "\n".join(lines) for source, lines in record.sources.items()}
    archive.found = {
        Request(k.wanted, k.beside, k.included, k.sheet): k.source for k in record.links
    }
    archive.literal = record.tables == "literal"
    try:
        rules = make(archive, record.game, record.variants, record.settings)
        seats = record.players, record.seed, record.names
        game = replayed(rules, *seats, record.answers, record.chance)
    except (ValueError, RulesError) as error:
        stage = error.stage if isinstance(error, Misfit) else "at the start"
        raise SaveError(f"{name} does not replay: it goes wrong {stage}.\n{error}") from None
    game_state(game).notes = tuple((note.lines, note.text) for note in record.notes)
    return game, record.bots


def _line(item: object) -> str:
    return f"  {item if isinstance(item, int) else json.dumps(item, ensure_ascii=False)}"


_answer_line = lru_cache(4096)(_line)  # a table is saved after every answer


def _laid_out(key: str, value: object) -> str:
    """One answer, outcome or line of rules to a line, so that people can compare saves."""
    if isinstance(value, list) and value and key in ("answers", "chance", "links", "notes"):
        items = ",\n".join(
            _answer_line(item) if key == "answers" else _line(item) for item in value
        )
        return f"[\n{items}\n ]"
    indent = 1 if key == "sources" else None
    return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", "\n ")


def record_in(text: str, name: str) -> "SavedGame":
    from pydantic import ValidationError

    from rulewright.interpreter.saves.schema import SavedGame

    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        if FORMAT in text[:200]:
            raise SaveError(f"{name} is a saved game, but it is cut off or damaged.") from None
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise SaveError(f"{name} is not a Rulewright saved game.")
    if isinstance(version := data.get("version"), int) and version > VERSION:
        message = (
            f"{name} was saved in format {version}, and this Rulewright reads format {VERSION}."
        )
        raise SaveError(f"{message} Install a later Rulewright.")
    try:
        return SavedGame.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"][:2]))
        raise SaveError(f"{name} is damaged at `{place}`: {problem['msg']}.") from None
