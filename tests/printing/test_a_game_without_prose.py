"""A dice game as a newcomer writes it, with no prose and few labels."""

import io
import re
from pathlib import Path

from printed import markdown
from pypdf import PdfReader
from support import rules_from

import rulewright

CUPS = Path(__file__).with_name("cups.rules").read_text(encoding="utf-8")


def test_dice_that_never_move_are_still_components():
    assert "3 dice for each player" in markdown(rules_from(CUPS), "summary")


def test_only_options_are_listed_as_options():
    listed = markdown(rules_from(CUPS), "summary").partition("Choose one of these:")[2]
    assert re.findall(r"(?m)^ - (\S+ \S+)", listed)[:4] == [
        "**Call few.**",
        "**Call many.**",
        "**Sit it",
    ]
    assert "\n   - **Shake.**" in listed.partition("Call many")[0]


def test_a_rule_called_lose_is_not_the_loss_of_the_game():
    sheet = markdown(rules_from(CUPS), "summary")
    assert "carry out “Lose” for you" in sheet and "you lose." not in sheet


def test_a_list_of_all_that_some_zones_hold_needs_no_loops():
    assert "dice in the players' cups whose face is 6" in markdown(rules_from(CUPS)).replace(
        "*", ""
    )


def test_an_option_that_is_left_out_goes_by_its_label():
    rules = laid_over("variant bold of cups\nremove option turn.call.stand\n")
    assert "The option “Sit it out” is left out." in markdown(rules, "summary")


def test_the_kit_asks_for_as_many_dice_as_there_are_and_nothing_to_note_their_faces():
    data = rulewright.print_sheet(rules_from(CUPS), "kit", "pdf").data
    first = PdfReader(io.BytesIO(data)).pages[0].extract_text()
    assert "6 dice with 6 sides" in first and "“face”" not in first


ROUNDS = """variant meals of cups
add to kind Player:
  state stars: number = 0
replace define score(player: Player) = total of:
  lives = player.lives
  stars = player.stars
modifier thrift of score(player) = score + 4 when player.lives is 3
rounds meal until meal is 2 or p1.lives is 0 keeping Player.stars
"""


def laid_over(variant):
    return rules_from("cups.rules", variant, files={"cups.rules": CUPS})


def test_what_is_not_banked_is_counted_once_on_the_aid_and_on_the_pad():
    rules = laid_over(ROUNDS)
    assert "Count “Stars” and “Thrift” only once, at the end" in markdown(rules, "summary")
    rows = re.findall(r"(?m)^\| (?:◆ )?([A-Z][\w ]*\w)", markdown(rules, "scorepad"))
    assert rows[:6] == ["Player", "Meal 1", "Meal 2", "Stars", "Thrift", "Total"]


def test_a_rule_that_a_loop_calls_is_no_step_of_that_loop():
    rules = laid_over(
        "variant v of cups\nadd phase warm_up before play:\n  repeat 2 times:\n"
        "    for player in players: do stretch(player)\n    if sixes > 0: end phase\n"
        "    p1 may choose bone_left from p1.cup\n    move bone_left to box\n"
        "rule stretch(player: Player):\n  add 1 to player.lives\n  shuffle player.cup\n"
    )
    sheet = markdown(rules, "summary")
    assert sheet.index("ach player") < sheet.index("Gain 1 life") and "\n - Gain" not in sheet


def test_it_says_who_starts():
    assert "clockwise, starting with player 1," in markdown(rules_from(CUPS), "summary")
