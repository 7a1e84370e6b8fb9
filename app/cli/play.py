"""`rulewright play`: people and bots at one terminal."""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.bots import is_python, maker_of, seating_of, stream_for
from rulewright.cli.loading import load_rules
from rulewright.cli.options import OptionalGame, Players, Set, With
from rulewright.cli.outcome import reproducible
from rulewright.cli.saves import reloaded, require_same_rules, require_same_table, require_writable
from rulewright.cli.seats import Names, Seed, listed, seats_wanted
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.chance import chosen_or_fresh
from rulewright.interpreter.game import Game, Rules
from rulewright.play.seats import DEFAULT_BOT, PERSON, seat_names
from rulewright.saved_games import open_saved
from rulewright.titles import command_line


def play(
    game: OptionalGame = None,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    seed: Seed = None,
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            metavar="WHO,...",
            help="Who plays each seat: `you` or a bot. The last fills the rest. "
            "By default one person, or one for each of --names, against bots.",
        ),
    ] = None,
    names: Names = None,
    save_to: Annotated[
        str | None, typer.Option("--save", metavar="FILE", help="Save here before every question.")
    ] = None,
    resume: Annotated[
        str | None, typer.Option("--resume", metavar="FILE", help="Go on with a saved game.")
    ] = None,
    reload: Annotated[
        bool, typer.Option("--reload", help="With --resume: use the rules as they now are on disk.")
    ] = False,
) -> None:
    """Play at the terminal, against bots or passing the keyboard."""
    from rulewright.cli.play_loop import play_and_save
    from rulewright.play.game_in_progress import GameInProgress

    seating, named = listed(bots, "--bots"), listed(names, "--names")
    if resume is not None:
        playing, noted = open_saved(resume)
        require_same_table(resume, playing, players, seed, named)
        if reload:
            playing = reloaded(resume, playing, game, variants or (), settings or ())
        else:
            require_same_rules(resume, playing, game, variants or (), settings or ())
        if len(seating) > playing.players:
            raise UsageError(f"--bots lists {len(seating)}, but {resume} has {playing.players}.")
        if not seating and any(map(is_python, noted)):
            raise UsageError(
                f"{resume} names a Python bot, and a saved game is never trusted to run code. "
                f"If you trust it, add `--bots {','.join(noted)}`."
            )
        seating = seating or noted[: playing.players] or [PERSON, DEFAULT_BOT]
    elif reload:
        raise UsageError("--reload goes with --resume FILE.")
    elif game is None:
        raise UsageError("Say which game to play, or --resume FILE. `rulewright list` shows some.")
    else:
        rules = load_rules(game, variants, settings, players)
        players = seats_wanted(rules, players, seating, named)
        playing = _new_game(rules, players, seed, seat_names(rules, players, named))
        seating = seating or [*[PERSON] * max(1, len(named)), DEFAULT_BOT]
    seating = seating_of(playing.rules, playing.players, seating)
    computers = {
        seat: maker_of(who, playing.rules, besides=[PERSON], python=True)(stream_for(playing, seat))
        for seat, who in enumerate(seating, 1)
        if who != PERSON
    }
    home = resume if save_to is None else save_to
    if save_to is not None:
        same = resume is not None and Path(resume).resolve() == Path(save_to).resolve()
        require_writable(save_to, replacing_saves=same)
    seated = GameInProgress(playing, seating, computers)
    raise typer.Exit(play_and_save(seated, None if home is None else Path(home)))


def _new_game(rules: Rules, players: int, seed: int | None, names: list[str]) -> Game:
    seed = chosen_or_fresh(seed)
    try:
        return rules.new_game(players, seed, names=names)
    except RulesError as error:
        again = command_line("run", rules, "--players", players, "--seed", seed)
        raise reproducible(error, again) from None
