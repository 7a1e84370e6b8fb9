"""Strategies as bots, and automas as seats. `tests/language/strategies.rules` has their meaning."""

import random
from pathlib import Path

import pytest
from support import load, play_randomly, rules_from
from wasm_lockstep import examples_in_step, play_in_step

import rulewright
from rulewright.bots import BOTS, UnknownBot, ask, maker_of, play_out, seating_of, strategies_of
from rulewright.bots.mind import Mind
from rulewright.bots.strategy_bot import with_strategies
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.interpreter.machine import Executable
from rulewright.library import bundled
from rulewright.play.seats import PERSON
from rulewright.simulation.playing import Arena

TOPIC = Path(__file__).parents[1] / "language" / "strategies.rules"
GAMES = [name for name, path in bundled().items() if "\nstrategy " in path.read_text("utf-8")]
every_strategy = pytest.mark.parametrize(
    ("game", "strategy"), [(game, name) for game in GAMES for name in strategies_of(load(game))]
)


def makers(rules, *bots):
    return [maker_of(bot, rules) for bot in seating_of(rules, rules.players[0], bots)]


def test_hold_at_20_holds_at_20():
    rules, answers = load("pig"), set()
    game, bot = rules.new_game(2, seed=1), maker_of("hold_at_20", rules)(random.Random(1))
    while not game.over:
        option = ask(bot, game, game.decision)
        if len(game.decision.options) == 2:
            answers.add((game.evaluate("at_stake") >= 20, option))
        game.choose(option)
    assert answers == {(False, "roll"), (True, "hold")}


@pytest.mark.parametrize(
    ("hand", "played", "expected"),
    [
        ("three_of_clubs, king_of_spades", "", "three_of_clubs"),
        ("three_of_clubs, nine_of_clubs, ace_of_clubs", "ten_of_clubs", "nine_of_clubs"),
        ("jack_of_clubs, ace_of_clubs", "ten_of_clubs, ace_of_hearts", "jack_of_clubs"),
        ("queen_of_spades, ace_of_hearts", "ten_of_clubs", "queen_of_spades"),
    ],
)
def test_duck_leads_low_and_ducks(hand, played, expected):
    text = f"""
        variant trial of hearts
        automa duck plays p1
        replace rule trick(round: number):
          for player in [p1]:
            player chooses card from follows(player.hand, 2) if any(table) else player.hand
            move card to player.won
        example trial:
          put {hand} in p1.hand
          {f"put {played} in table" if played else ""}
          do trick(2)
          expect first(p1.won) is {expected}
        """
    (result,) = rulewright.run_examples(rules_from("hearts", text), ["trial"])
    assert result.problems == ()


def test_both_engines_narrow_alike():
    assert examples_in_step(rulewright.load(TOPIC)) > 30


@every_strategy
def test_the_fast_engine_plays_the_games_that_run_does(game, strategy):
    rules = load(game)
    seated, seeds = makers(rules, strategy, "random"), range(3)
    in_bulk = Arena(Mind(rules, len(seated)), seated).play(seeds, lambda: None)
    for seed in seeds:
        play_out(played := rules.new_game(seed=seed), seated)
        assert played.scores == [column[seed] for column in in_bulk.scores]
        assert len(played.answers) == in_bulk.decisions[seed]
    executable = with_strategies(compiled_game(rules).built(Executable), seated)
    assert play_in_step(executable, 1, counting=True) == "finished"


@every_strategy
def test_a_strategy_beats_chance(game, strategy):
    rules, seeds = load(game), range(200)
    arena = Arena(Mind(rules, rules.players[0]), makers(rules, strategy, "random"))
    won = [mask & 2 for mask in arena.play(seeds, lambda: None).winners]
    assert sum(map(bool, won)) / len(seeds) > 0.2 + 1 / rules.players[0]


@every_strategy
def test_a_strategy_answers_alike_whatever_its_seat_cannot_see(game, strategy):
    def preferred(position, seat):
        state = game_state(position)
        offer = next(offer for offer in state.offers if offer.seat == seat)
        return state.machine.advised(offer, strategy).names

    played = load(game).new_game(seed=2)
    for step in range(12):
        if not play_randomly(played, step, decisions=3).over:
            seat = played.decision.player
            assert preferred(played.sample(seat, step), seat) == preferred(played, seat)


def test_strategies_meet_the_search_bot_and_python_bots():
    class First:
        def __init__(self, _stream):
            pass

        def choose(self, situation):
            return situation.options[0]

    for rival in ("search:4", First):
        result = rulewright.simulate(load("pig"), 4, bots=[rival, "hold_at_20"], seed=1, jobs=1)
        assert result.trial.games == 4 and result.trial.bots[1] == "hold_at_20"


def test_an_automa_keeps_its_seat():
    rules = rules_from("pig", "variant robot of pig\nautoma hold_at_20 plays p1\n")
    assert seating_of(rules, 3, ["you", "search"]) == ["hold_at_20", "you", "search"]
    assert seating_of(rules, 2, ["you", "search"]) == ["hold_at_20", "search"]
    game = rules.new_game(2, seed=1)
    assert (game.names, game.decision.options) == (("Hold at 20", "Blue"), ("roll",))


def test_a_variant_that_breaks_a_strategy_still_plays():
    rules = rules_from("pig", "variant blind of pig\nreplace state at_stake: number = 0, hidden\n")
    assert play_randomly(rules.new_game(seed=1), decisions=20).answers
    with pytest.raises(UnknownBot, match=r"(?s)does not fit these house rules.*`blind` changes"):
        maker_of("hold_at_20", rules)


def test_priorities_go_with_their_decision():
    rules = load("hearts", ("no_passing",))
    assert [plan.name for plan in strategies_of(rules)["duck"].plans] == ["trick.card"]
    assert rulewright.simulate(rules, 5, bots="duck", jobs=1).trial.games == 5


def test_an_unknown_bot_is_told_of_the_strategies():
    with pytest.raises(UnknownBot, match="Did you mean `hold_at_20`"):
        maker_of("hold_at_25", load("pig"))


@pytest.mark.parametrize("name", [*BOTS, PERSON])
def test_no_strategy_takes_the_name_of_a_bot(name):
    with pytest.raises(rulewright.RulesError, match="already means something to `--bots`"):
        rules_from("pig", f"variant own of pig\nstrategy {name}:\n  for turn.action: prefer hold\n")


SECRETS = """
    game peek for 4 players
    team odd: p1, p3
    team even: p2, p4
    kind Card:
      rank: number
    kind Team:
      zone pile: Card, seen by team
    kind Player:
      zone hand: Card, seen by owner
      zone brow: Card, seen by others
      state plan: number = 0, seen by team
    zone deck: Card, hidden
    zone table: Card
    zone trap: Card
    pieces Card in deck:
      | name | copies | rank |
      | ace  | 9      | 1    |
    define score(player: Player) = 0
    define winners = players
    define total(cards: list of Card) = sum(card.rank for card in cards)
    phase play:
      move top(deck) to trap face down
      for who in players: do turn(who, who.hand, top(deck))
    rule peeked() gives number:
      give top(deck).rank
    rule turn(player: Player, mine: list of Card, next: Card):
      let me = player
      let size = count(deck)
      let told = do peeked()
      player chooses rival from players
      rival chooses bid from 1 to 3
      rival chooses dare from 1 to 3 secretly
      player chooses pick from 1 to 3
    strategy sly:
      for turn.pick: prefer {}
    """


@pytest.mark.parametrize(
    "formula",
    [
        "total(me.hand + mine + table) + size + bid + count(rival.hand)",
        "total(player.team.pile) + sum(friend.plan for friend in player.team.members)",
        "sum(total(other.brow) for other in players_after(player))",
        "total(rival.brow) when rival is not player",
        "total(rival.hand where player knows it) + total(trap where it is face up)",
        "next.rank if player knows next else 0",
        "sum(total(each.hand) for each in players where each is player)",
    ],
)
def test_what_a_seat_sees_can_be_read(formula):
    assert strategies_of(rules_from(SECRETS.format(formula)))["sly"].problems == []


@pytest.mark.parametrize(
    "formula",
    [
        *("total(player.brow)", "total(rival.brow)", "total(rival.team.pile)", "rival.plan"),
        *("total(trap)", "next.rank", "told", "dare", "count(deck where it is ace)"),
        "sum(total(each.hand) for each in players)",
        "total(rival.hand where not player knows it)",
        "1 when player knows next or next.rank > 1",
    ],
)
def test_what_a_seat_may_not_see_is_refused(formula):
    with pytest.raises(rulewright.RulesError) as caught:
        rules_from(SECRETS.format(formula))
    assert [problem.code for problem in caught.value.diagnostics] == ["unseen"]
