"""Small pieces of text that every report and front end writes the same way."""

import re
import shlex

# Control characters but for tab and newline, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def pasteable(*words: object) -> str:
    """A `rulewright` command, quoted for a shell."""
    return shlex.join(["rulewright", *map(str, words)])


def counted(number: int, noun: str, *, commas: bool = False) -> str:
    return f"{number:{',' * commas}} {noun}{'' if number == 1 else 's'}"
