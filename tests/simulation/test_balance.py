"""`balance` finds faults that were planted, and leaves fair games alone."""

import json
import re
from pathlib import Path

import pytest
from support import rules_from

from rulewright import balance, simulate
from rulewright.simulation.balancing.shape import shape_of

QUICK = {"bots": "trained:1", "seed": 1, "jobs": 1}
SOLO = """
language 1
game well for 1 to 2 players together
kind Card:
  water: number
zone deck: Card, hidden
zone drawn: Card
pieces Card in deck:
  | name   | copies | water |
  | dry    | 5      | 0     |
  | puddle | 4      | 1     |
  | spring | 1      | 9     |
setting need = 4
define score(player: Player) = sum(card.water for card in drawn)
define winners = players where score(it) >= need
phase play:
  shuffle deck
  repeat 3 times:
    p1 chooses bucket from [1, 2]
    move top(deck) to drawn
"""


def cell(kind, row, column, value):
    return f"change pieces {kind}:\n  | name | {column} |\n  | {row} | {value} |"


def named(worths):
    return {worth.name: worth for worth in worths}


def test_a_fair_game_raises_an_alarm_no_more_than_one_time_in_twenty(stalls):
    runs = [balance(stalls(), 400, **QUICK | {"seed": seed}).as_data() for seed in range(40)]
    assert sum(bool(run["alarms"]) for run in runs) <= 2
    intervals = [
        piece["interval"]
        for run in runs
        for piece in run["pieces"]
        if piece["measured_by"] == "dealt"
    ]
    assert len(intervals) == 120 and 106 <= sum(low < 0 < high for low, high in intervals) < 120


def test_a_ware_whose_value_is_tripled_is_too_strong(stalls):
    result = balance(stalls(cell("Ware", "dates", "value", 9)), 1500, **QUICK)
    best = result.pieces[0]
    assert (best.name, best.measured_by, best.verdict) == ("dates", "taking", "too strong")
    assert best.taken > 0.9 * best.offered
    assert best.offered == pytest.approx(6 * (1 - 34 * 33 * 32 / (40 * 39 * 38)), rel=0.05)
    assert [w.name for w in result.pieces if w.verdict == "too strong"] == ["dates"]
    assert any(sentence.startswith("`dates` is too strong") for sentence in result.sentences)


def test_worth_is_what_a_bar_causes_even_between_random_players(stalls):
    """Dates are worth 6 more, and a barred player gets back a little of what the rival loses."""
    rules = stalls(cell("Ware", "dates", "value", 9), rounds=1)
    dates = named(balance(rules, 3000, bots="random", seed=1, jobs=1).pieces)["dates"]
    assert dates.effect.points == pytest.approx(6 * dates.taken / dates.offered, rel=0.12)


def test_what_winners_merely_tend_to_hold_is_worth_nothing(stalls):
    trophy = """
add pieces Gift in cupboard:
  | name   | copies | luck |
  | trophy | 1      | 0    |
zone cupboard: Gift
trigger prize after play:
  move cupboard to first(winners).gifts
"""
    found = named(balance(stalls(trophy), 400, **QUICK).pieces)["trophy"]
    assert (found.worth, found.measured_by, found.verdict) == (0, None, None)


def test_a_gift_is_judged_by_being_dealt_it(stalls):
    result = balance(stalls(cell("Gift", "shell", "luck", 7), rounds=1), 3000, **QUICK)
    best = result.pieces[0]
    assert (best.name, best.measured_by, best.verdict) == ("shell", "dealt", "too strong")
    assert best.effect.points == pytest.approx(6, rel=0.12)


def test_a_piece_that_the_rules_award_is_judged_by_having_it(stalls):
    purse = """
add pieces Ware in shelf:
  | name  | copies | value |
  | purse | 1      | 5     |
zone shelf: Ware
trigger raffle after setup:
  let lot = roll(2)
  move shelf to players[lot].basket
"""
    best = balance(stalls(purse), 800, **QUICK).pieces[0]
    assert (best.name, best.measured_by, best.effect.points) == ("purse", "kept", 5)


def test_what_is_never_worth_taking_and_a_favoured_seat_are_named(stalls):
    rules = stalls(cell("Ware", "bread", "value", 0), toll=3, head_start=2)
    result = balance(rules, 2500, **QUICK)
    useless = [w.name for w in (*result.pieces, *result.options) if w.verdict]
    assert useless == ["bread", "turn.way.road"] and result.favoured == (1,)
    seat, ware, option = result.as_data()["alarms"]
    assert seat.startswith("One seat has a clear edge: seat 1")
    assert ware.startswith("`bread` is never worth taking") and "`turn.way.road`" in option


def test_the_ladder_tells_luck_from_skill(stalls):
    lucky, skilled = (balance(stalls(toll=toll), 1000, **QUICK) for toll in (0, 30))
    assert lucky.ladder[0].result.worth == pytest.approx(0.5, abs=0.07)
    assert "It is mostly luck" in str(lucky) and "It is mostly luck" not in str(skilled)
    assert skilled.ladder[0].result.worth > 0.8


def test_the_watched_games_are_those_that_simulate_plays_with_any_workers(stalls):
    alone = balance(stalls(), 150, **QUICK)
    assert alone.games == simulate(stalls(), 150, **QUICK)
    assert balance(stalls(), 150, **QUICK | {"jobs": 2}).as_data() == alone.as_data()


@pytest.mark.parametrize(
    ("use", "is_offered"),
    [
        ("if first(deck) is named: move first(deck) to drawn", False),
        ("move top(deck where it is named) to drawn", True),
    ],
)
def test_naming_a_piece_takes_it_unless_it_is_a_guess(use, is_offered):
    asking = f"p1 chooses named from [dry, spring]\n    {use}"
    rules = rules_from(SOLO.replace("p1 chooses bucket from [1, 2]", asking))
    study = balance(rules, 100, **QUICK | {"bots": "random"})
    assert bool(named(study.pieces)["spring"].offered) == is_offered


def test_players_who_play_together_are_told_how_often_they_win():
    result = balance(rules_from(SOLO), 1500, players=2, **QUICK)
    assert re.match(r"The players win together in (2[89]|3[012])% of games", result.sentences[0])
    assert (result.pieces[0].name, result.unit, result.favoured) == ("spring", "wins", ())
    assert result.pieces[0].worth == pytest.approx(0.9, abs=0.15)
    assert [rung.bot for rung in result.ladder] == ["random", "trained:1"]


def test_where_every_game_is_lost_worth_is_in_points():
    result = balance(rules_from(SOLO, settings={"need": 50}), 1000, **QUICK)
    assert (result.unit, result.pieces[0].name) == ("points", "spring")
    assert result.pieces[0].worth == pytest.approx(8, rel=0.15) and " points" in str(result)


def test_the_shape_of_one_game():
    sides, leads = (0, 2, 4), [(1, 2), (3, 0), (4, 4), (8, 2)]
    shape = dict(shape_of(leads, 10, 2, sides))
    assert (shape["lead changes"], shape["decided"], shape["comeback"]) == (2, 800, 1)
    assert [shape.get(("leader wins", n)) for n in (1, 3, 5, 8)] == [1, None, 0, 1]
    assert dict(shape_of([(10, 2)], 10, 2, sides)) == {}


def test_the_shape_of_many_games(stalls):
    runaway, even = (balance(stalls(head_start=n), 300, **QUICK).shape for n in (50, 0))
    assert (runaway.lead_changes.mean, runaway.comebacks.mean) == (0, 0)
    assert even.lead_changes.mean > 1 and even.decided.mean > 0.5 > runaway.decided.mean
    three_alike = (20 * 19 * 18 + 3 * 6 * 5 * 4) / (40 * 39 * 38)
    assert even.no_choice == pytest.approx(three_alike / 2, abs=0.015)


def test_a_score_that_has_no_value_until_the_end_costs_only_the_lead():
    late = SOLO.replace("sum(card.water for card in drawn)", "6 / (count(drawn) / 3)")
    result = balance(rules_from(late), 40, bots="random", seed=1)
    assert result.games.finished == 40 and result.shape.lead_changes is None


def test_the_command_takes_a_time_and_says_how_to_repeat_it(cli):
    ran = cli(
        "balance", "stalls", "--for", "0.5s", "--bots", "random", "-o", "b.json", "-o", "b.html"
    )
    again = re.search(r"To repeat it: (--games \d+ --seed \d+)", ran.words)[1].split()
    data = json.loads(Path("b.json").read_text())
    assert ran.status == 0 and not data["stopped"]
    assert json.loads(cli("balance", "stalls", "--bots", "random", "--json", *again).out) == data
    worths = [piece["worth"] for piece in data["pieces"]]
    assert len(worths) == 8 and worths == sorted(worths, reverse=True)
    assert Path("b.html").read_text().count("<svg") >= 4


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--bots search", "with one bot in every seat"),
        ("--bots trained,random", "with one bot in every seat"),
        ("--for soon", "needs a time"),
        ("--for 0s", "needs a time"),
        ("--for 9999h", "at most a week"),
    ],
)
def test_wrong_usage_is_refused(cli, typed, message):
    ran = cli("balance", "stalls", *typed.split())
    assert ran.status == 2 and message in ran.err
