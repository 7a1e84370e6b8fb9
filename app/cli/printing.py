"""`rulewright print` and `rulewright graph`."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from rulewright import sheets
from rulewright.cli.errors import Failure
from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Players, Set, With
from rulewright.codegen.kit.order import BACKS
from rulewright.codegen.printing.errors import PrintError
from rulewright.dsl.diagnostics import series
from rulewright.errors import UsageError
from rulewright.terminal.streams import complain, say

_SHEET_ENDINGS = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}
_GRAPH_ENDINGS = {
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
    ".svg": "svg",
}

Output = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="FILE", help="Where to write. Its ending sets the format."
    ),
]


def _one_of(name: str, known: tuple[str, ...], purpose: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, metavar="|".join(known), help=purpose)
    return option


def print_sheet(
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    sheet: Annotated[str, _one_of("--sheet", sheets.SHEETS, "What to print.")] = "rulebook",
    output: Output = None,
    format_: Annotated[
        str | None, _one_of("--format", sheets.FORMATS, "The format, whatever the file's ending.")
    ] = None,
    paper: Annotated[str, _one_of("--paper", sheets.PAPERS, "The size of the page.")] = "a4",
    templates: Annotated[
        Path | None,
        typer.Option(
            "--templates", metavar="DIR", help="Your own templates, to hide the usual ones."
        ),
    ] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Print what the logic says, in place of the prose.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="KIND", help="Of a kit, just this kind, row or board."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option("--since", metavar="OLD", help="Of a kit, just what those rules lacked."),
    ] = None,
    backs: Annotated[
        str, _one_of("--backs", BACKS, "The edge on which the printer flips a kit's pages.")
    ] = "long",
    bleed: Annotated[
        float, typer.Option("--bleed", metavar="MM", help="Colour beyond each cut of a kit.")
    ] = 0,
    low_ink: Annotated[bool, typer.Option("--low-ink", help="A kit on white grounds.")] = False,
    site: Annotated[
        str | None,
        typer.Option("--site", metavar="ADDRESS", help="Give the changes a QR code for that site."),
    ] = None,
) -> None:
    """Print a rulebook, an aid, tonight's changes, cards, a score pad or a whole kit."""
    is_folder = sheet == "kit" and output is not None and (output.is_dir() or not output.suffix)
    chosen = _format(format_ or "png" * is_folder, output, _SHEET_ENDINGS)
    if chosen == "png" and output is None:
        raise UsageError("PNG files need a folder. Add `-o faces`.")
    if chosen == "pdf" and output is None and sys.stdout.isatty():
        raise UsageError("A PDF needs a file. Add `-o rules.pdf`.")
    rules = load_rules(game, variants, settings, players)
    old = load_rules(since, warn=False) if since else None
    _deliver(
        lambda: sheets.print_sheet(
            rules,
            sheet,
            chosen,
            players=players,
            paper=paper.lower(),
            templates=templates,
            literal=literal,
            only=[name.strip() for names in only or () for name in names.split(",")],
            since=old,
            backs=backs.lower(),
            bleed=bleed,
            low_ink=low_ink,
            site=site,
        ),
        output,
        is_text=chosen != "pdf",
    )


def graph(
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    output: Output = None,
    format_: Annotated[
        str | None,
        _one_of("--format", sheets.GRAPH_FORMATS, "The format, whatever the file's ending."),
    ] = None,
) -> None:
    """Draw the phases, steps and triggers, with house rules highlighted."""
    chosen = _format(format_, output, _GRAPH_ENDINGS)
    rules = load_rules(game, variants, settings, players)
    _deliver(lambda: sheets.draw_graph(rules, chosen, players=players), output, is_text=True)


def _format(asked: str | None, output: Path | None, endings: Mapping[str, str]) -> str:
    if asked or output is None:
        return (asked or next(iter(endings.values()))).lower()
    if output.suffix.lower() not in endings:
        usual = {format_: ending for ending, format_ in reversed(list(endings.items()))}
        listed = series(sorted(usual.values()), "or")
        raise UsageError(f"The format of {output} is unclear. End its name in {listed}.")
    return endings[output.suffix.lower()]


def _deliver(make: Callable[[], sheets.Sheet], output: Path | None, *, is_text: bool) -> None:
    try:
        made = make()
    except ValueError as error:
        raise UsageError(error) from None
    except PrintError as error:
        raise Failure(f"error: {error}") from None
    for warning in made.warnings:
        complain(f"{warning}\n")
    if output is None and is_text:
        say(made.text.removesuffix("\n"))
    elif output is None:
        sys.stdout.buffer.write(made.data)
    else:
        try:
            made.save(output)
        except OSError as error:
            raise Failure(f"error: {output} cannot be written: {error.strerror}.") from None
        complain(f"Wrote {output}.")
