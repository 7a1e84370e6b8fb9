"""How one bot does against others of one sort. It takes each seat in turn.

    PYTHONPATH=tests python tests/benchmarks/bot_strength.py GAME PLAYERS GAMES BOT RIVAL

A rival is any bot or strategy, or one of these:

    mcts:1000            OpenSpiel's MCTS with its solver, with so many playouts
    mcts:time            the same, with as many as take the time that the bot takes
    search:100@PYTHON    that bot in another installation, such as an earlier release's

Times are of the processor, for one seat in one game, and leave out training.
"""

import random
import subprocess
import sys
import time
from statistics import fmean, stdev

import rulewright
from rulewright import bots
from rulewright.bots.mind import Mind
from rulewright.bots.seating import prepare
from rulewright.interpreter.engines.outcomes import share_of_win
from rulewright.simulation.statistics import wilson_interval

ELSEWHERE = """
import random, sys, time, rulewright
from rulewright import bots
from rulewright.bots.search_worlds import TrialEngine
from rulewright.interpreter.game import game_state
rules, make, trials = rulewright.load(sys.argv[1]), bots.maker_of(sys.argv[3]), None
for line in sys.stdin:
    order, word = line.split()
    if order == "new":
        game, bot = rules.new_game(int(sys.argv[2]), int(word)), make(random.Random(word))
        trials = trials or TrialEngine(game_state(game).start.executable, "fast")
        trials.profile
    elif order == "play":
        game.choose(word)
    else:
        start = time.process_time()
        print(bots.ask(bot, game, game.decision, trials), time.process_time() - start, flush=True)
"""


class Player:
    """It plays any number of seats, and adds up its own time."""

    seconds = decisions = 0

    def begin(self, seed):
        pass

    def played(self, option):
        pass

    def timed(self, game):
        start = time.process_time()
        option = self.choose(game)
        self.seconds += time.process_time() - start
        self.decisions += 1
        return option


class Ours(Player):
    def __init__(self, name, mind):
        self.make, self.mind = bots.maker_of(name, mind.rules), mind
        prepare(mind, [self.make], lambda _done: None)

    def begin(self, seed):
        seats = range(1, self.mind.players + 1)
        self.bots = {seat: self.make(random.Random(f"{seed} {seat}")) for seat in seats}

    def choose(self, game):
        return bots.ask(self.bots[game.decision.player], game, game.decision, self.mind)


class Elsewhere(Player):
    def __init__(self, name, mind):
        bot, python = name.split("@")
        command = [python, "-c", ELSEWHERE, mind.rules.name, str(mind.players), bot]
        command[3] = (mind.rules.variants or command[3:4])[-1]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, **pipes)

    def begin(self, seed):
        print("new", seed, file=self.process.stdin)

    def played(self, option):
        print("play", option, file=self.process.stdin)

    def choose(self, game):
        print("ask now", file=self.process.stdin, flush=True)
        option, seconds = self.process.stdout.readline().split()
        self.seconds += float(seconds)
        return option


class Mcts(Player):
    def __init__(self, name, mind, other):
        import pyspiel
        from openspiel.lockstep import PAIRINGS

        self.pyspiel, self.pairing, self.other = pyspiel, PAIRINGS[mind.rules.name], other
        self.game, self.spent = pyspiel.load_game(self.pairing.theirs), 0
        self.playouts = None if name == "mcts:time" else int(name.partition(":")[2])

    def begin(self, seed):
        playouts, other = self.playouts or 1_000, self.other
        if not self.playouts and self.decisions:
            playouts = round(other.seconds / other.decisions / (self.seconds / self.spent))
        self.state, self.budget = self.game.new_initial_state(), playouts
        rollouts = self.pyspiel.RandomRolloutEvaluator(1, seed)
        self.bot = self.pyspiel.MCTSBot(self.game, rollouts, 2, playouts, 1_000, True, seed, False)

    def played(self, option):
        names = {self.pairing.option(self.state, a): a for a in self.state.legal_actions()}
        self.state.apply_action(names[option])

    def choose(self, game):
        self.spent += self.budget
        return self.pairing.option(self.state, self.bot.step(self.state))


def main(name, players, games, bot, rival):
    rules = rulewright.load(name)
    mind, shares, scores = Mind(rules, players), [], []
    own = Ours(bot, mind)
    if rival.startswith("mcts:"):
        others = Mcts(rival, mind, own)
    else:
        others = (Elsewhere if "@" in rival else Ours)(rival, mind)
    for seed in range(games):
        game, seat = rules.new_game(players, seed), seed % players + 1
        for player in (own, others):
            player.begin(seed)
        while not game.over:
            option = (own if game.decision.player == seat else others).timed(game)
            game.choose(option)
            others.played(option)
        winners = sum(1 << winner for winner in game.winners)
        shares.append(share_of_win(winners, seat, mind.executable.graph.sides))
        scores.append(game.scores[seat - 1])
    low, high = wilson_interval(fmean(shares), games)
    print(
        f"{name}, {players} players, {games} games: {bot} against {rival.partition('@')[0]} "
        f"wins {fmean(shares):.1%} ({low:.0%} to {high:.0%}), "
        f"scores {fmean(scores):.1f} ± {1.96 * stdev(scores) / games**0.5:.1f}, "
        f"in {own.seconds / games:.3f} s against {others.seconds / games / (players - 1):.3f} s; "
        f"{mind.blind_decisions} decisions had no world"
    )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:4]), *sys.argv[4:6])
