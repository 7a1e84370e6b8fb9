"""The rules that the page has put together, with the editor's text standing in for its file."""

import re
from pathlib import Path

from pydantic import Field

from rulewright.dsl.encoding import decode
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.typography import plain_signs
from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import DiskLibrary
from rulewright.workbench.messages import Message

_HEADER = re.compile(r'^(game|variant)[ \t]+(\w+)(?:[ \t]+"(.*?)")?(?:\s+of\s+(\w+|".*?"))?', re.M)


def header_of(text: str) -> tuple[str, str, str, str]:
    """`game`, `variant` or nothing; the name; the title; and what it is `of`. It never fails."""
    match = _HEADER.search(plain_signs(text))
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

    def load(self) -> Rules:
        draft = self.draft
        sort = header_of(draft.text)[0] if draft else ""
        if draft and sort == "game":
            return Rules(_DraftLibrary(draft), draft.name, self.variants, self.settings)
        if not sort:
            rules = Rules(_DraftLibrary(draft), self.game, self.variants, self.settings)
            if not draft or draft.name in compiled_game(rules).archive.texts:
                return rules
        assert draft
        return Rules(_DraftLibrary(draft), self.game, [*self.variants, draft.name], self.settings)


class _DraftLibrary(DiskLibrary):
    def __init__(self, draft: Draft | None) -> None:
        super().__init__()
        self._draft = draft

    def fetch(self, request: Request) -> Source:
        draft = self._draft
        if draft and request == Request(draft.name):
            name = self._name(Path(draft.name))
        else:
            source = super().fetch(request)
            if not draft or self._paths[source.name].resolve() != Path(draft.name).resolve():
                return source
            name = source.name
        return Source(name, decode(draft.text.encode(), name))
