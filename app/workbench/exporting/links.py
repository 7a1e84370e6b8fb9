"""A house rule in a link. It may be a stranger's, so it can read only what is public."""

from collections.abc import Collection
from pathlib import Path

from pydantic import Field

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Rules
from rulewright.library import BUNDLED_FOLDER
from rulewright.links import link_to
from rulewright.sheets import print_sheet
from rulewright.titles import title_of
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.printing import OnSite
from rulewright.workbench.selection import Draft, DraftLibrary, Selection

_NAME = "the link.rules"


class Linked(Message):
    """`text` is a variant, which is laid over the others."""

    game: str
    variants: list[str] = Field(max_length=50)
    settings: dict[str, str]
    text: str = Field(max_length=100_000)


class Sharing(Message):
    selection: Selection
    site: OnSite


def link_for(sharing: Sharing) -> str:
    try:
        return link_to(sharing.selection.load(), sharing.site.site())
    except ValueError as error:
        raise Refusal(422, str(error)) from None


class _PublicLibrary(DraftLibrary):
    def __init__(self, text: str, shipped: Collection[str]) -> None:
        super().__init__(Draft(name=_NAME, text=text))
        self._public = {Path(name).resolve() for name in shipped}

    def named_file(self, request: Request) -> Path:
        return self._if_public(super().named_file(request), request)

    def _included(self, request: Request) -> Path:
        return self._if_public(super()._included(request), request)

    def _if_public(self, path: Path, request: Request) -> Path:
        if path.resolve() in self._public or path.resolve().is_relative_to(BUNDLED_FOLDER):
            return path
        message = f"A link cannot use {request.wanted}, which is not part of this site."
        raise fault("outside-folder", message)


def changes_in(linked: Linked, shipped: Collection[str]) -> Json:
    variants = [*linked.variants, *[_NAME] * bool(linked.text)]
    rules = Rules(_PublicLibrary(linked.text, shipped), linked.game, variants, linked.settings)
    return {"title": title_of(rules), "html": print_sheet(rules, "changes", "html").text}
