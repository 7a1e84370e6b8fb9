"""Names as people read them, and nouns that agree with a number."""

import re


def spoken(name: str) -> str:
    """A name as people read it when it has no label: `secret_cards`, `LootToken`."""
    words = "".join(f"_{c}" if c.isupper() and p.islower() else c for p, c in _pairs(name))
    return words.replace("_", " ").strip()


def plural_of(label: str) -> str:
    head, of, rest = label.partition(" of ")
    if of:
        return plural_of(head) + of + rest
    if label.endswith(("s", "x", "ch", "sh")):
        return label + "es"
    return (
        label[:-1] + "ies" if label.endswith("y") and label[-2:-1] not in "aeiou" else label + "s"
    )


def agreeing(number: int, following: str) -> str:
    """The text after a number, with its first `coin(s)` or `box(es)` made to agree."""
    return re.sub(r"(?<=\w)\((e?s)\)", "" if abs(number) == 1 else r"\1", following, count=1)


def _pairs(name: str) -> "zip[tuple[str, str]]":
    return zip(" " + name, name, strict=False)
