"""Saved games as files."""

from pathlib import Path

from rulewright.dsl.encoding import as_typed
from rulewright.interpreter.game import Game
from rulewright.interpreter.saves import FORMAT, SaveError, dumps, loads
from rulewright.storage import PathLike, write_atomically

_LARGEST_SAVE = 100_000_000


def save(game: Game, path: PathLike, *, bots: list[str] | None = None) -> None:
    """Write the game so far. The file holds every secret of the game, and the rules' own text."""
    try:
        write_atomically(path, dumps(game, bots, folder=Path(path).parent).encode(errors="replace"))
    except OSError as error:
        raise SaveError(f"{path} cannot be written: {error.strerror}.") from None


def resume(path: PathLike) -> Game:
    """Open a saved game where it stood, under the rules that it was saved with."""
    return open_saved(path)[0]


def open_saved(path: PathLike) -> tuple[Game, list[str]]:
    """The game, and who was playing each seat if that was noted."""
    try:
        with Path(path).open("rb") as file:
            text = as_typed(file.read(_LARGEST_SAVE))[0].removeprefix("\ufeff")
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise SaveError(f"{path} is cut off or damaged, or is not a saved game.") from None
    return loads(text, str(path))


def holds_a_game(path: Path) -> bool:
    """By how the file begins."""
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(200)
