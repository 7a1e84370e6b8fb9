"""The arguments of the commands that play: who has each seat, the seed and the engine."""

from collections.abc import Sequence
from typing import Annotated

import typer

from rulewright.api import require_players
from rulewright.bots.engines import ENGINES, require_engine
from rulewright.errors import UsageError
from rulewright.interpreter.game import Rules

Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The same seed gives the same shuffles and rolls."),
]
Names = Annotated[
    str | None,
    typer.Option("--names", metavar="NAME,...", help="The players' names, in seat order."),
]
Bots = Annotated[
    str,
    typer.Option(
        "--bots",
        metavar="BOT,...",
        help="Each seat's bot: random, trained, search, search:200, a strategy of the rules, or "
        "module:Name. The last fills the rest.",
    ),
]


def _known_engine(name: str) -> str:
    try:
        require_engine(name)
    except ValueError as error:
        raise UsageError(error) from None
    return name


Engine = Annotated[
    str,
    typer.Option(
        "--engine", metavar="|".join(ENGINES), help="What the bots play on.", callback=_known_engine
    ),
]


def listed(text: str | None, option: str) -> list[str]:
    """The words of an option such as `--bots you,random`."""
    words = [] if text is None else [" ".join(word.split()) for word in text.split(",")]
    if "" in words:
        raise UsageError(f"`{option} {text}` has an empty entry. Put one comma between entries.")
    return words


def seats_wanted(rules: Rules, players: int | None, *lists: Sequence[str]) -> int:
    """`--players`, or else the fewest that leaves a seat for each name and bot listed."""
    longest = max(map(len, lists))
    if players is None:
        players = next((count for count in rules.players if count >= longest), longest)
        require_players(rules, players)
    if longest > players:
        raise UsageError(f"{longest} players are listed, but `--players` is {players}.")
    return players
