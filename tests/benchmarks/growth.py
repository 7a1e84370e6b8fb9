"""How a choice grows with its options, and a view, a log line and undo with the game's length.

Run it with `python tests/benchmarks/growth.py`. Both sizes take turns, and each figure is a median.
The first log and the first undo go over the whole game once, which a front end does as it plays.
"""

import random
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import rules_from

import rulewright
from rulewright.interpreter.game import game_state

GRID = """
game go for 2 players
kind Cell:
  state taken: Player
grid board of Cell, {0} by {0}
define score(player: Player) = count(board where it.taken is player)
define winners = players with highest score(it)
phase play:
  take turns as player until no:
    player chooses cell from board where it.taken is nothing
    set cell.taken = player
"""
ROUNDS = 41


def timed(act, *arguments):
    start = time.process_time()
    act(*arguments)
    return time.process_time() - start


def one_turn(game, rng):
    """Seconds for each part, as a front end does them after every answer."""
    option = rng.choice(game.decision.options)
    times = {"choose": timed(game.choose, option), "labels": timed(lambda: game.decision.labels)}
    times |= {"view": timed(game.view, 1), "log line": timed(game.log, 1)}
    try:
        return times | {"undo": timed(game.copy().undo)}
    except rulewright.CannotUndo:
        return times


def compare(title, games):
    rng, firsts, traces = random.Random(1), [], []
    for game in games:
        firsts.append(timed(game.log, 1))
        traces.append(timed(game_state(game).tracer))
    turns = [[one_turn(game, rng) for game in games] for _ in range(ROUNDS)]
    print(title)
    for part in ("choose", "labels", "view", "log line", "undo"):
        small, large = (
            statistics.median(turn[at][part] for turn in turns if part in turn[at]) for at in (0, 1)
        )
        print(f"  {part:9} {small * 1000:8.2f} ms {large * 1000:8.2f} ms   x{large / small:.1f}")
    for part, (small, large) in (("first log", firsts), ("first undo", traces)):
        print(f"  {part:10}{small * 1000:8.0f} ms {large * 1000:8.0f} ms   x{large / small:.1f}")


def after(rules, decisions):
    """A game that lasts that long, and some more."""
    for seed in range(100):
        game, rng = rules.new_game(seed=seed), random.Random(seed)
        while not game.over and len(game.answers) < decisions + 3 * ROUNDS:
            game.choose(rng.choice(game.decision.options))
        if not game.over:
            again = rules.new_game(seed=seed)
            for seat, _, option in game.answers[:decisions]:
                again.choose(option, seat)
            return again
    raise SystemExit(f"No game of {rules.name} lasted {decisions} decisions.")


if __name__ == "__main__":
    long = rulewright.load("commodore", settings={"last_round": 5000, "silver_to_win": 100_000})
    compare("361 and 3,600 squares", [after(rules_from(GRID.format(n)), 20) for n in (19, 60)])
    compare("Commodore, 400 and 4,000 decisions", [after(long, n) for n in (400, 4000)])
