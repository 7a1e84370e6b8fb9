"""What examples cannot show: whole games checked against a second reading of the rules."""

import random
from functools import cache

import pytest
from support import play_randomly, rules_from

import rulewright

SEATINGS = [("small", 2), ("small", 4), ("large", 3)]
SEATINGS += [pytest.param("large", 6, marks=pytest.mark.long)]


@cache
def rules_for(side):
    return rulewright.load("treasure_island", settings={"side": side})


class Island:
    """The map as the picture gives it, so that the checks share no logic with the rules."""

    def __init__(self, game):
        picture = game.view(1).pictures["map"]
        self.shown = {mark.name: mark.text for mark in picture.marks}
        names = {(mark.x, mark.y): mark.name for mark in picture.marks}
        rivers = {frozenset(wall) for wall in picture.walls}
        self.beside = {
            name: [
                names[other]
                for other in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                if other in names and {(x, y), other} not in rivers
            ]
            for (x, y), name in names.items()
        }
        self.anchorages = {name for name, text in self.shown.items() if text.endswith("a")}
        self.mainland = self.flood(self.anchorages, self.beside)

    def flood(self, start, allowed):
        found, waiting = set(start), list(start)
        while waiting:
            fresh = {s for s in self.beside[waiting.pop()] if s in allowed} - found
            found |= fresh
            waiting += fresh
        return found

    def enterable(self, counters, seat):
        advances = {s for own in counters if counters[own] == seat for s in self.beside[own]}
        return (self.anchorages | advances) - counters.keys()

    def after_placing(self, counters, square, seat):
        """The mover gets every empty square that no rival could ever walk to."""
        counters = {**counters, square: seat}
        empty = self.mainland - counters.keys()
        doors = self.anchorages & empty
        for rival in set(counters.values()) - {seat}:
            doors |= self.enterable(counters, rival)
        return counters | dict.fromkeys(empty - self.flood(doors, empty), seat)


def counters_in(game):
    return {
        square: seat
        for seat in range(1, game.evaluate("count(players)") + 1)
        for square in game.evaluate(f"isle where it.counter is p{seat}")
    }


@pytest.mark.parametrize(("side", "players"), SEATINGS)
def test_placing_and_cutting_off_agree_with_a_flood_of_the_whole_map(side, players):
    game, rng = rules_for(side).new_game(players, seed=players), random.Random(players)
    island, counters, placed = Island(game), {}, 0
    while not game.over:
        decision = game.decision
        option = rng.choice(decision.options)
        if decision.name == "square":
            assert counters_in(game) == counters
            dice, enterable = game.evaluate("dice"), island.enterable(counters, decision.player)
            legal = {s for s in enterable if int(island.shown[s][0]) in dice}
            assert set(decision.options) == legal
            counters = island.after_placing(counters, option, decision.player)
            placed += 1
        game.choose(option)
    assert game.finished
    assert counters_in(game) == counters
    assert counters.keys() == island.mainland
    assert placed < len(counters), "nothing was cut off, so this game shows too little"


@pytest.mark.parametrize(("side", "players"), SEATINGS)
def test_every_turn_starts_with_all_cards_in_lawful_places(side, players):
    game, rng = rules_for(side).new_game(players, seed=7), random.Random(7)
    limit = game.evaluate("type_limit")
    while True:
        for seat in range(1, players + 1) if game.over or game.decision.name == "square" else ():
            types = set(game.evaluate(f"p{seat}.hoard"))
            guarded = game.evaluate(f"[gun.protects for gun in p{seat}.guards]")
            assert len(types) <= limit + len(game.evaluate(f"p{seat}.flags"))
            assert len(set(guarded) & types) == len(game.evaluate(f"p{seat}.guards"))
            assert game.evaluate(f"p{seat}.unused") == []
        if game.over:
            break
        game.choose(rng.choice(game.decision.options))
    assert game.evaluate("[chest.cards for chest in trove]") == []
    assert len(game.winners) == 1
    assert game.scores[game.winners[0] - 1] == max(game.scores)


@pytest.mark.parametrize(("side", "least"), [("small", 80), ("large", 160)])
def test_the_picture_shows_a_playable_map(side, least):
    game = rules_for(side).new_game(2, seed=1)
    island = Island(game)
    assert len(island.mainland) >= least
    assert {island.shown[s] for s in island.anchorages} == {f"{n}a" for n in range(1, 7)}
    assert {island.shown[s] for s in island.shown.keys() - island.mainland} == {"-"}
    letters = [text[1:] for text in island.shown.values() if text[1:].isupper()]
    chests = [chest for chest in game.view(1).zones["trove"].pieces if chest.row != "legacy_chest"]
    assert sorted(letters) == sorted(chest.printed["letter"].text for chest in chests)
    square = game.decision.options[0]
    game.choose(square)
    top = [mark for mark in game.view(2).pictures["map"].marks if mark.name == square][-1]
    assert (top.text, top.player) == ("#1", 1)


def test_the_side_follows_the_player_count():
    rules = rulewright.load("treasure_island")
    sides = [rules.new_game(players, seed=1).evaluate("side") for players in range(2, 7)]
    assert sides == ["small", "small", "small", "large", "large"]


@pytest.mark.parametrize("players", [5, 6])
def test_the_small_island_refuses_a_crowd(players):
    with pytest.raises(ValueError, match="small island is for 2 to 4 players"):
        rules_for("small").new_game(players, seed=1)


def test_a_redrawn_map_with_a_walled_in_chest_still_ends():
    rules = rules_from(
        "treasure_island",
        """
        variant walled of treasure_island
        replace grid isle of Square:
          | 1a | 2  | 3a |
          |    | == |    |
          | 4  ! 1C ! 5  |
        """,
    )
    game = play_randomly(rules.new_game(2, seed=1))
    assert game.finished
    assert game.evaluate("isle where it.counter is nothing") == ["b2"]
    assert game.evaluate("count(chest_c.cards)") == game.evaluate("chest_c.size")
