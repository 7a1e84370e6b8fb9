"""The user's own folder for what can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path | None:
    """It is never a shared one, since it holds pickles. `None` if there can be none."""
    try:
        stated = os.environ.get("XDG_CACHE_HOME")  # on any system
        folder = (
            Path(stated, "rulewright") if stated else user_cache_path("rulewright", appauthor=False)
        )
        if not (stated or folder.is_absolute()):
            return None  # the user has no home
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except (OSError, RuntimeError):
        return None
    return folder
