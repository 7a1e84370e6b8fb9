"""The files from which the language was designed. They must keep loading as they are."""

import hashlib
from pathlib import Path

import pytest
from support import failures, play_randomly

import rulewright
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.interpreter.game import compiled_game

GAME = Path(__file__).with_name("brethren.rules")
VARIANT = Path(__file__).with_name("crossfire.rules")
EDITS = Path(__file__).with_name("edits.rules")


def named_things(rules):
    """Everything that a house rule can name, with the parameters or the parts that it has."""
    found = set()
    for thing in compiled_game(rules).ruleset.each(tree.Declaration):
        parameters = getattr(thing, "parameters", None) or ()
        found.add((thing.name, *((p.name, p.type.name) for p in parameters)))
        found.update((thing.name, role, path) for role, path, _, _ in named_parts(thing))
        inner = (*getattr(thing, "parts", ()), *getattr(thing, "members", ()))
        found.update((thing.name, part.name) for part in inner)
    return found


@pytest.mark.parametrize(("path", "digest"), [(GAME, "09006ca92b7c"), (VARIANT, "6c6e9be00031")])
def test_the_file_is_unchanged(path, digest):
    text = path.read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


def test_the_game_loads_and_its_example_passes():
    rules = rulewright.load(GAME)
    assert rules.warnings == ()
    assert [result.name for result in rulewright.run_examples(rules)] == ["double_hit"]
    assert failures(rules) == ""


def test_the_variant_is_named_as_what_breaks_the_example():
    (result,) = rulewright.run_examples(rulewright.load(GAME, [VARIANT]))
    assert result.broken_by == "crossfire"


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_crossfire_plays_the_same_as_the_bundled_one(players):
    stacks = [(GAME, VARIANT), ("brethren", VARIANT), ("brethren", "crossfire")]
    games = [
        play_randomly(rulewright.load(game, [variant]).new_game(players, seed=7))
        for game, variant in stacks
    ]
    for game in games:
        assert game.finished
        assert (game.answers, game.scores) == (games[0].answers, games[0].scores)
    assert games[0].answers != play_randomly(rulewright.load(GAME).new_game(players, 7)).answers


def test_the_bundled_game_keeps_every_name_and_signature():
    sketched = named_things(rulewright.load(GAME))
    assert ("pay_fee", ("player", "Player"), ("board", "Board")) in sketched
    assert sketched - named_things(rulewright.load("brethren")) == set()


def test_the_catalogue_of_edits_applies_to_the_bundled_game():
    rules = rulewright.load("brethren", [EDITS])
    game = play_randomly(rules.new_game(4, seed=1))
    assert game.finished
    assert list(game.score_parts) == ["treasure", "awards", "hoarder"]
    assert "Spanish board 1 is cleared." in [entry.text for entry in game.log()]
