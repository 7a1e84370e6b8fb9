"""The user's own folder for what can be made again."""

import os
from pathlib import Path


def cache_folder() -> Path | None:
    """It is never a shared one, since it holds pickles. `None` if there can be none."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rulewright"
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except (OSError, RuntimeError):
        return None
    return folder
