"""What is put on the screen for a seat, and how much of it that seat has already read."""

from collections.abc import Collection, Sequence

from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Decision, Game, compiled_game
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.pictures import PictureView
from rulewright.play.game_in_progress import shown_log
from rulewright.play.outcome import verdict
from rulewright.play.seats import ONLOOKER
from rulewright.terminal.menu import Menu
from rulewright.terminal.palette import Palette
from rulewright.terminal.pictures import pictures
from rulewright.terminal.score_table import score_table
from rulewright.terminal.screen import Screen, hanging
from rulewright.terminal.squares import places_of
from rulewright.terminal.tableau import Tableau
from rulewright.titles import heading, name_of

_RECALLED = 12  # log entries shown again when a saved game goes on


class Display:
    def __init__(self, game: Game, screen: Screen) -> None:
        self._game, self._screen = game, screen
        self._palette = Palette(game.names)
        self._read: dict[int, int] = {}
        self._last_asked: tuple[int, str, int] | None = None
        self._drawn: dict[str, PictureView] = {}
        self._taken_back: int | None = None

    def opening(self, people: Sequence[int]) -> None:
        game = self._game
        title, *notices = heading(game.rules)
        self._screen.show(Text(title, "bold"), *notices)
        seats = [n if s in people else f"{n} (bot)" for s, n in enumerate(game.names, 1)]
        self._screen.show(self._palette.tinted(f"At the table: {series(seats)}."))
        if people and not game.over:
            self._screen.show("Answer with a number or a name. `help` lists the commands.")
        for seat in (ONLOOKER, *people) if game.answers else ():
            self._read[seat] = max(0, len(shown_log(self._game, seat)) - _RECALLED)

    def turn(self, decision: Decision, menu: Menu) -> None:
        """The whole table starts a turn. Within one, only a picture that matters is drawn again."""
        game, seat = self._game, decision.player
        view, answers = game.view(seat), game.answers
        last, self._palette = self._last_asked, Palette.of(view)
        same_turn = (
            last is not None
            and last[:2] == (seat, view.phase)
            and all(answer[0] == seat for answer in answers[last[2] :])
            and not decision.sealed
        )
        self._last_asked = (seat, view.phase, len(answers))
        if self._taken_back == seat:
            self._taken_back = None
            self._screen.show("Your last answer is taken back.")
        self.news(seat)
        if not same_turn:
            self.table(seat, decision.options)
        elif changed := [
            picture
            for name, picture in view.pictures.items()
            if picture != self._drawn.get(name) or places_of(decision.options, picture)
        ]:
            *drawn, _ = "", *pictures(changed, self._palette, self._width, decision.options)
            self._screen.show(*drawn)
            self._drawn = view.pictures
        self.question(decision, menu)

    def question(self, decision: Decision, menu: Menu) -> None:
        prompt = self._palette.tinted(decision.prompt)
        prompt.stylize("bold")
        if decision.sealed:
            prompt.append(" Everyone chooses in secret.", "dim")
        self._screen.show("", prompt, menu.shown(self._palette, self._width))

    def table(self, seat: int, offered: Collection[str] = (), *, whole: bool = False) -> None:
        game, view = self._game, self._game.view(seat)
        self._palette = Palette.of(view)
        graph = compiled_game(game.rules).graph(game.players)
        phases = {phase.name: phase.label for phase in graph.phases}
        title = self._palette.name(seat) if seat else Text("The table")
        title += " · the end" if view.over else f" · {phases[view.phase]}"
        self._screen.show("", Rule(Text.assemble("── ", title), align="left", style="dim"))
        for part in pictures(view.pictures.values(), self._palette, self._width, offered):
            self._screen.show(part)
        self._screen.show(*Tableau(view, whole=whole).parts())
        self._drawn = view.pictures

    def news(self, seat: int) -> bool:
        """Show what has happened since the seat last looked, and say whether there was anything."""
        entries = shown_log(self._game, seat)
        fresh, self._read[seat] = entries[self._read.get(seat, 0) :], len(entries)
        if fresh:
            self._screen.show("", self._listed(fresh))
        return bool(fresh)

    def log(self, seat: int, last: int | None) -> None:
        entries = shown_log(self._game, seat)
        self._screen.page(self._listed(entries if last is None else entries[-last:]))

    def before_answer(self) -> None:
        """At the end, everyone reads together what followed the last answer that a person gave."""
        self._read[ONLOOKER] = len(shown_log(self._game, ONLOOKER))

    def share_reading(self, reader: int | None, other: int) -> None:
        """With no secrets, what one person has read on the screen, so has the other."""
        if reader:
            self._read[other] = self._read.get(reader, 0)

    def rewind(self, seat: int | None) -> None:
        self._read = {s: min(read, len(shown_log(self._game, s))) for s, read in self._read.items()}
        self._last_asked, self._taken_back = None, seat

    def pass_to(self, seat: int) -> None:
        self._last_asked = None
        self._screen.show("", Text.assemble("Pass the keyboard to ", self._palette.name(seat), "."))

    def ending(self, seat: int) -> None:
        self.news(seat)
        self.table(seat)
        self._screen.show("", *map(self._palette.tinted, score_table(self._game)), "")
        self._screen.show(self._palette.tinted(verdict(self._game)))

    @property
    def _width(self) -> int:
        return self._screen.width

    def _listed(self, entries: Sequence[LogEntry]) -> RenderableType:
        rows = []
        for entry in entries:
            text = self._palette.tinted(entry.text)
            if entry.event == "phase":
                text.stylize("bold")
            if entry.variant not in (None, name_of(self._game.rules)):
                text.append(f" [{entry.variant}]", "dim")
            rows.append((Text(" •", "dim"), text))
        return hanging(*rows)
