"""Who sits where."""

from collections.abc import Sequence

from rulewright.errors import UsageError
from rulewright.interpreter.game import Rules, compiled_game

PERSON = "you"  # in place of a bot's name, in `--bots`, in saves and at the workbench
DEFAULT_BOT = "search"
ONLOOKER = 0  # the seat that knows only what all know


def seat_names(rules: Rules, players: int, names: Sequence[str]) -> list[str]:
    """The given names, and for other seats the game's own. No two may be the same."""
    every = [*names, *compiled_game(rules).graph(players).seats[len(names) :]]
    for at, name in enumerate(names):
        if name.casefold() in (other.casefold() for other in every[at + 1 :]):
            raise UsageError(f"Two players would be called {name}. Give each seat its own name.")
    return every
