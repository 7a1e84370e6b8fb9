"""What each audience is told, and what a sample may then vary."""

import pytest
from secrecy.properties import SAMPLERS
from support import rules_from

from rulewright.interpreter.game import game_state

GAME = """
language 1
game parlour "Parlour" for 4 players
choices Suit: red, black
kind Card:
  suit: Suit
  rank: number
  state pips: number = 0, seen by owner
kind Player:
  zone brow: Card, seen by others, numbered
  zone purse: Card, seen by owner, count hidden
  state bid: number = 0, seen by owner
kind Team:
  zone pile: Card, seen by team
team odd: p1, p3
team even: p2, p4
zone deck: Card, hidden
zone table: Card
pieces Card in deck:
  | name  | suit  | rank |
  | one   | red   | 1    |
  | two   | red   | 2    |
  | three | red   | 3    |
  | four  | black | 4    |
  | five  | black | 5    |
  | six   | black | 6    |
define score(player: Player) = 0
define winners = players
phase play:
  shuffle deck
"""


def sampler(game, seat, seed):
    """The interpreter is slow, so it is only held to the fast engine's first few samples."""
    sample = SAMPLERS["fast"](game, seat, seed)
    if seed < 2:
        reference = SAMPLERS["interpreter"](game, seat, seed)
        assert game_state(reference).machine.image() == game_state(sample).machine.image()
    return sample


def after(*lines, answers=(), declaring=""):
    """The game waits for p1 once the lines have run."""
    body = "".join(f"  {line}\n" for line in (*lines, "p1 chooses pause from [yes, no]"))
    game = rules_from(GAME + body + declaring).new_game(4, seed=3)
    for answer in answers:
        game.choose(answer)
    return game


def possible(game, seat, formula):
    return {sampler(game, seat, seed).evaluate(formula) for seed in range(60)}


def told(game, seat):
    return game.view(seat), [entry.text for entry in game.log(seat)]


def test_a_partner_still_sees_the_pile_after_a_pick():
    lines = ("move top(deck, 3) to odd.pile", "p1 chooses card from odd.pile", "move card to table")
    game, ranks = after(*lines, answers=["four"]), "sum(card.rank for card in odd.pile)"
    assert possible(game, 3, ranks) == {game.evaluate(ranks)}
    assert len(possible(game, 2, ranks)) > 1


@pytest.mark.parametrize(("audience", "seen"), [("team", [1, 3]), ("others", [2, 3, 4])])
def test_zones_and_states_share_their_audiences(audience, seen):
    members = ("zone Player.hand: Card", "state Player.plan: yes/no", "state Card.marked: yes/no")
    game = after(
        "for player in players:",
        "  move top(deck) to player.hand",
        "  set player.plan = roll(2) is 1 quietly",
        "  for card in player.hand: set card.marked = roll(2) is 1 quietly",
        declaring="".join(f"{member}, seen by {audience}\n" for member in members),
    )
    view, worlds = game.view(1), [sampler(game, 1, seed) for seed in range(30)]
    assert all(world.view(1) == view for world in worlds)
    cards = {player.seat: player.zones["hand"].pieces[0] for player in view.players}
    assert [seat for seat in cards if cards[seat].row] == seen
    assert [seat for seat in cards if "marked" in cards[seat].state] == seen
    assert [player.seat for player in view.players if "plan" in player.state] == seen
    for formula in ("first(p{}.hand).rank", "first(p{}.hand).marked", "p{}.plan"):
        values = {seat: {w.evaluate(formula.format(seat)) for w in worlds} for seat in cards}
        assert [seat for seat in cards if len(values[seat]) == 1] == seen


def test_only_the_owner_cannot_see_a_brow():
    game, rank = after("move top(deck) to p1.brow"), "first(p1.brow).rank"
    assert possible(game, 1, rank) == {1, 2, 3, 4, 5, 6}
    assert possible(game, 2, rank) == {game.evaluate(rank)}


@pytest.mark.parametrize("clue", ["first(p1.brow).suit", "whether first(p1.brow).rank > 3"])
def test_samples_agree_with_a_clue_and_vary_the_rest(clue):
    game, rank = after("move top(deck) to p1.brow", f"reveal {clue} to p1"), "first(p1.brow).rank"
    expected = {4, 5, 6} if game.evaluate(rank) > 3 else {1, 2, 3}
    assert possible(game, 1, rank) == expected


def test_a_clue_is_only_for_its_audience_and_until_a_shuffle():
    clue, rank = "reveal first(deck).suit to p1", "first(deck).rank"
    assert len(possible(after(clue), 1, rank)) == 3
    assert len(possible(after(clue), 2, rank)) == 6
    assert len(possible(after(clue, "shuffle deck"), 1, rank)) == 6


def test_a_hidden_count_is_in_no_view_log_or_sample():
    lines = (
        "move top(deck, 3) to p2.purse",
        "p2 chooses size from 0 to 3 secretly",
        "move top(p2.purse, size) to p4.purse",
    )
    few, many = (after(*lines, answers=[size]) for size in ("1", "3"))
    assert told(few, 1) == told(many, 1)
    assert told(few, 2) != told(many, 2)
    counts = [
        [sampler(game, 1, seed).evaluate("count(p4.purse)") for seed in range(30)]
        for game in (few, many)
    ]
    assert counts[0] == counts[1]
    assert len(set(counts[0])) > 1


def test_a_revealed_state_is_known_until_it_changes():
    lines = ("set p2.bid = roll(6)", "reveal p2.bid to p1")
    game = after(*lines)
    assert possible(game, 1, "p2.bid") == {game.evaluate("p2.bid")}
    assert len(possible(game, 3, "p2.bid")) > 1
    assert len(possible(after(*lines, lines[0]), 1, "p2.bid")) > 1


def test_a_die_in_a_cup_is_revealed_until_it_is_rolled_again():
    die = "first(p2.purse).pips"
    lines = ("move top(deck) to p2.purse", f"set {die} = roll(6)", f"reveal {die} to p1")
    game, pips = after(*lines), "sum(card.pips for card in Card where it is in p2.purse)"
    assert possible(game, 1, pips) == {game.evaluate(pips)}
    assert len(possible(game, 3, pips)) > 1
    assert len(possible(after(*lines, lines[1]), 1, pips)) == 6


def test_a_new_round_hides_a_revealed_state_again():
    rounds = "rounds hand from play to play until hand is 2\n"
    body = "  p1 chooses pause from [yes, no]\n  reveal p2.bid to p1\n"
    game = rules_from(GAME + body + rounds).new_game(4, seed=3)
    unrevealed = game.view(1).players[1].state
    game.choose("yes")
    assert game.view(1).players[1].state == unrevealed


def test_a_secret_answer_is_in_nobody_elses_view_or_log():
    low, high = (after("p2 chooses guess from 1 to 3 secretly", answers=[n]) for n in "13")
    assert told(low, 1) == told(high, 1)
    assert told(low, 2) != told(high, 2)


def test_being_asked_to_react_betrays_no_hand():
    veto = (
        "rule steal(player: Player): shuffle deck\n"
        "reaction veto to steal by other playing card from other.purse where it is six: cancel\n"
    )
    able, unable = (
        after(f"move {card} to p2.purse", "do steal(p1)", declaring=veto) for card in ("six", "one")
    )
    assert [game.decision.options for game in (able, unable)] == [("six", "nothing"), ("nothing",)]
    assert not unable.decision.forced
    assert told(able, 1) == told(unable, 1)
    for game in (able, unable):
        game.choose("nothing")
    assert told(able, 1) == told(unable, 1)


def test_an_offer_betrays_no_secret_goods():
    goods = "state Player.goods: number for each Suit = 1, seen by owner\n"
    offer = "p1 offers red for black to partner in [p2]"
    luck = (
        "p2 chooses luck from [yes, no] secretly",
        "if luck: p2 gains red",
        "else: p2 pays black",
    )
    rich, poor = (after(*luck, offer, answers=[word], declaring=goods) for word in ("yes", "no"))
    assert [game.decision.options for game in (rich, poor)] == [("accept", "refuse"), ("refuse",)]
    assert not poor.decision.forced
    for game in (rich, poor):
        game.choose("refuse")
    assert told(rich, 1) == told(poor, 1)
    held = "count(p2.goods)"
    assert possible(rich, 1, held) == possible(poor, 1, held) == {1, 3}
    assert possible(rich, 2, held) == {3}
