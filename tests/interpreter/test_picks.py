"""Which piece a pick takes, and who can tell."""

import pytest

import rulewright

# p1 is dealt the twos, and hands one to p2, who holds the threes.
PASSED = """
shuffle deck
for player in players:
  move top(deck, 2) to player.hand
move top(p1.hand) to p2.hand
"""
DECK = ["ace", "four", "four", "three", "three", "two", "two"]
WAIT = "p3 chooses pause from 1 to 2\n"
PICK = "p2 chooses card from p2.hand"


def after_each_pick(start, body, more=""):
    """Two games: p2 picks the card that p1 once saw, or one that p1 never saw."""
    games = []
    for option in ("two", "three"):
        games.append(start(PASSED + body, more, chance=rulewright.ScriptedChance([DECK])))
        games[-1].choose(option)
    return games


@pytest.mark.parametrize(
    "use",
    [
        f'{PICK} labelled "The {{it}}"',
        f'{PICK} saying "{{p2}} picks {{card}}."',
        f'{PICK}\nsay "{{card}} is one of {{p2.hand}}."',
        f"{PICK}\nset card.damage = 1",
        f"{PICK}\nset card.owner = p3",
        f"{PICK}\nset favourite = card",
        f"{PICK}\nreveal card to p3",
        f'{PICK}\np1 chooses guess from 1 to 2 asking "What is {{card}} worth?"',
    ],
)
def test_a_secret_pick_is_not_named_to_one_who_once_saw_the_piece(start, use):
    def known_to_p1(game):
        return game.view(1), game.log(1), [d.prompt for d in game.pending if d.player == 1]

    one, other = after_each_pick(start, f"{use}\n{WAIT}", "add state favourite: Card = nothing")
    assert known_to_p1(one) == known_to_p1(other)


def test_a_secret_pick_is_named_to_those_who_are_shown_it(start):
    game, _ = after_each_pick(start, f"{PICK}\nreveal card to p3\n{WAIT}")
    assert [game.log(seat)[-1].text for seat in (1, 2, 3)] == [
        "Green sees a card in Blue's hand.",
        *["Green sees a two in Blue's hand."] * 2,
    ]


def test_a_pick_that_is_then_played_leaves_the_other_cards_known(start):
    _, game = after_each_pick(start, f"{PICK}\nmove card to table\n{WAIT}")
    assert [p.row for p in game.view(1).players[1].zones["hand"].pieces] == ["two", None]


SPREAD = "add zone spread: Card, hidden, numbered"


def test_a_pick_from_a_numbered_zone_is_public(start):
    body = "move deck to spread\nreveal spread[3] to p2\np1 chooses card from spread\n"
    game = start(f"{body}move card to p1.hand\n{WAIT}", SPREAD)
    game.choose("card_5")
    assert "Red chooses card 5." in map(str, game.log(3))
    assert game.view(2).zones["spread"].pieces[2].row == "three"


def test_a_known_piece_in_a_numbered_hidden_zone_is_labelled_with_its_place(start):
    game = start("move deck to spread\nreveal spread[3] to p1\np1 chooses card from spread", SPREAD)
    assert game.decision.labels[1:4] == ("Card 2", "Three (place 3)", "Card 4")


@pytest.mark.parametrize("zone", ["table", "p1.hand"])
def test_twins_that_differ_in_a_hidden_state_are_picked_at_random(start, zone):
    body = f"move two to {zone}\nset first({zone}).cursed = yes\n"
    body += f"p1 chooses card from {zone}\nif card.cursed: set p1.coins = 1"
    cursed = set()
    for seed in range(12):
        game = start(body, "add to kind Card:\n  state cursed: yes/no = no, hidden", seed=seed)
        assert game.decision.options == ("two",)
        game.choose("two")
        cursed.add(game.scores[0])
    assert cursed == {0, 1}


def grabbed(start, setup, zone, option, players=2, seed=1):
    body = f"{setup}\nat once for player in players:\n  player chooses card from {zone}\n"
    game = start(body + "  move card to player.hand", players=players, seed=seed)
    while not game.over:
        game.choose(option)
    return [game.evaluate(f"count(p{seat}.hand)") for seat in range(1, players + 1)]


def test_seats_that_pick_twins_at_once_each_get_one(start):
    assert grabbed(start, "move deck to table", "table", "two") == [1, 1]


def test_seats_that_draw_at_once_each_get_a_card(start):
    assert all(grabbed(start, "", "deck", "card", 4, seed) == [1] * 4 for seed in range(8))


def test_when_the_twins_run_out_the_seats_have_picked_the_same_piece(start):
    assert grabbed(start, "move deck to table", "table", "two", players=3) == [0, 1, 1]


@pytest.mark.parametrize("seed", range(6))
def test_two_sealed_picks_that_exclude_each_other_stay_apart(start, seed):
    body = """
    at once for player in [p1]:
      player chooses one from top(deck, 2)
      player chooses other from top(deck, 2) where [it] is not [one]
      move [one, other] to table
    """
    game = start(body, seed=seed)
    game.choose("card")
    game.choose("card")
    assert sorted(game.evaluate("table")) == ["ace", "four"]


def test_where_a_secret_pick_lies_does_not_decide_its_face_in_a_sample(start):
    body = """
    move [ace, two, three] to deck
    shuffle deck
    move deck to p1.hand
    p1 chooses card from p1.hand
    p2 chooses pause from 1 to 2
    move card to table
    """

    def played(option, seed):
        game = start(body)
        game.choose(option)
        sample = game.sample(2, seed)
        sample.choose("1")
        return sample.evaluate("table")

    for seed in range(5):
        assert played("ace", seed) == played("two", seed) == played("three", seed)
