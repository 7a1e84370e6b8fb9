"""The classics against OpenSpiel's own. `LOCKSTEP_GAMES=2000 pytest -s` makes the long run."""

import os
from dataclasses import replace

import pytest
from openspiel.lockstep import PAIRINGS, Disagreement, compare, pig
from support import rules_from

LONG_RUN = int(os.environ.get("LOCKSTEP_GAMES", "0"))
GAMES = {"hex": 6}
"""Where 48 is too many: the whole board is slow, and `hex_on_5` meets the same rules."""
RARE_ENDINGS = {
    "tic_tac_toe": "shared wins",
    "connect_four": "shared wins",
    "crazy_eights": "ended by passes",
    "hearts": "with moon",
    "no_passing": "with moon",
    "jack_of_diamonds": "with moon",
    "clean_sheet": "with clean",
}


@pytest.mark.parametrize("name", PAIRINGS)
def test_both_engines_agree(name):
    tally = compare(PAIRINGS[name], LONG_RUN or GAMES.get(name, 48))
    print(f"\n{name}: {dict(tally)}")
    assert tally[RARE_ENDINGS.get(name, "games")], "the games never reached the rare ending"


def test_both_give_up_on_pig_after_1000_moves():
    tally = compare(pig(2, policies=(lambda state, legal, rng: max(legal),)), 1)
    assert (tally["decisions"], tally["unfinished"]) == (1000, 1)


def test_connect_four_on_another_board():
    pairing = replace(
        PAIRINGS["connect_four"],
        theirs="connect_four(rows=5,columns=8,x_in_row=5)",
        settings={"rows": 5, "columns": 8, "goal": 5},
    )
    assert compare(pairing, 20)["games"] == 20


@pytest.mark.parametrize(
    ("name", "mistake", "noticed"),
    [
        ("hearts", "replace define leads(hand: list of Card) = hand", "The legal moves"),
        ("hearts", "remove part score.moon", "The result"),
        ("hearts", "replace define winners = players with highest score(it)", "The winners"),
        ("hearts", "trigger slip after trick.take: set leader = first(players)", "Who acts"),
        ("connect_four", "set goal = 5", "The end"),
        ("goofspiel", "modifier double of score(player) = score * 2", "The points"),
    ],
)
def test_a_wrong_rule_is_noticed(name, mistake, noticed):
    rules = rules_from(name, f"language 1\nvariant wrong of {name}\n{mistake}\n")
    with pytest.raises(Disagreement, match=noticed):
        compare(PAIRINGS[name], 48, rules)
