"""The house rules in docs/cookbook.md. The page itself is the list of them.

`RECORD=1 pytest tests/test_cookbook.py -k page` copies the files into the page again.
"""

import os
import re
import statistics
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from logic import is_logic, items, logic_lines
from support import load, play_randomly, rules_from

import rulewright
from rulewright.library import bundled

PAGE = Path(__file__).parent.parent / "docs" / "cookbook.md"
LISTING = re.compile(r"(\[(\w+)\]\((\S+\.rules)\):\n\n```rules\n)(.*?)(```)", re.DOTALL)
CHANGED_EXAMPLES = "\n# Examples of the game that this changes on purpose.\n"
RECIPES = [match[2] for match in LISTING.finditer(PAGE.read_text(encoding="utf-8"))]

every_recipe = pytest.mark.parametrize("name", RECIPES)


@cache
def text_of(name):
    return bundled()[name].read_text(encoding="utf-8")


def game_of(name):
    return next(
        folder.parent.name for folder in bundled()[name].parents if folder.name == "variants"
    )


STACKED = [name for name in RECIPES if game_of(name) == "brethren"]


def pairs():
    """Each recipe with every other bundled variant of its game.

    Brethren's recipes are also tried all at once, so the quick run leaves out their many pairs.
    """
    variants = [name for name, path in bundled().items() if "variants" in path.parts[-3:]]
    return [
        pytest.param(pair, marks=[pytest.mark.long] * (set(pair) <= set(STACKED)))
        for pair in combinations(variants, 2)
        if game_of(pair[0]) == game_of(pair[1]) and set(pair) & set(RECIPES)
    ]


def test_the_page_shows_twenty_real_files():
    def listing(match):
        assert (PAGE.parent / match[3]).resolve() == bundled()[match[2]]
        return match[1] + text_of(match[2]).partition(CHANGED_EXAMPLES)[0] + match[5]

    page = PAGE.read_text(encoding="utf-8")
    fresh = LISTING.sub(listing, page)
    if os.environ.get("RECORD"):
        PAGE.write_text(page := fresh, encoding="utf-8")
    assert page == fresh
    assert len(set(RECIPES)) == len(re.findall(r"^## \d+\. ", page, re.MULTILINE)) == 20


def test_the_median_is_eight_lines_of_logic_or_fewer():
    assert logic_lines(text_of("unmarked")) == ["remove step reckoning.marked_doubloons"]
    assert len(logic_lines(text_of("fee_pot"))) == 9
    assert statistics.median(len(logic_lines(text_of(name))) for name in RECIPES) <= 8


@every_recipe
def test_it_has_prose(name):
    assert items(text_of(name))[2].startswith("> ")


@every_recipe
def test_its_example_passes_with_it_and_fails_without(name):
    own = re.findall(r"^example (\w+)", text_of(name), re.MULTILINE)
    assert [result.passed for result in rulewright.run_examples(load(name), own)] == [True]

    # A new piece stays, since the example could not name it otherwise. What it does goes.
    written = items(text_of(name).partition(CHANGED_EXAMPLES)[0])
    hollow = "".join(
        item for item in written if not is_logic(item) or item.startswith("add pieces")
    )
    (result,) = rulewright.run_examples(rules_from(game_of(name), hollow), own)
    assert not result.passed
    assert result.problems[0].code in {"expectation", "illegal-answer", "not-refused"}


@pytest.mark.parametrize("pair", pairs(), ids="+".join)
def test_a_pair_plays_to_the_end_or_conflicts_by_name(pair):
    try:
        rules = rulewright.load(game_of(pair[0]), pair)
        game = play_randomly(rules.new_game(seed=1))
    except rulewright.RulesError as error:
        for problem in error.diagnostics:
            assert problem.code == "conflict", str(problem)
            assert all(f"`{name}`" in problem.message for name in pair)
    else:
        assert game.finished


@pytest.mark.parametrize("order", [list, reversed], ids=["forwards", "backwards"])
def test_all_of_brethrens_stack(order):
    rules = rulewright.load("brethren", order(STACKED))
    for seed in range(10):
        assert play_randomly(rules.new_game(rules.players[seed % 2], seed), seed).finished
