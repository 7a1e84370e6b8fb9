"""The texts that a ruleset was read from, kept so that it can be read again without the disk."""

from dataclasses import replace

from rulewright.dsl.diagnostics import fault
from rulewright.dsl.source import Source
from rulewright.dsl.variants.loading import Library, Request


class Archive:
    """A library that remembers each answer of the one `behind` it, or with none, only recalls."""

    def __init__(self, behind: Library | None = None) -> None:
        self.behind = behind
        self.literal: bool = getattr(behind, "literal", False)  # see `Source`
        self.texts: dict[str, str] = {}
        self.found: dict[Request, str] = {}

    def fetch(self, request: Request) -> Source:
        name = self.found.get(request)
        if name is None and self.behind:
            source = self.behind.fetch(request)
            name = self.found[request] = source.name
            return replace(source, text=self.texts.setdefault(name, source.text))
        if name is None and not request.beside:
            name = request.wanted
        if name is None or name not in self.texts:
            raise fault("missing-file", f"The text of {request.wanted} is missing.")
        return Source(name, self.texts[name], literal=self.literal)

    def sealed(self) -> "Archive":
        """A copy that only recalls. It also gives any text by its own name."""
        copy = Archive()
        copy.texts, copy.found, copy.literal = self.texts, self.found, self.literal
        return copy
