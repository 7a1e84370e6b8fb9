"""Writing files so that a failure leaves the old one whole, and saving and opening games.

The format of saves is slow to import, so only the functions that use it do so.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.dsl.encoding import as_typed

if TYPE_CHECKING:
    from rulewright.interpreter.game import Game

PathLike = str | os.PathLike[str]
_LARGEST_SAVE = 100_000_000


@contextmanager
def drafted(path: PathLike) -> Iterator[Path]:
    """A file to write beside the target, which replaces it if the block ends without an error."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        yield target  # a device or a pipe, which a rename would destroy
        return
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rulewright-") as folder:
        yield (draft := Path(folder) / "draft")
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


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
        error.filename, error.filename2 = os.fspath(path), None
        raise


def save(game: "Game", path: PathLike, *, bots: list[str] | None = None) -> None:
    """Write the game so far. The file holds every secret of the game, and the rules' own text."""
    from rulewright.interpreter.saves import SaveError, dumps

    try:
        write_atomically(path, dumps(game, bots).encode(errors="replace"))
    except OSError as error:
        raise SaveError(f"{path} cannot be written: {error.strerror}.") from None


def resume(path: PathLike) -> "Game":
    """Open a saved game where it stood, under the rules that it was saved with."""
    return open_saved(path)[0]


def open_saved(path: PathLike) -> tuple["Game", list[str]]:
    """The game, and who was playing each seat if that was noted."""
    from rulewright.interpreter.saves import SaveError, loads

    try:
        with Path(path).open("rb") as file:
            data = file.read(_LARGEST_SAVE)
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    try:
        text = as_typed(data)[0].removeprefix("\ufeff")
    except UnicodeError:
        raise SaveError(f"{path} is cut off or damaged, or is not a saved game.") from None
    return loads(text, str(path))
