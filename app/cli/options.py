"""The arguments that commands share, and the rules that they ask for.

def command(game: GameName, variants: With = None, settings: Set = None, players: Players = None):
    rules = load_rules(game, variants, settings, players)
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated

import typer

from rulewright import bots
from rulewright.api import load
from rulewright.bots.engines import ENGINES, require_engine
from rulewright.cli.errors import BAD_OPTION, UsageError
from rulewright.dsl.diagnostics import Diagnostic, RulesError, counts_in_words
from rulewright.dsl.source import NOWHERE
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.terminal.results import title_of
from rulewright.terminal.streams import complain

GAME_HELP = "A bundled name or a file, of a game or of a variant."
GameName = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP, show_default=False)]
OptionalGame = Annotated[str | None, typer.Argument(metavar="GAME", help=GAME_HELP)]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="VARIANT", help="Lay a house rule over the game. Repeatable."),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable."),
]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="How many play.")]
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
        help="Each seat's bot: random, search, search:200 or module:Name. The last fills the rest.",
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
Json = Annotated[bool, typer.Option("--json", help="Write the result as JSON.")]


def load_rules(
    game: str,
    variants: Sequence[str] | None = None,
    settings: Sequence[str] | None = None,
    players: int | None = None,
    *,
    warn: bool = True,
) -> Rules:
    """Load what the shared options ask for, refuse a wrong `--players`, and show any warnings."""
    try:
        rules = load(game, variants or (), named_values(settings or ()))
    except RulesError as error:
        raise RulesError(map(as_typed, error.diagnostics)) from None
    if players is not None:
        require_players(rules, players)
    for warning in rules.warnings if warn else ():
        complain(f"{warning}\n")
    return rules


def require_players(rules: Rules, players: int) -> None:
    if players not in rules.players:
        counts = counts_in_words(rules.players)
        reasons = [unmet.message for unmet in compiled_game(rules).unmet.get(players, ())]
        refusal = f"{title_of(rules)} is for {counts} players, not {players}."
        raise UsageError(" ".join([refusal, *reasons]))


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


def seat_names(rules: Rules, players: int, names: Sequence[str]) -> list[str]:
    """The given names, and for other seats the game's own. No two may be the same."""
    every = [*names, *compiled_game(rules).graph(players).seats[len(names) :]]
    for at, name in enumerate(names):
        if name.casefold() in (other.casefold() for other in every[at + 1 :]):
            raise UsageError(f"Two players would be called {name}. Give each seat its own name.")
    return every


def filled(entries: Sequence[str], players: int) -> list[str]:
    """One entry for each seat: the last serves for all that are left."""
    return [*entries, *[entries[-1]] * (players - len(entries))]


def bot_maker(description: str, besides: Sequence[str] = ()) -> bots.BotMaker:
    try:
        return bots.maker_of(description, besides, python=True)
    except bots.UnknownBot as error:
        raise UsageError(error) from None


def named_values(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*(\S.*)", pair)):
            raise UsageError(f"`--set {pair}` needs a setting and a value: `--set name=value`.")
        settings[match[1]] = match[2]
    return settings


def as_typed(diagnostic: Diagnostic, option: str = "--set") -> Diagnostic:
    """A mistake in a `--set` has no file or line, so the message repeats the option."""
    if not (match := re.fullmatch(r"setting (\w+)", diagnostic.file)):
        return diagnostic
    message = f"{option} {match[1]}={diagnostic.span.source.text}: {diagnostic.message}"
    return replace(diagnostic, code=BAD_OPTION, message=message, span=NOWHERE)
