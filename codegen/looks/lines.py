"""The lines of the looks, by the names that they are for, and the values that need no piece."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from rulewright.codegen.looks import colours
from rulewright.codegen.looks.model import Runs, Sign, in_words
from rulewright.dsl import icons
from rulewright.dsl.diagnostics import Diagnostic, RulesError, closest, fault, suggestion
from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tables, tree

Traits = dict[str, tree.Cell]

IN_BRACES = re.compile(r"(?<!\{)\{([\w.-]+)\}(?!\})")
_MOST_PROBLEMS = 25
_ITEM = re.compile(r'"(?:\\"|[^"])*"|[^,\s][^,]*')


def items_of(cell: tree.Cell) -> list[str]:
    """What stands between its commas. A quoted text keeps its quotes."""
    found = [item.strip() for item in _ITEM.findall(re.sub("[\u201c\u201d]", '"', cell.text))]
    return [] if [item.lower() for item in found] == ["none"] else found


def unquoted(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if re.fullmatch('".*"', text) else text


class Lines:
    """A fault in a look is noted in `problems`, and the piece is drawn as if without that line.

    A look is also for each row whose title is its name.
    """

    def __init__(self, program: Program) -> None:
        self.problems: dict[Diagnostic, None] = {}
        self.by_name: dict[str, Traits] = {}
        self.looks: dict[str, tree.Look] = {}
        self._ruleset = ruleset = program.ruleset
        titled = defaultdict(list)
        for name, row in program.rows.items():
            titled[row.noun.label.casefold()].append(name)
        for typed, look in ruleset.looks.items():
            is_path = all(part.isidentifier() for part in typed.split("."))
            is_named = any(typed in program.declared[c] for c in ("pieces", "kind", "subkind"))
            rows = [] if is_named else titled[typed.casefold()]
            own = typed if is_path else tables.identifier(typed)
            for name in dict.fromkeys([own, *rows] if is_path or not rows else rows):
                self.by_name.setdefault(name, {}).update({c.column: c for c in look.cells})
            self.looks[next(iter(rows), own)] = look

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            self.problems |= dict.fromkeys(error.diagnostics)

    @property
    def has_enough(self) -> bool:
        """A whole column can be wrong, and finding what each cell may have meant is slow."""
        return len(self.problems) >= _MOST_PROBLEMS

    def of(self, *names: str) -> Traits:
        """The first name counts most. `Card.cost` also has the lines of `cost`."""
        found: Traits = {}
        for name in reversed(names):
            found |= self.by_name.get(name.rpartition(".")[2], {}) | self.by_name.get(name, {})
        return found

    def colour(self, cell: tree.Cell | None, text: str | None = None) -> str:
        """`text` is what the cell comes to for one piece, if that is not just what it says."""
        text = unquoted(cell.text) if cell and text is None else text
        if not cell or not text or text.lower() == "none":
            return ""
        if not (found := colours.named(text)) and not self.has_enough:
            hint = suggestion(text, colours.PALETTE, 'Write a code such as "#c0392b", or')
            message = f"There is no colour called `{text}`."
            self.problems[Diagnostic("bad-look", message, cell.span, hint)] = None
        return found

    def icon(self, cell: tree.Cell | None, text: str | None = None) -> str:
        text = unquoted(cell.text) if cell and text is None else text
        name = re.sub(r"[\s_]+", "-", (text or "").strip().lower())
        if not cell or name in ("", "none") or not icons.installed():
            return ""
        if not icons.body(name) and not self.has_enough:
            message = f"There is no icon called `{text}`."
            self.problems[Diagnostic("bad-look", message, cell.span, _other_icons(name))] = None
        return name if icons.body(name) else ""

    def sign(self, word: str, *names: str) -> Sign:
        traits = self.of(*names)
        return Sign(word, self.icon(traits.get("icon")), self.colour(traits.get("colour")))

    def runs(self, text: str) -> Runs:
        found: list[str | Sign] = []
        for at, part in enumerate(IN_BRACES.split(text)):
            run = (self._in_text(part) or f"{{{part}}}") if at % 2 else part
            if isinstance(run, str) and found and isinstance(found[-1], str):
                found[-1] += run
            elif run:
                found.append(run)
        return tuple(found)

    def plain(self, text: str) -> str:
        return in_words(self.runs(text))

    def _in_text(self, name: str) -> Sign | None:
        word = re.sub("[-_]", " ", name)
        if look := self._ruleset.icon_called(name):
            return self.sign(word, look.name)
        return Sign(word, name if icons.installed() else "") if icons.could_be(name) else None


def one_of(cell: tree.Cell, words: Iterable[str]) -> str:
    word = unquoted(cell.text).lower()
    if word not in words:
        message = f"`{cell.column}` cannot be `{cell.text}`."
        raise fault("bad-look", message, cell.span, suggestion(word, words, "It can be"))
    return word


@lru_cache(64)
def _other_icons(name: str) -> str:
    alike = sorted((other for other in icons.bodies() if name in other.split("-")), key=len)
    near = alike[:8] or list(filter(None, [closest(name, icons.bodies())]))
    return f"{suggestion('', near, 'There is')} See them all at game-icons.net.".strip()
