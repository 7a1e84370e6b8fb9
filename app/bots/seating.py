"""Putting bots to a game."""

import random
from collections.abc import Sequence
from typing import TypeVar

from rulewright.bots.engines import FAST
from rulewright.bots.insight import Insight
from rulewright.bots.mind import Mind, Progress, mind_in_play
from rulewright.bots.random_bot import RandomBot
from rulewright.bots.search import Searcher
from rulewright.bots.situation import Bot, BotMaker, Situation
from rulewright.bots.trained_bot import Trained
from rulewright.interpreter.chance import RandomStream
from rulewright.interpreter.game import Decision, Game, Rules, compiled_game, game_state

_Entry = TypeVar("_Entry")


def stream_for(game: Game, seat: int) -> random.Random:
    return _stream(game.seed, seat, len(game.answers))


def _stream(seed: int | None, seat: int, answers: int) -> random.Random:
    """A bot's own randomness. A text seed is hashed, so it foretells none of the game's chance."""
    return random.Random(f"seat {seat} of game {seed} after {answers} answers")


def seating_of(rules: Rules, players: int, entries: Sequence[_Entry]) -> list[_Entry | str]:
    """Who plays each seat. The last entry serves for all that are left.

    An automa keeps its seat, which a list that is shorter than the table passes over.
    """
    automas, waiting = compiled_game(rules).graph(players).automas, iter(entries)
    passed = automas if len(entries) < players else {}
    listed = {n: next(waiting, entries[-1]) for n in range(1, players + 1) if n not in passed}
    return [automas.get(seat) or listed[seat] for seat in range(1, players + 1)]


def seated(makers: Sequence[BotMaker], seed: int) -> list[Bot]:
    """The bots for a new game. Random ones share the stream that the fast engine's would use."""
    bots = [make(_stream(seed, seat, 0)) for seat, make in enumerate(makers, 1)]
    shared = RandomStream(seed)
    for bot in bots:
        if isinstance(bot, RandomBot):
            bot.pick = shared.pick
    return bots


def ask(bot: Bot, game: Game, decision: Decision, mind: Mind | None = None) -> str:
    """With no `mind`, the bots that think use what training there is, and wait for none."""
    seat, state = decision.player, game_state(game)
    mind = mind or mind_in_play(game.rules, game.players)
    offer = next(offer for offer in state.offers if offer.seat == seat)
    return bot.choose(
        Situation(
            seat,
            decision.name,
            decision.options,
            lambda: game.view(seat),
            lambda seed: game.sample(seat, seed),
            Insight(mind, state, seat),
            lambda strategy: state.machine.advised(offer, strategy).names,
        )
    )


def prepare(mind: Mind, makers: Sequence[BotMaker], progress: Progress) -> None:
    """Train whatever these bots need, unless that is done."""
    thinking = (Trained, Searcher) if mind.engine_name == FAST else (Trained,)
    for stage in sorted({make.stage for make in makers if isinstance(make, thinking)})[::-1]:
        mind.engine(stage, progress)


def play_out(
    game: Game,
    makers: Sequence[BotMaker],
    engine: str = FAST,
    training: Progress = lambda _done: None,
) -> int:
    """Play to the end, with one maker for each seat. The game's seed decides every answer.

    Gives how many decisions `search` made blind.
    """
    bots = seated(makers, game.seed or 0)
    mind = Mind(game.rules, game.players, engine)
    prepare(mind, makers, training)
    while not game.over:
        decision = game.decision
        game.choose(ask(bots[decision.player - 1], game, decision, mind))
    return mind.blind_decisions
