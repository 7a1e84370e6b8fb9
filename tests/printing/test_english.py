"""English made from logic. `tests/programs` checks that no form comes out as a raw formula."""

import re
from pathlib import Path

import pytest
from printed import GAMES, markdown
from support import load, rules_from

from rulewright.codegen.english.built_ins import WORDINGS
from rulewright.codegen.english.conditions import QUANTIFIERS
from rulewright.dsl.builtins import FUNCTIONS

SKETCH = (Path(__file__).parent.parent / "sketch" / "brethren.rules").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def without_prose():
    return markdown(rules_from(re.sub(r"(?m)^ +>.*\n", "", SKETCH)))


@pytest.mark.parametrize(
    "sentence",
    [
        "Each player draws 4 cards from the deck.",
        "Pay 1 from your purse to the loot.",
        "Otherwise, if the board has exactly one fleet, put its cards in that player's treasure.",
        "The board's fleets take turns, until the board has no cards.",
        "Skip any player who cannot play, and stop once all are skipped.",
        "The leaders are the holders with the most chest cards in their treasure.",
        "Only you may look at your hand.",
        "The board is now settled.",
    ],
)
def test_logic_reads_as_english(without_prose, sentence):
    assert sentence in without_prose


@pytest.mark.parametrize(
    ("logic", "sentence"),
    [
        ("repeat until at_stake > 8: add 1 to at_stake", "until there are more than 8 points"),
        ("set at_stake = -p1.banked / 2", "divided by 2 (rounded down)"),
        ("p1 chooses rival from players_after(p1) + p1", "clockwise, ending with player 1"),
        (
            "p1 chooses rival from players where it is not p1 and it.banked > 3",
            "a player who is not player 1 and has more than 3",
        ),
        (
            "p1 chooses bid from 1 to 2 where players[it].banked > 3",
            "whose position is that number",
        ),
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
    assert "you are well off" in text and "more than 2 geese" in text
    assert "in the pond, pay your dues." in text


@pytest.mark.parametrize(
    ("edit", "now"),
    [
        (
            "replace step turn.draw:\n  move top(deck, 2) to player.hand",
            "Draw 2 cards from the deck",
        ),
        ("replace define chests(player: Player) = 17", "17"),
        ("forbid turn.ship as small when ship.sails > 2", "more than 2"),
    ],
)
def test_changed_logic_does_not_keep_the_old_prose(edit, now):
    rules = rules_from("brethren", f"variant v of brethren\n{edit}\n")
    marked = [line for line in markdown(rules, "summary").splitlines() if "◆" in line]
    assert any(now in line for line in marked)
    assert not any("Draw the top card" in line or "Only the chests" in line for line in marked)


def test_every_built_in_function_has_a_wording():
    assert {function.name for function in FUNCTIONS.values()} == {*WORDINGS, *QUANTIFIERS}


FORBIDDEN = {
    "a doubled word": r"\b([a-z]+) \1\b",
    "a plural after 1": r"(?<![\d.,/])(?<!land |yage )(?<! a )\b1 (?!plus|minus|has)\w+[^\Ws]s\b",
    "stray punctuation": r"[,;:][,.;:)]|(?<!\.)\.\.(?!\.)|\w [,;.](\s|$)|\(\s|\s\)|\(\)",
    "a quoted result": r"[“\"`]result[”\"`]",
    "a name from the file": r"\b[a-z]+_[a-z]+\b(?![^(]*\))",
    "a known blunder": r"if anything goes|that them\b|has sitting",
}


@pytest.mark.parametrize("game", GAMES)
def test_the_literal_rules_of_a_bundled_game_hold_no_blunder(game):
    text = re.sub(r"(?s)```.*?```|<a id=.*?</a>", "", markdown(load(game), literal=True))
    found = [
        f"{fault}: {text[max(match.start() - 40, 0) : match.end() + 20]}"
        for fault, pattern in FORBIDDEN.items()
        for match in re.finditer(pattern, text)
    ]
    assert found == []


def test_a_link_is_named_by_both_of_its_ends():
    assert "| Ashby to Birch |" in markdown(load("route_builder"))
