"""Values that the rules work out from what somebody has not seen."""

import pytest
from deals import DEAL, DECK, WAIT
from support import rules_from

import rulewright
from rulewright.interpreter.game import game_state

OTHER_DECK = ["two", "four", "four", "two", "ace", "three", "three"]
WORTH = "sum(card.rank for card in p2.hand)"
RULES = """
add rule offer(can: yes/no):
  p2 chooses way from 1 to 2 where can or it is 1
add rule peek() gives yes/no:
  if any(p2.hand where it is ace): give yes
  give no
add rule pay(amount: number):
  p3 chooses delay from 1 to 2
  add amount to p1.coins
add rule dawdle():
  p3 chooses delay from 1 to 2
"""


@pytest.fixture
def dealt(start):
    def dealt(body, deck=DECK, more=RULES):
        return start(DEAL + body, more, chance=rulewright.ScriptedChance([deck]))

    return dealt


@pytest.mark.parametrize(
    "event",
    [
        "if top(deck).rank > 5: add 1 to p1.coins",
        "if top(deck).rank < 5: add 1 to p1.coins",
        'say "The top card is worth {top(deck).rank}."',
        'say "The top card is worth {top(deck).rank}." to p1',
        "set p1.coins = top(deck).rank",
        "set p1.coins = earlier",
        'set p1.coins = 1 saying "It was {earlier}."',
        "move deck where it.rank > 5 to p1.hand face down",
        "p1 chooses guess from 1 to top(deck).rank",
    ],
)
def test_undo_stops_where_an_unseen_thing_had_an_effect(dealt, event):
    game = dealt(f"let earlier = {WORTH}\np1 chooses early from 1 to 2\n{event}\n{WAIT}")
    game.choose(1)
    with pytest.raises(rulewright.CannotUndo, match="revealed or rolled"):
        game.undo()


@pytest.mark.parametrize(
    "event",
    [
        "if count(deck) > 0: add 1 to p1.coins",
        f"let unused = {WORTH}",
        'say "You hold {top(p1.hand).rank}." to p1',
        'say "{top(deck)} stays put."',
        "p2 chooses card from p2.hand where it.rank > 2",
    ],
)
def test_undo_passes_what_told_nobody_anything(dealt, event):
    game = dealt(f"p1 chooses early from 1 to 2\n{event}\n{WAIT}")
    before = game_state(game).machine.image()
    game.choose(1)
    game.undo()
    assert game_state(game).machine.image() == before


HAS_ACE = "any(p2.hand where it is ace)"
OFFER = "p2 chooses way from 1 to 2 where can or it is 1"


@pytest.mark.parametrize(
    "body",
    [
        f"let can = {HAS_ACE}\n{OFFER}",
        f"let can = {HAS_ACE}\nmove top(deck) to p2.hand\n{OFFER}",
        "let aces = p2.hand where it is ace\np2 chooses card from aces if able",
        f"do offer({HAS_ACE})",
        f"let can = no\nif {HAS_ACE}: set can = yes\n{OFFER}",
        f"let can = no\nfor card in p2.hand where it is ace: set can = yes\n{OFFER}",
        f"let can = do peek()\n{OFFER}",
    ],
)
def test_a_decision_is_not_forced_by_a_value_from_a_secret(dealt, body):
    game = dealt(body)
    assert len(game.decision.options) == 1
    assert not game.decision.forced
    assert not game.copy().decision.forced
    assert not game.sample(2, seed=1).decision.forced


@pytest.mark.parametrize(
    "body",
    [
        f"let can = count(p2.hand) > 2\n{OFFER}",
        f"let can = {HAS_ACE}\nset can = no\n{OFFER}",
        "do offer(count(deck) > 1)",
        f"reveal p2.hand\nlet can = {HAS_ACE}\n{OFFER}",
    ],
)
def test_a_decision_is_forced_by_a_value_from_public_facts(dealt, body):
    assert dealt(body).decision.forced


@pytest.mark.parametrize(
    "body",
    [
        f"let worth = {WORTH}\n{WAIT}add worth to p1.coins",
        f"let half = {WORTH}\nlet worth = half + 0\n{WAIT}add worth to p1.coins",
        f"do pay({WORTH})",
        f"let worth = {WORTH}\ndo dawdle()\nadd worth to p1.coins",
        f"let worth = {WORTH}\ndo dawdle()\nadd worth to p1.coins\ndo dawdle()",
        f"let worth = {WORTH}\nat once for player in [p3]:\n  player chooses bid from 1 to 2\n"
        "  add worth to p1.coins",
    ],
)
def test_a_sample_works_out_a_secret_value_again(dealt, body):
    paid = []
    for seed in range(6):
        samples = [dealt(body, deck).sample(3, seed) for deck in (DECK, OTHER_DECK)]
        for sample in samples:
            sample.choose(1)
            assert sample.scores[0] == sample.evaluate(WORTH)
        paid.append(samples[0].scores[0])
    assert len(set(paid)) > 1


def test_a_sample_offers_what_its_own_cards_allow(dealt):
    game = dealt("let red = p2.hand where it.suit is hearts\np2 chooses card from red if able")
    for seed in range(8):
        sample = game.sample(1, seed)
        red = set(sample.evaluate("p2.hand where it.suit is hearts"))
        assert set(sample.decision.options) == (red or {"nothing"})


@pytest.mark.parametrize(
    "change", ["move p2.hand to table", "do clear()", "if count(deck) is 1: set bonus = 0"]
)
def test_a_let_stays_a_snapshot(dealt, change):
    body = f"let bonus = 1\nlet worth = {WORTH} + bonus\n{change}\n{WAIT}add worth to p1.coins"
    game = dealt(body, more="add rule clear():\n  move top(p2.hand) to table")
    game.choose(1)
    assert game.scores[0] == 7


def test_a_let_that_was_tested_for_nothing_stays_something_in_a_sample(dealt):
    found = "let card = first(p2.hand where it is three)\nif card is not nothing:\n"
    game = dealt(f"{found}  {WAIT}  add card.rank to p1.coins")
    for seed in range(8):
        sample = game.sample(1, seed)
        sample.choose(1)
        assert sample.scores[0] > 0


@pytest.mark.parametrize(
    ("type_", "value", "use"),
    [("Player", "players[roll(3)]", "seat"), ("Card", "top(deck)", "rank")],
)
def test_a_sample_draws_a_hidden_player_or_piece(dealt, type_, value, use):
    body = f"set target = {value}\n{WAIT}set p1.coins = target.{use}"
    games = [dealt(body, d, f"add state target: {type_}, hidden") for d in (DECK, OTHER_DECK)]
    drawn = set()
    for seed in range(20):
        one, other = (game.sample(3, seed) for game in games)
        one.choose(1)
        other.choose(1)
        assert one.scores == other.scores
        drawn.add(one.scores[0])
    assert len(drawn) >= 3


PURSES = """
language 1
game purses "Purses" for 2 players
kind Player:
  state coins: number = 0
state luck: number = 7, hidden
define score(player: Player) = player.coins
define winners = players with highest score(it)
phase play:
  add 3 to p1.coins quietly
  say "{p1} has {p1.coins} coin(s), and the luck is {luck}."
  p2 chooses guess from 1 to 2 asking "Can you beat {p1.coins}?"
"""
SECRET_PURSES = """
variant secret of purses
replace state Player.coins: number = 0, seen by owner
add trigger tell before play: say "All start with {p1.coins}."
"""


def test_a_text_does_not_tell_a_state_that_a_later_variant_made_secret():
    game = rules_from(PURSES, SECRET_PURSES).new_game(seed=1)
    assert game.log(1)[-1].text == "Red has 3 coins, and the luck is 7."
    assert game.log(2)[-1].text == "Red has ? coins, and the luck is 7."
    assert game.decision.prompt == "Can you beat ??"
    assert game.log(2)[-2].text == "All start with 0."
