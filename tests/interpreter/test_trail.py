"""Undo and logs go back by bookmarks, and must agree with a game that never went back."""

import random

import rulewright
from rulewright.interpreter import saves
from rulewright.interpreter.game import game_state
from rulewright.interpreter.history import Replayer


def test_after_undos_the_log_and_the_position_are_those_of_a_fresh_replay():
    game, chance = rulewright.load("hex").new_game(seed=1), random.Random(1)
    for answers, undos in ((50, 3), (10, 33), (30, 6), (1, 1)):
        for _ in range(answers):
            game.choose(chance.choice(game.decision.options))
        game.log(1)
        for _ in range(undos):
            game.undo()
        fresh = saves.loads(saves.dumps(game), "hex")[0]
        assert (game.log(1), game.view(1)) == (fresh.log(1), fresh.view(1))
    assert len(game.answers) == 48


def test_an_undo_replays_only_the_last_few_answers(monkeypatch):
    game, replayed = rulewright.load("hex").new_game(seed=1), []
    for _ in range(100):
        game.choose(game.decision.options[0])
    game.log(1), game_state(game).tracer()
    catch_up = Replayer.catch_up
    monkeypatch.setattr(Replayer, "catch_up", lambda *of: replayed.append(1) or catch_up(*of))
    game.undo()
    game.log(1)
    assert 0 < len(replayed) < 50
