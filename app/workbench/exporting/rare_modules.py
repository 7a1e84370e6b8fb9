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
        self._names, self._is_fetched = set(LIST.read_text("utf-8").split()), False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._names:
            return None
        if not self._is_fetched:
            self._fetch()
        # The rest of its package may lie in the standard library's archive.
        return PathFinder.find_spec(name, [str(LIST.parent.joinpath(*name.split(".")[:-1]))])

    def _fetch(self) -> None:
        from rulewright_browser import fetchNow

        with ZipFile(BytesIO(fetchNow("python/rare.zip").to_bytes())) as archive:
            archive.extractall("/")
        self._is_fetched = True
        invalidate_caches()


def install() -> None:
    sys.meta_path.insert(0, _Finder())
