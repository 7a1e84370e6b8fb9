"""Does once, at export, what would slow every visit: compiling modules, and the parser's tables.

`precompile.mjs` runs it in Pyodide, with `/packages`, `/cache` and `/output` in place. It writes
`stdlib.bin` and `packages.bin`, which every visit needs, and `rare.zip` for `rare_modules.py`.
"""

import gzip
import marshal
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from rulewright.api import load
from rulewright.interpreter import saves
from rulewright.library import bundled
from rulewright.sheets import print_sheet
from rulewright.workbench.exporting.rare_modules import LIST

Files = dict[str, bytes]
_OURS = Path("/packages/rulewright")
_TRANSLATED = "packages/rulewright/codegen/wasm/runtime/"
_NEVER_CHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # the header of PEP 552


def pack() -> None:
    _rehearse()
    used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    library = next(place for place in sys.path if place.endswith(".zip"))
    stdlib, packages, rare = Files(), Files(), Files()
    with ZipFile(library) as plain:
        for name in (name for name in plain.namelist() if not name.endswith("/")):
            if f"{library}/{name}" in used:
                stdlib[f"{name}c"] = _bytecode(name, plain.read(name))
            else:
                rare[f"packages/{name}"] = plain.read(name)
    for path in filter(Path.is_file, [*Path("/packages").rglob("*"), *Path("/cache").rglob("*")]):
        name, is_module = str(path)[1:], path.suffix in (".py", ".so")
        if is_module and str(path) not in used and not path.is_relative_to(_OURS):
            rare[name] = path.read_bytes()
        elif path.name == "METADATA":
            packages[name] = path.read_bytes().partition(b"\n\n")[0]  # without its README
        elif path.suffix not in (".pyi", ".pyc") and "-info" not in name:
            packages.update(_compiled(name, path.read_bytes()))
    names = (_module(name.removeprefix("packages/")) for name in rare if name.endswith(".py"))
    packages[str(LIST)[1:]] = "\n".join(sorted(names)).encode()
    Path("/output/rare.zip").write_bytes(_zipped(rare, ZIP_DEFLATED))
    # A browser undoes gzip far faster than its Python could, and a whole archive packs tighter.
    for name, files in (("stdlib", stdlib), ("packages", packages)):
        whole = gzip.compress(_zipped(files, ZIP_STORED), 9, mtime=0)
        Path(f"/output/{name}.bin").write_bytes(whole)


def _rehearse() -> None:
    """Import what a visit does. Some of our modules are for a machine alone, and cannot be."""
    import_module("rulewright.workbench.exporting.in_browser")  # this one must not fail
    for path in sorted(_OURS.rglob("*.py")):
        with suppress(ImportError):
            if path.stem != "terminal":
                import_module(_module(path.relative_to(_OURS.parent).as_posix()))
    rules = load(min(bundled(), key=lambda name: bundled()[name].stat().st_size))
    saves.loads(saves.dumps(rules.new_game(rules.players[0], 0)), "rehearsal")
    print_sheet(rules, "rulebook", "html")


def _module(name: str) -> str:
    return name.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _compiled(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Bytecode takes the place of the source, unless that may be read as the program runs."""
    if not name.endswith(".py"):
        yield name, data
    elif name.startswith(_TRANSLATED) or name.endswith("/__init__.py"):
        yield from ((name, data), (cache_from_source(name), _bytecode(name, data)))
    else:
        yield f"{name}c", _bytecode(name, data)


def _bytecode(name: str, source: bytes) -> bytes:
    """Other people's modules lose their docstrings, which are a good part of their size."""
    level = 0 if Path("/", name).is_relative_to(_OURS) else 2
    code = compile(source, f"/{name}", "exec", dont_inherit=True, optimize=level)
    return _NEVER_CHECKED + marshal.dumps(code)


def _zipped(files: Files, method: int) -> bytes:
    with ZipFile(data := BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], method)
    return data.getvalue()
