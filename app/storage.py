"""Writing files so that a failure leaves the old one whole, and saving and opening games."""

import os
import tempfile
from pathlib import Path

from rulewright.interpreter import saves
from rulewright.interpreter.game import Game
from rulewright.interpreter.saves import SaveError

PathLike = str | os.PathLike[str]
_LARGEST_SAVE = 100_000_000


def write_atomically(path: PathLike, data: bytes) -> None:
    """Write beside the target, then rename over it. Raises `OSError`."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        target.write_bytes(data)  # a device or a pipe, which a rename would destroy
        return
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rulewright-") as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def save(game: Game, path: PathLike, *, bots: list[str] | None = None) -> None:
    """Write the game so far. The file holds every secret of the game, and the rules' own text."""
    try:
        write_atomically(path, saves.dumps(game, bots).encode(errors="replace"))
    except OSError as error:
        raise SaveError(f"{path} cannot be written: {error.strerror}.") from None


def resume(path: PathLike) -> Game:
    """Open a saved game where it stood, under the rules that it was saved with."""
    return open_saved(path)[0]


def open_saved(path: PathLike) -> tuple[Game, list[str]]:
    """The game, and who was playing each seat if that was noted."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(_LARGEST_SAVE)
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return saves.loads(data.decode(encoding, errors="replace"), str(path))
