"""Saving a game in progress, without ever writing over a file that is not its own."""

import itertools
import tempfile
from contextlib import suppress
from pathlib import Path

from rulewright.interpreter.saves import SaveError
from rulewright.play.game_in_progress import GameInProgress
from rulewright.storage import write_atomically
from rulewright.titles import name_of


class Autosave:
    """`home` is the file that follows the game, once there is one.

    A file is this game's own only while it holds what was last read from it or written to it.
    """

    def __init__(self, playing: GameInProgress, home: Path | None = None) -> None:
        self.home, self._playing = home, playing
        self._written: dict[Path, bytes] = {}
        if home and home.is_file():
            self._written[home] = home.read_bytes()

    def save(self) -> Path:
        """Save at home, or if that cannot be done, in a new file that becomes the home."""
        if self.home:
            with suppress(SaveError):
                return self.save_as(self.home)
        self.home = self.snapshot()
        return self.home

    def save_at_exit(self) -> Path:
        """As `save`, but with no home, a copy that is up to date is enough."""
        written = self._written.items()
        copies = (p for p, held in written if held == self._data(p) and self._is_free(p))
        return (None if self.home else next(filter(Path.is_file, copies), None)) or self.save()

    def save_as(self, path: Path) -> Path:
        try:
            if not self._is_free(path):
                raise SaveError(f"{path} already exists. Choose another name.")
            self._write(path)
        except (OSError, ValueError) as error:
            if isinstance(error, SaveError):
                raise
            reason = getattr(error, "strerror", error)
            raise SaveError(f"{path} cannot be written: {reason}.") from None
        return path

    def snapshot(self, ending: str = "") -> Path:
        """Save under a new name: here, or failing that in the home or temporary folder."""
        reason: object = None
        for folder in (Path, Path.home, lambda: Path(tempfile.gettempdir())):
            try:
                path = _reserved(folder(), name_of(self._playing.game.rules)[:60] + ending)
                try:
                    self._write(path)
                except OSError:
                    path.unlink()
                    raise
            except (OSError, RuntimeError) as error:
                reason = reason or getattr(error, "strerror", error)
            else:
                return path
        raise SaveError(f"The game cannot be saved anywhere: {reason}.")

    def _is_free(self, path: Path) -> bool:
        if not path.is_file() or not (size := path.stat().st_size):
            return True
        own = [held for known, held in self._written.items() if known.resolve() == path.resolve()]
        return any(len(held) == size and held == path.read_bytes() for held in own)

    def _write(self, path: Path) -> None:
        data = self._data(path)
        write_atomically(path, data)
        self._written[path] = data

    def _data(self, path: Path) -> bytes:
        return self._playing.saved(path.parent).encode(errors="replace")


def _reserved(folder: Path, stem: str) -> Path:
    for number in itertools.count(1):
        path = folder / (f"{stem}.save" if number == 1 else f"{stem}-{number}.save")
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
