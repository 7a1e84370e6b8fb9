"""The fast engine: its speed, its time to a first game, and its memory.

    python tests/benchmarks/fast_engine.py [speed] [large] [start] [memory]

Speed is that of `rulewright simulate --jobs 1`, in CPU time, less that of a run of one game.
The two sides take turns within one run, so the ratios hold on a busy machine too.
It needs OpenSpiel, from the `dev` extra.
"""

import contextlib
import io
import itertools
import json
import random
import statistics
import subprocess
import sys
import time

import brethren_plain
import pyspiel

import rulewright
from rulewright.cli import main
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable
from rulewright.library import bundled

ROUNDS = 5
SECONDS_A_ROUND = 1.5
CLASSICS = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "hearts": "hearts",
    "pig": "pig",
    "goofspiel": "goofspiel(num_cards=13,points_order=random)",
    "kuhn_poker": "kuhn_poker",
}
LARGE = {"libertalia": 4, "treasure_island": 4, "plunder": 3, "pirates": 2, "deck_builder": 2}
WITH_ROLLOUTS = ("tic_tac_toe", "connect_four", "pig")

FIRST_GAME = """
import json, sys, time
import rulewright
from rulewright.codegen.wasm.hosting.engine import FastEngine
marks = [time.process_time()]
rules = rulewright.load(sys.argv[1])
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable
executable = compiled_game(rules).built(Executable, rules.players[-1])
marks.append(time.process_time())
engine = FastEngine(executable, counting=True)
assert engine.random_outcomes(range(1)).decisions[0]
print(json.dumps([*marks, time.process_time()]))
"""
PEAK_MEMORY = """
import resource, sys
import rulewright, rulewright.simulation
rules = rulewright.load("brethren")
rulewright.simulation.simulate(rules, int(sys.argv[1]), players=4, bots=["random"], jobs=1, seed=1)
whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
peak = max(resource.getrusage(who).ru_maxrss for who in whose)
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def command(name, players):
    def play(games):
        typed = f"simulate {name} --players {players} --games {games} --jobs 1 --json"
        with contextlib.redirect_stdout(io.StringIO()) as report:
            assert main(typed.split()) == 0
        assert json.loads(report.getvalue())["finished"] == games

    return play


def plain_python():
    rng = random.Random(1)

    def play(games):
        for _ in range(games):
            brethren_plain.Game(rng).play()

    return play


def evaluate_bots(game):
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seeds = itertools.count()

    def play(games):
        for seed in itertools.islice(seeds, games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return play


def rollouts(game):
    """One simulation evaluates the opening position once, and that plays all the games in C++."""

    def play(games):
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 1, False)
        assert bot.mcts_search(game.new_initial_state()).explore_count == 1

    return play


def seconds_for(play, games):
    start = time.process_time()
    play(games)
    return time.process_time() - start


def games_a_second(play, games):
    start_up = seconds_for(play, 1)
    return (games - 1) / max(seconds_for(play, games) - start_up, 1e-6)


def games_in_a_round(play):
    play(100)  # what is done only once would make the rounds far too short
    games, start_up = 100, min(seconds_for(play, 1) for _ in range(2))
    while (spent := seconds_for(play, games) - start_up) < SECONDS_A_ROUND / 5:
        games *= 5
    return int(games * SECONDS_A_ROUND / spent) + 2


def race(name, against, ours, theirs):
    sizes = [games_in_a_round(play) for play in (ours, theirs)]
    rates = [
        (games_a_second(ours, sizes[0]), games_a_second(theirs, sizes[1])) for _ in range(ROUNDS)
    ]
    fast, other = (statistics.median(column) for column in zip(*rates, strict=True))
    ratios = sorted(a / b for a, b in rates)
    ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"| {name} | {against} | {fast:,.0f} | {other:,.0f} | {ratio} |", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def speed():
    title = f"Random games a second, median of {ROUNDS} rounds"
    heading(title, "game", "against", "ours", "theirs", "ratio")
    race("brethren, 4 players", "plain Python", command("brethren", 4), plain_python())
    games = {name: pyspiel.load_game(theirs) for name, theirs in CLASSICS.items()}
    ours = {name: command(name, game.num_players()) for name, game in games.items()}
    for name, game in games.items():
        race(name, "OpenSpiel's `evaluate_bots`", ours[name], evaluate_bots(game))
    for name in WITH_ROLLOUTS:
        race(name, "OpenSpiel's rollouts", ours[name], rollouts(games[name]))


def large():
    heading("Random games a second in the large games", "game", "players", "games", "decisions")
    for name, players in LARGE.items():
        play = command(name, players)
        games = games_in_a_round(play)
        rate = statistics.median(games_a_second(play, games) for _ in range(ROUNDS))
        length = rulewright.simulate(rulewright.load(name), 200, players=players, seed=1)
        decisions = rate * length.figures["decisions"].mean
        print(f"| {name} | {players} | {rate:,.0f} | {decisions:,.0f} |", flush=True)


def in_new_process(program, argument):
    command = [sys.executable, "-c", program, str(argument)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def start():
    def size(name):
        rules = rulewright.load(name)
        return len(compiled_game(rules).built(Executable, rules.players[-1]).graph.nodes)

    title = "CPU seconds to a first fast game, the three largest rulesets, median of 5 processes"
    heading(title, "rules", "text to graph", "graph to game", "text to game", "with Python's start")
    for name in sorted(bundled(), key=size, reverse=True)[:3]:
        marks = [in_new_process(FIRST_GAME, name) for _ in range(5)]
        spans = [(b - a, c - b, c - a, c) for a, b, c in marks]
        medians = (f"{statistics.median(column):.2f}" for column in zip(*spans, strict=True))
        print(f"| {name} | {' | '.join(medians)} |", flush=True)


def memory():
    heading("`simulate` on 4-player Brethren, random bots, one worker", "games", "peak memory, MB")
    for games in (10_000, 100_000, 1_000_000):
        print(f"| {games:,} | {in_new_process(PEAK_MEMORY, games):.0f} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, large, start, memory)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for wanted in sys.argv[1:] or parts:
        parts[wanted]()
