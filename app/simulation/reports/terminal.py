"""A report for the terminal. Users' text is never read as markup."""

import io
from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from rulewright.simulation.reports.page import Page, Section, Trouble
from rulewright.text import harmless

_COMMANDS_SHOWN = 10
_PLAIN_WIDTH = 100


def show(page: Page, console: Console) -> None:
    console.print(_text(page.title, "bold"), *map(_text, page.lines), "", sep="\n")
    sentences = Table.grid(padding=(0, 1))
    for sentence in page.sentences:
        sentences.add_row("-", _text(sentence))
    console.print(sentences)
    if page.listing:
        console.print("", _text(page.listing.rstrip()), sep="\n", soft_wrap=True)
    for section in page.sections:
        for part in _section(section):
            console.print(part)
    if any(section.rows for section in page.sections):
        console.print("", _text(page.method, "dim"), sep="\n")
    for trouble in page.troubles:
        for line in _trouble(trouble):
            console.print(line, soft_wrap=True)  # a command must stay one line, to be pasted


def as_text(page: Page) -> str:
    text = io.StringIO()
    show(page, Console(file=text, width=_PLAIN_WIDTH, color_system=None))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _section(section: Section) -> Iterator[RenderableType]:
    rows = [row for row in section.rows if not row.minor]
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    first, *others = section.headers
    table.add_column(
        _text(f"{section.title}, by {first}" if first else section.title), overflow="fold"
    )
    for header in others:
        table.add_column(_text(header), justify="right", overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row.cells), style="bold" if row.clear else None)
    yield from ("", table)
    hidden = len(section.rows) - len(rows)
    rest = f"{section.rest}: {hidden:,} more, in the HTML report." if hidden else ""
    if note := f"{section.note} {rest}".strip():
        yield _text(note, "dim")


def _trouble(trouble: Trouble) -> Iterator[Text]:
    yield from (Text(), _text(trouble.title, "bold"))
    for message in trouble.messages:
        yield _text(f"{message}\n")
    yield Text("To see one again:")
    for setback in trouble.setbacks[:_COMMANDS_SHOWN]:
        yield _text(f"  {setback.command}")
    if trouble.count > _COMMANDS_SHOWN:
        yield Text(f"  For the other {trouble.count - _COMMANDS_SHOWN:,}, add `-o games.csv`.")


def _text(text: str, style: str = "") -> Text:
    return Text(harmless(text), style)
