"""Formatting a text or a file's bytes, with proof that its meaning is unchanged."""

from contextlib import suppress

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.encoding import as_typed, decode
from rulewright.dsl.formatting.layout import laid_out
from rulewright.dsl.formatting.lines import scan
from rulewright.dsl.formatting.spacing import Spacing
from rulewright.dsl.source import Source
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.parser import parse_file
from rulewright.dsl.syntax.pasting import as_meant
from rulewright.dsl.syntax.typography import plain_signs

_BYTE_ORDER_MARK = "\ufeff"


def formatted(source: Source) -> str:
    """The text in its standard layout. A syntax mistake raises `RulesError`."""
    source = Source(source.name, as_meant(source))
    items = _items(source)
    text = laid_out(scan(plain_signs(source.text)), Spacing(items))
    if text == source.text:
        return text
    with suppress(RulesError):
        if _items(Source(source.name, text)) == items and _comments(text) == _comments(source.text):
            return text
    raise _unsafe(source, "This is a fault in Rulewright, not in your rules.")


def formatted_file(data: bytes, name: str) -> bytes:
    """As `formatted`, keeping the file's encoding, byte order mark and line endings."""
    source = Source(name, decode(data, name))
    text = formatted(source)
    typed, encoding = as_typed(data)
    mark = _BYTE_ORDER_MARK if typed.startswith(_BYTE_ORDER_MARK) else ""
    written = (mark + text.replace("\n", line_ending(typed))).encode(encoding)
    if len(written) > limits.FILE_BYTES:
        message = f"Formatting would make {name} larger than {limits.FILE_BYTES:,} bytes."
        raise fault("file-too-large", message, hint="Move its tables to CSV files.")
    # With no byte order mark the encoding is a guess, which other spacing can tip.
    with suppress(RulesError):
        if decode(written, name) == text:
            return written
    raise _unsafe(source, "Save it as UTF-8, and try again.")


def line_ending(typed: str) -> str:
    """The one that most lines have."""
    return "\r\n" if 2 * typed.count("\r\n") > typed.count("\n") else "\n"


def _unsafe(source: Source, hint: str) -> RulesError:
    message = "Formatting would change what this file says, so it is left as it is."
    return fault("unsafe-format", message, source.span(), hint)


def _items(source: Source) -> list[tree.Node]:
    parsed = parse_file(source)
    if parsed.problems:
        raise RulesError(parsed.problems)
    return parsed.items


def _comments(text: str) -> list[str]:
    return [line.comment for line in scan(plain_signs(text)) if line.comment]
