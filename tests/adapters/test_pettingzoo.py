import copy
import os
import pickle
import random

import numpy as np
import pytest
from adapters.shared import AWKWARD, RULESETS
from pettingzoo.test import api_test, seed_test
from support import load, rules_from

import rulewright
from rulewright.adapters import pettingzoo

CYCLES = int(os.environ.get("PETTINGZOO_CYCLES", "5"))

# PettingZoo excuses its own games by name from the warning about waiting agents' empty masks.
pytestmark = pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")


def started(rules, players=None, seed=1, **options):
    env = pettingzoo.env(rules, players, **options)
    env.reset(seed=seed)
    return env


def choose(env, *options):
    for option in options:
        env.step(env.action_names.index(option))


def seen_by(env, agent):
    vector = env.observe(agent)["observation"]
    return {env.observation_names[at]: vector[at] for at in np.flatnonzero(vector)}


def final_rewards(env):
    rewards = {}
    for agent in env.agent_iter():
        _, rewards[agent], *_ = env.last(observe=False)
        env.step(None)
    return list(rewards.values())


@pytest.mark.parametrize("name", RULESETS)
def test_passes_pettingzoo_s_own_tests(name):
    rules = load(name)
    api_test(pettingzoo.env(rules), num_cycles=CYCLES)
    seed_test(lambda: pettingzoo.env(rules), num_cycles=CYCLES)


@pytest.mark.parametrize("name", RULESETS)
def test_a_whole_game_offers_every_option(name):
    rules, rng = load(name), random.Random(1)
    env = started(rules, rules.players[len(rules.players) // 2])
    while not env.game.over:
        decision, agent = env.game.decision, env.agent_selection
        assert agent == f"player_{decision.player - 1}"
        menu = env.infos[agent]["options"]
        if "next page" not in menu.values() and not env.unwrapped._episode.page:
            assert sorted(menu.values()) == sorted(decision.options)
        if rng.random() < 0.02:
            observation = env.observe(agent)
            assert env.observation_space(agent).contains(observation)
            assert list(np.flatnonzero(observation["action_mask"])) == list(menu)
        env.step(rng.choice(list(menu)))
    winners, rewards = env.game.winners, final_rewards(env)
    assert sum(rewards) == pytest.approx(0) or set(rewards) == {1 if winners else -1}
    if any(rewards):
        assert [seat for seat, reward in enumerate(rewards, 1) if reward > 0] == winners


def test_awkward_rules_pass_too():
    rules = rules_from(AWKWARD)
    for _ in range(5):
        api_test(pettingzoo.env(rules, spares=2), num_cycles=100)


def test_simple_games_have_just_their_moves():
    assert pettingzoo.env(load("connect_four")).action_names == tuple("1234567")
    assert len(pettingzoo.env(load("tic_tac_toe")).action_names) == 9
    wider = rulewright.load("connect_four", settings={"columns": 9})
    assert pettingzoo.env(wider).action_names == tuple("123456789")


def test_pages_reach_every_number_once():
    env, offered = started(rules_from(AWKWARD), numbers=10), []
    while True:
        menu = env.infos["player_0"]["options"]
        offered += [option for option in menu.values() if option != "next page"]
        if "next page" not in menu.values():
            break
        choose(env, "next page")
    assert sorted(map(int, offered)) == list(range(-20, 71))
    seen = seen_by(env, "player_0")
    assert (seen["page"], seen["spare 1 number"]) == (10, 70)
    choose(env, "spare 1")
    assert env.game.answers == [(1, "bid", "70")]


def test_an_observation_names_what_the_seat_sees():
    env = started(rules_from(AWKWARD))
    choose(env, "5", "calm", "done", "gold_3")
    mine, theirs = seen_by(env, "player_0"), seen_by(env, "player_1")
    public = {
        "p1.purse": 65,
        "p1.bids[1]": 5,
        "lucky is tin": 1,
        "unseen Bag of nobody in shelf": 2,
    }
    private = {"p1.mood is calm": 1, "deciding play.bag": 1, "just chose gold_3": 1}
    assert (public | private).items() <= mine.items()
    assert public.items() <= theirs.items()
    assert not private.keys() & theirs.keys()
    assert not env.observe("player_1")["action_mask"].any()


def test_squares_keep_their_places():
    env = started(load("tic_tac_toe"))
    choose(env, "b2", "c1")
    assert {name for name in seen_by(env, "player_0") if ".mark" in name} == {
        "b2.mark is p1",
        "c1.mark is p2",
    }


def test_an_observation_holds_no_other_hand():
    seen = {}
    for seed in range(30):
        env = started(load("kuhn_poker"), seed=seed)
        hands = [env.game.evaluate(f"first({seat}.hand)") for seat in ("p1", "p2")]
        seen[tuple(hands)] = frozenset(seen_by(env, "player_0").items())
    assert len(seen) == 6
    assert len(set(seen.values())) == len({(mine, seen[mine, other]) for mine, other in seen}) == 3


def test_a_sealed_bid_is_in_no_other_observation():
    low, high = started(load("goofspiel")), started(load("goofspiel"))
    choose(low, "ace")
    choose(high, "king")
    assert seen_by(low, "player_1") == seen_by(high, "player_1")
    assert low.infos == high.infos


@pytest.mark.parametrize(("payoff", "won"), [("outcome", 1), ("score", 3), ("penalty", -3)])
def test_payoffs(payoff, won):
    env = started(rulewright.load("kuhn_poker", settings={"ante": 3}), payoff=payoff)
    choose(env, "bet", "fold")
    assert all(env.terminations.values()) and not any(env.truncations.values())
    assert final_rewards(env) == [won, -won]


def test_the_limit_on_decisions_truncates():
    env = started(load("pig"))
    choose(env, *["hold"] * 1000)
    assert all(env.truncations.values()) and not any(env.terminations.values())
    assert final_rewards(env) == [0, 0]


def test_a_seed_fixes_this_game_and_the_next():
    one, other = started(load("hearts"), seed=4), started(load("hearts"), seed=np.int64(4))
    first = one.game.view()
    assert first == load("hearts").new_game(seed=4).view()
    one.reset()
    other.reset()
    assert one.game.view() == other.game.view() != first


@pytest.mark.parametrize("action", [4, -1, 99, None, "b2", 1.0])
def test_an_illegal_action_changes_nothing(action):
    env = started(load("tic_tac_toe"))
    choose(env, "b2")
    with pytest.raises(rulewright.IllegalAnswer, match=r"not legal\. Seat 2 can take 0 \(a1\), "):
        env.step(action)
    assert (len(env.game.answers), env.agent_selection) == (1, "player_1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, "is for 2 players, not 3"),
        ({"payoff": "points"}, "Use 'outcome', 'score' or 'penalty'"),
        ({"render_mode": "rgb_array"}, "Use 'ansi' or 'human'"),
        ({"spares": 0}, "`spares` at least 1"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        pettingzoo.env(load("kuhn_poker"), **options)


def test_rendering_shows_the_public_log(capsys):
    env = started(load("kuhn_poker"), render_mode="human")
    choose(env, "bet", "fold")
    text = started(load("kuhn_poker"), render_mode="ansi")
    choose(text, "bet", "fold")
    assert capsys.readouterr().out == text.render() + "\n"
    assert "Red takes a card" in text.render()


@pytest.mark.parametrize("copied", [lambda env: pickle.loads(pickle.dumps(env)), copy.deepcopy])
def test_an_environment_can_be_pickled_before_play_or_in_it(copied):
    fresh = copied(pettingzoo.env(rules_from(AWKWARD), payoff="score"))
    fresh.reset(seed=1)
    fresh.step(fresh.action_names.index("next page"))
    twin = copied(fresh)
    for _ in fresh.agent_iter():
        (seen, *rest), (twin_seen, *twin_rest) = fresh.last(), twin.last()
        assert rest == twin_rest and all((seen[key] == twin_seen[key]).all() for key in seen)
        action = None if rest[1] else int(np.flatnonzero(seen["action_mask"])[0])
        fresh.step(action), twin.step(action)
        twin = copied(twin) if len(twin.unwrapped.game.answers) == 3 else twin
    assert twin.unwrapped.game.finished
