"""The trained bot learns from the rules alone, the same way every time, and only once."""

import random

import pytest
from support import load, rules_from

import rulewright
from rulewright.bots import ask, maker_of, networks, play_out
from rulewright.bots.mind import Mind
from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine
from rulewright.simulation import simulate
from rulewright.simulation.playing import Arena

# Nothing shows which key fits which lock but the score, three decisions later.
LOCKS = """
    language 1
    game locks for 2 players
    setting shift = 1
    kind Player:
      state points: number = 0
    define score(player: Player) = player.points
    define winners = players with highest score(it)
    phase play:
      for player in players:
        let lock = roll(4)
        player chooses key from 0 to 3
        repeat 3 times: player chooses fidget from 1 to 2
        if key is mod(lock + shift, 4): add 1 to player.points
    """


@pytest.fixture
def lessons(monkeypatch, tmp_path):
    """With an empty cache: the stage of each training that is done."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    done, train = [], networks.train
    monkeypatch.setattr(networks, "train", lambda *a: (done.append(a[1]), train(*a)))
    return done


@pytest.mark.parametrize("settings", [{}, {"shift": 2}])
def test_it_learns_a_game_that_it_has_never_met_and_unlearns_it_for_a_variant(settings):
    result = simulate(rules_from(LOCKS, settings=settings), 200, bots="trained:1", jobs=1)
    assert result.figures["score"].mean > 0.9


SCORED = """
    language 1
    game scored for 3 players
    kind Player:
      state points: number = 0
      state mood: number = 0
    state queue: list of Player
    define score(player: Player) = player.points
    define winners = players with highest score(it)
    phase play:
      for player in players:
"""
SITUATIONS = {
    "its own state": """
        set player.mood = roll(12)
        player chooses key from 0 to 11
        if key is mod(7 * player.mood, 12): add 1 to player.points
    """,
    "its place in a list of players": """
        set queue = [players[roll(3)]]
        set queue = queue + players_after(first(queue))
        player chooses place from 1 to 3
        if queue[place] is player: add 1 to player.points
    """,
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_it_soon_learns_an_answer_that_depends_on(situation):
    rules = rules_from(SCORED + SITUATIONS[situation].lstrip("\n"))
    assert simulate(rules, 200, bots="trained:1", jobs=1).figures["score"].mean > 0.9


@pytest.mark.parametrize(
    ("name", "rival", "least"), [("deck_builder", "money_only", 0.7), ("plunder", "random", 0.9)]
)
def test_even_the_first_stage_beats_simple_play(name, rival, least):
    result = simulate(load(name), 100, players=2, bots=f"trained:1,{rival}", seed=1, jobs=1)
    assert result.win_rates[0] > least


def test_training_repeats_and_is_cached_by_what_the_rules_do(lessons, tmp_path):
    first = Mind(rules_from(LOCKS), 2).engine(0).weights
    assert Mind(rules_from(LOCKS + "# a comment\n"), 2).engine(0).weights == first
    assert lessons == [0]
    for stored in tmp_path.glob("rulewright/network-*"):
        stored.write_bytes(b"damaged")
    assert Mind(rules_from(LOCKS), 2).engine(0).weights == first
    assert Mind(rules_from(LOCKS.replace("roll(4)", "roll(3)")), 2).engine(0).weights != first
    assert lessons == [0, 0, 0]


def test_a_variant_starts_from_its_base(lessons, monkeypatch):
    base = Mind(load("pig"), 2).engine(0).weights
    monkeypatch.setattr(networks, "train", lambda *_: None)
    variant = rules_from("pig", "variant gift of pig\ntrigger gift after turn: add 1 to p1.banked")
    monkeypatch.setattr(ThinkingEngine, "loosen", lambda _: None)
    assert any(base) and Mind(variant, 2).engine(0).weights == base


def test_a_game_in_play_uses_what_there_is(lessons):
    game = rules_from(LOCKS).new_game(seed=1)
    assert ask(maker_of("trained")(random.Random(1)), game, game.decision) in game.decision.options
    assert lessons == [0]
    better = Mind(game.rules, 2).engine(1).weights
    assert Mind(game.rules, 2, in_play=True).engine(networks.LAST).weights == better
    assert lessons == [0, 1]


def test_training_shows_its_progress_and_can_be_stopped(lessons):
    parts = []
    simulate(rules_from(LOCKS), 1, bots="trained:2", jobs=1, training=parts.append)
    assert parts == sorted(parts) and parts[0] == 0 and parts[-1] == 1 and len(parts) > 3
    parts.clear()
    stopped = simulate(
        load("pig"), 1, bots="trained", jobs=1, training=parts.append, cancel=lambda: parts[3:]
    )
    assert stopped.stopped and parts[-1] < 0.1


@pytest.mark.parametrize(
    ("name", "bots"),
    [
        ("hearts", "trained:1,duck,random,trained:1"),
        ("goofspiel", "random,trained:1"),
        ("kuhn_poker", "trained:2,trained:1"),
    ],
)
def test_games_inside_the_engine_are_those_that_run_plays(name, bots):
    rules, seating = load(name), bots.split(",")
    makers = [maker_of(bot, rules) for bot in seating]
    inside = Arena(Mind(rules, len(makers)), makers).play(range(3), lambda: None)
    for seed in range(3):
        game = rules.new_game(len(seating), seed)
        play_out(game, makers)
        assert game.scores == [column[seed] for column in inside.scores]


def test_a_wrong_stage_is_refused():
    with pytest.raises(ValueError, match="how long it has trained, from 1 to 3"):
        maker_of("trained:4")


@pytest.mark.parametrize("between", ["", "  let twice = 2 * pick\n"])
def test_it_does_not_know_a_quiet_answer_that_nothing_has_shown(between):
    text = (
        "language 1\ngame guess for 2 players\nstate hits: number = 0\n"
        "define score(player: Player) = hits if player is p1 else 1 - hits\n"
        "define winners = players with highest score(it)\nphase play:\n"
        f"  p2 chooses pick from 1 to 6 quietly\n{between}  p1 chooses guess from 1 to 6\n"
        "  if guess is pick: add 1 to hits\n"
    )
    rates = [
        rulewright.simulate(rules_from(each), 600, bots="trained:1,random", seed=1).win_rates[0]
        for each in (text, text.replace(" quietly", ""))
    ]
    assert rates[0] < 0.22 and rates[1] > 0.5
