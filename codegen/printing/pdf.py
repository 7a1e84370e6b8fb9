"""Typesetting with typst, which is imported only when a PDF is made."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulewright.codegen.escaping import for_typst
from rulewright.codegen.printing.errors import PrintError
from rulewright.dsl.diagnostics import Diagnostic, series, warning

# What typst's own fonts cover: Latin, Greek, Cyrillic, and common punctuation and signs.
_BEYOND_OWN_FONTS = re.compile("[^\x00-\u052f\u1e00-\u22ff\u25a0-\u25ff\ufffd]")
_MOST_SCRIPTS_TRIED = 30


def typeset(source: str) -> bytes:
    with _compiler(source, {}) as compiler:
        data: bytes = compiler.compile(format="pdf")
        return data


def typeset_and_ask(source: str, files: Mapping[str, bytes], label: str) -> tuple[bytes, str]:
    """The PDF, and as JSON, the values of the metadata that have that label."""
    with _compiler(source, files) as compiler:
        return compiler.compile(format="pdf", pdf_tags=False), compiler.query(label, "value")


def photograph_and_ask(
    source: str, files: Mapping[str, bytes], label: str, ppi: int
) -> tuple[list[bytes], str]:
    """The same, with a PNG of each page."""
    with _compiler(source, files) as compiler:
        pages = compiler.compile(format="png", ppi=ppi)
        return pages if isinstance(pages, list) else [pages], compiler.query(label, "value")


@contextmanager
def _compiler(source: str, files: Mapping[str, bytes]) -> Iterator[Any]:
    """The root is a folder of its own, so a template can read no file of the user's."""
    if re.search(r"""(import|include)\s+"@""", re.sub(r'#"(\\.|[^"\\])*";', "", source)):
        raise PrintError("A template cannot use typst packages, which would be downloaded.")
    if sys.platform == "emscripten":
        from rulewright.codegen.printing.browser_pdf import Compiler

        yield Compiler(source, files)
        return
    import typst

    texts = (source, *(data.decode() for name, data in files.items() if name.endswith(".json")))
    is_plain = not any(map(_BEYOND_OWN_FONTS.search, texts))
    with TemporaryDirectory(prefix="rulewright-") as folder:
        for name, data in {"sheet.typ": source.encode(errors="replace"), **files}.items():
            Path(folder, name).write_bytes(data)
        try:
            yield typst.Compiler(
                Path(folder, "sheet.typ"), Path(folder), ignore_system_fonts=is_plain
            )
        except typst.TypstError as error:
            raise PrintError(
                f"The PDF template gave something that typst refuses: {error}."
            ) from None


def missing_glyphs(source: str) -> list[Diagnostic]:
    """A warning if no font has some characters. Typst prints boxes for those, and says nothing.

    It refuses them in an archival PDF, though, so one of those is tried for each script.
    """
    if sys.platform == "emscripten":
        return []  # the browser's typst makes no archival PDF
    import typst

    scripts: dict[str, str] = {}
    for character in dict.fromkeys(_BEYOND_OWN_FONTS.findall(source)):
        script = unicodedata.name(character, "unnamed").partition(" ")[0].capitalize()
        scripts[script] = scripts.get(script, "") + character
    lacking = []
    for characters in list(scripts.values())[:_MOST_SCRIPTS_TRIED]:
        probe = (
            f"#set document(date: datetime(year: 2000, month: 1, day: 1))\n{for_typst(characters)}"
        )
        try:
            typst.compile(probe.encode(), format="pdf", pdf_standards=["a-2b"])
        except typst.TypstError:
            lacking.append(f"“{characters[:8]}”")
    message = f"No font on this machine has {series(lacking, 'or')}, so the PDF shows boxes there."
    hint = "Install a font for that script, such as one of the Noto fonts, or print as HTML."
    return [warning("missing-font", message, hint=hint)] * bool(lacking)
