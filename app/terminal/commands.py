"""What a person can type at any prompt, besides an answer."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from rulewright.interpreter.game import Decision
from rulewright.interpreter.game_state import CannotUndo
from rulewright.interpreter.saves import SaveError
from rulewright.play.autosave import Autosave
from rulewright.play.game_in_progress import GameInProgress
from rulewright.terminal.display import Display
from rulewright.terminal.menu import Menu
from rulewright.terminal.reference import Reference
from rulewright.terminal.screen import Screen, hanging

_HELP = (
    ("2, or a name", "Answer. The start of a name will do, if only one option has it."),
    ("info [NAME]", "What is printed on the options, or on any piece, and what they do."),
    ("table [all]", "The table again. `all` leaves nothing out, and keeps the order of pieces."),
    ("log [N | all]", "The last things that happened."),
    ("hint", "What the search bot would do, knowing only what you know."),
    ("why", "The rule that asks this question."),
    ("rules [WORD]", "The rulebook, or its parts that have the word."),
    ("undo", "Take back your last answer, unless something was revealed or rolled since."),
    ("save [FILE]", "Save the game."),
    ("quit", "Save and stop. So do Ctrl-C and Ctrl-D."),
    ("/save", "A command, even if an option has the same name."),
)
# Each command is the method of that name.
_BARE = ("help", "hint", "why", "undo", "quit")
_WITH_WORDS = ("info", "table", "log", "rules", "save")
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "look": "table"}
_LOG_LINES = 20
_NOT_ASKED = "Nothing is being asked yet. Press Enter to go on."


class Quit(Exception):
    """The person wants to stop."""


class Undone(Exception):
    """The game has gone back to an earlier decision of `seat`."""

    def __init__(self, seat: int | None) -> None:
        self.seat = seat


class _Order(NamedTuple):
    """`reader` may see the screen, and `mover` is whose answer `undo` would take back."""

    rest: str
    reader: int
    mover: int | None
    asked: tuple[Decision, Menu] | None


class Commands:
    def __init__(
        self, playing: GameInProgress, display: Display, autosave: Autosave, screen: Screen
    ) -> None:
        self._playing, self._game, self._autosave = playing, playing.game, autosave
        self._display, self._screen = display, screen

    def obey(
        self,
        typed: str,
        reader: int,
        *,
        mover: int | None,
        asked: tuple[Decision, Menu] | None = None,
    ) -> bool:
        """Carry out a command, or return false if this is none."""
        word, _, rest = typed.removeprefix("/").partition(" ")
        word = _ALIASES.get(word.casefold(), word.casefold())
        if known := word in _WITH_WORDS or (word in _BARE and not rest):
            getattr(self, f"_{word}")(_Order(rest.strip(), reader, mover, asked))
        return known

    @cached_property
    def _reference(self) -> Reference:
        return Reference(self._game.rules, self._game.players)

    def _help(self, _: _Order) -> None:
        rows = ((Text(f"  {command}", "bold"), Text(effect)) for command, effect in _HELP)
        self._screen.show(hanging(*rows, gap=2))

    def _info(self, order: _Order) -> None:
        view = self._game.view(order.reader)
        self._screen.page(self._reference.info(view, order.rest, order.asked))

    def _table(self, order: _Order) -> None:
        offered = order.asked[0].options if order.asked else ()
        self._display.table(order.reader, offered, whole=bool(order.rest))
        if order.asked:
            self._display.question(*order.asked)

    def _log(self, order: _Order) -> None:
        count = order.rest or str(_LOG_LINES)
        if count.casefold() == "all":
            self._display.log(order.reader, None)
        elif count.isdecimal() and len(count) < 10 and int(count):
            self._display.log(order.reader, int(count))
        else:
            self._screen.show("Type `log`, `log 50` or `log all`.")

    def _hint(self, order: _Order) -> None:
        if not order.asked:
            self._screen.show(_NOT_ASKED)
            return
        decision, menu = order.asked
        option = self._playing.hint(decision)
        entry = next(entry for entry in menu.entries if entry.name == option)
        label = "" if entry.label == entry.key else f" ({entry.label})"
        self._screen.show(f"The search bot would choose {entry.key}{label}.")

    def _why(self, order: _Order) -> None:
        if order.asked:
            self._screen.show(self._reference.why(order.asked[0]))
        else:
            self._screen.show(_NOT_ASKED)

    def _rules(self, order: _Order) -> None:
        self._screen.page(self._reference.rulebook(order.rest))

    def _undo(self, order: _Order) -> None:
        try:
            self._playing.undo(order.mover)
        except CannotUndo as refusal:
            self._screen.show(str(refusal))
        else:
            raise Undone(order.mover)

    def _save(self, order: _Order) -> None:
        name = order.rest.strip("\"'")
        try:
            path = (
                self._autosave.save_as(Path(name).expanduser()) if name else self._autosave.save()
            )
        except (SaveError, RuntimeError) as error:
            self._screen.show(str(error))
        else:
            self._screen.show(f"Saved in {path}.")

    def _quit(self, _: _Order) -> None:
        raise Quit
