"""When a run must stop, and telling the caller how far it has come."""

import math
import time

from rulewright.simulation.errors import Cancelled
from rulewright.simulation.options import Options

MOST_SECONDS = 7 * 24 * 3_600


class TimeUp(Exception):
    """The time that was given has passed. It never leaves this package."""


class Clock:
    """It starts when it is made. Time is never up before a game has been reported."""

    def __init__(self, options: Options) -> None:
        self._options, self._played = options, 0
        self.seconds = seconds = options.get("seconds")
        if seconds is not None and not 0 < seconds <= MOST_SECONDS:
            raise ValueError(f"The time must be more than 0 and at most a week, not {seconds!r}.")
        self._play_began = time.monotonic()
        self._deadline = self._play_began + (seconds or math.inf)

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def start_play(self) -> None:
        """Training has ended. Play gets at least half of the time."""
        self._play_began = time.monotonic()
        self._deadline = max(self._deadline, self._play_began + (self.seconds or 0) / 2)

    def poll_cancel(self) -> None:
        if (cancel := self._options.get("cancel")) and cancel():
            raise Cancelled

    def poll(self) -> None:
        self.poll_cancel()
        if self._played and self.left <= 0:
            raise TimeUp

    def trained(self, done: float) -> None:
        self.poll_cancel()
        if training := self._options.get("training"):
            training(done)

    def report(self, played: int, wanted: int) -> None:
        self._played = played
        if played and self.seconds is not None:
            rate = played / max(time.monotonic() - self._play_began, 1e-6)
            wanted = min(wanted, played + round(rate * max(self.left, 0)))
        if progress := self._options.get("progress"):
            progress(played, wanted)
