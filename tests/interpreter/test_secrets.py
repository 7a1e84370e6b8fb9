"""What a seat may know, and what it must not."""

import pytest
from deals import DEAL, DECK, WAIT

import rulewright
from rulewright.interpreter.game import game_state


def dealt(deck):
    return rulewright.ScriptedChance([deck])


def hand(game, seat, seen_by):
    return [piece.row for piece in game.view(seen_by).players[seat - 1].zones["hand"].pieces]


def known_to(game, seat):
    pending = [(d, d.labels, d.prompt) for d in game.pending if d.player == seat]
    return game.view(seat), game.log(seat), pending


def test_a_hand_is_seen_by_its_owner_alone(start):
    game = start(DEAL + WAIT, chance=dealt(DECK))
    assert [hand(game, 1, seat) for seat in (1, 2, 0, None)] == [
        ["two"] * 2,
        [None] * 2,
        [None] * 2,
        ["two"] * 2,
    ]
    assert "Red takes 2 cards from the deck to their hand." in map(str, game.log(2))
    assert "two" not in repr((game.view(2), game.log(2)))


def test_games_that_differ_in_the_unseen_look_and_sample_alike(start):
    other = ["two", "four", "four", "two", "ace", "three", "three"]
    games = [
        start(DEAL + WAIT, chance=dealt(deck), seed=seed) for seed, deck in enumerate((DECK, other))
    ]
    assert known_to(games[0], 3) == known_to(games[1], 3)
    assert known_to(games[0], 1) != known_to(games[1], 1)
    assert games[0].sample(3, seed=5).view() == games[1].sample(3, seed=5).view()


def test_a_kind_is_listed_in_table_order_in_a_sample_too(start):
    game = start(DEAL + WAIT)
    assert all(game.sample(1, seed).evaluate("Card") == game.evaluate("Card") for seed in range(5))


def test_a_passed_card_stays_known_and_in_place_in_samples(start):
    game = start(DEAL + "move p1.hand to p2.hand\n" + WAIT, chance=dealt(DECK))
    assert hand(game, 2, 1) == ["two", "two", None, None]
    hands = {tuple(game.sample(1, seed).evaluate("p2.hand")) for seed in range(20)}
    assert {cards[2:] for cards in hands} == {("two", "two")}
    assert len(hands) > 3


def test_a_secret_pick_does_not_show_which_card_left(start):
    body = (
        DEAL
        + "move top(p1.hand) to p2.hand\np2 chooses card from p2.hand\n"
        + "move card to table face down\n"
        + WAIT
    )
    games = [start(body, chance=dealt(DECK)) for _ in range(2)]
    games[0].choose("two")
    games[1].choose("three")
    assert known_to(games[0], 1) == known_to(games[1], 1)
    assert hand(games[0], 2, 1) == [None, None]
    assert games[0].view(2).zones["table"].pieces[0].row == "two"


def test_playing_a_twin_does_not_betray_the_other(start):
    body = (
        DEAL
        + "move top(p1.hand) to p2.hand\np2 chooses card from p2.hand\nmove card to table\n"
        + WAIT
    )
    with_twin = ["ace", "four", "four", "two", "three", "three", "two"]
    without = ["ace", "two", "four", "four", "three", "three", "two"]
    games = [start(body, chance=dealt(deck)) for deck in (with_twin, without)]
    for game in games:
        game.choose("two")
    assert known_to(games[0], 1) == known_to(games[1], 1)


def test_a_sample_hides_a_pick_that_is_not_yet_played(start):
    body = (
        DEAL
        + "move top(p1.hand) to p2.hand\np2 chooses card from p2.hand\n"
        + WAIT
        + "move card to table"
    )
    game, played = start(body, chance=dealt(DECK)), set()
    game.choose("two")
    for seed in range(20):
        sample = game.sample(1, seed)
        assert sample.view(1) == game.view(1)
        sample.choose(1)
        played.update(sample.evaluate("table"))
    assert len(played) > 1


def test_a_peek_follows_the_top_card_until_a_shuffle(start):
    peek = "shuffle deck\nreveal top(deck, 2) to p1\nmove top(deck) to p2.hand\n"
    game = start(
        peek + WAIT + "shuffle deck\n" + WAIT.replace("pause", "again"), chance=dealt(DECK)
    )

    def deck(seat):
        return [piece.row for piece in game.view(seat).zones["deck"].pieces]

    assert (hand(game, 2, 1), deck(1)[-1], deck(3)[-1]) == (["two"], "two", None)
    game.choose(1)
    assert deck(1) == [None] * 6


def test_unseen_pieces_are_one_option_and_the_pick_is_random(start):
    body = "move top(deck, 3) to p2.hand\np1 chooses card from p2.hand\nmove card to table"
    taken = set()
    for seed in range(20):
        game = start(body, seed=seed)
        assert game.decision.options == ("card",)
        game.choose("card")
        taken.update(game.evaluate("table"))
    assert taken == {"four", "ace"}


def test_a_decision_is_forced_only_by_public_facts(start):
    secret = start(
        DEAL + "p1 chooses card from p1.hand where it is ace if able", chance=dealt(DECK)
    )
    twins = start(DEAL + "p1 chooses card from p1.hand", chance=dealt(DECK))
    public = start("p1 chooses card from p1.hand if able")
    assert [len(game.decision.options) for game in (secret, twins, public)] == [1, 1, 1]
    assert [game.decision.forced for game in (secret, twins, public)] == [False, False, True]


BIDS = """
at once for player in players:
  player chooses bid from 1 to 5
  set player.secret = bid
"""
SECRET = "add to kind Player:\n  state secret: number = 0, seen by owner"


def test_sealed_answers_are_in_no_other_view_log_or_sample(start):
    games = [start(BIDS + WAIT, SECRET) for _ in range(3)]
    games[1].choose(2, player=2)
    games[2].choose(5, player=2)
    assert known_to(games[0], 1) == known_to(games[1], 1) == known_to(games[2], 1)
    assert [decision.player for decision in games[2].sample(1, seed=1).pending] == [1, 2, 3]
    assert [decision.player for decision in games[2].sample(2, seed=1).pending] == [1, 3]


def test_a_secret_state_is_in_no_other_view_log_or_sample(start):
    games = [start(BIDS + WAIT, SECRET) for _ in range(2)]
    for game, bid in zip(games, (2, 5), strict=True):
        for answer in (1, bid, 1):
            game.choose(answer)
    assert known_to(games[0], 1) == known_to(games[1], 1)
    assert games[1].view(2).players[1].state["secret"].value == 5
    assert games[0].sample(1, seed=1).view() == games[1].sample(1, seed=1).view()


def test_the_order_of_sealed_answers_changes_nothing(start):
    body = (
        DEAL
        + "at once for player in players:\n"
        + "  player chooses card from deck + first(players_after(player)).hand\n"
        + "  move card to table"
    )
    games = [start(body), start(body)]
    for game, order in zip(games, ([1, 2, 3], [3, 1, 2]), strict=True):
        for seat in order:
            game.choose(next(d for d in game.pending if d.player == seat).options[0], seat)
    assert game_state(games[0]).machine.image() == game_state(games[1]).machine.image()
    assert len(games[0].evaluate("table")) == 3


def test_a_sample_has_its_own_dice_and_nobody_elses_past(start):
    game = start(DEAL + WAIT + "set p1.coins = roll(1000)", chance=dealt(DECK))
    samples = [game.sample(3, seed) for seed in range(3)]
    for each in (game, *samples):
        each.choose(1)
    assert len({each.scores[0] for each in (game, *samples)}) == 4
    assert samples[0].seed is None
    assert "twos" in repr(game.log(1))
    assert "twos" not in repr(samples[0].log(1) + samples[0].log())


def test_a_score_is_shown_only_to_those_who_can_work_it_out(start):
    hidden = "replace define score(player: Player) = sum(card.rank for card in player.hand)"
    game = start(DEAL + WAIT, hidden, chance=dealt(DECK))
    assert [player.score for player in game.view(1).players] == [4, None, None]


def test_a_label_with_a_secret_stays_out_of_other_logs(start):
    game = start(
        DEAL + 'p1 chooses card from p1.hand labelled "Rank {it.rank}"', chance=dealt(DECK)
    )
    game.choose("two")
    assert [game.log(seat)[-1].text for seat in (1, 2)] == [
        "Red chooses: Rank 2.",
        "Red chooses one card.",
    ]


@pytest.mark.parametrize(
    "event", ["move top(deck) to p1.hand", "reveal top(deck)", "set p1.coins = roll(6)"]
)
def test_undo_stops_at_a_reveal_or_a_roll(start, event):
    game = start(f"p1 chooses early from 1 to 2\n{event}\np1 chooses late from 1 to 2\n{WAIT}")
    game.choose(1)
    before = game_state(game).machine.image()
    game.choose(2)
    game.undo()
    assert game_state(game).machine.image() == before
    with pytest.raises(rulewright.CannotUndo, match="revealed or rolled"):
        game.undo()
    assert game_state(game).machine.image() == before


def test_a_choice_that_is_no_piece_is_told_to_all(start):
    game = start("p1 chooses rival from players")
    game.choose("p3")
    told = [entry.text for entry in game.log(2) if not entry.minor]
    assert told[-1] == "Red chooses Green as the rival."
