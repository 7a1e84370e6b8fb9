from textwrap import dedent

import pytest

import rulewright

GAME = """\
language 1
game fair "Fair" for 2 to 3 players
choices Suit: suns, moons
kind Card:
  cost: number = 0
  suit: Suit = suns
  effect: text
kind Player:
  zone hand: Card, seen by owner
zone deck: Card, hidden
define score(player: Player) = count(player.hand)
define winners = players with highest score(it)
phase play:
  for player in players: do turn(player)
rule turn(player: Player):
  player may choose card from player.hand
"""
CARDS = """\
pieces Card in deck:
  | name  | copies | cost | suit  |
  | ox    | 5      | 1    | suns  |
  | yak   | 4      | 2    | suns  |
  | zebra | 2      | 3    | moons |
"""


@pytest.fixture
def fair(tmp_path):
    """Loads a small game with more lines, and maybe other cards, from a folder of its own."""

    def load(more="", cards=CARDS, name="fair"):
        path = tmp_path / "game" / f"{name}.rules"
        path.parent.mkdir(exist_ok=True)
        path.write_text(GAME + dedent(cards) + dedent(more), encoding="utf-8")
        return rulewright.load(path)

    return load
