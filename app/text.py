"""Small pieces of text that every report and front end writes the same way."""

import os
import re
import shlex
import sys

# Control characters but for tab and newline, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def pasteable(*words: object) -> str:
    """A `rulewright` command, quoted for the user's shell."""
    return " ".join(map(shell_word, ["rulewright", *words]))


def shell_word(word: object) -> str:
    """On Windows, double quotes serve both PowerShell and cmd, unless PowerShell reads into them.

    Git Bash sets `MSYSTEM`, and only cmd sets `PROMPT`.
    """
    text = str(word)
    if sys.platform != "win32" or "MSYSTEM" in os.environ:
        return shlex.quote(text)
    if re.fullmatch(r"(--?[\w-]+|\w[\w.:/\\=+-]*|[./\\][\w./\\-]*)", text):
        return text
    if "PROMPT" not in os.environ and re.search('[$`"\u201c-\u201e]', text):
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", text) + "'"
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", text, count=text.count('"') + 1) + '"'


def counted(number: int, noun: str, *, commas: bool = False) -> str:
    return f"{number:{',' * commas}} {noun}{'' if number == 1 else 's'}"
