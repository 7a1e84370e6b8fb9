"""The compiler on one screen: load, overlay, check, lower."""

import gc
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from rulewright.dsl.checking.advice.plain_speech import readvised
from rulewright.dsl.checking.checker import Checker
from rulewright.dsl.diagnostics import RulesError, counts_in_words, fault
from rulewright.dsl.displays import Showing
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.lowering.lower import lower, unmet_requirements
from rulewright.dsl.lowering.simplify import Simplifier
from rulewright.dsl.report import one_report
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.parser import parse_value
from rulewright.dsl.typed import Example
from rulewright.dsl.variants.archive import Archive
from rulewright.dsl.variants.loading import Library, load_units
from rulewright.dsl.variants.overlay import overlay

_Product = TypeVar("_Product")
Ingredients = tuple[Library, str, tuple[str, ...], dict[str, str]]


def check(
    library: Library,
    game: str,
    variants: Sequence[str],
    settings: Mapping[str, str],
    focus: Container[str] | None = None,
) -> Checker:
    """All the stages before lowering. `focus` is as a `Checker` takes it."""
    with one_report() as found, _compiling():
        ruleset = overlay(load_units(library, game, variants, found), settings)
        found.failed_edits += ruleset.problems
        ruleset.warnings += found.warnings
        checker = Checker(ruleset, focus)
        found.unread_lines = [readvised(line, checker.program) for line in found.unread_lines]
        if checker.problems:
            raise RulesError(checker.problems)
    return checker


class CompiledGame:
    """A game with its variants and settings, checked. Faults are raised as `RulesError`.

    `game`, `variants` and `settings` are as they were asked for. `players` has the counts that meet
    every `require`, and `unmet` says why the others do not.
    """

    def __init__(
        self,
        library: Library,
        game: str,
        variants: Sequence[str] = (),
        settings: Mapping[str, object] | None = None,
    ) -> None:
        self.archive, self.game, self.variants = Archive(library), game, tuple(variants)
        self.settings = {name: as_rules_text(value) for name, value in (settings or {}).items()}
        self.checker = check(self.archive, game, variants, self.settings)
        self.ruleset, self.program = self.checker.ruleset, self.checker.program
        with _compiling():
            counts = self.ruleset.players
            self.unmet = {n: unmet_requirements(Simplifier(self.program, n, {})) for n in counts}
        self.players = tuple(count for count in counts if not self.unmet[count])
        if not self.players:
            raise RulesError(self.unmet[counts[0]])
        self._graphs: dict[int, Graph] = {}
        self._products: dict[tuple[object, int], Any] = {}
        self._expressions: dict[tuple[str, int], tuple[Expr, int]] = {}
        self.graph()

    def ingredients(self) -> Ingredients:
        """The arguments that compile the same game again, with no need of the disk."""
        return self.archive.sealed(), self.game, self.variants, self.settings

    def graph(self, players: int | None = None) -> Graph:
        """By default for the fewest players. A count that cannot play is a `ValueError`."""
        players = self.players[0] if players is None else players
        if unmet := self.unmet.get(players):
            raise ValueError(" ".join(requirement.message for requirement in unmet))
        if players not in self.players:
            title, counts = self.ruleset.game.title, counts_in_words(self.players)
            raise ValueError(f"{title} is for {counts} players, not {players!r}.")
        if players not in self._graphs:
            with _compiling():
                self._graphs[players] = lower(self.program, players)
        return self._graphs[players]

    def example_graph(self, examples: Sequence[Example]) -> Graph:
        """A graph with an entry for each example. They must agree in players and settings."""
        with _compiling():
            return lower(self.program, examples[0].players, examples)

    def built(self, build: Callable[[Graph], _Product], players: int | None = None) -> _Product:
        """What a back end makes of a graph. It is made once for each number of players."""
        graph = self.graph(players)
        if (build, graph.players) not in self._products:
            self._products[build, graph.players] = build(graph)
        product: _Product = self._products[build, graph.players]
        return product

    def showings(self, players: int) -> list[Showing]:
        """The lines of the displays. One that makes no sense for so many players is left out."""
        simplify, lines = self._simplifier(players), []
        for line in self.program.showings:
            with suppress(RulesError):
                lines.append(line.rewritten(simplify))
        return lines

    def _simplifier(self, players: int) -> Simplifier:
        simplify = Simplifier(self.program, players, {})
        simplify.learn_kinds(self.graph(players).kinds)
        return simplify

    def expression(self, text: str, players: int) -> tuple[Expr, int]:
        """An expression typed by a user, and how many temporaries it takes to evaluate it."""
        if (text, players) not in self._expressions:
            simplify = self._simplifier(players)
            with _compiling():
                written = parse_value(text, Source("expression", text).span(length=len(text)))
                expr = simplify(self.checker.expression(written))
            self._expressions[text, players] = (expr, self.program.temporaries)
        return self._expressions[text, players]


def as_rules_text(value: object) -> str:
    """A Python value as it would be written after `set name =`. A `str` already is."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_rules_text, value))}]"
    return "nothing" if value is None else str(value)


@contextmanager
def _compiling() -> Iterator[None]:
    """Compiling makes many objects and frees few, so the collector would only rescan them."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except RecursionError:
        message = "The rules nest too deeply: a very long chain of defines, `else if`s or options."
        raise fault("too-deep", message, hint="Split the chain, or use a table.") from None
    finally:
        if collecting:
            gc.enable()
