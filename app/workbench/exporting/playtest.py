"""The one game that a playtest site opens on, and the user's files that it needs."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rulewright.codegen.english.figures import Figures
from rulewright.codegen.looks.catalogue import Looks
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.source import Source
from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import BUNDLED_FOLDER, DiskLibrary, bundled_name
from rulewright.links import fingerprints
from rulewright.sheets import print_sheet
from rulewright.titles import title_of
from rulewright.workbench.selection import Selection


@dataclass(frozen=True)
class Playtest:
    """`files` go by their paths below the nearest folder that holds them all."""

    title: str
    rulebook: str
    start: Selection
    files: dict[str, Path]
    texts: list[str]
    fingerprints: list[str]


class _NotingLibrary(DiskLibrary):
    def __init__(self) -> None:
        super().__init__()
        self.read: set[Path] = set()

    def fetch(self, request: Request) -> Source:
        source = super().fetch(request)
        self.read.add(self._paths[source.name])
        return source

    def picture(self, wanted: str, beside: str) -> Path:
        self.read.add(path := super().picture(wanted, beside))
        return path


def playtest_of(
    game: str, variants: Sequence[str], settings: Mapping[str, str], players: int | None
) -> Playtest:
    rules = Rules(library := _NotingLibrary(), game, list(variants), dict(settings))
    figures = Figures(compiled_game(rules), None)
    looks = Looks(figures)
    for row in figures.program.rows:
        with suppress(RulesError):
            looks.face(row)  # which asks for its pictures
    own = {_absolute(p) for p in library.read if not p.resolve().is_relative_to(BUNDLED_FOLDER)}
    root = os.path.commonpath([path.parent for path in own]) if own else ""

    def listed(name: str) -> str:
        path = DiskLibrary().named_file(Request(name))
        return bundled_name(path.resolve()) or _absolute(path).relative_to(root).as_posix()

    start = Selection(
        game=listed(game), variants=[*map(listed, variants)], settings={**settings}, players=players
    )
    files = {path.relative_to(root).as_posix(): path for path in sorted(own)}
    rulebook = print_sheet(rules, "rulebook", "html", players=players).text
    texts, marks = [*figures.game.archive.texts.values()], [*fingerprints(rules).values()]
    return Playtest(title_of(rules), rulebook, start, files, texts, marks)


def _absolute(path: Path) -> Path:
    """A link keeps its own name, which is the one that the rules use."""
    return Path(os.path.normpath(path.absolute()))
