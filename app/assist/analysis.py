"""One game or variant, compiled as far as its mistakes allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rulewright.assist.files import BufferLibrary, Buffers
from rulewright.codegen.printing.book import Book
from rulewright.dsl.checking.checker import Checker
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.program import Program
from rulewright.dsl.report import Report
from rulewright.dsl.source import Source
from rulewright.dsl.variants.loading import load_units
from rulewright.dsl.variants.overlay import overlay
from rulewright.dsl.variants.ruleset import Ruleset
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.lint import lint


@dataclass
class Knowledge:
    """What is declared, whether or not it is all sound."""

    checker: Checker
    library: BufferLibrary
    main: Path
    beneath_main: tuple[str, ...] = ()

    @property
    def program(self) -> Program:
        return self.checker.program

    def with_text(self, source: Source) -> "Knowledge":
        """What would be known if that file read so."""
        path = self.library.path_of(source)
        if path is None or self.library.sources[path].text == source.text:
            return self
        buffers = {**self.library.buffers, path: source.text}
        return Analysis(self.main, buffers, None, self.beneath_main).knowledge or self

    @cached_property
    def beneath(self) -> Ruleset:
        """The rules that a variant's edits apply to. A game has only its own."""
        with suppress(RulesError):
            if self.program.ruleset.variants:
                return overlay(self.program.ruleset.units[:-1], {})
        return self.program.ruleset


class Analysis:
    """Nothing is compiled until it is asked for. Ask only while the library is current.

    `beneath_main` are a game and variants to lay it over, besides those that it names itself.
    """

    def __init__(
        self,
        main: Path,
        buffers: Buffers,
        earlier: "Analysis | None" = None,
        beneath_main: tuple[str, ...] = (),
    ) -> None:
        self.main, self.beneath_main = main, beneath_main
        self._game, *self._variants = (*beneath_main, str(main))
        self.library = BufferLibrary(buffers)
        self.latest: Knowledge | None = earlier.latest if earlier else None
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
                ruleset = overlay(
                    load_units(self.library, self._game, self._variants, Report()), {}
                )
                self._know(Checker(ruleset, {*map(self.library.name_of, self.library.buffers)}))
        return self.latest

    @cached_property
    def book(self) -> Book | None:
        """Only rules with no mistake can be printed. From then on `knowledge` shares its nodes."""
        with suppress(RulesError):
            return Book(self._compiled) if isinstance(self._compiled, Rules) else None
        return None

    @cached_property
    def _compiled(self) -> Rules | RulesError:
        try:
            rules = Rules(self.library, self._game, self._variants)
        except RulesError as error:
            return error
        self._know(compiled_game(rules).checker)
        return rules

    def _know(self, checker: Checker) -> None:
        self.latest = Knowledge(checker, self.library, self.main, self.beneath_main)
        self._is_known = True
