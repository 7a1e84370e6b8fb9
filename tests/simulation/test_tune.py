"""`tune` finds values that are known to be right, and writes a variant that loads."""

import json
from pathlib import Path

import pytest

import rulewright
from rulewright import tune
from rulewright.simulation.tuning.knobs import Knob
from rulewright.simulation.tuning.search import rounds

QUICK = {"bots": "random", "seed": 1, "jobs": 1}


@pytest.mark.parametrize("target", [(0, 0), (37, 5), (999, 2), (500, 6)])
def test_the_search_finds_the_bottom_of_a_bowl_in_few_tries(target):
    knobs = [Knob(name, tuple(map(str, range(n))), True) for name, n in (("a", 1000), ("b", 7))]

    def loss(point):
        return sum((a - b) ** 2 for a, b in zip(point, target, strict=True))

    tried = {point for points in rounds(knobs, loss) for point in points}
    assert min(tried, key=loss) == target and len(tried) < 80


def test_it_levels_the_seats_and_confirms_that_on_other_seeds(stalls):
    result = tune(stalls(head_start=4), {"head_start": range(-20, 21)}, "level", 2000, **QUICK)
    assert result.best.values == {"head_start": "0"} and result.is_met
    assert result.before[0].value > 0.2 > 0.02 > result.after[0].value
    assert result.confirmation.trial.seed != result.trial.seed and len(result.candidates) < 15


def test_it_meets_two_aims_with_a_setting_and_a_cell(stalls):
    vary = {"rounds": [2, 4], "ribbon.luck": [1, 3, 5]}
    result = tune(stalls(), vary, ["length=16", "score=33..35"], 200, **QUICK)
    assert result.best.values == {"rounds": "4", "ribbon.luck": "3"} and result.is_met


def test_it_tunes_a_cards_worth(stalls):
    rules = stalls("change pieces Ware:\n  | name | value |\n  | dates | 12 |")
    result = tune(rules, {"dates.value": [-3, 3, 9]}, "worth.dates=0%", 600, **QUICK)
    assert result.best.values == {"dates.value": "3"} and result.before[0].value > 0.1


def test_values_that_break_the_game_are_left_out_and_a_miss_is_admitted(dice):
    result = tune(dice(), {"fatal_roll": [0, 1, "yes"]}, "length=50", 100, **QUICK)
    assert [bool(candidate.fault) for candidate in result.candidates] == [False, True, True]
    assert not result.is_met and "misses the aim `length=50`" in str(result)


def test_the_command_writes_a_variant_that_keeps_what_it_was_given(cli):
    typed = "tune stalls --set toll=1 --vary rounds=1..4 --vary eggs.copies=1,3 --aim length=8"
    typed += " --bots random --games 40 --jobs 2 -o Short-Game.rules -o t.json -o t.html"
    for _ in range(2):
        ran = cli(*typed.split())
        assert ran.status == 0 and "`rounds = 2`" in ran.words and "set rounds = 2" in ran.out
    written = rulewright.load("Short-Game.rules")
    assert written.variants == ("short_game",)
    assert (written.settings()["rounds"], written.settings()["toll"]) == (2, 1)
    assert json.loads(Path("t.json").read_text())["met"] and "<svg" in Path("t.html").read_text()
    assert cli("fmt", "--check", "Short-Game.rules").status == 0


def test_a_time_settles_the_games_and_those_repeat_it(dice):
    timed = tune(dice(), {"rounds": [1, 2]}, "length=4", seconds=1, **QUICK)
    again = tune(dice(), {"rounds": [1, 2]}, "length=4", timed.trial.games, **QUICK)
    assert timed.as_data() == again.as_data() and "To repeat it" in str(timed)


def test_a_search_that_runs_out_of_time_confirms_its_best_so_far_and_says_how_to_go_on(dice):
    vary = {"rounds": range(1, 42)}
    hurried = tune(dice(), vary, "length=26", seconds=1e-6, **QUICK)
    assert [each.values["rounds"] for each in hurried.candidates] == ["1", "11", "21", "31", "41"]
    assert hurried.best.values == {"rounds": "11"} and hurried.after[0].value == 22
    assert hurried.as_data()["out_of_time"] and "To repeat it" not in str(hurried)
    assert f"`--games {hurried.trial.games} --seed 1`" in " ".join(str(hurried).split())

    whole = tune(dice(), vary, "length=26", hurried.trial.games, **QUICK)
    assert whole.best.values == {"rounds": "13"} and "Time ran out" not in str(whole)


def test_the_numbers_that_a_game_has_already_get_the_same_bots_and_no_advice_to_change(stalls):
    options = QUICK | {"bots": "trained:1"}
    result = tune(stalls(), {"head_start": [0, 30]}, "level", 200, **options)
    assert result.best.values == {"head_start": "0"} and result.before == result.after
    assert "no reason to change them" in " ".join(str(result).split())


def test_stopping_keeps_the_candidates_so_far(dice):
    seen = []
    result = tune(
        dice(),
        {"rounds": [1, 2, 3]},
        "length=4",
        50,
        progress=lambda played, _wanted: seen.append(played),
        cancel=lambda: len(seen) >= 2,
        **QUICK,
    )
    assert result.stopped and result.best.values == {"rounds": "2"} and not result.is_met
    assert "stopped before any values were confirmed" in str(result)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--aim level", "Say what to vary"),
        ("--vary round=1..3 --aim level", "Did you mean `rounds`?"),
        ("--vary aple.value=1..3 --aim level", "Did you mean `apple`?"),
        ("--vary apple.valu=1..3 --aim level", "Did you mean `value`?"),
        ("--vary rounds=1..999999 --aim level", "from 1 to 10,000 values"),
        ("--vary rounds=yes --aim level", "None of the values can be judged"),
        ("--vary rounds=1..3 --aim fun", "is unclear"),
        ("--vary rounds=1..3 --aim lenght=4", "Did you mean `length`?"),
        ("--vary rounds=1..3 --aim won=50%", "Try `wins.1=50%`"),
        ("--vary rounds=1..3 --aim level -o stalls.rules", "Choose another name"),
        ("--vary rounds=1..3 --aim level -o games.csv", ".rules, .html or .json"),
    ],
)
def test_wrong_usage_is_refused(cli, typed, message):
    ran = cli("tune", "stalls", "--bots", "random", *typed.split())
    assert ran.status == 2 and message in ran.err
