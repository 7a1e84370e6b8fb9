"""Reading a game and its variants, with all that they include, in the order they apply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import Diagnostic, RulesError, fault
from rulewright.dsl.encoding import doubts
from rulewright.dsl.report import Report
from rulewright.dsl.source import NOWHERE, Source, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.parser import parse_file
from rulewright.dsl.syntax.pasting import as_meant, swallowed_lines
from rulewright.dsl.tables.reading import TableReader


@dataclass(frozen=True)
class Request:
    """A file that is wanted.

    `beside` names the source that asks, and is empty for the user. An `included` file is given by
    its path from that source; anything else is a game or variant, by name or by path. Of a
    workbook, one `sheet` is wanted, or else its first.
    """

    wanted: str
    beside: str = ""
    included: bool = False
    sheet: str = ""


class Library(Protocol):
    """Where texts come from. The compiler itself opens no file."""

    def fetch(self, request: Request) -> Source:
        """A new `Source` whose name is the same each time for one file, or a `RulesError`."""


@dataclass(eq=False)
class Unit:
    """A game or a variant, its includes spliced in. `beneath` names the variants it builds on."""

    header: tree.Header
    items: tuple[tree.Node, ...]
    beneath: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.header.name

    @property
    def title(self) -> str:
        return self.header.title

    @property
    def notes(self) -> list[tree.Note]:
        """Prose and assumptions that stand outside every declaration."""
        return [item for item in self.items if isinstance(item, tree.Note)]

    def remarks(self, role: str) -> list[str]:
        return [i.text for i in self.items if isinstance(i, tree.Remark) and i.role == role]


def load_units(library: Library, game: str, variants: Sequence[str], found: Report) -> list[Unit]:
    """The game, then each variant after those that it is `of` or comes `with`.

    Syntax mistakes gather in `found`, and the lines that have them are left out.
    """
    loader = _Loader(library, found)
    asked = [loader.unit(Request(wanted), NOWHERE) for wanted in (game, *variants)]
    for unit in asked[1:]:
        if unit.header.base is None:
            message = f"`{unit.name}` is a whole game, so it cannot be laid over another."
            raise fault("game-as-variant", message, unit.header.span)
    for unit in asked:
        loader.stack_up(unit, ())
    tables = TableReader(found)
    for unit in loader.stack:
        beneath = [item for u in loader.stack if u.name in unit.beneath for item in u.items]
        unit.items = tables.with_rows(unit.items, beneath)
    return loader.stack


class _Loader:
    def __init__(self, library: Library, found: Report) -> None:
        self.found = found
        self.library = library
        self.units: dict[str, Unit] = {}
        self.stack: list[Unit] = []
        self.files_read = 0

    def unit(self, request: Request, span: Span) -> Unit:
        source = self._fetch(request, span)
        for known in self.units.values():
            if known.header.span.source.name == source.name:
                return known
        items = self._parse(source)
        header = next((item for item in items if isinstance(item, tree.Header)), None)
        if header is None:
            raise fault(
                "no-header",
                "This file does not say what it is.",
                source.span(),
                "Start it with `variant NAME of GAME`, or with `game NAME for 2 to 4 players`.",
            )
        if twin := self.units.get(header.name):
            message = f"Two different files are both called `{header.name}`."
            related = [("the other one", twin.header.span)]
            raise fault("header-twice", message, header.span, "Rename one of them.", related)
        source.variant = header.name if header.base else None
        rest = [item for item in items if item is not header]
        self.units[header.name] = Unit(header, tuple(self._expand(rest, [source], set())))
        return self.units[header.name]

    def stack_up(self, unit: Unit, above: tuple[Unit, ...]) -> None:
        if unit in self.stack:
            return
        header = unit.header
        if unit in above:
            raise fault("variant-cycle", f"`{unit.name}` builds on itself.", header.span)
        if header.base is None and self.stack:
            asker = above[-1].header if above else header
            message = f"`{asker.name}` is a variant of `{unit.name}`, not `{self.stack[0].name}`."
            raise fault("other-game", message, asker.span)
        for needed in filter(None, (header.base, *header.bundle)):
            request = Request(needed.name, header.span.source.name)
            lower = self.units.get(needed.name) or self.unit(request, needed.span)
            self.stack_up(lower, (*above, unit))
            unit.beneath |= {lower.name, *lower.beneath}
        self.stack.append(unit)

    def _expand(
        self, items: Sequence[tree.Node], within: list[Source], seen: set[str]
    ) -> Iterator[tree.Node]:
        problems: list[Diagnostic] = []
        for item in items:
            try:
                if isinstance(item, tree.Header):
                    message = "A game or variant has one `game` or `variant` line."
                    raise fault("second-header", message, item.span)
                if isinstance(item, tree.Include):
                    yield from self._include(item, within, seen)
                elif isinstance(item, tree.Edit) and item.new:
                    yield item.replaced(new=self._with_table(item.new))
                else:
                    yield self._with_table(item)
            except RulesError as error:
                problems += error.diagnostics
        if problems:
            raise RulesError(problems)

    def _include(
        self, item: tree.Include, within: list[Source], seen: set[str]
    ) -> Iterator[tree.Node]:
        source = self._beside(item.path, item.span)
        if any(source.name == outer.name for outer in within):
            raise fault("include-cycle", f"{item.path} ends up including itself.", item.span)
        if source.name not in seen:
            seen.add(source.name)
            yield from self._expand(self._parse(source), [*within, source], seen)

    def _parse(self, source: Source) -> list[tree.Node]:
        if not (source.literal or source.in_an_editor):
            source.text = as_meant(source)
        parsed = parse_file(source)
        self.found.warnings += [*doubts(source, is_table=False), *swallowed_lines(source)]
        self.found.unread_lines += parsed.problems
        self.found.lost_words |= parsed.lost_words
        return parsed.items

    def _with_table(self, node: tree.Node) -> tree.Node:
        if not isinstance(node, tree.Pieces) or node.file is None:
            return node
        source = self._beside(node.file.name, node.file.span, node.sheet)
        self.found.warnings += doubts(source, is_table=True)
        return node.replaced(source=source)

    def _beside(self, path: str, span: Span, sheet: str = "") -> Source:
        source = self._fetch(Request(path, span.source.name, included=True, sheet=sheet), span)
        source.variant = span.variant
        return source

    def _fetch(self, request: Request, span: Span) -> Source:
        self.files_read += 1
        if self.files_read > limits.FILES:
            raise fault("too-many-files", f"The rules read over {limits.FILES} files.", span)
        try:
            return self.library.fetch(request)
        except RulesError as error:
            raise RulesError(replace(d, span=span) for d in error.diagnostics) from None
