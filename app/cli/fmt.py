"""`rulewright fmt`: lay rules files out in the standard way."""

import difflib
import errno
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.errors import FAULT, FINE
from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.encoding import decode
from rulewright.errors import UsageError
from rulewright.storage import write_atomically
from rulewright.terminal.streams import complain, say
from rulewright.text import counted

_ENDINGS = (".rules", ".rules.txt")


def fmt(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Rules files, or folders of them.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="As --check, and show the lines that would change.")
    ] = False,
) -> None:
    """Tidy the indentation, spacing and tables of rules files."""
    from rulewright.dsl.formatting.formatter import formatted_file

    paths = list(dict.fromkeys(path for name in files for path in _rules_files(name)))
    writing, untidy, refused = not (check or diff), 0, 0
    for path in paths:
        try:
            with path.open("rb") as file:
                old = file.read(limits.FILE_BYTES + 1)
            new = formatted_file(old, str(path))
            if new != old and writing:
                _replace(path, new)
        except (RulesError, OSError) as error:
            reason = f"error: {path}: {error.strerror}." if isinstance(error, OSError) else error
            complain(f"{reason}\n")
            refused += 1
            continue
        if new != old:
            untidy += 1
            say(f"{'Formatted' if writing else 'Would format'} {path}")
            if diff:
                say("\n".join(_differences(old, new, str(path))))
    counts = {
        "formatted" if writing else "to format": untidy,
        "already tidy": len(paths) - untidy - refused,
        "with errors left untouched": refused,
    }
    complain(", ".join(f"{counted(n, 'file')} {state}" for state, n in counts.items() if n) + ".")
    raise typer.Exit(FAULT if refused or (untidy and not writing) else FINE)


def _rules_files(name: str) -> list[Path]:
    path = Path(name).expanduser()
    matches = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    if matched := [file for match in sorted(matches) for file in _matched(Path(match))]:
        return matched
    if not name or not (path.is_file() or path.is_dir()):
        raise UsageError(f"There is no file or folder called `{name}`.")
    found = sorted(_below(path)) if path.is_dir() else [path]
    if not found:
        raise UsageError(f"There is no .rules file in {name}.")
    return found


def _matched(path: Path) -> list[Path]:
    """Windows shells leave wildcards to the program. A `*` must not reach a table or a save."""
    if path.is_dir():
        return sorted(_below(path))
    return [path] if path.is_file() and path.name.endswith(_ENDINGS) else []


def _below(folder: Path) -> Iterator[Path]:
    """Hidden folders are passed over: `.venv` may hold the installed games."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if name.endswith(_ENDINGS))
        yield from filter(Path.is_file, paths)


def _replace(path: Path, data: bytes) -> None:
    # Renaming over a file would succeed even if its owner has made it read-only.
    if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    write_atomically(path, data)


def _differences(old: bytes, new: bytes, name: str) -> Iterator[str]:
    before, after = (decode(data, name).split("\n") for data in (old, new))
    return difflib.unified_diff(before, after, name, name, lineterm="")
