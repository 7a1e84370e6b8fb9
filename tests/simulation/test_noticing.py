"""What a player would notice: how games end, what a house rule changes, and who plays best."""

import csv
import errno
import io
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from shell import PROGRAM
from support import rules_from

import rulewright
from rulewright import compare, simulate

QUICK = {"seed": 1, "jobs": 1}
RACE = """
language 1
game race for 2 players
state round: number = 0
state far: number = 0
define score(player: Player) = far
define winners = players with highest score(it)
phase setup:
  repeat 2 times:
    p1 chooses colour from [1, 2]
phase play:
{}
"""


def endings(rules, **options):
    result = simulate(rules, 600, **QUICK | options)
    assert sum(ending.mean for ending in result.endings) == pytest.approx(1)
    return {e.figure.label: e.figure.cuts_short for e in result.endings}, result


def test_games_that_run_out_of_rounds_are_told_from_those_that_reach_the_goal(stalls):
    found, result = endings(stalls(goal=24))
    assert sorted(found.values()) == [False, True] and 50 < result.out_of_rounds < 550
    assert f"{result.out_of_rounds / 600:.0%} of games merely run out of rounds" in str(result)


@pytest.mark.parametrize("engine", ["fast", "interpreter"])
@pytest.mark.parametrize(
    ("play", "cut_short"),
    [
        ("repeat 3 times:\n  {ask}", [False]),
        ("for lap in 1 to 3:\n  {ask}\n  if far > 4: end loop", [False, True]),
        ("repeat until round > 2 or far > 3:\n  {ask}\n  add 1 to round", [False, True]),
        ("take turns as player counting lap until far > 4 or lap > 2:\n  {ask}", [False, True]),
        ("take turns as player skipping far > 4:\n  {ask}\n  if far is 3: end game", [False] * 2),
    ],
)
def test_each_way_out_of_a_loop_is_an_ending(play, cut_short, engine):
    lines = play.format(ask="p1 chooses pace from [1, 2]\n  add pace to far").splitlines()
    found, _ = endings(rules_from(RACE.format("\n".join(f"  {x}" for x in lines))), engine=engine)
    assert sorted(found.values()) == cut_short


def test_an_ending_with_no_test_is_named_by_its_option_or_its_rule():
    play = """\
  p1 chooses way:
    option resign "Give up": end game
    option boast "Claim the win": end game
    option wait: do finish()
rule finish() "call it a day":
  end game"""
    assert set(endings(rules_from(RACE.format(play)))[0]) == {
        "after a player chooses “Give up”",
        "after a player chooses “Claim the win”",
        "in “Call it a day”",
    }


def test_a_hand_that_is_thrown_in_is_no_goal_that_the_tricks_fall_short_of():
    found, result = endings(rulewright.load("euchre"), seed=2)
    assert "after the last round" in found and not result.out_of_rounds


def test_a_comparison_opens_with_how_often_the_rule_comes_into_play(dice):
    house = dice("trigger lucky after setup when first_roll is 6: add 9 to p2.taken")
    result = compare(dice(), house, 3000, **QUICK)
    assert result.touched.mean == pytest.approx(1 / 6, abs=0.02)
    opening, own, helped = result.sentences[:3]
    assert opening.startswith("It changes the length, scores or winner of 1") and "`lucky`" in own
    assert helped.startswith("Seat 2's share of wins rises")
    assert any(sentence.startswith("Games are less close") for sentence in result.sentences)


def test_it_says_what_is_done_more_and_less_and_whether_games_are_longer(dice):
    house = dice("forbid turn.action as bold when action is take and player is p1", rounds=4)
    said = " ".join(compare(dice(), house, 500, **QUICK).sentences)
    assert "More often, in times a game: the option `turn.action.throw` rises from" in said
    assert "Less often, in times a game: the option `turn.action.take` falls from" in said
    assert "Games are longer: the number of decisions in a game rises from 6.00 to 8.00" in said


def test_trained_bots_tell_whether_it_is_luckier_and_how_often_it_comes_into_play(stalls):
    result = compare(stalls(toll=30), stalls(toll=0), 500, bots="trained:1", **QUICK)
    assert result.skill.before > 0.8 > 0.6 > result.skill.after
    assert any(sentence.startswith("Games are luckier") for sentence in result.sentences)
    rare = stalls("trigger find after setup when top(sack) is shell: add 1 to p1.coins")
    touched = compare(stalls(), rare, 500, bots="trained:1", **QUICK).touched
    assert touched.mean == pytest.approx(1 / 4, abs=0.06)


def test_rotation_tells_a_bots_skill_from_its_seat(stalls):
    rules, options = stalls(head_start=3, toll=3), {"bots": "trained:1,random", "players": 3}
    result = simulate(rules, 900, rotate=True, **options | QUICK)
    trained, others = (result.figures[f"bot.{bot}"].mean for bot in ("trained:1", "random"))
    assert trained > 0.5 and trained + 2 * others == pytest.approx(1)
    assert result.favoured_seats() == [1] and "`trained:1` wins" in result.sentences[0]
    assert simulate(rules, 900, rotate=True, **options, seed=1, jobs=2) == result


def test_a_rotated_game_that_fails_is_repeated_with_its_own_seating(cli):
    typed = "simulate dice --set fatal_roll=1 --bots search:2,random --rotate --games 30 --seed 1"
    data = json.loads(cli(*typed.split(), "--json", "-o", "g.csv").out)
    seatings = {shlex.split(setback["command"])[-3] for setback in data["setbacks"]}
    assert seatings == {"search:2,random", "random,search:2"}
    rows = csv.DictReader(io.StringIO(Path("g.csv").read_text(encoding="utf-8-sig")))
    seeds = [int(row["seed"]) for row in rows]
    assert seeds == list(range(seeds[0], seeds[0] + 30))
    assert "name two different" in cli("simulate", "dice", "--rotate").err


def test_a_time_is_no_stop_and_its_games_repeat_it(dice):
    seen = []
    timed = compare(dice(), dice(rounds=2), seconds=0.2, progress=lambda *n: seen.append(n), seed=1)
    assert not timed.stopped and f"--games {timed.trial.games} --seed 1" in str(timed)
    assert timed == compare(dice(), dice(rounds=2), timed.trial.games, **QUICK)
    assert all(played <= wanted < 10**9 for played, wanted in seen[1:])


def test_the_engine_counts_extreme_numbers_exactly():
    rules = rules_from("""
        language 1
        game wide for 3 players
        kind Player:
          state purse: number = 0
        define score(player: Player) = player.purse
        define winners = players with highest score(it)
        measure odd = first([p1.purse] where it > 0)
        phase play:
          for player in players:
            player chooses sign from [-1, 0, 1]
            set player.purse = sign * (999999999 - roll(20000))
        """)
    fast, slow = (simulate(rules, 300, engine=e, **QUICK) for e in ("fast", "interpreter"))
    assert fast.figures == slow.figures and fast.figures["spread"].most > 1.9e9


def test_a_file_that_cannot_be_written_does_not_cost_the_report(cli, monkeypatch):
    replace = Path.replace

    def locked(draft, target):
        if target.suffix == ".csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    ran = cli("simulate", "dice", "--games", 40, "-o", "g.csv", "-o", "r.html")
    assert ran.status == 1 and "Seat 2 wins" in ran.out and "Wrote r.html." in ran.err
    assert "g.csv cannot be written" in ran.err and "Wrote g.csv" not in ran.err


def test_threads_can_simulate_at_once(dice):
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: simulate(dice(rounds=7), 5000, **QUICK), range(4)))
    assert all(result == results[0] for result in results) and results[0].finished == 5000


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_a_cap_on_addresses_is_no_obstacle(folder):
    typed = shlex.join([*PROGRAM, "simulate", "dice", "--bots", "trained:1", "--jobs", "1"])
    done = subprocess.run(["sh", "-c", f"ulimit -v 3000000; {typed}"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
