"""The served folder: its rules files, and the private corner where the workbench keeps its own."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.encoding import decode
from rulewright.storage import write_atomically
from rulewright.workbench.guards import new_token
from rulewright.workbench.messages import Json, Refusal

_FILE_NAME = re.compile(r"(?:\w[\w .()&',+-]{0,99}/){0,3}\w[\w .()&',+-]{0,99}\.rules")
_DEPTHS = ("*.rules", "*/*.rules", "*/*/*.rules")
_MOST_LISTED = 500


class FolderInUse(Exception):
    """Another server has the folder."""


class Folder:
    """A file's `version` is a digest of its bytes, and `None` while there is no such file."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.private = self.path / ".rulewright"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two servers would each write over the other's games."""
        self.private.mkdir(mode=0o700, exist_ok=True)
        write_atomically(self.private / ".gitignore", b"*\n")
        with (self.private / "lock").open("ab") as lock:
            try:
                if sys.platform == "win32":
                    import msvcrt

                    msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
                else:
                    import fcntl

                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise FolderInUse from None
            yield

    def key(self) -> str:
        """It outlasts a restart. One that others can read, as in a copied folder, is replaced."""
        path = self.private / "key"
        with suppress(OSError, ValueError):
            private = sys.platform == "win32" or not path.stat().st_mode & 0o077
            if private and re.fullmatch(r"[\w-]{32}", key := path.read_text("ascii")):
                return key
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(key := new_token())
        return key

    def rules_files(self) -> list[str]:
        found = (path for depth in _DEPTHS for path in sorted(self.path.glob(depth)))
        names = (path.relative_to(self.path).as_posix() for path in found if path.is_file())
        return [name for name in names if self._holds(name)][:_MOST_LISTED]

    def locate(self, name: str) -> Path:
        if not self._holds(name):
            raise Refusal(
                400,
                f"`{name}` cannot be used. The workbench keeps to `.rules` files in its folder, "
                "with plain names such as `friday_night.rules`.",
            )
        return self.path / name

    def read(self, name: str) -> Json:
        data = self._bytes(name)
        if data is None:
            raise Refusal(404, f"There is no file {name}.")
        try:
            return {"name": name, "text": decode(data, name), "version": _version(data)}
        except RulesError as error:
            raise Refusal(422, error.diagnostics[0].message) from None

    def version(self, name: str) -> str | None:
        return _version(self._bytes(name))

    def write(self, name: str, text: str, version: str | None) -> Json:
        """`version` is the one that the text was edited from. Any other on disk is left alone."""
        data, present = text.encode(), self._bytes(name)
        if len(data) > limits.FILE_BYTES:
            raise Refusal(413, f"A rules file holds at most {limits.FILE_BYTES:,} bytes.")
        if present not in (None, data) and _version(present) != version:
            how = "has been changed elsewhere" if version else "already exists"
            raise Refusal(409, f"{name} {how}, so nothing was saved.", {"theirs": self.read(name)})
        try:
            write_atomically(self.locate(name), data)
        except OSError as error:
            raise Refusal(422, f"{name} cannot be written: {error.strerror}.") from None
        return {"name": name, "version": _version(data)}

    def _holds(self, name: str) -> bool:
        try:
            real = (self.path / name).resolve()
        except (OSError, ValueError, RuntimeError):
            return False
        inside = real.is_relative_to(self.path) and real.suffix == ".rules"
        return inside and bool(_FILE_NAME.fullmatch(name))

    def _bytes(self, name: str) -> bytes | None:
        path = self.locate(name)
        try:
            if not path.exists():
                return None
            if not path.is_file():
                raise Refusal(422, f"{name} is not a file.")
            with path.open("rb") as file:
                return file.read(limits.FILE_BYTES + 1)
        except OSError as error:
            raise Refusal(422, f"{name} cannot be read: {error.strerror}.") from None


def _version(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
