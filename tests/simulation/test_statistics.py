"""The figures are right, the intervals hold, and chance is not reported as change."""

import statistics
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import rules_from

from rulewright.bots import maker_of, play_out
from rulewright.simulation import compare, simulate, sweep
from rulewright.simulation.running import seeds_of
from rulewright.simulation.statistics import (
    Moments,
    histogram,
    quantile,
    student_bound,
    wilson_interval,
)

# It moves the dice on by one roll, so each game differs though nothing is any likelier.
RESHUFFLE = "trigger burn before play:\n  let burnt = roll(6)"


@pytest.mark.parametrize(
    ("risk", "freedom", "bound"),
    [
        (0.05, 1, 12.706),
        (0.05, 2, 4.303),
        (0.01, 5, 4.032),
        (0.001, 30, 3.646),
        (0.05, 120, 1.980),
        (0.001, 1000, 3.300),
    ],
)
def test_students_bound_is_as_in_the_tables(risk, freedom, bound):
    assert student_bound(risk, freedom) == pytest.approx(bound, abs=0.001)


def test_wilsons_interval_is_never_empty_or_out_of_range():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson_interval(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(st.integers(-(2**31), 2**31), min_size=2), st.integers(0, 20))
def test_sums_pool_exactly_wherever_they_are_split(values, at):
    pooled = Moments.of(values[:at]) + Moments.of(values[at:])
    assert pooled == Moments.of(values)
    assert pooled.deviation == pytest.approx(statistics.stdev(values))
    assert (pooled.least, pooled.nonzero) == (min(values), sum(map(bool, values)))


def test_a_histogram_is_exact_for_small_values_and_bounded_for_large():
    assert histogram([-999, 7, 7, 999]) == Counter({-999: 1, 7: 2, 999: 1})
    assert len(histogram(range(-(10**9), 10**9, 40_009))) < 6_000
    assert [quantile(histogram(range(1, 101)), share) for share in (0.1, 0.5, 1)] == [10, 50, 100]


def test_figures_are_those_worked_out_by_hand(dice):
    figures = simulate(dice(), 8000, players=3, seed=1, jobs=1).figures
    truth = {
        "wins.1": 1 / 3,
        "score": 8.25,
        "part.rolled": 5.25,
        "part.taken": 3,
        "turns.2": 3,
        "decisions": 9,
        "measure.sixes_rolled": 0.75,
        "measure.low_opening": 1.5,
        "option.turn.action.throw": 4.5,
        "rule.turn": 9,
        "step.setup.omen": 1,
    }
    assert {key: figures[key].mean for key in truth} == pytest.approx(truth, rel=0.04)
    assert figures["measure.low_opening"].games == pytest.approx(8000 / 3, rel=0.05)
    assert figures["option.turn.action.throw"].used_in == pytest.approx(1 - 2**-9, abs=0.002)


def test_figures_are_those_of_the_same_games_played_one_by_one(dice):
    rules, games = dice(), []
    for seed in seeds_of(5, 60):
        games.append(rules.new_game(3, seed))
        play_out(games[-1], [maker_of("random")] * 3)
    ranked = [sorted(game.scores) for game in games]
    by_hand = {
        "wins.2": [(2 in game.winners) / len(game.winners) for game in games],
        "ties": [len(game.winners) > 1 for game in games],
        "margin": [scores[2] - scores[1] for scores in ranked],
        "spread": [scores[2] - scores[0] for scores in ranked],
        "score.3": [game.scores[2] for game in games],
        "part.taken": [sum(game.score_parts["taken"]) / 3 for game in games],
    }
    assert any(by_hand["ties"])
    figures = simulate(rules, 60, players=3, seed=5, jobs=1).figures
    for key, values in by_hand.items():
        expected = (statistics.fmean(values), statistics.pstdev(values) * (60 / 59) ** 0.5)
        assert (figures[key].mean, figures[key].deviation) == pytest.approx(expected), key


def test_the_margin_is_to_the_nearest_rival_when_the_lowest_score_wins():
    rules = rules_from("""
        language 1
        game golf for 3 players
        define score(player: Player) = player.seat * player.seat
        define winners = players with lowest score(it)
        phase play:
          for player in [p1, p1, p2, p1]:
            player chooses club from [1, 2]
        """)
    means = {key: e.mean for key, e in simulate(rules, 5, seed=1).figures.items()}
    assert (means["margin"], means["spread"], means["wins.1"]) == (3, 8, 1)
    assert [means[f"turns.{seat}"] for seat in (1, 2, 3)] == [2, 1, 0]


def test_a_variant_that_changes_nothing_is_no_change(dice):
    result = compare(dice(), dice('trigger talk after turn: say "Hm."'), 300, seed=1)
    assert result.sentences[0].startswith("No change")
    assert result.changes == [] and all(d.identical for d in result.differences.values())
    assert "Your trigger `talk` fired in 100% of games, 6.00 times a game" in result.sentences[1]


def test_chance_is_seldom_taken_for_change_and_intervals_hold(dice):
    runs = [
        compare(dice(), dice(RESHUFFLE), 120, players=4, seed=seed, jobs=1) for seed in range(100)
    ]

    def fooled_alone(run):
        return any(
            not d.interval_alone[0] <= 0 <= d.interval_alone[1] for d in run.differences.values()
        )

    assert sum(bool(run.changes) for run in runs) <= 7
    assert sum(map(fooled_alone, runs)) >= 25, "the allowance was not needed, so was not tested"
    lows, highs = zip(*(run.base.figures["score"].interval for run in runs), strict=True)
    assert 89 <= sum(low < 8.25 < high for low, high in zip(lows, highs, strict=True)) <= 99
    assert (
        sum(
            "have a clear edge" in str(s) or "One seat" in str(s)
            for s in (r.base.sentences for r in runs)
        )
        <= 5
    )


def test_an_edge_that_goes_to_the_other_seat_is_not_called_a_smaller_one(dice):
    turned, less = (
        compare(dice(head_start=3), dice(head_start=n), 2000, players=2, seed=1, jobs=1)
        for n in (-1, 1)
    )
    assert turned.sentences[1].startswith("Seat 1 loses its edge: its share of wins falls")
    assert less.sentences[1].startswith("Seat 1's edge falls")


def test_a_planted_seat_bias_is_found_and_so_is_its_cure(dice):
    biased = dice(head_start=1)
    found = simulate(biased, 2000, players=3, seed=1, jobs=1)
    assert found.sentences[0].startswith("One seat has a clear edge: seat 1 wins 4")
    cure = compare(biased, dice(), 2000, players=3, seed=1, jobs=1)
    assert cure.sentences[0] == "It changes the length, scores or winner of 100% of games."
    assert cure.sentences[1].startswith("Seat 1 loses its edge: its share of wins falls from 4")
    assert cure.differences["score.1"].interval == (-1, -1)
    assert cure.differences["score.2"].identical
    planted = compare(dice(), biased, 2000, players=3, seed=1, jobs=1)
    assert planted.sentences[1].startswith("Seat 1's share of wins rises from 3")
    assert planted.sentences[1].endswith("which gives it an edge.")


def test_paired_seeds_give_a_narrower_interval(dice):
    def width(variant):
        low, high = compare(dice(), variant, 500, seed=1).differences["wins.1"].interval
        return high - low

    assert width(dice(head_start=1)) < width(dice(RESHUFFLE, head_start=1)) / 2


@pytest.mark.parametrize("games", [1, 2, 29])
def test_a_few_games_give_no_verdict(dice, games):
    result = compare(dice(), dice(head_start=50), games, seed=1)
    assert result.changes == [] and "at least 30" in result.sentences[0]
    assert "<svg" in result.html() and "Seat 1 wins" in str(result)


def test_parts_that_were_never_used_are_named(dice):
    house = dice("""
trigger jackpot after turn when player.rolled > 99: add 1 to player.taken
trigger switched_off after turn when rounds > 5: add 1 to player.taken
forbid turn.action as bold when action is take
""")
    sentences = compare(dice(), house, 200, seed=1).sentences
    assert "Your trigger `jackpot` never fired." in sentences
    assert "Your trigger `switched_off` never fired." in sentences
    assert "No longer used: the option `turn.action.take`." in sentences


def test_a_sweep_allows_for_all_of_its_values(dice):
    swept = sweep(dice(), "head_start", range(4), 600, seed=1, jobs=1)
    rates = [c.variant.win_rates[0] for c in swept.comparisons.values()]
    assert rates == sorted(set(rates)) and swept.comparisons["0"].changes == []
    assert "It differs clearly from the base at 1 to 3." in swept.sentences[0]
    assert "No seat has a clear edge at head_start = 0." in swept.sentences
    among, alone = swept.comparisons["1"], compare(dice(), dice(head_start=1), 600, seed=1)
    assert among.tests == 4 * alone.tests
    wide, narrow = (result.differences["wins.1"] for result in (among, alone))
    assert wide.change == narrow.change and wide.interval[0] < narrow.interval[0]


def test_only_seeds_that_finished_on_both_sides_are_compared(dice):
    result = compare(dice(fatal_roll=1), dice(endless_roll=2), 300, seed=1)
    base, variant = result.base, result.variant
    assert base.failed > 30 and variant.unfinished > 30 and base.unfinished == variant.failed == 0
    assert result.pairs == 300 - base.failed - variant.unfinished
    assert base.figures["decisions"].games == base.finished == 300 - base.failed
    assert variant.figures["decisions"].most == 6 and result.differences["score"].identical


def test_runs_with_neighbouring_seeds_share_no_games():
    assert not set(seeds_of(1, 10_000)) & set(seeds_of(2, 10_000))
