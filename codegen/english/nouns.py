"""Nouns of several words, as plain strings: their heads, numbers and articles."""

import re

from rulewright.dsl.inflection import inflected
from rulewright.dsl.verbs import DETERMINERS, PREPOSITIONS, is_participle, is_verb, word_set

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
ORDINAL_WORDS = (
    *("zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
    *("ninth", "tenth", "eleventh", "twelfth"),
)
PERIODS = word_set("round turn day voyage trick lap deal year season age tide")
QUESTION_WORDS = word_set("what how where whether")

_AFTER_HEAD = PREPOSITIONS | word_set("this that who whom which whose left still not next directly")
_AFTER_HEAD |= word_set("north east south west")
_UNCOUNTED = word_set("loot booty")
_SURFACES = word_set("table board track island map pile stack mat ferry")


def head_at(words: list[str]) -> int:
    """The head is the last word before any preposition or relative clause."""
    for at, word in enumerate(words[1:]):
        is_described = is_participle(word) and words[at].endswith("s") and "'" not in words[at]
        if word in _AFTER_HEAD or word.startswith("(") or is_described or words[at].endswith(","):
            return at
    return len(words) - 1


def head_of(noun: str) -> str:
    words = noun.split(" ")
    return words[head_at(words)]


def is_plural(noun: str) -> bool:
    head = head_of(noun)
    is_noun = noun.split(" ")[0] not in QUESTION_WORDS and head not in DETERMINERS
    return is_noun and inflected(head, plural=False) != head


def plural(noun: str) -> str:
    head = head_of(noun)
    is_a_group = head.endswith("ed") and is_participle(head)  # "the Cursed"
    return (
        noun
        if is_plural(noun) or is_a_group or head in _UNCOUNTED
        else _with_head(noun, plural=True)
    )


def singular(noun: str) -> str:
    return _with_head(noun, plural=False) if is_plural(noun) else noun


def _with_head(noun: str, *, plural: bool) -> str:
    words = noun.split(" ")
    words[head_at(words)] = inflected(head_of(noun), plural=plural)
    return " ".join(words)


def is_a_deed_done(word: str) -> bool:
    """Whether it is `lost` or `played`, as in `ships lost`, rather than a state such as `owed`."""
    is_known = any(is_verb(word[:-size]) for size in (1, 2, 3)) or not word.endswith("ed")
    return word.isalpha() and is_participle(word) and is_known and word != "left"


def stands_alone(noun: str) -> bool:
    """Whether it takes no article: `Davy Jones' Locker`, `the table`, `what is left`."""
    first = noun.split(" ")[0].lower()
    return first in DETERMINERS | QUESTION_WORDS | {"all"} or bool(
        re.match(r"([A-Z]\w* )*\S+('s|s') ", noun)
    )


def definite(noun: str) -> str:
    return noun if stands_alone(noun) else f"the {noun}"


def inside(place: str) -> str:
    """The preposition for something that lies there."""
    return "among" if is_plural(place) else "on" if head_of(place).lower() in _SURFACES else "in"


def spelled(number: int) -> str:
    return NUMBER_WORDS[number] if 0 <= number <= 10 else str(number)


def ordinal(number: int) -> str:
    if 0 <= number < len(ORDINAL_WORDS):
        return ORDINAL_WORDS[number]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
