"""Text as editors and word processors save it, brought to the one form that the grammar reads."""

import re
import unicodedata

_EMOJI_STYLES = "\ufe0e\ufe0f"
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff\f"
_SIGNS = str.maketrans(
    dict.fromkeys(_SPACES, " ") | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
) | {ord("\u00d7"): "*"}
_STRETCH = re.compile(
    rf"""(?P<margin>^[ \t{_SPACES}]*)(?P<line>[>|].*)
      | (?P<kept>"(?:\\"|[^"\n])*"|\#.*)
      | [\u201c\u201e](?P<curly>[^"\n\u201c\u201d]*)["\u201c\u201d]
      | "(?P<half>[^"\n\u201d]*)\u201d
      | [^\x00-\x0b\x0d-\x7f]""",
    re.MULTILINE | re.VERBOSE,
)


def letters_of(text: str) -> str:
    """A pattern for a letter of a name in this text. `\\w` alone leaves out vowel signs."""
    if text.isascii():
        return r"\w"
    marks = (c for c in set(text) if unicodedata.category(c) in ("Mn", "Mc"))
    return rf"[\w{''.join(sorted(c for c in marks if c not in _EMOJI_STYLES))}]"


def plain_signs(text: str) -> str:
    """Straighten quotes, spaces and dashes outside the author's own words. Columns do not move."""
    return text if text.isascii() else _STRETCH.sub(_straighten, text)


def without_invisibles(text: str) -> str:
    """Drop characters of no width outside the author's own words, where they may join an emoji."""

    def dropped(match: re.Match[str]) -> str:
        if match["line"]:
            return _INVISIBLE.sub("", match["margin"]) + match["line"]
        return match[0] if len(match[0]) > 1 else _INVISIBLE.sub("", match[0])

    return _STRETCH.sub(dropped, text) if _INVISIBLE.search(text) else text


def _straighten(match: re.Match[str]) -> str:
    if match["line"]:
        return match["margin"].translate(_SIGNS) + match["line"]
    quoted = match["curly"] if match["curly"] is not None else match["half"]
    if quoted is not None:
        return f'"{quoted}"'
    return match["kept"] or match[0].translate(_SIGNS)
