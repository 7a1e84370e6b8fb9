"""`rulewright train`, and the bar that any command shows while bots train."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Players, Set, With
from rulewright.cli.seats import seats_wanted
from rulewright.terminal.streams import say
from rulewright.text import counted
from rulewright.titles import title_of


def train(
    game: GameName, variants: With = None, settings: Set = None, players: Players = None
) -> None:
    """Let the bots learn a game now, so that they are at their best when you play it."""
    from rulewright.bots import networks
    from rulewright.bots.mind import Mind

    rules = load_rules(game, variants, settings, players)
    players = seats_wanted(rules, players, ())
    with training_bar() as progress:
        Mind(rules, players).engine(networks.LAST, progress)
    say(f"The bots have learned {title_of(rules)} for {counted(players, 'player')}.")


@contextmanager
def training_bar() -> Iterator[Callable[[float], None]]:
    """It is on the screen only while there is training to do."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = (TextColumn("The bots are learning the game"), BarColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("", total=1)

    def show(done: float) -> None:
        bar.update(task, completed=done)
        if not bar.disable:
            (bar.start if done < 1 else bar.stop)()

    try:
        yield show
    finally:
        show(1)
