"""One game or variant, compiled as far as its mistakes allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rulewright.codegen.printing.book import Book
from rulewright.dsl.checking.checker import Checker
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.report import Report
from rulewright.dsl.variants.loading import load_units
from rulewright.dsl.variants.overlay import overlay
from rulewright.dsl.variants.ruleset import Ruleset
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.lint import lint
from rulewright.lsp.files import BufferLibrary, Buffers


@dataclass
class Knowledge:
    """What is declared, whether or not it is all sound."""

    checker: Checker
    library: BufferLibrary

    @property
    def ruleset(self) -> Ruleset:
        return self.checker.ruleset

    @cached_property
    def beneath(self) -> Ruleset:
        """The rules that a variant's edits apply to. A game has only its own."""
        with suppress(RulesError):
            if self.ruleset.variants:
                return overlay(self.ruleset.units[:-1], {})
        return self.ruleset


class Analysis:
    """Nothing is compiled until it is asked for. Ask only while the library is current."""

    def __init__(self, main: Path, buffers: Buffers, earlier: "Analysis | None" = None) -> None:
        self.main = main
        self.library = BufferLibrary(buffers)
        self._latest: Knowledge | None = earlier._latest if earlier else None
        self._is_known = False

    @cached_property
    def diagnostics(self) -> Sequence[Diagnostic]:
        """Those of `rulewright check`."""
        rules = self._compiled
        if isinstance(rules, RulesError):
            return rules.diagnostics
        return lint(rules, rules.players)

    @property
    def knowledge(self) -> Knowledge | None:
        """If even the first line is broken, what was known before it broke."""
        if not self._is_known:
            self._is_known = True
            with suppress(RulesError, RecursionError):
                ruleset = overlay(load_units(self.library, str(self.main), (), Report()), {})
                self._latest = Knowledge(_TolerantChecker(ruleset), self.library)
        return self._latest

    @cached_property
    def book(self) -> Book | None:
        """Only rules with no mistake can be printed. From then on `knowledge` shares its nodes."""
        with suppress(RulesError):
            return Book(self._compiled) if isinstance(self._compiled, Rules) else None
        return None

    @cached_property
    def _compiled(self) -> Rules | RulesError:
        try:
            rules = Rules(self.library, str(self.main))
        except RulesError as error:
            return error
        self._latest, self._is_known = Knowledge(compiled_game(rules).checker, self.library), True
        return rules


class _TolerantChecker(Checker):
    """The checker carries on after each fault, so all that is sound has its type in the end."""

    def __init__(self, ruleset: Ruleset) -> None:
        with suppress(RulesError):
            super().__init__(ruleset)
