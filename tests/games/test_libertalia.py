"""What Libertalia's examples cannot show: secrets, chance, and whole games."""

import random
import re
from pathlib import Path

import pytest
from support import failures, load, play_randomly, rules_from

import rulewright
from rulewright.interpreter.coverage import unreached

PAGE = Path(__file__).parents[2] / "docs" / "games.md"


def rows(zone):
    return [piece.row for piece in zone.pieces]


def all_seen_by(game, seat):
    return game.view(seat), game.log(seat), [d for d in game.pending if d.player == seat]


def at_a_real_choice(name):
    """A three-player game paused at that decision, with more than one option."""
    for seed in range(50):
        game, rng = load("libertalia").new_game(3, seed=seed), random.Random(seed)
        while not game.over:
            if game.decision.name == name and len(game.decision.options) > 1:
                return game
            game.choose(rng.choice(game.decision.options))
    raise AssertionError(f"no game asked for `{name}`")


def two_ways(game):
    one, other = game.copy(), game.copy()
    one.choose(game.decision.options[0])
    other.choose(game.decision.options[1])
    return one, other


def test_a_character_is_secret_until_everyone_has_picked():
    one, other = two_ways(load("libertalia").new_game(3, seed=1))
    assert all_seen_by(one, 2) == all_seen_by(other, 2)
    for game in (one, other):
        for seat in (2, 3):
            game.choose(game.decision.options[0], seat)
    assert one.log(2) != other.log(2)


def test_everyone_knows_the_dealt_hands_but_not_the_bag():
    view = load("libertalia").new_game(4, seed=1).view(2)
    hands = [set(rows(player.zones["hand"])) for player in view.players]
    assert hands == [hands[1]] * 4
    assert len(hands[1] - {None}) == 6
    assert rows(view.zones["bag"]) == [None] * (48 - 4 * 4)


def test_only_the_surgeons_owner_learns_who_was_saved():
    game = at_a_real_choice("patient")
    owner = game.decision.player
    one, other = two_ways(game)
    assert one.view(owner) != other.view(owner)
    for seat in {1, 2, 3} - {owner}:
        assert all_seen_by(one, seat) == all_seen_by(other, seat)
    assert None not in rows(one.view(owner).players[owner - 1].zones["graveyard"])


@pytest.mark.parametrize("players", range(2, 7))
def test_a_game_has_fifteen_days_and_eighteen_shared_characters(players):
    game = play_randomly(load("libertalia").new_game(players, seed=players), seed=players)
    days = re.findall(r"Voyage (\d), day (\d)", "\n".join(map(str, game.log())))
    assert days == [(str(v), str(d)) for v in (1, 2, 3) for d in range(1, v + 4)]
    decks = [set(game.evaluate(f"p{seat}.deck")) for seat in range(1, players + 1)]
    assert decks == [decks[0]] * players
    assert len(decks[0]) == 40 - 18
    assert len(game.winners) == 1


def test_two_players_start_in_the_middle_in_either_order():
    games = [load("libertalia").new_game(2, seed=seed) for seed in range(12)]
    starts = {tuple(game.evaluate("[reputation(p1), reputation(p2)]")) for game in games}
    assert starts == {(3, 4), (4, 3)}


def test_uncharted_tosses_each_tile_by_itself():
    games = [load("uncharted").new_game(3, seed=seed) for seed in range(20)]
    layouts = [game.evaluate("[tile.side for tile in tiles]") for game in games]
    tosses = list(zip(*layouts, strict=True))
    assert [len(set(sides)) for sides in tosses] == [2] * 7
    assert len(set(tosses)) == 7


@pytest.mark.parametrize("name", ["libertalia", "stormy"])
def test_examples_alone_reach_every_ability(name):
    missed = unreached(load(name), rulewright.run_examples(load(name)), games=0)
    assert [part.path for part in missed if part.role in ("ability", "trigger")] == []


def test_every_character_and_loot_token_has_an_ability():
    game = load("libertalia").new_game(3, seed=1)
    characters = "it has daytime or it has dusk or it has night or it has anchor"
    assert game.evaluate(f"count(Character where {characters})") == 3 * 40
    assert game.evaluate("count(Loot where it has loot_dusk or it has loot_anchor)") == 48


def test_the_correction_in_the_manual_changes_play():
    [variant] = re.findall(r"```rules\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    variant += """
example cheaper_chest for 3 players:
  put chest in p1.loot
  do end_voyage()
  expect p1.dial is 4
"""
    assert failures(rules_from("libertalia", variant)) == ""
