"""Names as people read them, and nouns that agree with a number."""

import re
from functools import cache
from typing import Any

_ALTERNATIVES = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
_ENDING = re.compile(r"(?<=[\w}])\((e?s)\)")


def spoken(name: str) -> str:
    """A name as people read it when it has no label: `secret_cards`, `LootToken`."""
    words = "".join(f"_{c}" if c.isupper() and p.islower() else c for p, c in _pairs(name))
    return words.replace("_", " ").strip()


def plural_of(label: str) -> str:
    """`die` becomes `dice`, and `Jack of hearts` becomes `Jacks of hearts`."""
    noun, of, rest = label.partition(" of ")
    before, space, head = noun.rpartition(" ")
    return before + space + inflected(head, plural=True) + of + rest


@cache
def inflected(word: str, *, plural: bool) -> str:
    """One word in the plural or the singular. What stays of it keeps its capitals."""
    if len(word) == 1 or not word[-1:].isalpha():
        return word + "s" * plural
    lower = word.lower()
    changed: str = (_pluralizer().plural if plural else _pluralizer().singular)(lower)
    kept = max(size for size in range(len(word) + 1) if changed.startswith(lower[:size]))
    return word[:kept] + changed[kept:]


@cache
def _pluralizer() -> Any:
    from pluralizer import Pluralizer  # `check` never needs it

    return Pluralizer()  # type: ignore[no-untyped-call]


def agreeing(number: int, following: str) -> str:
    """The text after a number, with its first `coin(s)` or `box(es)` made to agree."""
    return _ENDING.sub("" if abs(number) == 1 else r"\1", following, count=1)


def has_plural_form(text: str) -> bool:
    return bool(_ALTERNATIVES.search(text) or _ENDING.search(text))


def settled(text: str, *, plural: bool) -> str:
    """An author's text with each `ship(s)` and `[die|dice]` in one number."""
    chosen = _ALTERNATIVES.sub(lambda match: match[1 + plural], text)
    return _ENDING.sub(lambda match: match[1] * plural, chosen)


def _pairs(name: str) -> "zip[tuple[str, str]]":
    return zip(" " + name, name, strict=False)
