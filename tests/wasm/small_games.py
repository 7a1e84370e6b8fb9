"""Small games for the tests here."""

from pathlib import Path

from support import rules_from

from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable

WORKSHOP = str(Path(__file__).parent.parent / "language" / "workshop.rules")


def workshop(play, declarations="", players=2):
    """The executable of the language tests' game, with these lines as its one phase."""
    body = "".join(f"  {line}\n" for line in play.splitlines())
    variant = f"variant house of workshop\nreplace phase play:\n{body}{declarations}\n"
    return compiled_game(rules_from(WORKSHOP, variant)).built(Executable, players)
