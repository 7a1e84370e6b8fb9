"""What holds at any moment of any game of Brethren, with or without a house rule."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st
from support import load, play_randomly

import rulewright
from rulewright.interpreter.game import game_state

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)
seeds = st.integers(0, 2**32 - 1)

DECISIONS_PER_PLAYER = 12 * 5  # twelve turns, not counting prizes


class Position(NamedTuple):
    name: str
    players: int
    seed: int
    decisions: int

    def reach(self):
        game = load(self.name).new_game(self.players, self.seed)
        return play_randomly(game, self.seed, self.decisions)


@st.composite
def positions(draw, most_per_player=DECISIONS_PER_PLAYER + 15):
    """By default, anywhere from the deal to past the end."""
    name, players = draw(st.sampled_from(["brethren", "crossfire"])), draw(st.integers(3, 6))
    decisions = draw(st.sampled_from(range(players * most_per_player)))
    return Position(name, players, draw(seeds), decisions)


def census(game):
    """How many pieces of each row and owner lie anywhere on the table or in the box."""

    def within(pieces):
        for piece in pieces:
            yield piece.row, piece.owner
            yield from within(p for zone in piece.zones.values() for p in zone.pieces)

    view = game.view()
    zones = [zone for holder in (view, *view.players) for zone in holder.zones.values()]
    return Counter(within([*view.box, *(piece for zone in zones for piece in zone.pieces)]))


@seeded
@given(positions())
def test_no_piece_is_lost_or_doubled(position):
    found = census(position.reach())
    assert found == census(position._replace(decisions=0).reach())
    boards, ships, cards = position.players, 12 * position.players, 12 * position.players + 4
    assert found.total() == boards + ships + cards


@settings(seeded, max_examples=12)
@given(position=positions())
def test_a_save_replays_to_the_same_state(tmp_path_factory, position):
    game, path = position.reach(), tmp_path_factory.mktemp("saves") / "game.json"
    rulewright.save(game, path)
    resumed = rulewright.resume(path)
    assert game_state(resumed).machine.image() == game_state(game).machine.image()
    assert (
        game_state(play_randomly(resumed)).machine.image()
        == game_state(play_randomly(game)).machine.image()
    )


def transcript(position):
    game = Position(*position).reach()
    lines = [entry.text for seat in (None, 1) for entry in game.log(seat)]
    sample = game.sample(1, seed=1)
    return [
        list(game_state(game).machine.image()),
        lines,
        repr(game.view(1)),
        list(game_state(sample).machine.image()),
    ]


# Each example starts two interpreters, so there is one, with several games.
@settings(seeded, max_examples=1)
@given(st.lists(positions(), min_size=4, max_size=4, unique=True))
def test_a_seed_gives_the_same_game_under_any_hash_seed(batch):
    script = (
        "import json, sys; from test_properties import transcript;"
        "json.dump([transcript(position) for position in json.load(sys.stdin)], sys.stdout)"
    )
    here = [transcript(position) for position in batch]
    for hash_seed in ("1", "2"):
        elsewhere = subprocess.run(
            [sys.executable, "-c", script],
            input=json.dumps(batch),
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            cwd=Path(__file__).parent,
            capture_output=True,
            text=True,
            check=True,
        )
        assert json.loads(elsewhere.stdout) == here


def own_decisions(game, seat):
    return [(d.path, d.options, d.labels, d.prompt) for d in game.pending if d.player == seat]


@settings(seeded, max_examples=10)
@given(positions(), st.data())
def test_a_sample_keeps_all_that_its_player_knows(position, data):
    game, seat = position.reach(), data.draw(st.integers(1, position.players))
    before = game_state(game).machine.image()
    sample = game.sample(seat, data.draw(seeds))
    assert sample.view(seat) == game.view(seat)
    assert own_decisions(sample, seat) == own_decisions(game, seat)
    assert sample.log(seat) == game.log(seat)
    assert census(sample) == census(game)
    assert play_randomly(sample).finished
    assert game_state(game).machine.image() == before


@settings(seeded, max_examples=2)
@given(positions(most_per_player=DECISIONS_PER_PLAYER // 2), st.data())
def test_samples_vary_every_hidden_card(position, data):
    game, seat = position.reach(), data.draw(st.integers(1, position.players))
    places = "deck + [player.hand for player in players] + [board.cards for board in boards]"
    hidden = f"{places} where not p{seat} knows it"
    dealt = [game.sample(seat, seed).evaluate(hidden) for seed in range(20)]
    assert len(dealt[0]) >= 3 * (position.players - 1)
    assert all(len(set(faces)) > 1 for faces in zip(*dealt, strict=True))
