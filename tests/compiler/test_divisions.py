"""`check` finds a division by a constant zero wherever play can reach it."""

import pytest
from support import rules_from

from rulewright.lint import lint

GAME = """game sums for 2 to 3 players
setting spare = 3 - count(players)
state pot: number = 0
define share(n: number) = n / spare
define score(player: Player) = pot
define winners = players
rule split:
  set pot = pot / spare
phase play:
  add 1 to pot
trigger extra after play:
"""


@pytest.mark.parametrize(
    ("body", "counts"),
    [
        ("add 1 / 0 to pot", "2 or 3"),
        ("add mod(pot, spare) to pot", "3"),
        ("add share(pot + 1) to pot", "3"),
        ("if pot > 1: do split", "3"),
        ("if spare > 0: do split", None),
        ("if pot > 1 and spare > 0: do split", None),
        ("if pot > 1 or spare is 0: end phase\n  do split", None),
        ("add (pot / spare if pot > 1 and spare > 0 else 1) to pot", None),
        ("add 4 / pot to pot", None),
    ],
)
def test_it_is_found_unless_a_test_keeps_it_from_running(body, counts):
    rules = rules_from(f"{GAME}  {body}\n")
    hints = [d.hint.split("\n")[-1] for d in lint(rules, rules.players) if d.severity == "error"]
    assert hints == ([f"This happens with {counts} players."] if counts else [])
