"""Two games that differ only in what one seat has not seen.

The twin is played from the start with other shuffles and other sealed answers. It owes nothing to
`Game.sample`, or to the engine's record of who has seen what: a `Witness` works that out from the
zones' declarations.
"""

import os
import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from support import play_randomly

from rulewright import Game
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import CHANCES
from rulewright.interpreter.game import game_state
from rulewright.interpreter.history import Replayer
from rulewright.interpreter.listener import Listener

EXAMPLES = int(os.environ.get("SECRECY_EXAMPLES", "4"))

ANNOUNCED = {"pirates": "starting_gold"}
"""What a game's rules tell everyone about unseen pieces on purpose. Twins must agree on it."""


class Witness(Listener):
    """Follows a game for one seat. `unseen` has the pieces not shown to it since their shuffle.

    `shuffles` has each shuffle's pieces by its number, and `picks` each answer's seat, option,
    piece (if it is one) and whether it is still sealed.
    """

    def __init__(self, game, seat):
        self.seat, self.unseen, self.shuffles, self.picks = seat, {}, {}, []
        Replayer(game_state(game).start.executable, game_state(game).start.words, self).catch_up(
            game_state(game).latest
        )

    def answering(self, machine, offer, index):
        piece = offer.groups[index][0] if offer.compiled.of_pieces else None
        self.picks.append((offer.seat, offer.names[index], piece, offer.compiled.sealed))

    def unsealed(self, machine, node):
        self.picks = [(*pick[:3], False) for pick in self.picks]

    def reordered(self, machine, node, zone, old):
        if isinstance(node, nodes.Shuffle) and len(old) > 1 and not self._sees(machine, zone):
            number, m = machine.memory[CHANCES] - 1, machine.memory
            self.shuffles[number] = old
            self.unseen |= {piece: (number, m[machine.table.owners + piece]) for piece in old}

    def moved(self, machine, node, pieces, zone):
        if not node.face_down and self._sees(machine, zone):
            self._see(pieces)

    def revealed(self, machine, node, pieces, audience):
        if node.audience is None or audience >> self.seat & 1:
            self._see(pieces)

    def batches(self):
        """The unseen pieces that could stand in for each other, with their shuffle's number."""
        batches = defaultdict(list)
        for piece, batch in self.unseen.items():
            batches[batch].append(piece)
        return [(number, pieces) for (number, _), pieces in batches.items()]

    def _sees(self, machine, address):
        zone = machine.table.zones[address]
        if zone.variable.visibility == "owner":
            return machine.table.zone_owner(machine.memory, zone) == self.seat
        return zone.variable.visibility == "public"

    def _see(self, pieces):
        for was in pieces:
            self.unseen.pop(was.piece, None)


@dataclass
class Deal:
    """Chance that goes by place, so that two games stay in step whatever faces they hold.

    `swaps` has, by the number of a shuffle, the place whose piece stands in for each place's own.
    """

    seed: int
    swaps: dict

    def outcome(self, request):
        rng = random.Random(f"{self.seed} {request.number}")
        if request.action == "roll":
            return rng.randint(1, request.sides)
        swap = self.swaps.get(request.number, {})
        order = rng.sample(range(len(request.pieces)), len(request.pieces))
        names = [request.pieces[swap.get(place, place)] for place in order]
        return names if request.action == "shuffle" else names[0]


@dataclass(repr=False)
class Pair:
    game: Game
    twin: Game
    seat: int
    witness: Witness

    def _repr_pretty_(self, printer, cycle):
        printer.text(f"seat {self.seat} of {self.game.players}, after {self.game.answers}")


def pair_of(rules, players, seat, seed, decisions):
    """The twin also has another seed, so all chance that is still to come differs."""
    rng = random.Random(seed)
    game = rules.new_game(players, seed, chance=Deal(seed, {}))
    while not game.over and len(game.answers) < decisions:
        decision = rng.choice(game.pending)
        game.choose(rng.choice(decision.options), decision.player)
    witness = Witness(game, seat)
    announced = ANNOUNCED.get(rules.name, "0")
    # Other cards may not allow what the other seats did. Then fewer are changed.
    for most in (None, 6, 3, *[2] * 8, 0):
        twin = _twin(game, witness, seed, most, rng)
        if twin and twin.evaluate(announced) == game.evaluate(announced):
            return Pair(game, twin, seat, witness)
    raise AssertionError("The game cannot be replayed, even with no piece changed.")


def _twin(game, witness, seed, most, rng):
    stand_ins, swaps = {}, defaultdict(dict)
    for number, batch in witness.batches():
        pieces, place = rng.sample(batch, len(batch))[:most], witness.shuffles[number].index
        for piece, other in zip(pieces, pieces[1:] + pieces[:1], strict=True):
            stand_ins[piece], swaps[number][place(piece)] = other, place(other)
    twin, changed = game.rules.new_game(game.players, seed + 1, chance=Deal(seed, swaps)), set()
    for seat, option, piece, sealed in witness.picks:
        offer = next((offer for offer in game_state(twin).offers if offer.seat == seat), None)
        if sealed and seat != witness.seat:
            changed.add(seat)
            continue
        if not offer:
            return None
        if piece in stand_ins and seat != witness.seat:
            named = zip(offer.names, offer.groups, strict=True)
            option = next((name for name, group in named if stand_ins[piece] in group), None)
        if option not in offer.names:
            return None
        twin.choose(option, seat)
    _answer_afresh(twin, changed, {decision.player for decision in game.pending}, rng)
    return twin


def _answer_afresh(twin, seats, unready, rng):
    """These seats give other sealed answers. One that had not finished gives none."""
    for seat in sorted(seats - unready):
        while decision := next((d for d in twin.pending if d.player == seat), None):
            twin.choose(rng.choice(decision.options), seat)


@cache
def length_of(rules):
    return len(play_randomly(rules.new_game(seed=0), decisions=150).answers)


@st.composite
def pairs(draw, rules):
    """Everything comes from one number, since small numbers would favour the opening position."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    players = rng.choice(rules.players)
    seat, decisions = rng.randint(1, players), int(rng.random() ** 2 * length_of(rules))
    pair = pair_of(rules, players, seat, rng.getrandbits(32), decisions)
    assume(not pair.game.over)
    return pair


def for_pairs(rules, *checks, examples=EXAMPLES):
    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(pairs(rules))
    def run(pair):
        for check in checks:
            check(pair)

    run()
