"""The one place where a user's bytes become text."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import Diagnostic, fault, warning
from rulewright.dsl.source import Source

_NOT_UNICODE = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman"}
# Any character beyond ASCII but the quotes, dashes and spaces that word processors put in.
_ACCENTED = re.compile("[^\x00-\x7f\u00a0\u00d7\u2013-\u2026]")


def as_typed(data: bytes) -> tuple[str, str]:
    """The text, with any byte order mark, and the encoding that gives those bytes back.

    Raises `UnicodeError` for UTF-16 that is cut off or damaged.
    """
    from ftfy import guess_bytes  # slow to import, and a worker that is sent texts never needs it

    if wide := _wide_encoding(data):
        return data.decode(wide), wide
    text, encoding = guess_bytes(data)
    if encoding == "utf-16":
        return "\ufeff" + text, "utf-16-be" if data[:2] == codecs.BOM_UTF16_BE else "utf-16-le"
    return text, encoding


def read_source(data: bytes, name: str) -> Source:
    """A rules file or a table, with `\\n` ending its lines."""
    if len(data) > limits.FILE_BYTES:
        raise fault("file-too-large", f"{name} is larger than {limits.FILE_BYTES:,} bytes.")
    try:
        typed, encoding = as_typed(data)
    except UnicodeError:
        typed, encoding = "\x00", ""
    if "\x00" in typed:
        hint = "Save it as plain text (UTF-8), or for a table, as XLSX, ODS or CSV."
        raise fault("not-text", f"{name} is not a plain text file.", hint=hint)
    text = re.sub(r"(?<!\r)\r+\n|\r", "\n", typed.removeprefix("\ufeff"))
    return Source(name, unicodedata.normalize("NFC", text), encoding=encoding)


def decode(data: bytes, name: str) -> str:
    return read_source(data, name).text


def doubts(source: Source, *, is_table: bool) -> Iterator[Diagnostic]:
    """Outside Unicode, nothing in a file says which accents its bytes stand for."""
    found = source.encoding in _NOT_UNICODE and _ACCENTED.search(source.text)
    if not found:
        return
    before = source.text[: found.start()].rpartition("\n")[2]
    lead = re.split(r"\W", before[-40:])[-1]
    word = lead + re.split(r"[^\w\x80-\uffff]", source.text[found.start() : found.end() + 40])[0]
    line = source.text.count("\n", 0, found.start()) + 1
    how = "`CSV UTF-8` or `Excel Workbook (.xlsx)`" if is_table else "the encoding `UTF-8`"
    yield warning(
        "not-unicode",
        f"This file is not in Unicode, so its accents may be wrong. Read as "
        f"{_NOT_UNICODE[source.encoding]}, it has the word `{word}`.",
        source.span(line, len(before) - len(lead) + 1, len(word)),
        f"To be sure of them, use Save As and pick {how}.",
    )


def _wide_encoding(data: bytes) -> str | None:
    """What released files may be in, and `guess_bytes` does not read."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32-le" if data[0] else "utf-32-be"
    # UTF-16 without a mark: mostly Latin text has a zero in every other byte.
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high_bytes.count(0) > len(data) / 3:
            return encoding
    return None
