"""`check` warns of prose that probably does not say what its logic does."""

import pytest
from support import load, rules_from

from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.proofreading import proofread
from rulewright.interpreter.game import compiled_game
from rulewright.library import bundled


def warnings_of(rules):
    return proofread(Figures(compiled_game(rules), None))


def codes(edit, game="pig"):
    return [w.code for w in warnings_of(rules_from(game, f"variant v of {game}\n{edit}\n"))]


def tip(prose, logic, opening=""):
    return f"{opening}\ntrigger tip after turn:\n  > {prose}\n  {logic}"


@pytest.mark.parametrize(
    ("prose", "logic", "is_warned"),
    [
        ("Gain 3 points.", "add 5 to player.banked", True),
        ("Gain three points.", "add 5 to player.banked", True),
        ("Gain 5 points.", "add 5 to player.banked", False),
        ("Gain a few points.", "add 5 to player.banked", False),
        ("With 10 or more, gain 2.", "if player.banked > 9: add 2 to player.banked", False),
        ("With 12 or more, gain 2.", "if player.banked > 9: add 2 to player.banked", True),
    ],
)
def test_a_number_that_the_logic_contradicts(prose, logic, is_warned):
    assert codes(tip(prose, logic)) == ["contradicted-number"] * is_warned


def test_a_contradiction_points_at_the_number_and_gives_the_other():
    edit = tip("Gain 3 points.", "add 5 to player.banked")
    (warning,) = warnings_of(rules_from("pig", f"variant v of pig\n{edit}\n"))
    assert warning.span.text == "3" and "the logic under it has 5" in warning.message


@pytest.mark.parametrize(("amount", "is_warned"), [("three", True), ("3", True), ("{gift}", False)])
def test_a_setting_that_is_spelled_out(amount, is_warned):
    edit = tip(f"Gain {amount} points.", "add gift to player.banked", "setting gift = 3")
    assert codes(edit) == ["spelled-out-number"] * is_warned


@pytest.mark.parametrize(
    ("prose", "is_warned"),
    [("Say here what happens.", True), ("TODO", True), ("...", True), ("Say “oink”.", False)],
)
def test_placeholder_prose(prose, is_warned):
    assert codes(tip(prose, "add 1 to player.banked")) == ["placeholder-prose"] * is_warned


@pytest.mark.parametrize(
    ("prose", "is_warned"), [("The leader pays a fine.", True), ("Nothing happens.", False)]
)
def test_prose_over_do_nothing(prose, is_warned):
    assert codes(tip(prose, "do nothing")) == ["prose-over-nothing"] * is_warned


@pytest.mark.parametrize(("row", "is_warned"), [("chest", False), ("saber", True)])
def test_a_changed_cell_that_nothing_reads(row, is_warned):
    edit = f"change pieces Loot:\n  | name | gain |\n  | {row} | 9 |"
    assert codes(edit, "libertalia") == ["unread-cell"] * is_warned


@pytest.mark.parametrize("name", bundled())
def test_bundled_prose_gets_no_warning(name):
    assert "\n".join(map(str, warnings_of(load(name)))) == ""
