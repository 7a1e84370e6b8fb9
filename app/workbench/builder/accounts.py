"""What each block of a house rule does, in English made from its logic alone."""

from collections.abc import Sequence

from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line
from rulewright.codegen.printing.entries import entry
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.workbench.builder.blocks import Block
from rulewright.workbench.messages import Json


class Accounts:
    """`file` is the name of the source that the blocks are from."""

    def __init__(self, rules: Rules, file: str) -> None:
        self._book, self._ruleset = Book(rules, None, literal=True), compiled_game(rules).ruleset
        self._file = file

    def of(self, block: Block) -> list[Json]:
        """Lines, each with its `text` and the `lines` under it."""
        told: list[Json] = []
        for change in self._ruleset.changes:
            edit, span = change.edit, change.edit.span
            if span.source.name != self._file or not block.first <= span.line <= block.last:
                continue
            if found := entry(self._book, edit.category, edit.path):
                lines = [Line(found.position)] * bool(found.position) + found.lines
                is_titled = edit.category not in ("trigger", "forbid", "allow", "state", "zone")
                told += _plain([Line(title=found.title, lines=lines)] if is_titled else lines)
            elif change.now is None and change.was:
                name = f"“{edit.path.rpartition('.')[2].replace('_', ' ')}”"
                told.append({"text": f"{name.capitalize()} is left out.", "lines": []})
            elif change.now:
                told.append({"text": "As things are set, this can never apply.", "lines": []})
        return told


def _plain(lines: Sequence[Line]) -> list[Json]:
    told = []
    for line in lines:
        text, inner = (
            f"{line.title}: {line.text}".strip(": ") if line.title else line.text,
            _plain(line.lines),
        )
        if not line.text and len(inner) == 1:
            told.append(inner[0] | {"text": f"{text}: {inner[0]['text']}".strip(": ")})
        else:
            told.append({"text": text, "lines": inner})
    return told
