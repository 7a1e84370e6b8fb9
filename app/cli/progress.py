"""The bars that a command shows on a terminal while bots train or play. Rich is imported late."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, ProgressColumn


@contextmanager
def training_bar() -> Iterator[Callable[[float], None]]:
    """It is on the screen only while there is training to do."""
    from rich.progress import BarColumn, TextColumn, TimeRemainingColumn

    bar = _bar(TextColumn("The bots are learning the game"), BarColumn(), TimeRemainingColumn())
    task = bar.add_task("", total=1)

    def show(done: float) -> None:
        bar.update(task, completed=done)
        if not bar.disable:
            (bar.start if done < 1 else bar.stop)()

    try:
        yield show
    finally:
        show(1)


@contextmanager
def games_bar() -> Iterator[tuple[Callable[[int, int], None], Callable[[float], None]]]:
    """Gives an experiment's `progress` and `training`."""
    from rich.progress import BarColumn, TextColumn

    advice = TextColumn("Ctrl-C stops and reports")
    with _bar(BarColumn(), TextColumn("{task.description}"), advice) as bar:
        task, began = bar.add_task("", visible=False), time.monotonic()
        was_training = False

        def advance(words: str, done: float, *, is_training: bool) -> None:
            nonlocal began, was_training
            if was_training and not is_training:
                began = time.monotonic()
            was_training, spent = is_training, time.monotonic() - began
            left = math.ceil(spent * (1 - done) / done) if done and spent > 1 else 0
            words += f", {left // 60}:{left % 60:02} left" * bool(left and not is_training)
            bar.update(task, completed=done, total=1, description=words, visible=True)

        def played(games: int, wanted: int) -> None:
            advance(f"{games:,} games", games / max(wanted, 1), is_training=False)

        yield played, lambda done: advance("The bots are learning", done, is_training=True)


def _bar(*columns: "ProgressColumn") -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
