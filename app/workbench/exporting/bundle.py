"""Rulewright and its libraries, packed for a browser's Python."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from importlib import import_module, metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewright.workbench.exporting.runtime import Runtime, made_whole
from rulewright.workbench.writing import manual

_HERE = Path(__file__).parent
_PARTS = ("", ".codegen", ".dsl", ".interpreter", ".rulesets")
_NOT_IN_A_BROWSER = {
    "adapters",
    "cli",
    "docs",
    "editors",
    "lsp",
    "page",
    "static",
    "terminal",
    "vendor",
    "__pycache__",
}


def bundle(runtime: Runtime, announce: Callable[[str], None]) -> Path:
    """A folder with what `precompile.py` writes, which is kept until the sources change."""
    sources = {place: path.read_bytes() for place, path in sorted(_sources())}
    version = metadata.version("rulewright")
    sources[f"rulewright-{version}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: rulewright\nVersion: {version}\n".encode()
    )
    digest = hashlib.sha256()
    for place, data in sources.items():
        digest.update(place.encode() + data)
    folder = runtime.folder / f"bundle-{digest.hexdigest()[:12]}"
    if folder.exists():
        return folder
    announce("Preparing Rulewright for the browser. That is needed once for each version.")
    for outdated in runtime.folder.glob("bundle-*"):
        shutil.rmtree(outdated, ignore_errors=True)
    with made_whole(folder) as draft, TemporaryDirectory() as packages:
        shutil.copytree(runtime.libraries, packages, dirs_exist_ok=True)
        for place, data in sources.items():
            Path(packages, place).parent.mkdir(parents=True, exist_ok=True)
            Path(packages, place).write_bytes(data)
        runtime.node(_HERE / "precompile.mjs", runtime.modules, packages, draft)
    return folder


def _sources() -> Iterator[tuple[str, Path]]:
    """MarkupSafe has no wheel for a browser, but works without its part in C."""
    yield from ((f"rulewright/docs/{path.name}", path) for path in manual.files())
    for package in (*(f"rulewright{part}" for part in _PARTS), "markupsafe"):
        root = Path(import_module(package).__path__[0])
        for path in root.rglob("*.py" if package == "markupsafe" else "*"):
            inner = path.relative_to(root)
            if path.is_file() and _NOT_IN_A_BROWSER.isdisjoint(inner.parts):
                yield f"{package.replace('.', '/')}/{inner.as_posix()}", path
