"""Checks on where a game will be saved, and on a saved game that is to go on."""

import os
from collections.abc import Sequence
from pathlib import Path

from rulewright.cli.loading import load_rules, named_values
from rulewright.errors import UsageError
from rulewright.interpreter.game import Game, compiled_game
from rulewright.interpreter.replaying import Misfit, replayed_under
from rulewright.interpreter.saves import SaveError
from rulewright.library import rules_named_by_a_save
from rulewright.saved_games import holds_a_game
from rulewright.text import pasteable
from rulewright.titles import title_of


def require_place(file: str, option: str) -> None:
    path = Path(file)
    folder = path.resolve().parent
    if path.is_dir():
        raise UsageError(f"`{option} {file}` is a folder. Give a file's name.")
    if not folder.is_dir():
        raise UsageError(f"{file} cannot be written: there is no folder {path.parent}.")
    if (path.is_file() or not path.exists()) and not os.access(folder, os.W_OK):
        raise UsageError(f"{file} cannot be written: its folder is read-only.")


def require_writable(file: str, *, replacing_saves: bool) -> None:
    """A save never replaces a file of another sort, and another save only if `replacing_saves`."""
    path = Path(file)
    require_place(file, "--save")
    if not path.is_file() or not path.stat().st_size:
        return
    if not holds_a_game(path):
        raise UsageError(f"{file} exists and is not a saved game. Choose another name.")
    if not replacing_saves:
        raise UsageError(
            f"{file} already holds a game. Go on with `--resume {file}`, or choose another name."
        )


def require_same_table(
    file: str, saved: Game, players: int | None, seed: int | None, names: Sequence[str]
) -> None:
    """The options that began a game may be typed again with `--resume`, but not changed."""
    agreed = {
        "--players": players in (None, saved.players),
        "--seed": seed in (None, saved.seed),
        "--names": tuple(names) == saved.names[: len(names)],
    }
    for option in (option for option, same in agreed.items() if not same):
        raise UsageError(f"{file} was begun with other {option}. Leave that option out.")


def require_same_rules(
    file: str, saved: Game, game: str | None, variants: Sequence[str], settings: Sequence[str]
) -> None:
    rules, compiled = saved.rules, compiled_game(saved.rules)
    known = {rules.name, *rules.variants, compiled.game, *compiled.variants}
    wanted = [*variants, *([] if game is None else [game])]
    strangers = [name for name in wanted if not {name, Path(name).stem} & known]
    strangers += [f"{n}={v}" for n, v in named_values(settings).items() - compiled.settings.items()]
    if strangers:
        raise UsageError(
            f"{file} is a game of {title_of(rules)}, saved without `{min(strangers)}`. "
            "Leave that out, or add --reload to go on under other rules."
        )


def _nearby(file: str, recorded: str) -> str:
    if found := rules_named_by_a_save(recorded, [Path(), Path(file).parent]):
        return found
    raise UsageError(
        f"{file} was played with `{recorded}`, which is not in or below its folder or this one. "
        f"Name the rules yourself:\n  {pasteable('play', 'GAME', '--resume', file, '--reload')}"
    )


def reloaded(
    file: str, saved: Game, game: str | None, variants: Sequence[str], settings: Sequence[str]
) -> Game:
    """The same chance and the same answers, under the rules that are on disk now."""
    was = compiled_game(saved.rules)
    if game is None:
        game, *recorded = (_nearby(file, name) for name in (was.game, *was.variants))
        variants = [*recorded, *variants]
    rules = load_rules(
        game,
        variants,
        [*map("=".join, was.settings.items()), *settings],
        saved.players,
    )
    try:
        return replayed_under(rules, saved)
    except Misfit as misfit:
        message = f"{file} does not fit these rules {misfit.stage}. The file is unchanged."
        raise SaveError(f"{message}\n{misfit}") from None
