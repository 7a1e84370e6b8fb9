"""How compiling grows with the size of the rules.

Run it with `python tests/benchmarks/compile_scaling.py`. Each figure is from a new process.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rulewright
from rulewright.library import bundled

HEAD = "game big for 4 players\ndefine score(player: Player) = 0\ndefine winners = players\n"
SECTION = """
kind Card@:
  rank: number
  state worn: number = 0
zone deck@: Card@, hidden
add to kind Player:
  zone hand@: Card@, seen by owner
  state coins@: number = 0
pieces Card@ in deck@:
  | name  | copies | rank |
  | low@  | 8      | 1    |
  | high@ | 4      | 9    |
define best@(player: Player) = player.hand@ with highest it.rank - it.worn
event played@(card: Card@, player: Player)
ability high@.played@:
  > The best cards pay their rank, and wear out.
  add sum(other.rank for other in best@(player)) to player.coins@
  add 1 to card.worn
phase play@:
  step deal:
    shuffle deck@
    for player in players:
      move top(deck@, 3) to player.hand@
  step turns:
    take turns as player skipping empty(player.hand@):
      player chooses card from player.hand@ where it.worn < 3 if able
      do played@(card, player)
      move card to box
trigger tax@ after played@ when player.coins@ > 9:
  subtract 1 from player.coins@
example deal@ "Everyone plays":
  put high@ in p1.hand@
  do played@(first(p1.hand@), p1)
  expect p1.coins@ is 8
"""


def measure(path):
    """Prints seconds, megabytes and the outcome of loading the rules and starting a game."""
    start, before = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        rulewright.load(path).new_game(seed=1)
        outcome = "loads"
    except rulewright.RulesError as error:
        outcome = error.diagnostics[0].code
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.process_time() - start, (peak - before) / 1024, peak / 1024, outcome)


def measured(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "big.rules")
        path.write_text(text)
        *figures, outcome = subprocess.check_output(
            [sys.executable, __file__, path], text=True
        ).split()
    return (*map(float, figures), outcome)


def main():
    folder = bundled()["libertalia"].parent
    files = [path for path in folder.rglob("*.rules") if "variants" not in path.parts]
    lines = sum(len(path.read_text(encoding="utf-8").splitlines()) for path in files)
    print(f"Made-up rules, in multiples of Libertalia's {lines} lines:")
    for times in (1, 2, 5, 10):
        sections = range(times * lines // SECTION.count("\n"))
        seconds, added, _, outcome = measured(
            HEAD + "".join(SECTION.replace("@", str(n)) for n in sections)
        )
        each = f"{seconds / times:.2f} s and {added / times:.1f} MB for each multiple"
        print(f"  {times:>2}x {outcome}: {seconds:.2f} s, {added:.0f} MB; {each}")


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
