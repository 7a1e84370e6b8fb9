"""A name of its own for each row, whatever its title is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax.tables import identifier

_SIGNS = {"+": " plus ", "-": " minus ", "\u2212": " minus ", "\u2013": " minus ", "*": " star "}


@dataclass
class Title:
    """What a row of `kind` is called in its table, if anything. A `fixed` name never changes."""

    kind: str
    text: str
    fixed: bool = False
    name: str = ""


class Namer:
    """Names the rows of a game, then those of each variant."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._by_spelling = defaultdict[tuple[str, str], list[str]](list)
        self._counts = Counter[str]()

    def name(self, titles: Sequence[Title], reserved: set[str]) -> None:
        """Name new rows. A plain name goes to the first that asks, unless it is `reserved`."""
        spellings = defaultdict[str, set[str]](set)
        for title in titles:
            spellings[identifier(title.text)].add(_with_signs(title.text))
        kinds = {title.name: title.kind for title in titles if title.fixed}
        waiting = []
        for title in (title for title in titles if not title.fixed):
            name = identifier(title.text)
            if len(spellings[name]) > 1 or not name:
                name = _with_signs(title.text)
            is_clash = name in reserved or kinds.get(name, title.kind) != title.kind
            if name and (is_clash or not _starts_well(name)):
                name = f"{_prefix(title.kind)}_{name}"
            title.name = name
            if name and name not in kinds and name not in reserved:
                kinds[name] = title.kind
            else:
                waiting.append(title)
        self._given |= kinds.keys()
        self._number(waiting, reserved)
        for title in titles:
            self._by_spelling[title.kind, title.text.casefold()].append(title.name)

    def recall(self, titles: Iterable[Title]) -> None:
        """Name rows that are there already: the second `Sailor` is the second of the game's."""
        seen = Counter[str]()
        for title in (title for title in titles if not title.fixed):
            spelling = title.text.casefold()
            names = self._by_spelling.get((title.kind, spelling))
            if names:
                title.name = names[min(seen[spelling], len(names) - 1)]
            else:
                name = identifier(title.text)
                title.name = name if _starts_well(name) else f"{_prefix(title.kind)}_{name}"
            seen[spelling] += 1

    def _number(self, titles: list[Title], reserved: set[str]) -> None:
        """`sailor_2` follows `sailor`, and rows with no name are `card_1`, `card_2` and so on."""
        for title in titles:
            stem, first = (title.name, 2) if title.name else (_prefix(title.kind), 1)
            title.name = f"{stem}_{first + self._counts[stem]}"
            while title.name in self._given or title.name in reserved:
                self._counts[stem] += 1
                title.name = f"{stem}_{first + self._counts[stem]}"
            self._given.add(title.name)


def _with_signs(text: str) -> str:
    """`Wind +1` is `wind_plus_1`. A hyphen between two words is no sign."""
    spelled = (
        " " if sign == "-" and before.isalpha() and after.isalpha() else _SIGNS.get(sign, sign)
        for before, sign, after in zip(f" {text}", text, f"{text[1:]} ", strict=False)
    )
    return identifier("".join(spelled).strip())


def _starts_well(name: str) -> bool:
    return name[:1].isidentifier()


def _prefix(kind: str) -> str:
    return identifier(spoken(kind))
