"""No seat learns what it has not seen, in any bundled game with secrets or chance.

`SECRECY_EXAMPLES=300 pytest tests/secrecy` makes a long run.
"""

import pytest
from secrecy.properties import CASES, PROPERTIES, SAMPLERS
from secrecy.twins import for_pairs
from support import load, rules_from

import rulewright
from rulewright.adapters import survey
from rulewright.interpreter.game import compiled_game
from rulewright.library import bundled

# Games, and the variants that are large enough to have a folder.
GAMES = [name for name, path in bundled().items() if path.parent.name == name]
WITH_CHANCE = [name for name in GAMES if survey.has_chance(compiled_game(load(name)).graph())]


@pytest.mark.parametrize("name", WITH_CHANCE)
def test_secrets_are_kept(name):
    differing = []

    def note_difference(pair):
        differing.append(pair.game.view() != pair.twin.view())

    for_pairs(load(name), *PROPERTIES, note_difference)
    if survey.has_secrets(compiled_game(load(name)).graph()):
        assert any(differing), "no twin differed from its game, so nothing was tested"


def test_games_with_secrets_are_found():
    assert {"brethren", "libertalia", "commodore", "hearts", "pig"} <= set(WITH_CHANCE)
    assert "connect_four" not in WITH_CHANCE


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize(("name", "case"), CASES)
def test_case(name, case, sampler):
    case(load(name), SAMPLERS[sampler])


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
