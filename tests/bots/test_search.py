"""The search bot plays well. benchmarks/bot_strength.py measures how well."""

import random
from functools import cache

import pytest
from support import load, rules_from

from rulewright.bots import ask, maker_of, play_out
from rulewright.bots.engines import ENGINES
from rulewright.bots.mind import Mind
from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine
from rulewright.interpreter.worlds import repair
from rulewright.simulation import simulate

BOXES = """
    language 1
    game boxes for 2 players
    setting sign = 1
    setting wait = 0
    setting boxes = 9
    state prize: number = 0
    define score(player: Player) = sign * (prize if player is p1 else 6)
    define winners = players with highest sign * score(it)
    phase play:
      p1 chooses number from 1 to boxes
      set prize = roll(4) + (6 if number is 7 else 12 / (number - 1) - 12)
      repeat wait times:
        p2 chooses fidget from [1, 2]
    """


mind_of = cache(Mind)


def choice(game, bot, engine="fast", seed=0):
    mind = mind_of(game.rules, game.players, engine, in_play=True)
    return ask(maker_of(bot)(random.Random(seed)), game, game.decision, mind)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "settings", [{}, {"sign": -1, "wait": 400}], ids=["whole", "cut, low wins"]
)
def test_it_finds_the_one_good_option_past_one_that_is_a_fault(engine, settings):
    assert choice(rules_from(BOXES, settings=settings).new_game(seed=1), "search:40", engine) == "7"


@pytest.mark.parametrize(("budget", "options"), [(1, 9), (5, 40), (40, 40), (200, 9), (200, 2)])
def test_it_keeps_to_its_budget(monkeypatch, budget, options):
    spent, playouts = [], ThinkingEngine.worths

    def counted(self, left, worlds, *rest):
        spent.append(len(left) * len(worlds))
        return playouts(self, left, worlds, *rest)

    monkeypatch.setattr(ThinkingEngine, "worths", counted)
    game = rules_from(BOXES, settings={"boxes": options}).new_game(seed=1)
    assert choice(game, f"search:{budget}") in game.decision.options
    assert budget * 0.8 - 1 <= sum(spent) <= budget


def lines_lost(game, seat, seed):
    """Against every line of play that an opponent could try."""
    if game.over:
        return [] if seat in game.winners else [game.answers]
    mine = game.decision.player == seat
    lost = []
    for option in [choice(game, "search", seed=seed)] if mine else game.decision.options:
        following = game.copy()
        following.choose(option)
        lost += lines_lost(following, seat, seed)
    return lost


@pytest.mark.parametrize(("seat", "opening"), [(1, []), (2, ["a1"]), (2, ["b1"]), (2, ["b2"])])
def test_it_never_loses_tic_tac_toe(seat, opening):
    game = load("tic_tac_toe").new_game(seed=1)
    for option in opening:
        game.choose(option)
    assert lines_lost(game, seat, seed=1) == []


def test_it_sees_a_trap_that_random_playouts_miss():
    game = load("tic_tac_toe").new_game(seed=1)
    for option in ("a1", "b2", "c3"):
        game.choose(option)
    assert {choice(game, "search", seed=seed) for seed in range(3)} <= {"b1", "a2", "c2", "b3"}


@pytest.mark.parametrize(
    ("name", "players", "games", "least"),
    [("brethren", 4, 5, 0.55), ("hearts", 4, 16, 0.45), ("goofspiel", 2, 12, 0.75)],
)
def test_it_beats_random_players_even_on_a_small_budget(name, players, games, least):
    result = simulate(load(name), games, players=players, bots="search:30,random", seed=1, jobs=1)
    assert result.win_rates[0] >= least


def test_a_seed_decides_a_whole_game():
    def answers(seed):
        game = load("goofspiel").new_game(2, seed)
        play_out(game, [maker_of("search:10")] * 2)
        return game.answers

    assert answers(1) == answers(1) != answers(2)


@pytest.mark.parametrize("budget", [1, 2, 20])
def test_it_never_walks_into_a_loss_that_one_look_would_show(budget):
    game = load("connect_four").new_game(seed=1)
    for column in "11223":
        game.choose(column)
    assert {choice(game, f"search:{budget}", seed=seed) for seed in range(10)} == {"4"}


TRAP = """
    language 1
    game trap for 2 players
    state safe: number = 0, hidden
    state lost: yes/no = no
    define score(player: Player) = 1 if lost is (player is p2) else 0
    define winners = players with highest score(it)
    phase play:
      set safe = roll(2)
      p1 chooses door from 1 to 12
      set lost = door is not 9
      if not lost: p1 chooses guess from 1 to 2
    """


def test_nor_where_there_are_secrets():
    game = rules_from(TRAP).new_game(seed=1)
    assert {choice(game, "search:1", seed=seed) for seed in range(10)} == {"9"}


def test_it_keeps_its_tree_between_moves(monkeypatch):
    visits, grow = [], ThinkingEngine.grow_tree

    def counted(self, playouts):
        branches = grow(self, playouts)
        visits.append(sum(branch.visits for branch in branches))
        return branches

    monkeypatch.setattr(ThinkingEngine, "grow_tree", counted)
    game, bot = load("connect_four").new_game(seed=1), maker_of("search:400")(random.Random(1))
    for _ in range(2):
        game.choose(ask(bot, game, game.decision))
        game.choose(4)
    assert visits[0] == 400 and visits[1] > 400


def test_with_no_world_it_does_not_look_at_the_real_one_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr(repair, "catch_up", lambda course, evidence: False)
    monkeypatch.delattr(ThinkingEngine, "imagine")
    result = simulate(load("goofspiel"), 2, bots="search:5,random", seed=1, jobs=1)
    assert result.as_data()["blind_decisions"] == 24
    assert "For 24 decisions, `search` could imagine no other way" in str(result)
