"""The terminal that a game is played at. Text is never read as markup, and is made harmless."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from rulewright.text import harmless

_WIDEST = 100
_ERASE_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_DOT = Text(" · ", "dim")
_TIMES = "\N{MULTIPLICATION SIGN}"
_IN_ASCII = str.maketrans(
    f"{_TIMES}·…•─━│┌┐└┘├┤┬┴┼░→↘↓↙←↖↑↗═║╔╗╚╝╠╣╦╩╬", "x|~*--|+++++++++:>\\v/<\\^/=!+++++++++"
)


class Screen:
    def __init__(self) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False)

    @property
    def width(self) -> int:
        return max(20, min(self._console.width, _WIDEST))

    @property
    def height(self) -> int:
        return self._console.height

    @property
    def interactive(self) -> bool:
        return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()

    def show(self, *things: RenderableType) -> None:
        for thing in things or ("",):
            for line in self._lines(thing):
                self._console.print(Segments(line), crop=False)

    def page(self, thing: RenderableType) -> None:
        """Show something long, a screenful at a time if a person is there."""
        lines, room = self._lines(thing), max(5, self.height - 2)
        for number, line in enumerate(lines):
            pause = self.interactive and number and number % room == 0
            if pause and self.ask("-- Enter for more, or q to stop -- "):
                return
            self._console.print(Segments(line), crop=False)

    def ask(self, prompt: str) -> str:
        """A line of input, trimmed. Raises `EOFError` when there is no more."""
        if not sys.stdin:
            raise EOFError
        if self.interactive:
            _edit_lines_without_history()
        typed = input(harmless(prompt))
        if not self.interactive:
            self.show(typed)
        return typed.strip()

    def wipe(self) -> None:
        """Erase what was shown, the scrollback too, and drop keys that were pressed too early."""
        if self._console.is_dumb_terminal or self._console.legacy_windows:
            self._console.line(self.height * 4)
        elif self._console.is_terminal:
            sys.stdout.write(_ERASE_SCREEN_AND_SCROLLBACK)
            sys.stdout.flush()
        if self.interactive and sys.platform != "win32":
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)

    def _lines(self, thing: RenderableType) -> list[list[Segment]]:
        options = self._console.options.update_width(self.width)
        signs = _IN_ASCII if options.ascii_only else {}
        lines = []
        for line in self._console.render_lines(thing, options, pad=False):
            while line and not line[-1].text.strip():
                line.pop()
            if line:
                line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
            safe = [Segment(harmless(part.text).translate(signs), part.style) for part in line]
            lines.append([*safe, Segment.line()])
        return lines


def hanging(*rows: tuple[RenderableType, RenderableType], gap: int = 1, widest: int = 28) -> Table:
    """Each text wrapped beside its heading."""
    table = Table.grid(padding=(0, gap, 0, 0))
    table.add_column(max_width=widest, overflow="fold")
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


class Facts:
    """Short texts side by side, with a line broken between two of them rather than inside one."""

    def __init__(self, facts: Iterable[Text]) -> None:
        self._facts = list(facts)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        lines: list[Text] = []
        for fact in self._facts:
            if lines and lines[-1].cell_len + _DOT.cell_len + fact.cell_len <= options.max_width:
                lines[-1] = Text.assemble(lines[-1], _DOT, fact)
            else:
                lines.append(fact)
        for line in lines:
            first, *rest = line.wrap(console, options.max_width)
            yield first
            for part in Text(" ").join(map(_trimmed, rest)).wrap(console, options.max_width - 2):
                if part:
                    yield Text("  ") + part


def _trimmed(text: Text) -> Text:
    return text[: len(text.plain.rstrip())]


def times(count: int) -> Text:
    return Text(f" {_TIMES}{count}" if count > 1 else "")


def _edit_lines_without_history() -> None:
    """The up arrow would show one player what another had typed."""
    with suppress(ImportError):
        import readline

        readline.set_auto_history(False)
