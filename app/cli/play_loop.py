"""Running a session so that however it stops, the game is on disk."""

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rulewright.bots import Bot
from rulewright.cli.errors import FAULT, FINE, INTERRUPTED
from rulewright.cli.outcome import reproducible
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.game import Game
from rulewright.terminal.commands import Quit
from rulewright.terminal.keeping import Keeper
from rulewright.terminal.screen import Screen
from rulewright.terminal.session import Session, Stuck
from rulewright.terminal.streams import complain
from rulewright.text import pasteable


def sit(game: Game, seating: list[str], bots: Mapping[int, Bot], home: Path | None) -> int:
    """Play, and give the exit status. A game that ends is saved only if it has a `home`."""
    keeper = Keeper(game, seating, home)
    session = Session(game, bots, keeper, Screen())
    status = FINE
    with _stoppable():
        try:
            try:
                session.run()
            finally:
                # A closed window both ends the input and sends a signal, in either order.
                _ignore_stops()
        except (Quit, EOFError):
            pass
        except KeyboardInterrupt:
            status = INTERRUPTED
        except Stuck:
            status = FAULT
        except RulesError as error:
            raise reproducible(error, pasteable("replay", keeper.keep_at_exit())) from None
        except BaseException:
            _leave(keeper, FINE)
            raise
        else:
            if keeper.home:
                complain(f"\nThe game is saved in {keeper.keep()}.")
            return FINE
        _leave(keeper, status, None if status == FAULT else session)
    return status


def _leave(keeper: Keeper, status: int, on_screen: Session | None = None) -> None:
    """Save first: the terminal may be gone."""
    path = keeper.keep_at_exit()
    with suppress(OSError):
        if on_screen:
            on_screen.hide_secrets()
        how, again = "To go on", pasteable("play", "--resume", path)
        if status == FAULT:
            how, again = "To go on, mend the rules, then", f"{again} --reload"
        complain(f"\nThe game is saved in {path}. {how}:\n  {again}")


def _stops() -> list[signal.Signals]:
    """Ctrl-C, `kill` and a closed window, as far as this system and thread can catch them."""
    if threading.current_thread() is not threading.main_thread():
        return []
    return [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def _ignore_stops() -> None:
    for number in _stops():
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def _stoppable() -> Iterator[None]:
    """The first signal to stop acts as Ctrl-C. Later ones cannot cut the saving short."""

    def stop(*_: object) -> None:
        _ignore_stops()
        raise KeyboardInterrupt

    before = {number: signal.signal(number, stop) for number in _stops()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
