"""The words of the language, read off the grammar."""

import re
from functools import cache

from rulewright.dsl.syntax.parser import grammar

_WORDS = re.compile(r"[a-z]+( [a-z]+)*")


@cache
def _spellings() -> dict[str, str]:
    """By terminal, for those that are words."""
    patterns = {t.name: t.pattern.value for t in grammar().terminals}
    spelled = {name: p.replace(" +", " ").removesuffix(r"\b") for name, p in patterns.items()}
    return {name: words for name, words in spelled.items() if _WORDS.fullmatch(words)}


def every_word() -> list[str]:
    return sorted(_spellings().values())


@cache
def opening_words(*rules: str) -> list[str]:
    """Those that can come first in these rules of the grammar."""
    firsts = [
        (rule.origin.name, rule.expansion[0].name) for rule in grammar().rules if rule.expansion
    ]
    reached = list(rules)
    for name in reached:
        reached += {first for origin, first in firsts if origin == name} - {*reached}
    return sorted(words for name, words in _spellings().items() if name in reached)
