"""The printed text that goes with a piece, an option or a line of the log."""

import re
from functools import cached_property
from itertools import takewhile
from textwrap import dedent

from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.wording import capitalised
from rulewright.play.printed_text import PrintedText
from rulewright.workbench.messages import Json

_LINES_AROUND = 8


class Notes(PrintedText):
    @cached_property
    def abilities(self) -> dict[str, list[tuple[str, str]]]:
        """For each row, its events and what it does at each."""
        found: dict[str, list[tuple[str, str]]] = {}
        for path, ability in self._declared["ability"].items():
            row, _, event = path.partition(".")
            if text := self._prose(ability):
                found.setdefault(row, []).append((capitalised(spoken(event)), text))
        return found

    @cached_property
    def told_by_abilities(self) -> set[str]:
        """Each `row.attribute` that the text of that row's abilities fills in."""
        return {
            cell
            for path, ability in self._declared["ability"].items()
            for prose in re.findall(r"^\s*>.*", block_at(ability.span), re.MULTILINE)
            for cell in re.findall(r"\{(\w+\.\w+)\}", prose)
            if cell.partition(".")[0] == path.partition(".")[0]
        }

    @cached_property
    def variant_titles(self) -> dict[str, str]:
        return {unit.name: unit.title for unit in self._compiled.ruleset.variants}

    def cause(self, entry: LogEntry, *, with_source: bool) -> Json:
        """What the rulebook says of the entry's step, and of the rule around it."""
        words = entry.rule.split(".")
        paths = (".".join(words[:length]) for length in range(1, len(words) + 1))
        found: Json = {
            "rule": entry.rule,
            "variant": self.variant_titles.get(entry.variant or ""),
            "prose": [text for path in paths if (text := self.about(path))],
        }
        if with_source:
            lines = self._compiled.archive.texts.get(entry.file, "").split("\n")
            first = max(1, entry.line - _LINES_AROUND)
            shown = lines[first - 1 : entry.line + _LINES_AROUND]
            found["source"] = {"file": entry.file, "line": entry.line, "first": first}
            found["source"]["lines"] = shown
        return found


def block_at(span: Span) -> str:
    """The line of a declaration and all that is indented under it, as its author wrote them."""
    first, *rest = span.source.lines[span.line - 1 :]
    depth = len(first) - len(first.lstrip())
    body = takewhile(lambda line: not line[: depth + 1].strip(), rest)
    return dedent("\n".join([first, *body])).rstrip()
