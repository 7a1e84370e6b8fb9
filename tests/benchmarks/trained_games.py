"""What training costs, what a game between trained bots costs, and how such games end.

    python tests/benchmarks/trained_games.py plunder 2

Training takes no time if its result is in the cache.
"""

import sys
import time

import rulewright
from rulewright.bots import maker_of
from rulewright.bots.mind import Mind
from rulewright.simulation.playing import Arena

GAMES = 500


def main(name, players):
    rules = rulewright.load(name)
    arena, times = (
        Arena(Mind(rules, players), [maker_of("trained")] * players),
        [time.process_time()],
    )
    arena.prepare(lambda _done: None)
    arena.play(range(1), lambda: None)
    times.append(time.process_time())
    games = arena.play(range(GAMES), lambda: None)
    seat = (time.process_time() - times[1]) / GAMES / players
    print(f"{name}: trained in {times[1] - times[0]:.0f} s; {1000 * seat:.2f} ms a seat and game")
    if last := rules.settings(players).get("last_round"):
        turns = games.by_seat(games.layout.turns)
        early = sum(max(taken) < last for taken in zip(*turns, strict=True))
        print(f"  {early / GAMES:.0%} of {GAMES} games end before the last round")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
