"""Loading rules from disk."""

import os
from collections.abc import Iterable, Mapping

from rulewright.interpreter.game import Rules
from rulewright.library import DiskLibrary
from rulewright.storage import PathLike


def load(
    game: PathLike,
    variants: Iterable[PathLike] | PathLike = (),
    settings: Mapping[str, object] | None = None,
) -> Rules:
    """Read and check a game, or a variant with its game. Each is a bundled name or a path.

    A setting's value is a number, a bool, a list, or a `str` of rules text such as a choice's name.
    """
    listed = [variants] if isinstance(variants, str | os.PathLike) else variants
    return Rules(DiskLibrary(), os.fspath(game), [os.fspath(v) for v in listed], settings)
