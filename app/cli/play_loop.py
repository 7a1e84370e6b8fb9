"""Running a session so that however it stops, the game is on disk."""

import signal
from contextlib import suppress
from pathlib import Path

from rulewright.cli.errors import FAULT, FINE, INTERRUPTED
from rulewright.cli.outcome import reproducible
from rulewright.cli.signals import handle, handling
from rulewright.dsl.diagnostics import RulesError
from rulewright.play.autosave import Autosave
from rulewright.play.game_in_progress import GameInProgress
from rulewright.terminal.commands import Quit
from rulewright.terminal.screen import Screen
from rulewright.terminal.session import Session, Stuck
from rulewright.terminal.streams import complain
from rulewright.text import pasteable

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP")  # Ctrl-C, `kill` and a closed window


def play_and_save(playing: GameInProgress, home: Path | None) -> int:
    """Play, and give the exit status. A game that ends is saved only if it has a `home`."""
    autosave = Autosave(playing, home)
    session = Session(playing, autosave, Screen())
    status = FINE
    with handling(_STOPS, _stop):
        try:
            try:
                session.run()
            finally:
                # A closed window both ends the input and sends a signal, in either order.
                handle(_STOPS, signal.SIG_IGN)
        except (Quit, EOFError):
            pass
        except KeyboardInterrupt:
            status = INTERRUPTED
        except Stuck:
            status = FAULT
        except RulesError as error:
            raise reproducible(error, pasteable("replay", autosave.save_at_exit())) from None
        except BaseException:
            _leave(autosave, FINE)
            raise
        else:
            if autosave.home:
                complain(f"\nThe game is saved in {autosave.save()}.")
            return FINE
        _leave(autosave, status, None if status == FAULT else session)
    return status


def _leave(autosave: Autosave, status: int, on_screen: Session | None = None) -> None:
    """Save first: the terminal may be gone."""
    path = autosave.save_at_exit()
    with suppress(OSError):
        if on_screen:
            on_screen.hide_secrets()
        how, again = "To go on", pasteable("play", "--resume", path)
        if status == FAULT:
            how, again = "To go on, mend the rules, then", f"{again} --reload"
        complain(f"\nThe game is saved in {path}. {how}:\n  {again}")


def _stop(*_: object) -> None:
    """The first signal acts as Ctrl-C. Later ones cannot cut the saving short."""
    handle(_STOPS, signal.SIG_IGN)
    raise KeyboardInterrupt
