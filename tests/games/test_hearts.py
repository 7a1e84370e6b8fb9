"""`tests/openspiel` proves the usual rules."""

import re

import pytest
from support import failures, play_randomly, rules_from

import rulewright


def test_the_moon_follows_a_house_rules_points():
    text = """
        variant soft of hearts
        modifier soft of points(card) = 7 when card is queen_of_spades
        example soft_moon:
          move deck to p1.won
          expect score(p1) is 0 and score(p2) is 20
        """
    assert failures(rules_from("hearts", text), ["soft_moon"]) == ""


@pytest.mark.parametrize("others", [[], ["no_passing", "jack_of_diamonds", "clean_sheet"]])
def test_to_100_adds_up_deals_until_someone_gets_there(others):
    rules = rulewright.load("hearts", ["to_100", *others])
    game = play_randomly(rules.new_game(seed=3))
    assert rules.warnings == ()
    assert game.finished
    assert max(game.scores) >= 100
    assert sum(game.score_parts["cards"]) == 26 * game.evaluate("deal")


def test_to_100_passes_left_right_across_and_not_at_all():
    game = play_randomly(rulewright.load("to_100").new_game(seed=3))
    deals = "\n".join(entry.text for entry in game.log()).split(" begins.\nThe deal phase")
    passes = [re.findall(r"North passes .* to (\w+)\.", deal) for deal in deals[:5]]
    assert passes == [["East"], ["West"], ["South"], [], ["East"]]
