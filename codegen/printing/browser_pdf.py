"""Typst in a browser, with as much of the Python library's `Compiler` as `pdf.py` uses."""

from collections.abc import Mapping
from typing import Any

from rulewright.codegen.printing.errors import PrintError


class TypstNotLoaded(BaseException):
    """It is large, and only a coroutine can wait for it: await `typesetter.load()`, and retry."""


class Compiler:
    def __init__(self, source: str, files: Mapping[str, bytes]) -> None:
        from pyodide.ffi import to_js
        from rulewright_browser import typesetter

        if not typesetter.isLoaded():
            raise TypstNotLoaded
        everything = {"sheet.typ": source.encode(errors="replace"), **files}
        self._world = typesetter.open(to_js(list(everything.items())))

    def compile(self, format: str, **_: Any) -> bytes:
        if format != "pdf":
            raise PrintError("Pictures of pages need Rulewright installed. Download the PDF.")
        made = self._world.pdf()
        if isinstance(made, str):
            raise PrintError(f"The PDF template gave something that typst refuses: {made}.")
        return bytes(made.to_bytes())

    def query(self, label: str, field: str) -> str:
        return str(self._world.query(label, field))
