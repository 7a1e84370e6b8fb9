"""Writing files so that a failure leaves the old one whole."""

import errno
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]
_DRAFT = ".rulewright-"
_A_DAY = 86_400
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def drafted(path: PathLike) -> Iterator[Path]:
    """A file to write beside the target, which replaces it if the block ends without an error."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        with _naming(path):
            yield target  # a device or a pipe, which a rename would destroy
        return
    _clear_abandoned_drafts(target.parent)
    with _naming(path):
        draft, held = _new_draft(target.parent)
        try:
            with held:
                if target.exists():
                    draft.chmod(target.stat().st_mode | stat.S_IWUSR)
                yield draft
                if sys.platform == "win32":
                    held.close()  # there, an open file cannot be renamed
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _new_draft(folder: Path) -> tuple[Path, BinaryIO]:
    """It is held open and locked while in use, which tells it from one that a killed run left."""
    while True:
        draft = folder / f"{_DRAFT}{os.urandom(6).hex()}"
        held = draft.open("xb")
        if _try_to_lock(held) is not False and draft.exists():
            return draft, held
        held.close()  # another run took it for abandoned, just before it was locked


@cache
def _clear_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if re.fullmatch(rf"\{_DRAFT}[0-9a-f]{{12}}", draft.name) and draft.is_file():
                with draft.open("rb") as file:
                    if _try_to_lock(file):
                        draft.unlink()
                if sys.platform == "win32":
                    draft.unlink()  # which fails while its run has it open
            elif re.fullmatch(rf"\{_DRAFT}\w{{8}}", draft.name) and not draft.is_symlink():
                _clear_first_releases_draft(draft)


def _clear_first_releases_draft(folder: Path) -> None:
    """It was a folder with one file, and no lock to show whether it was in use."""
    inside = list(folder.iterdir())
    is_old = all(time.time() - path.stat().st_mtime > _A_DAY for path in (folder, *inside))
    if is_old and inside in ([], [folder / "draft"]):
        shutil.rmtree(folder)


def _try_to_lock(file: BinaryIO) -> bool | None:
    """Whether it is now ours until it is closed, or `None` where files cannot be locked so."""
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True


def write_atomically(path: PathLike, data: bytes) -> None:
    """Raises `OSError`."""
    with drafted(path) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        if draft.is_file():
            os.fsync(file.fileno())


def create_all(files: Mapping[Path, bytes]) -> None:
    """Write new files, all or none. An `OSError` names the one that failed."""
    made = []
    try:
        for path, data in files.items():
            with _naming(path), path.open("xb") as file:
                made.append(path)
                file.write(data)
    except BaseException:
        for path in made:
            path.unlink(missing_ok=True)
        raise


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    """A failed write names no file, and a draft's name would mean nothing to the user."""
    try:
        yield
    except OSError as error:
        if _DRAFT in str(error.filename) or (not error.filename and error.errno in _NO_ROOM):
            error.filename, error.filename2 = os.fspath(path), None
        raise
