"""The stages of training, and the cache that keeps a network for each."""

import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rulewright.dsl.cache import cache_folder

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine


class Stage(NamedTuple):
    """It ends after so many `rounds` of equal effort, or so many `games`: never by the clock."""

    rounds: int
    games: int


STAGES = (Stage(30, 5_000), Stage(70, 30_000), Stage(1_200, 400_000))
LAST = len(STAGES) - 1
_KEPT = 200


def train(engine: "ThinkingEngine", stage: int, progress: Callable[[float], object]) -> None:
    def is_done(rounds: int, games: int) -> bool:
        done = max(rounds / STAGES[stage].rounds, games / STAGES[stage].games)
        progress(min(done, 1))
        return done >= 1

    engine.train(stage << 40, is_done)


def has(key: str, stage: int) -> bool:
    return bool((path := _path(key, stage)) and path.exists())


def load(engine: "ThinkingEngine", key: str, stage: int) -> bool:
    """A file that is missing or damaged is only a reason to train again."""
    with suppress(OSError, ValueError, zlib.error):
        if path := _path(key, stage):
            engine.weights = zlib.decompress(path.read_bytes())
            path.touch()
            return True
    return False


def store(engine: "ThinkingEngine", key: str, stage: int) -> None:
    """Those that were used longest ago make room."""
    with suppress(OSError):
        if path := _path(key, stage):
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
                partial.write(zlib.compress(engine.weights, 1))
            Path(partial.name).replace(path)
            for old in sorted(path.parent.glob("network-*"), key=os.path.getmtime)[:-_KEPT]:
                old.unlink()


def _path(key: str, stage: int) -> Path | None:
    folder = cache_folder()
    efforts = "-".join(str(number) for done in STAGES[: stage + 1] for number in done)
    return folder and folder / f"network-{key}-{efforts}"
