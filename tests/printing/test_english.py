"""English made from logic. `tests/programs` checks that no form comes out as a raw formula."""

import re
from pathlib import Path

import pytest
from printed import markdown
from support import rules_from

SKETCH = (Path(__file__).parent.parent / "sketch" / "brethren.rules").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def without_prose():
    return markdown(rules_from(re.sub(r"(?m)^ +>.*\n", "", SKETCH)))


@pytest.mark.parametrize(
    "sentence",
    [
        "If there is exactly one cannon card at the board, carry out “Broadside” for the board.",
        "For each player, move the top 4 cards of the deck to the player's hand.",
        "If the target is not settled and there are at least 6 cards at the target, carry out",
        "Otherwise, if there is exactly one fleet at the board, move the cards at the board to",
        "The fleets at the board take turns in order, until there are no cards at the board.",
        "Skip any player who cannot play, and stop once all are skipped.",
        "The leaders are the holders with the most chests.",
        "The winners are the players with the highest score (on a tie, the most chests).",
        "is the total sails of the ships in the player's fleet at the board.",
        "From now on, the board is settled.",
    ],
)
def test_logic_reads_as_english(without_prose, sentence):
    assert sentence in without_prose


@pytest.mark.parametrize(
    ("logic", "sentence"),
    [
        ("repeat until at_stake > 8: add 1 to at_stake", "Again and again until the points at"),
        ("set at_stake = -p1.banked / 2", "divided by 2 (rounded down)"),
        ("p1 chooses rival from players_after(p1) + p1", "chooses one from among the other"),
        (
            "p1 chooses rival from players where it is not p1 and it.banked > 3",
            "a player who is not player 1 and who",
        ),
        ("p1 chooses bid from 1 to 2 where players[it].banked > 3", "whose place is that number"),
    ],
)
def test_a_form_reads_as_english(logic, sentence):
    rules = rules_from("pig", f"variant v of pig\ntrigger t after turn:\n  {logic}\n")
    assert sentence in markdown(rules, "changes")


def test_an_authors_phrases_and_plurals_are_used():
    text = markdown(
        rules_from(
            "pig",
            """
            variant geese of pig
            kind Bird "goose" "geese"
            zone pond: Bird
            pieces Bird in pond:
              | name | copies |
              | bird | 3      |
            define is_rich(player: Player) "{player} is well off" = player.banked > 50
            rule tax(player: Player) "make {player} pay their dues":
              subtract 1 from player.banked
            trigger dues after turn when is_rich(player) and count(pond) > 2:
              do tax(player)
            """,
        ),
        "changes",
    )
    assert "the player is well off" in text and "more than 2 geese" in text
    assert "make the player pay their dues" in text.lower()


@pytest.mark.parametrize(
    ("edit", "now"),
    [
        ("replace step turn.draw:\n  move top(deck, 2) to player.hand", "top 2 cards of the deck"),
        ("replace define chests(player: Player) = 17", "17"),
        ("forbid turn.ship as small when ship.sails > 2", "more than 2"),
    ],
)
def test_changed_logic_does_not_keep_the_old_prose(edit, now):
    rules = rules_from("brethren", f"variant v of brethren\n{edit}\n")
    marked = [line for line in markdown(rules, "summary").splitlines() if "◆" in line]
    assert any(now in line for line in marked)
    assert not any("Draw the top card" in line or "Only the chests" in line for line in marked)


@pytest.mark.parametrize(("amount", "warned"), [("three", 1), ("3", 1), ("{gift}", 0), ("4", 0)])
def test_prose_that_spells_out_a_setting_is_warned_of(amount, warned):
    text = f"""
        variant v of pig
        setting gift = 3
        trigger tip after turn:
          > Gain {amount} points.
          add gift to player.banked
        """
    warnings = spelled_out_numbers(rules_from("pig", text))
    assert ["{gift}" in str(warning) for warning in warnings] == [True] * warned
