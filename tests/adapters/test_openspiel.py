import pickle
import random

import numpy as np
import pyspiel
import pytest
from adapters.shared import AWKWARD, RULESETS
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, ismcts, mcts
from open_spiel.python.algorithms.get_all_states import get_all_states
from support import load, rules_from

import rulewright
from rulewright.adapters import openspiel


def kuhn():
    return openspiel.game(load("kuhn_poker"), payoff="score", max_payoff=2, zero_sum=True)


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


def test_cfr_finds_the_value_of_kuhn_poker():
    game = kuhn()
    solver = cfr.CFRPlusSolver(game)
    for _ in range(80):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    gap = exploitability.exploitability(game, policy)
    print(f"\nvalue {value:.5f}, exploitability {gap:.5f}")
    assert value == pytest.approx(-1 / 18, abs=0.001)
    assert gap < 0.003


def test_kuhn_poker_has_its_twelve_information_states():
    states = get_all_states(kuhn(), include_terminals=False).values()
    assert (len(states), len({state.information_state_string() for state in states})) == (24, 12)


def test_mcts_beats_random_play_at_connect_four():
    game = openspiel.game(load("connect_four"))
    for seat in range(2):
        rng = np.random.RandomState(seat)
        bot = mcts.MCTSBot(game, 2, 60, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
        state = game.new_initial_state()
        while not state.is_terminal():
            own = state.current_player() == seat
            state.apply_action(bot.step(state) if own else rng.choice(state.legal_actions()))
        assert state.returns()[seat] == 1


def test_mcts_blocks_a_threat():
    game = openspiel.game(load("connect_four"))
    rng = np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 200, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = after(game, *"17161")
    assert state.action_to_string(bot.step(state)) == "1"


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker", "goofspiel"])
def test_passes_openspiel_s_own_test(name):
    game = kuhn() if name == "kuhn_poker" else openspiel.game(load(name))
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_awkward_rules_pass_too():
    game = openspiel.game(rules_from(AWKWARD))
    pyspiel.random_sim_test(game, num_sims=3, serialize=False, verbose=False)


@pytest.mark.parametrize("name", RULESETS)
def test_every_game_starts_and_plays(name):
    game, rng, made = openspiel.game(load(name)), random.Random(1), 0
    state = game.new_initial_state()
    while made < 6 and not state.is_terminal():
        chance = state.is_chance_node()
        most = game.max_chance_outcomes() if chance else game.num_distinct_actions()
        assert max(state.legal_actions()) < most
        state.apply_action(rng.choice(state.legal_actions()))
        made += not chance
    assert len(state.observation_tensor(0)) == game.observation_tensor_size()
    assert state.information_state_string(0) != state.information_state_string(1)


def test_each_kind_of_chance_is_a_node():
    state = after(openspiel.game(load("pig")), "roll")
    assert state.chance_outcomes() == [(face, 1 / 6) for face in range(6)]
    assert "at_stake: 5" in state.child(4).observation_string(0)
    state = after(kuhn(), "shuffle queen", "shuffle jack")
    assert "queen#1 in p1.hand: 1" in state.observation_string(0)
    assert "jack#1 in p2.hand: 1" in state.observation_string(1)
    game = openspiel.game(rules_from(AWKWARD))
    state = after(game, "5", "calm", "done", "gold_1", "bag")
    assert [state.action_to_string(a) for a in state.legal_actions()] == [
        "pick sack",
        "pick sack#2",
    ]


def test_a_fault_is_raised_only_where_it_happens():
    fault = "trigger slip after turn when player.banked is 0: let x = 1 / (roll(2) - {})"
    for safe in (0, 1):
        rules = rules_from("pig", f"language 1\nvariant v of pig\n{fault.format(2 - safe)}\n")
        state = after(openspiel.game(rules), "hold")
        assert state.child(safe).current_player() == 1
        with pytest.raises(rulewright.RulesError, match="zero"):
            state.child(1 - safe)


def test_an_information_state_hides_sealed_picks_and_recalls_its_own():
    rules = rules_from("""
        language 1
        game picks for 2 players
        define score(player: Player) = 0
        define winners = players
        phase play:
          repeat 2 times:
            at once for player in players:
              player chooses 1 to 2 numbers from 1 to 3 quietly
    """)
    game = openspiel.game(rules)
    lines = [("1", "done"), ("2", "3"), ("3", "2")]
    states = [after(game, *line, "1", "2") for line in lines]
    assert len({state.information_state_string(1) for state in states}) == 1
    assert len({state.information_state_string(0) for state in states}) == 3
    assert len({state.observation_string(0) for state in states}) == 1


def test_the_game_s_type_follows_its_rules():
    def described(name):
        kind = openspiel.game(load(name)).get_type()
        return kind.chance_mode.name, kind.information.name

    assert described("connect_four") == ("DETERMINISTIC", "PERFECT_INFORMATION")
    assert described("pig") == ("EXPLICIT_STOCHASTIC", "PERFECT_INFORMATION")
    assert described("hearts") == ("EXPLICIT_STOCHASTIC", "IMPERFECT_INFORMATION")


def test_a_game_loads_from_its_string(tmp_path):
    variant = tmp_path / "a (b), c=d+e.rules"
    variant.write_text("language 1\nvariant narrow of connect_four\nset columns = 3\n")
    game = openspiel.game(rulewright.load("connect_four", [variant], {"rows": "min(1, 2)"}))
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert after(again, *"123").is_terminal()
    assert pyspiel.load_game("rulewright(rules=pig,players=3)").num_players() == 3
    with pytest.raises(ValueError, match="Name the game"):
        pyspiel.load_game("rulewright")


def test_an_illegal_action_changes_nothing():
    state = after(kuhn(), "shuffle king")
    with pytest.raises(rulewright.IllegalAnswer, match="not an outcome of this shuffle"):
        state.apply_action(2)
    state.apply_action(0)
    with pytest.raises(rulewright.IllegalAnswer, match="Seat 1 can take"):
        state.apply_action(99)
    assert state.history() == [2, 0]


@pytest.mark.parametrize(("name", "moves"), [("hearts", 20), ("goofspiel", 5), ("pig", 4)])
def test_a_resampled_state_has_the_same_information(name, moves):
    state, rng = openspiel.game(load(name)).new_initial_state(), random.Random(1)
    while moves or state.is_chance_node():
        moves -= not state.is_chance_node()
        state.apply_action(rng.choice(state.legal_actions()))
    player = state.current_player()
    others = [state.resample_from_infostate(player, rng.random) for _ in range(4)]
    for other in others:
        assert other.information_state_string(player) == state.information_state_string(player)
        assert other.legal_actions() == state.legal_actions()
    assert (len({other.history_str() for other in others}) > 1) == (name != "pig")


def test_their_ismcts_plays_kuhn_poker():
    game, rng = openspiel.game(load("kuhn_poker")), np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 4, 60, random_state=rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
    state = game.new_initial_state()
    while state.is_chance_node() or "king" not in state.position.episode.game.evaluate("p2.hand"):
        state = state if state.is_chance_node() else game.new_initial_state()
        state.apply_action(rng.choice(state.legal_actions()))
    state.apply_action(state.string_to_action("bet"))
    assert state.action_to_string(bot.step(state)) in ("bet", "call")


BIG_DIE = """
    game big_die for 2 players
    state faces: number = 25000
    state rolled: number = 0
    zone deck: Card, hidden
    kind Card
    pieces Card in deck:
      | name | copies |
      | ace  | 2      |
    define score(player: Player) = rolled
    define winners = players
    limit 2 decisions
    phase play:
      set rolled = roll(faces)
      repeat: p1 chooses n from 1 to faces / 50
"""


def test_a_die_of_any_size_stays_within_the_declared_outcomes_at_true_odds():
    game = openspiel.game(rules_from(BIG_DIE))
    state, odds = game.new_initial_state(), 1
    while state.is_chance_node():
        assert len(state.legal_actions_mask()) == game.max_chance_outcomes() == 10_000
        action, share = state.chance_outcomes()[-2]
        state, odds = state.child(action), odds * share
    assert (state.settled.episode.game.evaluate("rolled"), odds) == (
        24998,
        pytest.approx(1 / 25000),
    )
    assert state.resample_from_infostate(0, lambda: 0.5).history() == state.history()


def test_the_longest_game_counts_page_turns():
    game = openspiel.game(rules_from(BIG_DIE), spares=1, numbers=0)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
    assert 1000 <= len(state.history()) <= game.max_game_length()
    pyspiel.random_sim_test(game, num_sims=2, serialize=False, verbose=False)
