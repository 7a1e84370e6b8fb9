"""The time and memory that a kit takes, and how they grow with ten times the cards.

    python tests/benchmarks/kit.py [CARDS] [kit.pdf | FOLDER]

Every card differs, and has an icon, two numbers and about 30 words. One in ten has an ability.
With PICTURES=1 each also has a JPEG of its own, of 1000 by 700 pixels.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from rulewright.dsl import icons

WORDS = "draw discard gain lose card coin rival ship each turn when you may then one two of a"
GAME = """language 1
game many "Many" for 2 to 4 players
choices Guild: smiths, sailors, spies
kind Card:
  cost: number
  power: number
  guild: Guild
  art: text
  effect: text
kind Player:
  state points: number = 0
zone deck: Card, hidden
pieces Card in deck from "cards.csv"
define score(player: Player) = player.points
define winners = players with highest score(it)
event played(card: Card, player: Player)
phase play:
  shuffle deck
  for player in players: do played(top(deck), player)
look Card:
  icon: art
"""


def write_game(folder, cards):
    rng, drawn = random.Random(1), sorted(icons.bodies())
    rows = [
        f"card_{n},{n % 9},{n % 13},{rng.choice(['smiths', 'sailors', 'spies'])},"
        f"{rng.choice(drawn)},{' '.join(rng.choices(WORDS.split(), k=rng.randint(10, 50)))}."
        for n in range(cards)
    ]
    abilities = [f"ability card_{n}.played: add {n} to player.points" for n in range(0, cards, 10)]
    (folder / "cards.csv").write_text("\n".join(["name,cost,power,guild,art,effect", *rows]))
    looks = '  picture: "{name}.jpg"\n' * bool(os.environ.get("PICTURES"))
    (folder / "many.rules").write_text(GAME + looks + "\n".join(abilities))
    for n in range(cards * bool(looks)):
        bands = [Image.frombytes("L", (100, 70), rng.randbytes(7000)) for _ in "RGB"]
        Image.merge("RGB", bands).resize((1000, 700)).save(folder / f"card_{n}.jpg")


def measure(cards, output):
    """Seconds of CPU and on the clock, and peak megabytes, of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        write_game(Path(folder), cards)
        program = Path(sys.executable).with_name("rulewright")
        start = time.perf_counter()
        child = subprocess.Popen(
            [program, "print", "many.rules", "--sheet", "kit", "-o", output], cwd=folder
        )
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0
        return used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024


if __name__ == "__main__":
    cards, output = int([*sys.argv, 500][1]), [*sys.argv[2:], "kit.pdf"][0]
    few, many = measure(cards, output), measure(10 * cards, output)
    for name, figures in ((cards, few), (10 * cards, many)):
        print("{} cards: {:.1f} s of CPU, {:.1f} s on the clock, {:.0f} MB".format(name, *figures))
    print("ratios:", *(f"{b / a:.1f}" for a, b in zip(few, many, strict=True)))
