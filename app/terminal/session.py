"""A game at the terminal: people and bots answer in turn until the game ends or they stop."""

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.game import Decision
from rulewright.play.autosave import Autosave
from rulewright.play.game_in_progress import GameInProgress
from rulewright.play.seats import ONLOOKER
from rulewright.terminal.commands import Commands, Undone
from rulewright.terminal.display import Display
from rulewright.terminal.menu import Entry, Menu
from rulewright.terminal.screen import Screen
from rulewright.terminal.streams import complain
from rulewright.text import pasteable


class Stuck(Exception):
    """A fault in the rules, already reported, that no person at the table can play around."""


class Session:
    """The people share the keyboard."""

    def __init__(self, playing: GameInProgress, autosave: Autosave, screen: Screen) -> None:
        self._playing, self._autosave, self._screen = playing, autosave, screen
        self._game, self._people = playing.game, playing.people
        self._display = Display(playing.game, screen)
        self._commands = Commands(playing, self._display, autosave, screen)
        self._at_keyboard: int | None = None
        self._secrets_about = False

    def run(self) -> None:
        """Play to the end. Raises `Quit`, `Stuck`, `EOFError` or `KeyboardInterrupt` to stop."""
        game = self._game
        self._display.opening(self._people)
        while not game.over:
            decision = game.decision
            if self._playing.is_automatic(decision):
                self._answer(decision, self._playing.automatic_answer(decision), by_person=False)
            else:
                self._put_to_person(decision)
        self._display.ending(self._people[0] if len(self._people) == 1 else ONLOOKER)

    def hide_secrets(self) -> None:
        """For when a shared screen is left in mid-game."""
        if self._secrets_about:
            self._screen.wipe()

    def _put_to_person(self, decision: Decision) -> None:
        self._save()
        self._playing.prepare_undo()
        try:
            self._hand_over(decision)
            menu = Menu(decision.options, decision.labels)
            self._display.turn(decision, menu)
            entry = self._read_answer(decision, menu)
        except Undone as undone:
            self._display.rewind(undone.seat)
        else:
            self._display.before_answer()
            self._answer(decision, entry.name, by_person=True)

    def _save(self) -> None:
        if (home := self._autosave.home) and (kept := self._autosave.save()) != home:
            complain(f"{home} has changed or cannot be written. The game now goes to {kept}.")

    def _hand_over(self, decision: Decision) -> None:
        """Until someone has a secret, people take turns at one open screen."""
        last, seat, names = self._at_keyboard, decision.player, self._game.names
        if len(self._people) > 1 and last != seat:
            self._secrets_about |= self._playing.has_secrets()
            if self._secrets_about:
                if last and self._display.news(last):
                    self._pause(f"Press Enter to hide this from {names[seat - 1]}. ", last, last)
                if last:
                    self._at_keyboard = None
                    self._screen.wipe()
                self._display.pass_to(seat)
                self._pause(f"{names[seat - 1]}, press Enter when only you can see. ", None, last)
                self._screen.wipe()
            else:
                self._display.share_reading(last, seat)
        self._at_keyboard = seat

    def _pause(self, prompt: str, reader: int | None, last_mover: int | None) -> None:
        while typed := self._screen.ask(prompt):
            if not self._commands.obey(typed, reader or ONLOOKER, mover=last_mover):
                self._screen.show("Press Enter alone to go on, or type `help`.")

    def _read_answer(self, decision: Decision, menu: Menu) -> Entry:
        """An option's own name comes before a command's, and a command's before a guess."""
        seat = decision.player
        while True:
            typed = self._screen.ask(f"{self._game.names[seat - 1]}> ")
            found = [] if typed.startswith("/") else menu.exactly(typed)
            if not found and self._commands.obey(typed, seat, mover=seat, asked=(decision, menu)):
                continue
            if not found and not typed.startswith("/"):
                found = menu.roughly(typed)
            if len(found) == 1:
                return found[0]
            if found:
                self._screen.show(menu.ambiguity(typed, found))
                continue
            if typed:
                self._screen.show(f"`{typed}` is not an option here. `help` lists the commands.")
            self._display.question(decision, menu)

    def _answer(self, decision: Decision, option: str, *, by_person: bool) -> None:
        try:
            self._game.choose(option, decision.player)
        except RulesError as error:
            before = self._autosave.snapshot("-fault")
            again = pasteable("replay", before, "--then", option)
            complain(f"\n{error}\n\nTo see this fault again:\n  {again}\n")
            if not by_person:
                raise Stuck from None
            complain("That answer was not played. Choose another, or `quit` and mend the rules.")
