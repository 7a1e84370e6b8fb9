"""Comparisons over HTTP."""

import time

import pytest

import rulewright
from rulewright import simulation

PIG = {"game": "pig", "players": 2}
TRIAL = {"before": PIG, "after": {**PIG, "settings": {"goal": "20"}}, "games": 50, "seed": 4}


def until(server, test):
    deadline = time.monotonic() + 90
    while not test(state := server.get("/comparison").json()):
        assert time.monotonic() < deadline, state
        time.sleep(0.05)
    return state


def outcome(server, trial, path="/comparison"):
    assert server.post(path, json=trial).status_code == 200
    return until(server, lambda state: state["status"] != "running")


def test_the_report_is_that_of_compare(server):
    arms = rulewright.load("pig"), rulewright.load("pig", settings={"goal": 20})
    expected = simulation.compare(*arms, 50, players=2, seed=4, jobs=1).html()
    wanted = {"status": "done", "done": 50, "total": 50, "html": expected}
    assert wanted.items() <= outcome(server, TRIAL).items()


def test_a_house_rules_own_setting_is_left_out_with_it(server):
    text = "variant short of pig\nsetting cut = 10\nset goal = 30 - cut\n"
    before = {**PIG, "settings": {"cut": "20"}}
    after = {**before, "draft": {"name": "short.rules", "text": text}}
    assert outcome(server, TRIAL | {"before": before, "after": after})["status"] == "done"


def test_the_report_is_that_of_balance(server):
    expected = rulewright.balance(rulewright.load("pig"), 40, bots="random", seed=4, jobs=1).html()
    asked = {"selection": PIG, "games": 40, "seed": 4}
    assert outcome(server, asked, "/comparison/balance")["html"] == expected


def test_a_long_comparison_lets_games_go_on_and_reports_when_cancelled(server):
    server.post("/comparison", json=TRIAL | {"games": 100_000_000})
    assert until(server, lambda state: state["done"])["total"] == 100_000_000
    assert server.post("/comparison", json=TRIAL).status_code == 409
    assert server.table("tic_tac_toe", ["you", "you"]).seat(1).answer("a1")["asked"] == [2]
    assert server.get("/comparison").json()["status"] == "running"
    stopped = server.api.delete("/comparison").json()
    assert stopped["status"] == "cancelled"
    assert f"{stopped['done']:,}" in stopped["html"]
    assert outcome(server, TRIAL)["done"] == 50


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bot": "mine.py:Bot"}, "There is no bot"),
        ({"after": {**PIG, "settings": {"gaol": "1"}}}, "goal"),
    ],
)
def test_a_comparison_that_cannot_run_says_why(server, change, words):
    found = outcome(server, TRIAL | change)
    assert found["status"] == "failed"
    assert words in found["error"]
