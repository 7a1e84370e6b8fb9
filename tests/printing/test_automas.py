"""An automa is on the paper as lists that a person can follow, whatever a variant does to it."""

import pytest
from printed import markdown
from support import load, rules_from

SEATED = "automa hold_at_20 plays p3 when count(players) is 3"
INTRODUCTION = "It saves up for longer routes"


def sheet(edit, name="summary", game="postmaster", **options):
    rules = rules_from(game, f'variant mine "Mine" of {game}\n{edit}\n')
    return markdown(rules, name, **options).replace("**", "")


def marked(text):
    return [line.strip() for line in text.splitlines() if "house rule: Mine" in line]


@pytest.mark.parametrize("name", ["summary", "rulebook", "changes"])
def test_an_automa_has_its_seat_and_its_lists(name):
    text = markdown(load("postmaster"), name)
    assert "takes the second seat" in text and INTRODUCTION in text
    assert "1. Prefer the routes of length 2 or more." in text
    assert "3. Prefer the routes with the highest length." in text
    assert text.count("Prefer “Take two horses”.") == 1


def test_a_strategy_with_no_seat_is_only_advice():
    assert "Prefer “Hold”." not in markdown(load("pig"), "summary")
    advice = markdown(load("pig")).partition("ways to play, and not rules")[2]
    assert "If there are fewer than 20 points at stake, prefer “Roll”." in advice


def test_an_automa_is_printed_only_for_the_counts_that_have_it():
    assert "takes the third seat with 3 players" in sheet(SEATED, game="pig")
    assert "takes the third seat." in sheet(SEATED, game="pig", players=3)
    assert "automa" not in sheet(SEATED, game="pig", players=2)


@pytest.mark.parametrize("name", ["summary", "rulebook"])
def test_a_replaced_list_is_marked_and_outdates_the_introduction(name):
    edit = "replace priorities postmaster.turn.route: prefer options with lowest it.length"
    text = sheet(edit, name)
    assert ["Which route?" in line for line in marked(text)] == [True]
    assert "Prefer the routes with the lowest length." in text
    assert "highest length" not in text and INTRODUCTION not in text


@pytest.mark.parametrize(
    ("edit", "said", "gone"),
    [
        ("remove priorities postmaster.turn.route", "route is left out", "highest length"),
        ("remove automa postmaster", "This automa is left out", "takes the second seat"),
        ("replace automa postmaster plays p1", "takes the first seat", "second seat. It follows"),
    ],
)
def test_other_edits_are_told_and_marked(edit, said, gone):
    text = sheet(edit).replace("The Postmaster takes the second seat", "")
    assert said in text and gone not in text and len(marked(text)) == 1


def test_the_changes_sheet_gives_the_lists_once_for_an_automa_with_its_own_strategy():
    edit = "strategy shy:\n  for turn.action: prefer hold\nautoma shy plays p1"
    text = sheet(edit, "changes", "pig")
    assert (text.count("takes the first seat"), text.count("Prefer “Hold”.")) == (1, 1)


def test_lists_for_an_offer_and_a_reaction_say_what_is_asked():
    edit = """reaction heckle to found by rival playing good from rival.goods: cancel
strategy shy:
  for turn.partner_reply: prefer refuse
  for heckle.good: prefer nothing
automa shy plays p1"""
    text = sheet(edit, game="hex_trader")
    assert "- A turn: Answering an offer." in text and "- Heckle: Do you answer?" in text
