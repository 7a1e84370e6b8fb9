"""Does once, at export, what would slow every visit: compiling modules, and the parser's tables.

`precompile.mjs` runs it in Pyodide, with `/packages`, `/cache` and `/output` in place.
"""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from rulewright.api import load
from rulewright.library import bundled

_USED = (
    "rulewright.workbench.exporting.in_browser",
    "rulewright.interpreter.save_schema",
    "rulewright.codegen.printing.sheets",
    "rulewright.codegen.wasm.module",
    "rulewright.simulation.experiments",
    "pyodide.ffi",
    "ftfy",
)
_TRANSLATED = "packages/rulewright/codegen/wasm/runtime/"  # its source is read as it runs
_NEVER_CHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # the header of PEP 552


def pack() -> None:
    for module in _USED:
        import_module(module)
    load(min(bundled(), key=lambda name: bundled()[name].stat().st_size))
    used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    library = next(place for place in sys.path if place.endswith(".zip"))
    with ZipFile(library) as plain, ZipFile("/output/stdlib.zip", "w", ZIP_DEFLATED) as packed:
        for name in plain.namelist():
            _add(packed, name, plain.read(name), f"{library}/{name}" in used)
    with ZipFile("/output/packages.zip", "w", ZIP_DEFLATED) as packed:
        for path in sorted([*Path("/packages").rglob("*"), *Path("/cache").rglob("*")]):
            if path.is_file() and path.suffix not in (".pyi", ".pyc"):
                is_used = str(path) in used or path.is_relative_to("/packages/rulewright")
                _add(packed, str(path)[1:], path.read_bytes(), is_used)


def _add(packed: ZipFile, name: str, data: bytes, is_used: bool) -> None:
    """Bytecode takes the place of the source. It is larger, so rare modules stay as they are."""
    if not (is_used and name.endswith(".py")):
        packed.writestr(name, data)
        return
    code = _NEVER_CHECKED + marshal.dumps(compile(data, f"/{name}", "exec", dont_inherit=True))
    if name.startswith(_TRANSLATED):
        packed.writestr(name, data)
    packed.writestr(cache_from_source(name) if name.startswith(_TRANSLATED) else f"{name}c", code)
