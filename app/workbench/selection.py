"""The rules that the page has put together, with the editor's text standing in for its file."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import Field

from rulewright.api import require_players
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.encoding import decode
from rulewright.dsl.report import Report
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.pasting import as_meant
from rulewright.dsl.syntax.typography import plain_signs
from rulewright.dsl.variants.archive import Archive
from rulewright.dsl.variants.loading import Request, load_units
from rulewright.dsl.variants.overlay import overlay
from rulewright.interpreter.game import Rules, RulesMaker
from rulewright.library import DiskLibrary
from rulewright.workbench.messages import Message

_HEADER = re.compile(r'^(game|variant)[ \t]+(\w+)(?:[ \t]+"(.*?)")?(?:\s+of\s+(\w+|".*?"))?', re.M)


def header_of(text: str) -> tuple[str, str, str, str]:
    """`game`, `variant` or nothing; the name; the title; and what it is `of`. It never fails."""
    match = _HEADER.search(plain_signs(as_meant(Source("", text))))
    sort, name, title, base = match.groups("") if match else ("", "", "", "")
    return sort, name, title or name, base.strip('"')


class Draft(Message):
    name: str
    text: str


class Selection(Message):
    """A `draft` is the game if it says so. Otherwise it is laid over the game, after the rest,
    unless it has no header and the rules include it."""

    game: str
    variants: list[str] = Field(default_factory=list)
    settings: dict[str, str] = Field(default_factory=dict)
    players: int | None = None
    draft: Draft | None = None

    def load(self, *others: Draft, make: RulesMaker = Rules) -> Rules:
        """`others` stand in for their files too, but add nothing to the rules."""
        drafts = (*filter(None, [self.draft]), *others)
        game, *variants = self.stack(*others)
        return make(DraftLibrary(*drafts), game, variants, self.settings)

    def load_for_players(self, make: RulesMaker = Rules) -> Rules:
        """As `load`, but it refuses rules that are not for this number of players."""
        rules = self.load(make=make)
        if self.players is not None:
            require_players(rules, self.players)
        return rules

    def stack(self, *others: Draft) -> list[str]:
        """The game, and then the variants in order."""
        draft, chosen = self.draft, [self.game, *self.variants]
        if draft is None:
            return chosen
        if (sort := header_of(draft.text)[0]) == "game":
            return [draft.name, *self.variants]
        if not sort:
            archive = Archive(DraftLibrary(draft, *others))
            with suppress(RulesError):
                load_units(archive, self.game, self.variants, Report())
            if draft.name in archive.texts:
                return chosen
        return [*chosen, draft.name]

    def strays(self) -> list[str]:
        """The settings that these rules do not have. It names none if the rules cannot be read."""
        (game, *variants), found = self.stack(), Report()
        with suppress(RulesError):
            library = DraftLibrary(*filter(None, [self.draft]))
            known = overlay(load_units(library, game, variants, found), {}).declared["setting"]
            return [n for n in self.settings if n not in known and n not in found.lost_words]
        return []

    def without_strays(self) -> Self:
        strays = self.strays() if self.settings else ()
        settings = {name: value for name, value in self.settings.items() if name not in strays}
        return self.model_copy(update={"settings": settings})


class DraftLibrary(DiskLibrary):
    def __init__(self, *drafts: Draft) -> None:
        super().__init__()
        self._texts = {Path(draft.name).resolve(): draft.text for draft in reversed(drafts)}
        self._drafted = {Request(draft.name) for draft in drafts}

    def fetch(self, request: Request) -> Source:
        if request in self._drafted:
            name = self._name(Path(request.wanted))
        else:
            source = super().fetch(request)
            if self._paths[name := source.name].resolve() not in self._texts:
                return source
        return Source(name, decode(self._texts[self._paths[name].resolve()].encode(), name))


class ServedPictures(DiskLibrary):
    """For rules that came out of a saved game: the pictures that are still in the served folder."""

    def picture(self, wanted: str, beside: str) -> Path:
        self._paths |= {"": Path("rules"), beside: Path(beside)}
        super().picture(beside, "")  # refuses a file of rules that lies anywhere else
        return super().picture(wanted, beside)
