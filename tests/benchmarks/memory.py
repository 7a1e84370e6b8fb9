"""The peak memory of `simulate` at each number of games.

python tests/benchmarks/memory.py brethren 4 10000 1000000
"""

import resource
import subprocess
import sys

# A fresh process for each size, since a peak never falls. Linux gives kilobytes.
MEMORY = """
import resource, sys, rulewright, rulewright.simulation
name, players, games = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
rulewright.simulation.simulate(rulewright.load(name), games, players=players, seed=1, jobs=2)
for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN):
    print(resource.getrusage(who).ru_maxrss // 1024)
"""


def memory(name, players, games):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-c", MEMORY, name, str(players), str(games)]
    parent, worker = subprocess.check_output(command, text=True).split()
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    print(
        f"{name:16} {players} players, {games:,} games: {parent} MB in the parent, "
        f"{worker} MB in the larger of two workers, {seconds:.1f} s of processor time",
        flush=True,
    )


if __name__ == "__main__":
    for count in sys.argv[3:]:
        memory(sys.argv[1], int(sys.argv[2]), int(count))
