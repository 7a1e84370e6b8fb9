"""What must hold of a pair of twins, for every bot and for samples."""

import random

from browser_view import sent_to
from support import play_randomly

import rulewright
from rulewright import bots
from rulewright.adapters.resampling import Line
from rulewright.interpreter.game import Game, game_state
from rulewright.interpreter.narrator import Narrator
from rulewright.interpreter.worlds.retracing import ReferenceRetracer
from rulewright.thinking import FastRetracer


def _sampler(retracer_of):
    def sample(game, seat, seed):
        state = game_state(game).sample(seat, random.Random(seed), retracer_of(game))
        return Game(game.rules, state)

    return sample


SAMPLERS = {
    "interpreter": _sampler(lambda game: ReferenceRetracer(game_state(game).start.executable)),
    "fast": _sampler(lambda game: FastRetracer(game.rules, game.players)),
}
"""Each gives a `Game` that the seat cannot tell from the real one."""


class Gambler:
    """A bot whose move rests on all it is given: its view, and a sample played some way on."""

    def __init__(self, stream):
        self.stream = stream

    def choose(self, situation):
        future = play_randomly(situation.sample(self.stream.getrandbits(32)), decisions=4)
        basis = repr((situation.view(), future.view(), future.answers))
        return random.Random(basis).choice(situation.options)


BOTS = {
    name: make({"search": "24", "trained": "1"}.get(name, "")) for name, make in bots.BOTS.items()
}
BOTS["gambler"] = Gambler


def own_decisions(game, seat):
    return [decision for decision in game.pending if decision.player == seat]


def perceived(game, seat):
    asked = [(d, d.prompt, d.labels, d.forced) for d in own_decisions(game, seat)]
    return {"view": game.view(seat), "options": asked, "log": game.log(seat)}


def assert_same(one, other, failure):
    """Views are too large for pytest to compare in reasonable time, so only the part is named."""
    differing = [part for part in one if one[part] != other[part]]
    assert not differing, f"{failure}: {', '.join(differing)}"


def twins_look_alike(pair):
    looks = (perceived(game, pair.seat) for game in (pair.game, pair.twin))
    assert_same(*looks, "twins differ in")


def pages_are_sent_the_same(pair):
    sent = (sent_to(game, pair.seat) for game in (pair.game, pair.twin))
    assert_same(*sent, "the pages of twins differ in")


def bots_move_alike(pair):
    for name, make in BOTS.items() if own_decisions(pair.game, pair.seat) else ():
        one, other = (
            bots.ask(make(random.Random(1)), game, *own_decisions(game, pair.seat))
            for game in (pair.game, pair.twin)
        )
        assert one == other, f"the {name} bot moves differently in twins"


def samples_tell_nothing(pair):
    """All of a sample is open to a bot, so it must not depend on which twin it was taken from."""

    def laid_open(sample):
        position = {"position": sample.view(), "waiting": sample.pending, "seed": sample.seed}
        graph = game_state(sample).start.executable.graph
        kinds = [kind for kind in graph.kinds if not (graph.teams and kind == "Team")]
        position["order of a kind"] = [sample.evaluate(kind) for kind in kinds]
        # An owner shows on a piece's back, and twins may give it another of two equal copies.
        by_owner = "sorted by lowest (position(it.owner, players) or else 0)"
        unseen = (f"{kind} where not p{pair.seat} knows it {by_owner}" for kind in kinds)
        position["holders"] = [sample.evaluate(f"[x.holder for x in ({u})]") for u in unseen]
        logs = [sample.log(seat) for seat in (None, *range(sample.players + 1))]
        play_randomly(sample, decisions=12)
        return {**position, "logs": logs, "future": (sample.answers, sample.view())}

    samples = (laid_open(game.sample(pair.seat, 7)) for game in (pair.game, pair.twin))
    assert_same(*samples, "samples of twins differ in")


def samples_keep_the_seen(pair):
    looks = (perceived(game, pair.seat) for game in (pair.game, pair.sample))
    assert_same(*looks, "a sample changes")


def samples_vary_the_unseen(pair):
    """Where the twin shows that other faces are possible, samples do not all have the same."""
    if pair.game.view() != pair.twin.view():
        first = pair.sample.view()
        others = (pair.game.sample(pair.seat, seed).view() for seed in range(4, 34))
        assert any(view != first for view in others), "samples keep the unseen pieces"


def samples_are_histories(pair):
    """The sample's choices are played from the start, each from among the options on offer."""
    start = game_state(pair.sample).start
    if start.past:
        narrator = Narrator(pair.seat, start.names)
        Line(start.executable, start.past, narrator)
        pairs = zip(narrator.entries, pair.game.log(pair.seat), strict=True)
        differing = next(((a.text, b.text) for a, b in pairs if a != b), None)
        assert not differing, f"a sample has another past: {differing}"


PROPERTIES = (
    samples_are_histories,
    twins_look_alike,
    bots_move_alike,
    samples_tell_nothing,
    samples_keep_the_seen,
    samples_vary_the_unseen,
)


# Three cases, spelled out.


def passed_cards_stay_put(rules, sampler):
    game = rules.new_game(seed=5, chance=rulewright.ScriptedChance([None, 1]))
    play_randomly(game, decisions=12)
    passed = {option for seat, _, option in game.answers if seat == 1}
    hands = [set(sampler(game, 1, seed).evaluate("p2.hand")) for seed in range(20)]
    kept = set.intersection(*hands) - {"two_of_clubs"}
    assert kept == passed - {"two_of_clubs"}, "samples do not keep just the passed cards"


def a_sealed_bid_is_unread(rules, sampler):
    game = rules.new_game(seed=1)
    game.choose("king", 2)
    sample = sampler(game, 1, 0)
    assert [decision.player for decision in sample.pending] == [1, 2], "the bid is still there"
    assert sample.answers == []
    sample.choose("two", 1)
    sample.choose("ace", 2)
    assert sample.scores[0] > sample.scores[1] == 0


def the_next_roll_is_unread(rules, sampler):
    rolled = set()
    for seed in range(60):
        sample = sampler(rules.new_game(seed=1), 1, seed)
        sample.choose("roll")
        rolled.add(sample.evaluate("at_stake"))
    assert rolled == {0, 2, 3, 4, 5, 6}, "samples foretell the roll"


CASES = [
    ("hearts", passed_cards_stay_put),
    ("goofspiel", a_sealed_bid_is_unread),
    ("pig", the_next_roll_is_unread),
]
