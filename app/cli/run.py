"""`rulewright run`: one whole game between bots."""

from typing import Annotated

import typer

from rulewright.bots import maker_of, play_out, seating_of
from rulewright.bots.engines import FAST
from rulewright.bots.search import blind_decisions
from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Json, Players, Set, With
from rulewright.cli.outcome import Seat, Trace, reproducible, require_seat, say_log, say_outcome
from rulewright.cli.progress import training_bar
from rulewright.cli.saves import require_writable
from rulewright.cli.seats import Bots, Engine, Names, Seed, listed, seats_wanted
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.chance import chosen_or_fresh
from rulewright.play.seats import seat_names
from rulewright.saved_games import save
from rulewright.terminal.streams import complain
from rulewright.titles import command_line


def run(
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    seed: Seed = None,
    bots: Bots = "random",
    engine: Engine = FAST,
    names: Names = None,
    save_to: Annotated[
        str | None, typer.Option("--save", metavar="FILE", help="Save the game, for `replay`.")
    ] = None,
    seat: Seat = None,
    trace: Trace = False,
    as_json: Json = False,
) -> None:
    """Let bots play one game, and show what happened."""
    rules = load_rules(game, variants, settings, players)
    seating, named = listed(bots, "--bots"), listed(names, "--names")
    players = seats_wanted(rules, players, seating, named)
    seating, named = seating_of(rules, players, seating), seat_names(rules, players, named)
    makers = [maker_of(bot, rules, python=True) for bot in seating]
    require_seat(seat, players)
    if save_to is not None:
        require_writable(save_to, replacing_saves=True)
    seed = chosen_or_fresh(seed)
    played = None
    try:
        played = rules.new_game(players, seed, names=named)
        try:
            with training_bar() as training:
                blind = play_out(played, makers, engine, training)
        finally:
            if save_to is not None:
                save(played, save_to, bots=seating)
        say_outcome(played, seating, seat, as_json=as_json, trace=trace)
        if blind:
            complain(blind_decisions(blind))
    except RulesError as error:
        if played and not played.over and not as_json:
            say_log(played, seat, trace=trace)
        again = ("--players", players, "--seed", seed, "--bots", bots)
        other = () if engine == FAST else ("--engine", engine)
        raise reproducible(error, command_line("run", rules, *again, *other)) from None
