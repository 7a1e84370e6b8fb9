"""What must hold of a pair of twins, for every bot and for the samplers of both engines."""

import random
from functools import cache

from support import play_randomly

import rulewright
from rulewright import bots
from rulewright.bots.engines import FAST
from rulewright.bots.search_worlds import TrialEngine
from rulewright.interpreter.game import Game, game_state
from rulewright.interpreter.machine import Machine

trials = cache(lambda executable: TrialEngine(executable, FAST))


def fast_sample(game, seat, seed):
    state = game_state(game)
    engine = trials(state.start.executable).engine
    engine.load(state.machine.image())
    machine = Machine(state.start.executable, engine.sample(seat, seed).tolist())
    return Game(game.rules, state.as_sample(machine, seat))


SAMPLERS = {"interpreter": lambda game, seat, seed: game.sample(seat, seed), "fast": fast_sample}
"""Each gives a `Game` that the seat cannot tell from the real one."""


class Gambler:
    """A bot whose move rests on all it is given: its view, and a sample played some way on."""

    def __init__(self, stream):
        self.stream = stream

    def choose(self, situation):
        future = play_randomly(situation.sample(self.stream.getrandbits(32)), decisions=4)
        basis = repr((situation.view(), future.view(), future.answers))
        return random.Random(basis).choice(situation.options)


BOTS = {name: make("24" if name == "search" else "") for name, make in bots.BOTS.items()}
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


def bots_move_alike(pair):
    thinking = trials(game_state(pair.game).start.executable)
    for name, make in BOTS.items() if own_decisions(pair.game, pair.seat) else ():
        one, other = (
            bots.ask(make(random.Random(1)), game, *own_decisions(game, pair.seat), thinking)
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

    for sampler in SAMPLERS.values():
        samples = (laid_open(sampler(game, pair.seat, 7)) for game in (pair.game, pair.twin))
        assert_same(*samples, "samples of twins differ in")


def samples_keep_the_seen(pair):
    for sampler in SAMPLERS.values():
        looks = (perceived(g, pair.seat) for g in (pair.game, sampler(pair.game, pair.seat, 3)))
        assert_same(*looks, "a sample changes")


def samples_vary_the_unseen(pair):
    """Only where no face has over half of a batch: 30 equal draws then have odds under 1e-8."""

    def faces(game):
        machine = game_state(game).machine
        return machine.memory[machine.table.rows :]

    real = faces(pair.game)
    for sampler in SAMPLERS.values():
        samples = cache(lambda seed, sampler=sampler: faces(sampler(pair.game, pair.seat, seed)))
        for _, batch in pair.witness.batches():
            rows = [real[piece] for piece in batch]
            for piece in batch if 2 * max(map(rows.count, rows)) <= len(rows) else ():
                varies = any(samples(seed)[piece] != real[piece] for seed in range(30))
                assert varies, "samples keep an unseen piece"


PROPERTIES = (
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
