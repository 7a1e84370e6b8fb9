"""Printed sheets and flow diagrams. What makes them is imported only when one is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rulewright.codegen.kit.order import BACKS, MOST_BLEED, Order
from rulewright.dsl.diagnostics import Diagnostic, series
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.links import Site, link_to, qr_code
from rulewright.storage import PathLike, write_atomically

SHEETS = ("rulebook", "summary", "changes", "cards", "scorepad", "kit")
FORMATS = ("md", "html", "pdf")
PAPERS = ("a4", "letter")
GRAPH_FORMATS = ("mermaid", "dot", "svg")


@dataclass(frozen=True)
class Sheet:
    """A finished file, or for a kit as PNG, the `files` of a folder, by their paths in it.

    `warnings` tell of what was left out or cut short, and of characters that no font has.
    """

    data: bytes
    warnings: tuple[Diagnostic, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict, hash=False)

    @property
    def text(self) -> str:
        """The file as text, for every format but PDF."""
        return self.data.decode()

    def save(self, path: PathLike) -> None:
        """Write the file, or on an `OSError` leave an existing one whole."""
        if not self.files:
            write_atomically(path, self.data)
        for name, data in self.files.items():
            Path(path, name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(Path(path, name), data)


def print_sheet(
    rules: Rules,
    sheet: str = "rulebook",
    format: str = "md",
    *,
    players: int | None = None,
    paper: str = "a4",
    templates: PathLike | None = None,
    literal: bool = False,
    only: Sequence[str] | str = (),
    since: Rules | None = None,
    backs: str = "long",
    bleed: float = 0,
    low_ink: bool = False,
    site: str | Site | None = None,
) -> Sheet:
    """One sheet, for that many players or else for all. A faulty template is a `PrintError`.

    If `literal`, it has what the logic says in place of the authors' prose. The keywords after
    that are for a kit, which can also be `png`. A faulty look stops a kit with a `RulesError`.
    With the address of a `site`, the changes carry a link that opens them there, as a QR code.
    """
    from rulewright.codegen.printing.book import Book
    from rulewright.codegen.printing.sheets import make, make_kit

    _require("sheet", sheet, SHEETS)
    order = Order((only,) if isinstance(only, str) else tuple(only), backs, bleed, low_ink)
    if sheet != "kit" and (order != Order() or since or format == "png"):
        raise ValueError("Only a kit has parts, backs, bleed, low ink or PNG. Add `--sheet kit`.")
    _require("format", format, (*FORMATS, "png") if sheet == "kit" else FORMATS)
    _require("way to print backs", backs, BACKS)
    if not 0 <= bleed <= MOST_BLEED:
        raise ValueError(f"Bleed is from 0 to {MOST_BLEED} millimetres.")
    _require("paper", paper, PAPERS)
    if templates is not None and not Path(templates).is_dir():
        raise ValueError(f"There is no folder of templates called {templates}.")
    folder = None if templates is None else Path(templates)
    book = Book(rules, players, literal)
    if site is not None:
        if sheet != "changes":
            raise ValueError("Only the changes carry a link to a site. Add `--sheet changes`.")
        address = link_to(rules, Site(site) if isinstance(site, str) else site)
        book.link = {"address": address, "code": "" if format == "md" else qr_code(address)}
    if sheet != "kit":
        return Sheet(*make(book, sheet, format, paper, folder))
    old = Book(since, players if players in since.players else None, literal) if since else None
    return Sheet(*make_kit(book, old, order, format, paper, folder))


def draw_graph(rules: Rules, format: str = "mermaid", *, players: int | None = None) -> Sheet:
    """The phases, steps and triggers, with the variants' edits highlighted."""
    from rulewright.codegen.diagram.flow import outline, svg, text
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
