"""No seat learns what it has not seen, in any bundled game with secrets or chance.

`SECRECY_EXAMPLES=50 pytest tests/secrecy` makes a long run.
"""

from functools import cache

import pytest
from secrecy.properties import (
    CASES,
    PROPERTIES,
    SAMPLERS,
    pages_are_sent_the_same,
    twins_look_alike,
)
from secrecy.twins import for_pairs, opening_pairs, spread_pairs
from support import load, long_for, rules_from

import rulewright
from rulewright.adapters import survey
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.worlds.sight import has_secrets
from rulewright.library import bundled

# Games, and the variants that are large enough to have a folder.
GAMES = [name for name, path in bundled().items() if path.parent.name == name]
WITH_CHANCE = [name for name in GAMES if survey.has_chance(compiled_game(load(name)).graph())]
WITH_SECRETS = [name for name in GAMES if has_secrets(compiled_game(load(name)).graph())]
EXPANSIONS = [name for name in GAMES if bundled()[name].parents[1].name == "variants"]
# Bots and samples know no game. These have dice, sealed bids, passed cards, clues and reshuffles.
VARIED = ("pig", "goofspiel", "hearts", "hint_game", "deck_builder")


def players_of(name):
    """Each number needs its own compiling and training, so a game has one: mostly the fewest."""
    return {"commodore": 4, "libertalia": 3, "goofspiel": 3}.get(name, min(load(name).players))


@cache
def spread_of(name):
    return list(spread_pairs(load(name), players_of(name)))


@cache
def opening_of(name):
    return list(opening_pairs(load(name), counts=[players_of(name)]))


@pytest.mark.parametrize("name", long_for(WITH_CHANCE, *EXPANSIONS))
def test_twins_look_alike(name):
    for_pairs([*opening_of(name), *spread_of(name)], twins_look_alike)
    for_pairs([max(opening_of(name), key=lambda pair: pair.differs)], pages_are_sent_the_same)
    if name in WITH_SECRETS:
        assert any(p.differs for p in opening_of(name)), "no twin differs, so nothing was tested"


@pytest.mark.parametrize("name", long_for(WITH_CHANCE, *set(WITH_CHANCE) - set(VARIED)))
def test_bots_and_samples_keep_secrets(name):
    """After many reshuffles a world is slow to find, or is not found, which is then owned up to."""
    pairs = [*opening_of(name), *spread_of(name)]
    for_pairs((pair for pair in pairs if len(pair.game.answers) < 700), *PROPERTIES)


@pytest.mark.long
@pytest.mark.parametrize("name", WITH_CHANCE)
def test_pages_keep_secrets_all_through_the_opening(name):
    for_pairs(opening_of(name), pages_are_sent_the_same)


@pytest.mark.parametrize("name", long_for(WITH_SECRETS, *EXPANSIONS))
def test_every_stretch_of_a_game_has_a_twin_with_other_secrets(name):
    assert [pair for pair in spread_of(name) if not pair.differs] == []


@pytest.mark.long
def test_the_longest_game_is_tried_late():
    assert len(spread_of("commodore")[-1].twin.answers) > 2000


def test_games_with_secrets_are_found():
    assert {"brethren", "libertalia", "commodore", "hearts", "pig"} <= set(WITH_CHANCE)
    assert set(WITH_CHANCE) - set(WITH_SECRETS) == {"pig"}
    assert "connect_four" not in WITH_CHANCE


@pytest.mark.parametrize(("name", "case"), CASES)
def test_case(name, case):
    case(load(name), SAMPLERS["fast"])


@pytest.mark.parametrize("sampler", SAMPLERS.values(), ids=SAMPLERS)
def test_a_roll_into_a_secret_state_is_secret(sampler):
    text = """
        variant cup of pig
        add to kind Player:
          state die: number = 0, seen by owner
        add phase hide before play:
          set p1.die = roll(6)
        """
    game = rules_from("pig", text).new_game(2, chance=rulewright.ScriptedChance([4]))
    rolls = [[e.text for e in game.log(seat) if e.event == "roll"] for seat in (1, 2)]
    assert rolls == [["A die shows 4."], ["A die is rolled in secret."]]
    drawn = [{sampler(game, seat, n).evaluate("p1.die") for n in range(60)} for seat in (1, 2)]
    assert drawn == [{4}, {1, 2, 3, 4, 5, 6}]
