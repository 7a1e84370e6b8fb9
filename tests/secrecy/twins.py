"""Two games that differ only in what one seat has not seen.

The twin is played from the start with other shuffles and other sealed answers. It owes nothing to
`Game.sample`, or to the engine's record of who has seen what: a `Witness` works that out from the
zones' declarations.
"""

import os
import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rulewright import Game
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import CHANCES
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.interpreter.history import Replayer
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.worlds.sight import has_secrets

POSITIONS = int(os.environ.get("SECRECY_EXAMPLES", "3"))
OPENING = 150
"""How many decisions count as a game's opening."""

ANNOUNCED = {"pirates": "starting_gold"}
"""What a game's rules tell everyone about unseen pieces on purpose. Twins must agree on it."""


class Witness(Listener):
    """Follows a game for one seat. `unseen` has the pieces not shown to it since their shuffle.

    `shuffles` has each shuffle's pieces by its number, and `picks` each answer's seat, option,
    piece (if it is an unseen one, with its shuffle's number) and whether it is still sealed.
    """

    def __init__(self, game, seat):
        self.seat, self.unseen, self.shuffles, self.picks = seat, {}, {}, []
        state = game_state(game)
        Replayer(state.start.executable, state.start.words, self).catch_up(state.latest)

    def answering(self, machine, offer, index):
        piece = offer.groups[index][0] if offer.compiled.of_pieces else None
        unseen = (self.unseen[piece][0], piece) if piece in self.unseen else None
        self.picks.append((offer.seat, offer.names[index], unseen, offer.compiled.sealed))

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

    def clued(self, machine, node, piece, rows, audience):
        if audience >> self.seat & 1:
            self.unseen.pop(piece, None)

    def batches(self):
        """The unseen pieces that could stand in for each other, with their shuffle's number."""
        batches = defaultdict(list)
        for piece, batch in self.unseen.items():
            batches[batch].append(piece)
        return [(number, pieces) for (number, _), pieces in batches.items()]

    def _sees(self, machine, address):
        zone = machine.table.zones[address]
        owner, graph = machine.table.zone_owner(machine.memory, zone), machine.table.graph
        return {
            "public": True,
            "owner": owner == self.seat,
            "others": 0 < owner != self.seat,
            "team": owner > 0 and graph.sides[owner] == graph.sides[self.seat],
            "hidden": False,
        }[zone.variable.visibility]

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


@dataclass
class Pair:
    game: Game
    twin: Game
    seat: int
    witness: Witness

    @cached_property
    def sample(self):
        return self.game.sample(self.seat, 3)

    @property
    def differs(self):
        """Whether the twin holds other secrets. If not, only the chance to come is tested."""
        return self.game.answers != self.twin.answers or self.game.view() != self.twin.view()

    def __repr__(self):
        game = self.game
        return f"seat {self.seat} of {game.players}, seed {game.seed}, {len(game.answers)} answers"


def _played(rules, players, seed, decisions=None):
    """A random game, to its end or for that many decisions. One seed always gives one game."""
    game, rng, made = rules.new_game(players, seed, chance=Deal(seed, {})), random.Random(seed), 0
    while not game.over and made != decisions:
        decision = rng.choice(game.pending)
        game.choose(rng.choice(decision.options), decision.player)
        made += 1
    return game


def _pair(game, seat, rng):
    """The twin also has another seed, so all chance that is still to come differs."""
    witness = Witness(game, seat)
    announced = ANNOUNCED.get(game.rules.name, "0")
    # Other cards may not allow what the other seats did. Then fewer are changed.
    for most in (None, 6, 3, *[2] * 8, 0):
        twin = _twin(game, witness, most, rng)
        if twin and twin.evaluate(announced) == game.evaluate(announced):
            return Pair(game, twin, seat, witness)
    raise AssertionError("The game cannot be replayed, even with no piece changed.")


def _twin(game, witness, most, rng):
    seed, stand_ins, swaps = game.seed, {}, defaultdict(dict)
    for number, batch in witness.batches():
        pieces, place = rng.sample(batch, len(batch))[:most], witness.shuffles[number].index
        for piece, other in zip(pieces, pieces[1:] + pieces[:1], strict=True):
            stand_ins[number, piece], swaps[number][place(piece)] = other, place(other)
    twin, changed = game.rules.new_game(game.players, seed + 1, chance=Deal(seed, swaps)), set()
    for seat, option, unseen, sealed in witness.picks:
        offer = next((offer for offer in game_state(twin).offers if offer.seat == seat), None)
        if sealed and seat != witness.seat:
            changed.add(seat)
            continue
        if not offer:
            return None
        if unseen in stand_ins and seat != witness.seat:
            named = zip(offer.names, offer.groups, strict=True)
            option = next((name for name, group in named if stand_ins[unseen] in group), None)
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


def opening_pairs(rules, count=POSITIONS, counts=None):
    """Positions among the first decisions, where games deal, draft and pass."""
    rng = random.Random(f"{rules.name} opening")
    length = len(_played(rules, min(rules.players), 0, OPENING).answers)
    while count:
        players, seed = rng.choice(counts or rules.players), rng.getrandbits(32)
        game = _played(rules, players, seed, int(rng.random() ** 2 * length))
        if not game.over:
            count -= 1
            yield _pair(game, rng.randint(1, players), rng)


def spread_pairs(rules, players, count=POSITIONS):
    """One position in each of `count` equal stretches of a whole game, for a seat that must decide.

    Late in a game a seat may have seen everything, or no other deal may allow the same play. Then
    other places in that stretch are tried.
    """
    secrets = has_secrets(compiled_game(rules).graph())
    rng = random.Random(rules.name)
    seed = rng.getrandbits(32)
    length = len(_played(rules, players, seed).answers)
    for stretch in range(count):
        for _ in range(8):
            game = _played(rules, players, seed, int((stretch + rng.random()) / count * length))
            pair = _pair(game, rng.choice(game.pending).player, rng)
            if pair.differs or not secrets:
                break
        yield pair


def for_pairs(pairs, *checks):
    for pair in pairs:
        for check in checks:
            try:
                check(pair)
            except AssertionError as failure:
                failure.add_note(repr(pair))
                raise
