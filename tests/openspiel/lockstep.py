"""Plays a game at random in OpenSpiel, then replays it in Rulewright and compares the two."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import pyspiel

import rulewright

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
CARDS = [f"{rank}_of_{suit}" for rank in RANKS for suit in SUITS]
EUCHRE_CARDS = CARDS[-24:]
HIGH_CARD = ["jack", "queen", "king"]


class Disagreement(AssertionError):
    pass


def uniformly(state, legal, rng):
    return rng.choice(legal)


def win_or_lose(game):
    losers = game.players - len(game.winners)
    if not (losers and game.winners):
        return [0] * game.players
    seats = range(1, game.players + 1)
    return [1 / len(game.winners) if seat in game.winners else -1 / losers for seat in seats]


@dataclass(frozen=True)
class Pairing:
    """How one of our rulesets corresponds to one of OpenSpiel's games.

    `option` names an action in a state of theirs. `chance` turns their chance actions into our
    outcomes. `returns` is what they should pay for a game of ours, and `points` reads our scores
    from their last state. `policies` act for chance and the players, a game each. `unasked` is the
    number of forced answers at the end that they make without asking.
    """

    ours: str
    theirs: str
    option: Callable
    chance: Callable = lambda actions, players: []
    returns: Callable = win_or_lose
    points: Callable | None = None
    policies: tuple = (uniformly,)
    unasked: int = 0
    variants: tuple = ()
    settings: dict = field(default_factory=dict)


def deck_that_deals(hands, rest=()):
    """Bottom first, for dealing each player in turn a whole hand from the top."""
    return [*rest, *(card for hand in reversed(hands) for card in hand)]


def hearts_deal(actions, players):
    cards = [CARDS[action] for action in actions[1:]]
    return [deck_that_deals([cards[seat::4] for seat in range(4)]), actions[0] or 4]


def kuhn_deal(actions, players):
    hands = [[HIGH_CARD[action]] for action in actions]
    return [deck_that_deals(hands, [card for card in HIGH_CARD if [card] not in hands])]


def kuhn_option(state, action):
    return (("fold", "call") if 1 in state.history()[2:] else ("check", "bet"))[action]


def prize_order(actions, players):
    turned = [*actions, *set(range(13)) - set(actions)]
    return [[f"prize_{action + 1}" for action in reversed(turned)]]


def numbers_after(heading):
    def read(state):
        line = next(line for line in str(state).splitlines() if line.startswith(heading))
        return [int(word) for word in line.removeprefix(heading).split(",")[0].split()]

    return read


def one_seat_greedy(state, legal, rng):
    """The first seat is dealt high cards and plays them, so that it often shoots the moon."""
    if state.is_chance_node():
        return max(rng.choices(legal, k=12 if len(state.history()) % 4 == 1 else 1))
    passing = state.history()[0] and len(state.history()) < 1 + 52 + 12
    return max(legal) if (state.current_player() == 0) != bool(passing) else min(legal)


def one_seat_all_points(state, legal, rng):
    """The first seat is dealt only hearts and the queen of spades, for the "nothing else" rules."""
    if state.is_chance_node() and state.history():
        costly = [a for a in legal if CARDS[a].endswith(("hearts", "queen_of_spades"))]
        first_seat = len(state.history()) % 4 == 1
        legal = costly if first_seat else [a for a in legal if a not in costly] or legal
    return rng.choice(legal)


def mostly_rolling(state, legal, rng):
    if state.is_chance_node():
        return rng.choice(legal)
    return min(legal) if rng.random() < 0.8 else max(legal)


def avoiding_wins(state, legal, rng):
    """Long games, which fill columns and can end in a draw."""
    return rng.choice([a for a in legal if not any(state.child(a).returns())] or legal)


def eights_deal(actions, players):
    """The first shuffle, the dealer, and another shuffle for each eight that is turned up."""
    dealer, cards = actions[0] - 52, [CARDS[action] for action in actions[1:]]
    dealt = players * (7 if players == 2 else 5)
    hands = [cards[(seat - dealer - 1) % players : dealt : players] for seat in range(players)]
    eights = [*takewhile(lambda card: card.startswith("eight"), cards[dealt:])]
    drawn = cards[dealt + len(eights) :]
    rest = [card for card in CARDS if card not in cards[:dealt] + drawn] + drawn[::-1]
    first, *later = [sorted(rest, key=eight.__eq__) for eight in eights] + [rest]
    return [deck_that_deals(hands, first), dealer + 1, *later]


def seldom_drawing(state, legal, rng):
    """Playing a card whenever it can be done, so that somebody goes out."""
    return rng.choice(legal if state.is_chance_node() else [a for a in legal if a < 52] or legal)


def mostly_drawing(state, legal, rng):
    """So that the deck runs out, and the deal ends in passes."""
    return rng.choice(legal) if state.is_chance_node() or rng.random() < 0.2 else max(legal)


def crazy_eights(players, switches="", *variants):
    return Pairing(
        "crazy_eights",
        f"crazy_eights(players={players},use_special_cards=True{switches})",
        lambda state, action: [*CARDS, "nothing", "nothing", *SUITS][action],
        eights_deal,
        returns=lambda game: [-score for score in game.scores],
        policies=(uniformly, seldom_drawing, mostly_drawing),
        variants=(*variants, Path(__file__).with_name("their_penalties.rules")),
    )


def hearts(switches="", *variants):
    return Pairing(
        "hearts",
        f"hearts({switches})",
        lambda state, action: CARDS[action],
        hearts_deal,
        returns=lambda game: [26 - score for score in game.scores],
        policies=(uniformly, one_seat_greedy, uniformly, one_seat_all_points),
        variants=variants,
    )


def pig(players, policies=(uniformly, mostly_rolling)):
    return Pairing(
        "pig",
        f"pig(players={players})",
        lambda state, action: ("roll", "hold")[action],
        lambda actions, players: [action + 1 for action in actions],
        points=numbers_after("Scores:"),
        policies=policies,
    )


def goofspiel(players):
    return Pairing(
        "goofspiel",
        f"goofspiel(players={players})",
        lambda state, action: ["ace", *RANKS][action],
        prize_order,
        points=numbers_after("Points:"),
        unasked=players,
    )


def euchre_option(state, action):
    if action < len(EUCHRE_CARDS):
        return EUCHRE_CARDS[action]
    return ["nothing", *SUITS, "alone", "together"][action - len(EUCHRE_CARDS)]


def euchre_deal(actions, players):
    """They deal one card at a time, starting with the dealer."""
    dealer, *cards, upcard = [actions[0], *(EUCHRE_CARDS[action] for action in actions[1:])]
    hands = [cards[(seat - dealer) % 4 :: 4] for seat in range(4)]
    kitty = [card for card in EUCHRE_CARDS if card not in (*cards, upcard)]
    return [dealer + 1, deck_that_deals(hands, [*kitty, upcard])]


def mostly_passing(state, legal, rng):
    return 24 if 24 in legal and rng.random() < 0.9 else rng.choice(legal)


def euchre(*variants):
    sticking, defending = "stick_the_dealer" in variants, "lone_defender" in variants
    return Pairing(
        "euchre",
        f"euchre(stick_the_dealer={sticking},allow_lone_defender={defending})",
        euchre_option,
        euchre_deal,
        returns=lambda game: [own - game.scores[seat - 1] for seat, own in enumerate(game.scores)],
        policies=(uniformly, mostly_passing),
        variants=variants,
    )


def hex_(size):
    def option(state, action):
        return f"{'abcdefghijk'[action % size]}{action // size + 1}"

    return Pairing("hex", f"hex(board_size={size})", option, settings={"size": size})


PAIRINGS = {
    "euchre": euchre(),
    "stick_the_dealer": euchre("stick_the_dealer"),
    "lone_defender": euchre("lone_defender"),
    "hex": hex_(11),
    "hex_on_5": hex_(5),
    "tic_tac_toe": Pairing(
        "tic_tac_toe", "tic_tac_toe", lambda state, action: f"{'abc'[action % 3]}{action // 3 + 1}"
    ),
    "connect_four": Pairing(
        "connect_four",
        "connect_four",
        lambda state, action: str(action + 1),
        policies=(uniformly, avoiding_wins),
    ),
    "pig": pig(2),
    "pig_for_3": pig(3),
    "goofspiel": goofspiel(2),
    "goofspiel_for_3": goofspiel(3),
    "kuhn_poker": Pairing(
        "kuhn_poker", "kuhn_poker", kuhn_option, kuhn_deal, returns=lambda game: game.scores
    ),
    "crazy_eights": crazy_eights(4),
    "crazy_eights_for_2": crazy_eights(2),
    "one_draw": crazy_eights(5, ",max_draw_cards=1", "one_draw"),
    "hearts": hearts(),
    "no_passing": hearts("pass_cards=False", "no_passing"),
    "jack_of_diamonds": hearts("jd_bonus=True", "jack_of_diamonds"),
    "clean_sheet": hearts("avoid_all_tricks_bonus=True", "clean_sheet"),
    "all_three_house_rules": hearts(
        "pass_cards=False,jd_bonus=True,avoid_all_tricks_bonus=True",
        *("no_passing", "jack_of_diamonds", "clean_sheet"),
    ),
}


def play_theirs(pairing, game, seed):
    """Their last state, their chance actions, and each turn's options and answer by seat."""
    state, rng, chance, turns = game.new_initial_state(), random.Random(seed), [], []
    policy = pairing.policies[seed % len(pairing.policies)]
    while not state.is_terminal():
        if state.is_chance_node():
            chance.append(policy(state, state.legal_actions(), rng))
            state.apply_action(chance[-1])
            continue
        together = state.is_simultaneous_node()
        actors = range(game.num_players()) if together else [state.current_player()]
        actions = [policy(state, state.legal_actions(actor), rng) for actor in actors]
        turns.append(
            {
                actor + 1: (
                    sorted(pairing.option(state, legal) for legal in state.legal_actions(actor)),
                    pairing.option(state, action),
                )
                for actor, action in zip(actors, actions, strict=True)
            }
        )
        state.apply_actions(actions) if together else state.apply_action(*actions)
    return state, chance, turns


def compare(pairing, games, rules=None):
    """Raises `Disagreement` at the first difference. Returns counts of what was compared."""
    rules = rules or rulewright.load(pairing.ours, pairing.variants, pairing.settings)
    theirs, tally = pyspiel.load_game(pairing.theirs), Counter()
    for seed in range(games):
        game = _compare_game(pairing, rules, theirs, seed)
        tally["games"] += 1
        tally["decisions"] += len(game.answers) - pairing.unasked
        tally["shared wins"] += len(game.winners) > 1
        if pairing.ours == "crazy_eights":
            tally["ended by passes"] += min(game.scores) > 0
        tally["unfinished"] += not game.finished
        tally.update(f"with {part}" for part, values in game.score_parts.items() if any(values))
    return +tally


def _compare_game(pairing, rules, theirs, seed):
    state, chance, turns = play_theirs(pairing, theirs, seed)
    players = theirs.num_players()
    script = rulewright.ScriptedChance(pairing.chance(chance, players))
    game = rules.new_game(players, seed=0, chance=script)

    def agree(what, ours, expected):
        if ours != expected:
            raise Disagreement(
                f"{what} in game {seed} of {pairing.theirs}, after {game.answers}: "
                f"Rulewright has {ours}, and OpenSpiel {expected}."
            )

    for turn in turns:
        # OpenSpiel puts the sealed passes of Hearts to one seat after another.
        asked = game.pending if len(turn) > 1 else game.pending[:1]
        agree("Who acts", [decision.player for decision in asked], list(turn))
        for decision in asked:
            agree("The legal moves", sorted(decision.options), turn[decision.player][0])
        for seat, (_, answer) in turn.items():
            game.choose(answer, seat)
    for _ in range(pairing.unasked):
        agree("A forced last move", game.decision.forced, True)
        game.choose(*game.decision.options)
    agree("The end", game.over, True)
    agree("The result", pairing.returns(game), state.returns())
    best = [seat for seat, paid in enumerate(state.returns(), 1) if paid == max(state.returns())]
    agree("The winners", game.winners, best if game.finished else [])
    if pairing.points:
        agree("The points", game.scores, pairing.points(state))
    return game
