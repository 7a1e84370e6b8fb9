"""Rules as the editor sees them: open buffers first, then the disk."""

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.encoding import decode
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.parser import KeptSource
from rulewright.dsl.syntax.typography import plain_signs
from rulewright.dsl.variants.loading import Request
from rulewright.library import DiskLibrary

Buffers = Mapping[Path, str]  # by resolved path

HEADER = re.compile(r"(?:^|\A[ \t]+)(?:game|variant)[ \t]+\w", re.MULTILINE)
_INCLUDE = re.compile(r'^include\s*"([^"\n\x00]+)"', re.MULTILINE)
_FILES_KEPT = 64


def typed_lines(text: str) -> list[str]:
    """Lines as the protocol counts them. `str.splitlines` would also split at form feeds."""
    return re.split(r"\r\n|\r|\n", text)


def compiler_text(text: str, name: str) -> str:
    """A buffer's text as it would be read from a file, line for line."""
    return decode("\n".join(typed_lines(text)).encode(errors="replace"), name)


def kept(source: Source, request: Request) -> Source:
    """The same one while its file stays the same, so that a keystroke costs no parse of it."""
    place = _place_for(source.name, source.text, request)
    if not place:
        place.append(KeptSource(**{f.name: getattr(source, f.name) for f in fields(source)}))
    return place[0]


@lru_cache(_FILES_KEPT)
def _place_for(_name: str, _text: str, _request: Request) -> list[Source]:
    return []


class BufferLibrary(DiskLibrary):
    """It also finds buffers that were never saved, and notes what it has handed out."""

    def __init__(self, buffers: Buffers) -> None:
        super().__init__()
        self.buffers = buffers
        self._stamps: dict[Path, Hashable] = {}
        self._lacks_a_file = False
        self._mains: dict[str, str] = {}  # for each file, that of its game or variant
        self.sources: dict[Path, Source] = {}

    def fetch(self, request: Request) -> Source:
        try:
            return self._fetch(request)
        except RulesError:
            self._lacks_a_file = True
            raise

    def _fetch(self, request: Request) -> Source:
        path = self.locate(request)
        if path is None:
            return super().fetch(request)  # which says what is wrong
        real = path.resolve()
        self._stamps.setdefault(real, self._stamp(real))
        if real in self.buffers:
            name = self._name(path)
            source = Source(name, compiler_text(self.buffers[real], name))
        else:
            source = super().fetch(request)
        source.in_an_editor = True
        if real not in self.buffers:
            source = kept(source, request)
        self.sources[real] = source
        main = self._mains[request.beside] if request.included else source.name
        self._mains.setdefault(source.name, main)
        return source

    def locate(self, request: Request) -> Path | None:
        with suppress(RulesError, OSError, ValueError, RuntimeError):
            find = self._included if request.included else self.named_file
            return self._unsaved(request) or find(request)
        return None

    def name_of(self, path: Path) -> str:
        return self._name(path)

    def path_of(self, source: Source) -> Path | None:
        path = self._paths.get(source.name)
        return path.resolve() if path else None

    def is_part(self, source: Source, main: Source) -> bool:
        """Whether it is that game's or variant's main file, or was included by it."""
        return self._mains.get(source.name) == main.name

    def is_current(self) -> bool:
        """Whether every file is still as it was. One that was lacking may have come since."""
        stamps = self._stamps.items()
        return not self._lacks_a_file and all(self._stamp(path) == old for path, old in stamps)

    def _unsaved(self, request: Request) -> Path | None:
        asker = self._paths.get(request.beside)
        if asker is None:
            return Path(request.wanted) if Path(request.wanted) in self.buffers else None
        folder = asker.parent.resolve()
        for ending in ("",) if request.included else ("", ".rules"):
            path = (folder / (request.wanted.replace("\\", "/") + ending)).resolve()
            if path in self.buffers and path.is_relative_to(folder) and path != asker.resolve():
                return path
        return None

    def _stamp(self, path: Path) -> Hashable:
        if path in self.buffers:
            return self.buffers[path]
        with suppress(OSError):
            status = path.stat()
            return status.st_mtime_ns, status.st_size
        return None


def main_file(path: Path, buffers: Buffers) -> Path:
    """The game or variant that a file is part of, or else the file itself."""
    waiting = [path]
    for file in waiting:
        if HEADER.search(_text(file, buffers)):
            return file
        waiting += [outer for outer in _includers(file, buffers) if outer not in waiting]
    return path


def _includers(path: Path, buffers: Buffers) -> Iterator[Path]:
    """A file includes only what lies in or below its folder, so the search goes upward."""
    for folder in path.parents:
        nearby = {file for file in buffers if file.parent == folder}
        with suppress(OSError):
            nearby.update(file for file in folder.glob("*.rules") if file.is_file())
        for file in sorted(nearby):
            for wanted in _INCLUDE.findall(_text(file, buffers)):
                with suppress(OSError, RuntimeError):
                    if (folder / wanted.replace("\\", "/")).resolve() == path:
                        yield file.resolve()


def _text(path: Path, buffers: Buffers) -> str:
    with suppress(OSError, RulesError):
        if path in buffers:
            return plain_signs(compiler_text(buffers[path], path.name))
        with path.open("rb") as file:
            return plain_signs(decode(file.read(limits.FILE_BYTES + 1), path.name))
    return ""
