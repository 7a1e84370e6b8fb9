"""The games that people are meant to start from stay small and whole."""

import re

import pytest
from logic import logic_lines
from printed import markdown
from support import load, play_randomly

from rulewright.library import bundled

STARTERS = ["deck_builder", "tile_layer", "route_builder", "hex_trader", "hint_game"]
CLASSICS = ["hex", "euchre", "crazy_eights"]
MOST_LINES = 120


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_short(name):
    texts = (path.read_text(encoding="utf-8") for path in bundled()[name].parent.glob("*.rules"))
    assert 50 < sum(len(logic_lines(text)) for text in texts) <= MOST_LINES


@pytest.mark.parametrize("name", STARTERS + CLASSICS)
def test_it_has_prose_examples_and_two_house_rules(name):
    path = bundled()[name]
    house_rules = [other for other, at in bundled().items() if at.parent.parent == path.parent]
    assert len(house_rules) >= 2
    assert {load(other).name for other in house_rules} == {name}
    for each in (name, *house_rules):
        text = bundled()[each].read_text(encoding="utf-8")
        assert re.search(r"(?m)^> ", text) and re.search(r"(?m)^(replace )?example ", text)


def test_the_pedlars_players_trade_and_finish():
    game = play_randomly(load("hex_trader").new_game(3, seed=1))
    replies = [option for _, decision, option in game.answers if decision == "partner_reply"]
    assert game.finished and max(game.scores) >= 12 and len(game.answers) < 600
    assert replies.count("accept") >= 5


def test_a_cost_counts_its_goods_on_paper_and_in_the_log():
    assert "| 3 wool and 1 timber |" in markdown(load("hex_trader"), "summary")
    log = [entry.text for entry in play_randomly(load("hex_trader").new_game(3, seed=1)).log()]
    assert any("A new sail order: 3 wool and 1 timber." in line for line in log)
