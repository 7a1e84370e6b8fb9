"""Looking things up during play: what a piece does, why a question is asked, and the rulebook."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.markdown import Markdown
from rich.padding import Padding
from rich.text import Text

from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.inflection import spoken
from rulewright.interpreter.game import Decision
from rulewright.interpreter.views import PieceView, View
from rulewright.interpreter.words.wording import capitalised
from rulewright.play.appearance import every_piece
from rulewright.play.printed_text import PrintedText
from rulewright.sheets import print_sheet
from rulewright.terminal.menu import Entry, Menu
from rulewright.terminal.screen import hanging
from rulewright.terminal.tableau import lead

if TYPE_CHECKING:
    from rulewright.codegen.printing.book import Book
    from rulewright.codegen.printing.document import Line

_FOR_BROWSERS = re.compile(
    r'^(?:#+ Contents\n.*?(?=^#)|```mermaid\n.*?^```\n|<a id="[^"]*"></a>\n)', re.M | re.S
)


class Reference(PrintedText):
    """It knows the rules, which are public, and of a game only the view that it is handed."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {row.name: at for at, row in enumerate(self._figures.graph.rows)}

    def info(self, view: View, wanted: str, asked: tuple[Decision, Menu] | None) -> RenderableType:
        """About every option, or what `wanted` names: an option, a piece in view, or any row."""
        pieces = [piece for piece in every_piece(view) if piece.row]
        if asked and (entries := _named(asked[1], wanted) if wanted else asked[1].entries):
            told = [(entry, self._option(asked[0], entry, pieces)) for entry in entries]
            cards = [_card(f"{entry.key}  {entry.label}", facts) for entry, facts in told if facts]
            if cards:
                return Group(*cards)
        if not wanted:
            return "There is no more to tell of these. Try `why`, or `info` and a piece's name."
        rows = self._figures.graph.rows
        if found := _named(Menu(list(self._rows), [row.label for row in rows]), wanted, keys=False):
            return Group(*(_card(e.label, self._row(e.name) or [_look_up(e.label)]) for e in found))
        seen = Menu([piece.name for piece in pieces], [piece.label for piece in pieces])
        if found := _named(seen, wanted, keys=False):
            piece = next(piece for piece in pieces if piece.name == found[0].name)
            return _card(piece.label, self._piece(piece) or [_look_up(piece.label)])
        return f"There is nothing printed on `{wanted}`. Try `rules {wanted}`."

    def why(self, decision: Decision) -> RenderableType:
        """The line that asks, what limits it and what led there, each with its printed text."""
        parts: list[RenderableType] = []
        forbids = self._declared["forbid"]
        for number, reason in enumerate(decision.reasons):
            limits = number > 0 and reason.source.startswith(("forbid", "add forbid", "replace f"))
            role = "Limited by" if limits else "As part of" if number else "Asked by"
            source = f", from the variant {reason.variant}" if reason.variant else ""
            parts.append(Text.assemble(f"{role} ", (reason.rule, "bold"), source))
            owner = forbids.get(reason.rule) if limits else self._parts.get(reason.rule)
            prose = self._prose(owner) or self.about(reason.rule.split(".")[0])
            place = Text(f"{reason.file}:{reason.line}: {reason.source}", "dim")
            parts.append(Padding(Group(*filter(None, [prose]), place), (0, 0, 0, 2)))
        parts.append(Text(f"A house rule knows this decision as {decision.path}.", "dim"))
        return Group(*parts)

    def rulebook(self, word: str) -> RenderableType:
        """The printed rules, or with a `word`, the sections that have it."""
        text = self._markdown
        if word:
            sections = re.split(r"^(?=#+ )", text, flags=re.MULTILINE)
            text = "".join(part for part in sections if word.casefold() in part.casefold())
        if not text:
            return f"The rules do not mention `{word}`."
        return Markdown(text, hyperlinks=False)

    @cached_property
    def _markdown(self) -> str:
        """Without its contents, links and diagram, which are of no use in a terminal."""
        text = print_sheet(self._rules, players=self._players).text
        text = _FOR_BROWSERS.sub("", text)
        return re.sub(r"(?<!\\)\[((?:\\.|[^]\\])*)\]\(#[^)]*\)", r"\1", text)

    def _option(self, decision: Decision, entry: Entry, pieces: list[PieceView]) -> list[Text]:
        if written := self._parts.get(f"{decision.path}.{entry.name}"):
            return [Text(prose)] if (prose := self._prose(written)) else []
        alike = [piece for piece in pieces if piece.name == entry.name]
        if len(alike) == 1:
            return self._piece(alike[0])
        # Look-alikes get a number after their row's name, and differ only as their labels say.
        names = (entry.name, re.sub(r"_\d+$", "", entry.name))
        return next((self._row(name) for name in names if name in self._rows), [])

    def _piece(self, piece: PieceView) -> list[Text]:
        states = [
            lead(reading.label, reading.text) + reading.text
            for reading in piece.state.values()
            if reading.value and not reading.quiet
        ]
        return [*self._row(piece.row or ""), *([Text(f"Now: {', '.join(states)}")] * bool(states))]

    def _row(self, name: str) -> list[Text]:
        """Its attributes, but for those that are 0 or blank, and then its abilities."""
        graph, row, printed = self._figures.graph, self._rows[name], []
        for key, cells in graph.printed.items():
            attribute, cell = graph.attributes[key], cells.get(row, NOTHING)
            if cell not in (NOTHING, (), "") and (cell or not attribute.type.is_plain):
                word = self._figures.word(attribute.type, cell)
                label = attribute.label
                printed.append(label if word == "yes" else lead(label, word) + word)
        facts = [Text(" · ".join(printed), "dim")] if printed else []
        for path, ability in self._declared["ability"].items():
            owner, _, event = path.partition(".")
            if owner == name:
                text = self._prose(ability) or self._worded(path)
                facts.append(Text.assemble((f"{capitalised(spoken(event))}: ", "italic"), text))
        return facts

    def _worded(self, ability: str) -> str:
        """One with no prose, as the sheets word it."""
        routine = self._compiled.program.routines[ability]
        return "\n".join(_indented(self._book.procedures.routine(routine)))

    @cached_property
    def _book(self) -> "Book":
        from rulewright.codegen.printing.book import Book  # most games never need it

        return Book(self._rules, self._players)


def _named(menu: Menu, wanted: str, *, keys: bool = True) -> list[Entry]:
    if not keys:
        menu.entries = [entry._replace(key=entry.name) for entry in menu.entries]
    return menu.exactly(wanted) or menu.roughly(wanted)


def _card(title: str, facts: list[Text]) -> RenderableType:
    heading = Text(capitalised(title), "bold")
    return Group(heading, hanging(*(("   ", fact) for fact in facts)))


def _look_up(label: str) -> Text:
    return Text(f"Nothing is printed on it. Try `rules {label}`.", "dim")


def _indented(lines: Sequence["Line"], depth: int = 0) -> Iterator[str]:
    for line in lines:
        if text := f"{line.heading} {line.text}".strip() if line.title else line.text:
            yield "  " * depth + text
        yield from _indented(line.lines, depth + bool(text))
