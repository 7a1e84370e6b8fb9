"""Modules that no ordinary visit imports are fetched, all together, when one of them is."""

import sys
from collections.abc import Sequence
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

LIST = Path("/packages/rare-modules.txt")


class _Finder:
    def __init__(self) -> None:
        self._names = set(LIST.read_text("utf-8").split())

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._names:
            return None
        from rulewright_browser import fetchNow

        with ZipFile(BytesIO(fetchNow("python/rare.zip").to_bytes())) as archive:
            self._names.clear()
            archive.extractall("/")
        invalidate_caches()
        return PathFinder.find_spec(name, path)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
