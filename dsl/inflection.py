"""Names as people read them, and nouns that agree with a number."""

import re
from functools import cache, lru_cache
from typing import Any

from rulewright.dsl import verbs

_ALTERNATIVES = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
_ENDING = re.compile(r"(?<=[\w}])\((e?s)\)")
# A spoken vowel: `an hour`, `an HMS Dover`, `an 8`, but `a unicorn`.
_VOWEL_SOUND = re.compile(
    r"\W*((?i:(?!uni|use|one\b|eu)[aeiou]|hour|hono)|[FHLMNRSX][A-Z]+\b|8|1[18]\b)"
)
_COUNTED = re.compile(r" (?:([a-z]+) )??([a-z]+[^\Ws]s|dice)\b")
_NOT_PLURALS = verbs.AUXILIARIES | verbs.PREPOSITIONS | verbs.word_set("plus minus this its versus")


@lru_cache(maxsize=4096)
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


def indefinite(noun: str) -> str:
    if noun.split(" ")[0] == "other":
        return f"an{noun}"
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def agreeing(before: str, number: int, following: str) -> str:
    """The text after a number, with its first `coin(s)` or `box(es)` made to agree.

    A plain `coins` agrees too, where the word `before` the number shows that it is an amount.
    """
    if abs(number) != 1 or _ENDING.search(following):
        return _ENDING.sub("" if abs(number) == 1 else r"\1", following, count=1)
    found = _COUNTED.match(following) if verbs.announces_an_amount(before) else None
    if not found or not (found[1] in (None, "more", "fewer") or verbs.is_adjective(found[1])):
        return following
    word = found[2]
    if word in _NOT_PLURALS or verbs.is_verb(verbs.base_of(word)):
        return following
    return following[: found.start(2)] + inflected(word, plural=False) + following[found.end(2) :]


def has_plural_form(text: str) -> bool:
    return bool(_ALTERNATIVES.search(text) or _ENDING.search(text))


def settled(text: str, *, plural: bool) -> str:
    """An author's text with each `ship(s)` and `[die|dice]` in one number."""
    chosen = _ALTERNATIVES.sub(lambda match: match[1 + plural], text)
    return _ENDING.sub(lambda match: match[1] * plural, chosen)


def _pairs(name: str) -> "zip[tuple[str, str]]":
    return zip(" " + name, name, strict=False)
