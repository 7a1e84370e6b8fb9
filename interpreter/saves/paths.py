"""What a saved game calls its rules' files, so that sharing it gives away nobody's folders."""

import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from rulewright.dsl.variants.archive import Archive
from rulewright.dsl.variants.loading import Request


class SavePaths:
    """A path that leaves the working folder, or starts at the root, is recorded from the save's
    `folder` or the working one. Failing those, it is recorded from its own game's folder.
    """

    def __init__(self, archive: Archive, folder: Path | None) -> None:
        self._found = archive.found
        private = [name for name in archive.texts if _is_private(name)]
        self._names: dict[str, str] = {}
        if not private:
            return
        typed = {name for request, name in archive.found.items() if not request.beside}
        own = sorted((_real(name).parent for name in typed.intersection(private)), reverse=True)
        usual = [place.resolve() for place in (folder, Path()) if place]
        homes = [*(place for place in usual if not _holds_homes(place)), *own]
        for name in private:
            short = _shortened(_real(name), homes)
            while short in archive.texts or short in self._names.values():
                short = f"./{short}"
            self._names[name] = short

    def source(self, name: str) -> str:
        return self._names.get(name, name)

    def typed(self, wanted: str) -> str:
        """A game or variant, as the user named it."""
        if not _is_private(wanted):
            return wanted
        return self.source(self._found.get(Request(wanted), wanted))

    def request(self, request: Request) -> Request:
        wanted = request.wanted if request.beside else self.typed(request.wanted)
        return Request(wanted, self.source(request.beside), request.included, request.sheet)


def _is_private(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes either slash, as a save may be from any system
    return bool(path.anchor) or ".." in path.parts or name.startswith("~")


def _real(name: str) -> Path:
    return Path(os.path.realpath(name.replace("\\", "/").replace("\0", "")))


def _holds_homes(folder: Path) -> bool:
    """A path from such a folder would have the user's own name in it."""
    return folder == folder.parent or folder in _real(os.path.expanduser("~")).parents  # noqa: PTH111


def _shortened(path: Path, homes: Iterable[Path]) -> str:
    home = next((home for home in homes if path.is_relative_to(home)), path.parent)
    return path.relative_to(home).as_posix()
