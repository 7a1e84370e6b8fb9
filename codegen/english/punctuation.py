"""Capitals, quotes and full stops."""

import re

from rulewright.dsl import verbs

_OPENERS = verbs.DETERMINERS | verbs.word_set("if you once in subtract")


def capitalised(text: str) -> str:
    start = 1 + text.startswith(("“", "("))
    return text[:start].upper() + text[start:]


def in_mid_sentence(text: str) -> str:
    """Lowers the capital of a heading, unless it looks like part of a name."""
    first = text.partition(" ")[0]
    is_name = first[1:] != first[1:].lower() or text[len(first) + 1 :][:1].isupper()
    return text if is_name else text[:1].lower() + text[1:]


def after_opening(opening: str, text: str) -> str:
    """`On your turn:` and a sentence run on with a comma, unless that may start with a name."""
    first = text.partition(" ")[0].lower()
    is_common = verbs.is_verb(first) or first in _OPENERS
    return f"{opening[:-1]}, {text[0].lower()}{text[1:]}" if is_common else f"{opening} {text}"


def needs_indenting(opening: str, text: str) -> bool:
    """Whether `text` has later sentences that, run on, would seem free of `opening`'s condition.

    Nor may one "if" run on into another, or an "otherwise" could belong to either.
    """
    if " if " in f" {opening.lower()}" and text.startswith("If "):
        return True
    condition = re.search(r"(?i)\b(if|unless|otherwise|on any other roll)\b[^.]*:$", opening)
    return bool(condition and re.search(r"\.[”)]? \S", text))


def sentence(text: str, ending: str = ".") -> str:
    text = text.removesuffix(",")
    closed = text.rstrip('"”').endswith((".", "!", "?", ":"))
    return capitalised(text if closed or not text else text + ending)


def quoted(text: str) -> str:
    return f"“{text}”"
