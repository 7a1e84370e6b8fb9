"""Printed sheets and flow diagrams. What makes them is imported only when one is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewright.dsl.diagnostics import Diagnostic, series
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.storage import PathLike, write_atomically

SHEETS = ("rulebook", "summary", "changes", "cards", "scorepad")
FORMATS = ("md", "html", "pdf")
PAPERS = ("a4", "letter")
GRAPH_FORMATS = ("mermaid", "dot", "svg")


@dataclass(frozen=True)
class Sheet:
    """A finished file. `warnings` tell of examples left out, and of characters that no font has."""

    data: bytes
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def text(self) -> str:
        """The file as text, for every format but PDF."""
        return self.data.decode()

    def save(self, path: PathLike) -> None:
        """Write the file, or on an `OSError` leave an existing one whole."""
        write_atomically(path, self.data)


def print_sheet(
    rules: Rules,
    sheet: str = "rulebook",
    format: str = "md",
    *,
    players: int | None = None,
    paper: str = "a4",
    templates: PathLike | None = None,
    literal: bool = False,
) -> Sheet:
    """One sheet, for that many players or else for all. A faulty template is a `PrintError`.

    If `literal`, it has what the logic says in place of the authors' prose.
    """
    from rulewright.codegen.printing.book import Book
    from rulewright.codegen.printing.sheets import make

    _require("sheet", sheet, SHEETS)
    _require("format", format, FORMATS)
    _require("paper", paper, PAPERS)
    if templates is not None and not Path(templates).is_dir():
        raise ValueError(f"There is no folder of templates called {templates}.")
    folder = None if templates is None else Path(templates)
    return Sheet(*make(Book(rules, players, literal), sheet, format, paper, folder))


def draw_graph(rules: Rules, format: str = "mermaid", *, players: int | None = None) -> Sheet:
    """The phases, steps and triggers, with the variants' edits highlighted."""
    from rulewright.codegen.diagram import outline, svg, text
    from rulewright.codegen.english.figures import Figures
    from rulewright.codegen.english.flow import Flow

    _require("format", format, GRAPH_FORMATS)
    drawn = outline.outline_of(Flow(Figures(compiled_game(rules), players)))
    if format == "svg":
        return Sheet(svg.turn_flow(drawn).encode())
    return Sheet((text.dot if format == "dot" else text.mermaid)(drawn).encode())


def _require(what: str, given: str, known: Sequence[str]) -> None:
    if given not in known:
        raise ValueError(f"There is no {what} called `{given}`. Choose {series(known, 'or')}.")
