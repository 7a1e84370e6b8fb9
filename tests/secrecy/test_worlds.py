"""A sample is a whole history that shows its seat the same game, as likely as it really is."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from secrecy.properties import SAMPLERS
from support import load, play_randomly, rules_from

import rulewright
from rulewright.interpreter.game import game_state
from rulewright.interpreter.worlds import repair
from rulewright.interpreter.worlds.piles import loose_piles
from rulewright.interpreter.worlds.sampling import NoOtherWorld
from rulewright.lint import lint
from rulewright.thinking import FastRetracer

GAME = """
language 1
game small for 3 players
kind Card:
  rank: number
kind Player:
  state points: number = 0
  state cup: list of number, seen by owner
  state traitor: yes/no = no, seen by owner
  zone hand: Card, seen by owner
zone deck: Card, hidden
zone late: Card, hidden
zone table: Card
state chosen: Player = nothing, hidden
pieces Card in deck:
  | name  | rank |
  | one   | 1    |
  | two   | 2    |
  | three | 3    |
  | four  | 4    |
  | five  | 5    |
pieces Card in late:
  | name   | copies | rank |
  | dragon | 3      | 20   |
define score(player: Player) = player.points
define winners = players with highest score(it)
phase play:
"""
DEAL = "shuffle deck; move top(deck, 1) to p1.hand; move top(deck, 2) to p2.hand"
TRAITOR = "set chosen = players[roll(3)]; set chosen.traitor = yes"
WAIT = "p1 chooses last from 1 to 2"
WORTH = "sum(card.rank for card in p2.hand)"
fast = SAMPLERS["fast"]


def small(*lines):
    body = [line for part in lines for line in part.split("; ")]
    return rules_from(GAME + "".join(f"  {line}\n" for line in body))


def until_last(rules, seed):
    game, rng = rules.new_game(seed=seed), random.Random(seed)
    while game.decision.name != "last":
        game.choose(rng.choice(game.decision.options))
    return game


def spread(game, formula, count=60):
    return Counter(str(fast(game, 1, seed).evaluate(formula)) for seed in range(count))


class Forks:
    """Chance and answers that follow a path of numbers, and note how many ways each could go."""

    def __init__(self, path):
        self.path, self.ways = path, []

    def take(self, options):
        self.ways.append(len(options))
        return options[(self.path + [0] * len(self.ways))[len(self.ways) - 1]]

    def outcome(self, request):
        if request.action != "shuffle":
            return self.take(request.pieces or range(1, request.sides + 1))
        left = list(request.pieces)
        return [left.pop(self.take(range(len(left)))) for _ in request.pieces]


def exact(real, formula):
    """By going through every history, with seats that answer at random."""
    odds, path = Counter(), []
    while True:
        forks, chance = Forks(path), Fraction(1)
        game = real.rules.new_game(seed=0, chance=forks)
        while game.decision.name != "last":
            game.choose(forks.take(game.decision.options))
        if game.log(1) == real.log(1) and game.view(1) == real.view(1):
            for ways in forks.ways:
                chance /= ways
            odds[str(game.evaluate(formula))] += chance
        path = (path + [0] * len(forks.ways))[: len(forks.ways)]
        while path and path[-1] + 1 == forks.ways[len(path) - 1]:
            path.pop()
        if not path:
            return {value: float(share / odds.total()) for value, share in odds.items()}
        path[-1] += 1


@pytest.mark.parametrize(
    ("lines", "formula"),
    [
        ([DEAL], WORTH),
        ([DEAL, f'say "It is {{mod({WORTH}, 2)}}."'], WORTH),
        # Of two hands that could have played the card, that with no other choice is likelier.
        (
            [DEAL, "p2 chooses card from p2.hand where it.rank > 2 if able", "move card to table"],
            WORTH,
        ),
        (["repeat 2 times: add roll(4) to p2.cup", "set p2.points = max(p2.cup)"], "p2.cup"),
        (
            [TRAITOR, "p2 chooses word from 1 to (4 if p2.traitor else 2)"],
            "chosen",
        ),
    ],
    ids=["deal", "parity", "choice", "dice", "traitor"],
)
def test_samples_match_the_exact_distribution(lines, formula):
    rules, count = small(*lines, WAIT), 400
    games = (until_last(rules, seed) for seed in range(30))
    game, truth = next((g, odds) for g in games if len(odds := exact(g, formula)) > 1)
    found = spread(game, formula, count)
    assert set(found) == set(truth)
    for value, share in truth.items():
        assert abs(found[value] / count - share) < 3.5 * (share * (1 - share) / count) ** 0.5


@pytest.mark.parametrize(
    "lines",
    [
        ["let worth = 0", "for card in p2.hand: add card.rank to worth"],
        ["let worth = 0", "if any(p2.hand where it is five): set worth = 1"],
        ["let worth = top(deck).rank", "move top(deck) to p3.hand"],
        ["p2 chooses worth from 1 to 6 quietly"],
    ],
)
def test_no_name_carries_a_true_secret_into_a_sample(lines):
    rules, paid = small(DEAL, *lines, WAIT, "add worth to p1.points"), {}
    for game in (until_last(rules, seed) for seed in range(12)):
        samples = [fast(game, 1, seed) for seed in range(6)]
        for sample in samples:
            sample.choose(1)
        seen = [sample.scores[0] for sample in samples]
        assert paid.setdefault(str(game.evaluate("p1.hand")), seen) == seen
    assert any(len(set(seen)) > 1 for seen in paid.values())


def test_decks_that_were_never_mixed_stay_apart():
    game = until_last(small("shuffle late", DEAL, WAIT), 1)
    assert spread(game, "count(late where it is dragon)").keys() == {"3"}


def test_cards_that_were_passed_are_remembered():
    passing = "move top(deck, 3) to p1.hand; move p1.hand to p2.hand"
    playing = "p2 chooses card from p2.hand; move card to table face down; reveal table"
    game = until_last(small("shuffle deck", passing, playing, WAIT), 1)
    hand = "p2.hand sorted by lowest it.rank"
    assert spread(game, hand).keys() == {str(game.evaluate(hand))}


def test_a_suit_that_a_player_lacks_is_never_dealt_to_them():
    game, rng, lacking = load("no_passing").new_game(4, 3), random.Random(1), set()
    for _ in range(38):
        table, seat = game.evaluate("table"), game.decision.player
        game.choose(card := rng.choice(game.decision.options))
        if table and (led := table[0].split("_")[-1]) != card.split("_")[-1]:
            lacking.add((seat, led))
    samples = [game.sample(1, seed) for seed in range(8)]
    assert {seat for seat, _ in lacking} - {1}
    assert len({str(sample.evaluate("p2.hand")) for sample in samples}) > 1
    for seat, suit in lacking:
        assert not any(s.evaluate(f"any(p{seat}.hand where it.suit is {suit})") for s in samples)


def test_many_dice_that_are_shown_at_once_are_found():
    rolls = "for player in players:;   repeat 6 times: add roll(6) to player.cup"
    game = until_last(small(rolls, "p2 chooses call from 1 to 2", "reveal p2.cup", WAIT), 1)
    assert spread(game, "p2.cup", 3).keys() == {str(game.evaluate("p2.cup"))}
    assert len(spread(game, "p3.cup", 3)) == 3


@pytest.mark.parametrize(
    ("name", "decisions"),
    [
        *(("hearts", 22), ("hint_game", 14), ("deck_builder", 20)),
        pytest.param("brethren", 30, marks=pytest.mark.long),
        pytest.param("libertalia", 14, marks=pytest.mark.long),
    ],
)
def test_both_engines_give_the_same_sample_however_often_they_were_asked(name, decisions):
    game = load(name).new_game(seed=2)
    for _ in range(decisions // 2):
        fast(play_randomly(game, decisions=2), 1, 5)
    one, other = (
        sampler(g, 1, 5) for sampler, g in zip(SAMPLERS.values(), (game.copy(), game), strict=True)
    )
    assert game_state(one).machine.image() == game_state(other).machine.image()


def test_a_sample_can_be_sampled_for_another_seat():
    game = play_randomly(load("hearts").new_game(4, 1), decisions=20)
    sample = play_randomly(game.sample(1, 1), decisions=3)
    again = sample.sample(2, 1)
    assert again.view(2) == sample.view(2) and again.view(1) != sample.view(1)


def test_a_sample_that_starts_from_the_truth_says_so(monkeypatch):
    monkeypatch.setattr(repair, "TRIES", 0)
    game = load("hearts").new_game(4, 1)
    with pytest.warns(NoOtherWorld, match="starts from the real one"):
        assert game.sample(1, 1).view(1) == game.view(1)


def test_a_fault_in_a_text_does_not_stop_a_sample():
    game = until_last(small(DEAL, 'say "{1 / p1.points}"', WAIT), 1)
    assert len(spread(game, WORTH, 8)) > 1


@pytest.mark.parametrize(
    ("line", "loose"),
    [
        ("do nothing", 4),
        ("if top(deck).rank > 0: add 1 to p1.points", 3),
        ("add sum(card.rank for card in deck) to p1.points", 0),
        ("reveal first(deck) to p2", 0),
    ],
)
def test_only_what_nothing_has_looked_at_is_shuffled_without_a_replay(line, loose):
    game = until_last(small("shuffle deck", "move top(deck) to p1.hand", line, WAIT), 1)
    state = game_state(game)
    course, _ = state.sampler(1, FastRetracer(game.rules, 3)).sample(random.Random(1))
    assert sum(count for _, count in loose_piles(course, state.machine.table)) == loose


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["if one is in p2.hand:", "  p2 may choose card from p2.hand"], "is asked depends on"),
        (["p2 may choose card from p2.hand where it is one"], None),
        (["p2 chooses n from 1 to 6 quietly", WAIT, "add n to p1.points"], "Another player is"),
        (["p2 chooses n from 1 to 6 quietly", "add n to p1.points", WAIT], None),
        (["p2 chooses n from 1 to 6 secretly", WAIT, "add n to p1.points"], None),
    ],
)
def test_check_warns_of_what_is_no_secret(lines, warning):
    found = [each.message for each in lint(small(DEAL, *lines), [3])]
    assert [warning in message for message in found] == [True] if warning else not found


@pytest.mark.parametrize(
    "question",
    [
        'p1 chooses next from 1 to 2 labelled "{it}, or {top(deck).rank}"',
        'p1 may choose next from 1 to 2 declining "Leave the {top(deck).rank}"',
        'p1 chooses next:;   option take "Take {top(deck).rank}": do nothing',
    ],
)
def test_undo_is_refused_once_a_label_has_shown_a_secret(question):
    game = small(DEAL, WAIT, question).new_game(seed=1)
    game.choose(1)
    with pytest.raises(rulewright.CannotUndo):
        game.undo()
