"""The keywords that all experiments take."""

from collections.abc import Callable, Sequence
from typing import TextIO, TypedDict

from rulewright.bots.situation import BotMaker


class Options(TypedDict, total=False):
    players: int | None
    """By default the fewest that all the rules allow, with a seat for each bot listed."""
    bots: str | Sequence[str | BotMaker]
    """Each seat's bot, by name or as a class. The last fills the rest. By default `random`."""
    rotate: bool
    """The bots move on by one seat from each game to the next, and their wins are reported."""
    seconds: float | None
    """Play until this time is up. Training counts, but leaves play at least half of it."""
    seed: int | None
    """It decides every game's seed. By default a fresh one, which the result gives."""
    engine: str
    """`fast` or `interpreter`."""
    jobs: int | None
    """Worker processes, by default one for each core. With 1, play is in the caller's thread."""
    cluster: str | None
    """The address of a Dask scheduler to play on instead."""
    csv: TextIO | None
    """Gets a row for each game as it is played. Open it with `newline=""`."""
    progress: Callable[[int, int], object] | None
    """Called with the games played and the games wanted, at the start and after each batch.

    With `seconds`, the games wanted are those that there seems to be time for.
    """
    training: Callable[[float], object] | None
    """Called with the part that is done, from 0 to 1, while bots learn each ruleset."""
    cancel: Callable[[], object] | None
    """Asked often. Once it gives true, play stops and the games so far are reported."""
