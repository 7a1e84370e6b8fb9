"""The warning about options that depend on what the chooser has not seen."""

import pytest

HIGH = "where it.rank > 2 if able"
MORE = f"""
add state murderer: Player, hidden
add state current: Player
add rule search(chooser: Player, owner: Player):
  chooser chooses find from owner.hand {HIGH}
add rule go_on():
  for someone in [current]:
    current chooses find from someone.hand {HIGH}
add define best(cards: list of Card) = cards with highest it.rank
add define neighbour(player: Player) = first(players_after(player))
"""


def warnings(start, *lines):
    body = "for player in players:\n" + "".join(f"  {line}\n" for line in lines)
    return [warning for warning in start(body, MORE).rules.warnings if warning.code == "peeking"]


@pytest.mark.parametrize(
    "lines",
    [
        [f"player chooses card from player.hand {HIGH}"],
        ["player chooses card from neighbour(player).hand if able"],
        ["let me = player", f"player chooses card from me.hand {HIGH}"],
        ["do search(player, player)"],
        ["set current = player", f"player chooses card from current.hand {HIGH}", "do go_on()"],
        [f"if player is p1: player chooses card from p1.hand {HIGH}"],
        ["player chooses card from deck where player knows it and it.rank > 2 if able"],
        ["reveal top(deck, 2) to player", f"player chooses card from top(deck, 2) {HIGH}"],
        [
            "let drawn = top(deck)",
            "move drawn to table",
            "player chooses card from player.hand where it.rank > drawn.rank if able",
        ],
    ],
)
def test_no_warning(start, lines):
    assert not warnings(start, *lines)


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ([f"player chooses card from deck {HIGH}"], "it.rank"),
        ([f"player chooses card from p1.hand {HIGH}"], "it.rank"),
        ([f"player chooses card from neighbour(player).hand {HIGH}"], "it.rank"),
        (["do search(player, player)", "do search(player, neighbour(player))"], "it.rank"),
        (["let high = deck where it.rank > 2", "player chooses card from high"], "it.rank"),
        (["let cards = top(deck, 3)", f"player chooses card from cards {HIGH}"], "it.rank"),
        ([f"player chooses card from deck {HIGH}", "reveal deck"], "it.rank"),
        (["player chooses card from best(player.hand) + best(deck)"], "best(deck)"),
        (['player chooses card from deck labelled "Rank {it.rank}"'], "it.rank"),
        (["player may choose rival from players where any(best(it.hand))"], "best(it.hand)"),
        (["player chooses suspect from players where it is not murderer"], "murderer"),
    ],
)
def test_a_warning(start, lines, shown):
    assert [warning.span.text for warning in warnings(start, *lines)] == [shown]


def test_a_loop_over_those_with_the_right_cards_is_told_to_ask_everyone(start):
    (warning,) = warnings(
        start,
        "for holder in players where any(it.hand where it.rank > 2):",
        f"  holder may choose card from holder.hand {HIGH.removesuffix(' if able')}",
    )
    assert warning.message.startswith("Who is asked") and "Always ask" in warning.hint
