"""A board and an audience are tables, so both engines follow ones that the language never makes."""

import random

import pytest
from support import rules_from
from wasm.small_games import WORKSHOP
from wasm_lockstep import play_in_step

from rulewright.codegen.wasm.hosting.engine import FastEngine
from rulewright.dsl.graph import model
from rulewright.dsl.graph.boards import Board
from rulewright.dsl.lowering.inventory import Inventory
from rulewright.interpreter import sampling
from rulewright.interpreter.game import game_state
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.views import Viewer

WALK = """
    language 1
    game walk "Walk" for 2 players
    kind Spot:
      state visits: number = 0
    kind Player:
      state steps: number = 0
    grid land of Spot, 3 by 3
    define score(player: Player) = player.steps
    define winners = players with highest score(it)
    phase play:
      repeat 6 times:
        p1 chooses start from land
        p2 chooses goal from neighbours(start)
        let around = [neighbours(spot) for spot in land]
        set p1.steps = count(around)
        set p2.steps = count(reach(start, neighbours(it)))
        set goal.visits = goal.visits + 1
"""
HEX_STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
SHAPES = {
    "hexes": lambda a, b: (b // 3 - a // 3, b % 3 - a % 3) in HEX_STEPS,
    "a one-way ring": lambda a, b: b == (a + 1) % 9,
    "a map with every link": lambda a, b: a != b,
}


@pytest.mark.parametrize(
    ("shape", "from_the_middle", "links"),
    [
        ("hexes", "bcdfgh", 32),
        ("a one-way ring", "f", 9),
        ("a map with every link", "abcdfghi", 72),
    ],
)
def test_a_board_of_another_shape(monkeypatch, shape, from_the_middle, links):
    count_out, spots = Inventory.__init__, range(9)

    def reshaped(self, *arguments):
        count_out(self, *arguments)
        neighbours = {a: tuple(b for b in spots if SHAPES[shape](a, b)) for a in spots}
        places = dict(enumerate("abcdefghi"))
        self.boards["land"] = Board(name="land", places=places, neighbours=neighbours)

    monkeypatch.setattr(Inventory, "__init__", reshaped)
    game = rules_from(WALK).new_game(2, 0)
    game.choose("e")
    assert game.decision.options == tuple(from_the_middle)
    game.choose("f")
    assert game.scores == [links, 9]
    for seed in range(5):
        assert play_in_step(game_state(game).start.executable, seed) == "finished"


DEAL = """
    variant deal of workshop
    state Player.plan: yes/no = no, seen by owner
    state Card.marked: yes/no = no, seen by owner
    replace phase play:
      shuffle deck
      for player in players:
        move top(deck) to player.hand
      repeat 3 times:
        for player in players:
          player chooses card from player.hand
          set player.plan = roll(2) is 1
          set card.marked = roll(2) is 1
          move top(deck) to player.hand
          move card to deck
          shuffle deck
"""


@pytest.mark.parametrize(
    ("audience", "seen_by_seat_1"),
    [
        (lambda owner, seats: owner and (0b01010 if owner % 2 else 0b10100), [1, 3]),
        (lambda owner, seats: seats & ~(1 << owner), [2, 3, 4]),
    ],
    ids=["teams", "everyone but the owner"],
)
def test_another_audience(monkeypatch, audience, seen_by_seat_1):
    monkeypatch.setitem(model.AUDIENCES, "owner", audience)
    game = rules_from(WORKSHOP, DEAL).new_game(4, 0)
    machine, view = game_state(game).machine, game.view(1)
    cards = {player.seat: player.zones["hand"].pieces[0] for player in view.players}
    assert [seat for seat, card in cards.items() if card.row] == seen_by_seat_1
    assert [seat for seat, card in cards.items() if card.state.get("marked")] == seen_by_seat_1
    assert [player.seat for player in view.players if "plan" in player.state] == seen_by_seat_1

    executable = machine.executable
    engine = FastEngine(executable)
    engine.load(machine.image())
    fast = [Machine(executable, engine.sample(1, seed).tolist()) for seed in range(30)]
    slow = [sampling.sample(machine, 1, random.Random(seed)) for seed in range(30)]
    for worlds in (fast, slow):
        assert all(Viewer(world, 1, game.names).view() == view for world in worlds)
        tables = [Viewer(world, None, game.names).view().players for world in worlds]
        for part in (lambda p: p.zones["hand"].pieces[0].row, lambda p: p.state["plan"].value):
            fixed = [n for n in cards if len({part(table[n - 1]) for table in tables}) == 1]
            assert fixed == seen_by_seat_1
    for seed in range(5):
        assert play_in_step(executable, seed) == "finished"
