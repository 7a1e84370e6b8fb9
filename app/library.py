"""Finding rules on disk: the user's own files, and the bundled games and variants."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path, PureWindowsPath

import rulewright.rulesets
from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault, suggestion
from rulewright.dsl.encoding import read_source
from rulewright.dsl.source import Source
from rulewright.dsl.variants.loading import Request
from rulewright.workbooks import SIGNATURES, read_sheet

BUNDLED_FOLDER = Path(rulewright.rulesets.__file__).resolve().parent
_MOST_FOLDERS = 40
_ENDINGS = ("", ".rules", ".rules.txt", ".txt")


@cache
def bundled() -> dict[str, Path]:
    """The main file of each bundled game, followed by those of its variants.

    A game is `NAME/NAME.rules`. Its variants lie in `NAME/variants`, each as one file or as a
    folder in the same form as a game.
    """
    found = {}
    for game in sorted(BUNDLED_FOLDER.iterdir()):
        for place in (game, *sorted(game.glob("variants/*"))):
            main = place / f"{place.name}.rules" if place.is_dir() else place
            if main.suffix == ".rules" and main.is_file():
                found[main.stem] = main
    return found


def bundled_name(path: Path) -> str | None:
    """What the file at a resolved path is bundled as, if it is."""
    return next((name for name, file in bundled().items() if file.resolve() == path), None)


def is_bundled_source(name: str) -> bool:
    """By the name that a `DiskLibrary` gave it. A user's folder may be called `rulesets` too."""
    return name.startswith("rulesets/") and (BUNDLED_FOLDER / name.partition("/")[2]).is_file()


def read_file(path: Path, name: str, sheet: str = "", *, is_table: bool = False) -> Source:
    """A text file, or where a table is wanted, one sheet of a workbook."""
    with _reading(name):
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
        if is_table and data.startswith(SIGNATURES):
            return read_sheet(path, name, sheet)
    if sheet:
        message = f"{name} is a text file, so it has no sheets."
        raise fault("missing-sheet", message, hint="Leave out the sheet, or name a workbook.")
    return read_source(data, name)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise fault("unreadable-file", f"{name} cannot be read: {reason}.") from None


class DiskLibrary:
    """A user's file is named as they typed it, and a bundled one as `rulesets/game/file`."""

    def __init__(self) -> None:
        self._paths: dict[str, Path] = {}
        self._names: dict[Path, str] = {}

    def fetch(self, request: Request) -> Source:
        with _reading(request.wanted):
            path = self._included(request) if request.included else self.named_file(request)
            source = read_file(path, self._name(path), request.sheet, is_table=request.included)
        self._paths.setdefault(source.name, path)  # a sheet has a name of its own
        return source

    def picture(self, wanted: str, beside: str) -> Path:
        """A picture is read only when it is drawn, so no archive or saved game holds it."""
        with _reading(wanted):
            return self._included(Request(wanted, beside, included=True))

    def _name(self, path: Path) -> str:
        real = path.resolve()
        if real not in self._names:
            name = Path(os.path.normpath(path)).as_posix()
            if real.is_relative_to(BUNDLED_FOLDER):
                name = f"rulesets/{real.relative_to(BUNDLED_FOLDER).as_posix()}"
            while name in self._paths:
                name = f"./{name}"
            self._names[real], self._paths[name] = name, path
        return self._names[real]

    def _included(self, request: Request) -> Path:
        folder = self._paths[request.beside].parent
        path = _confined(folder, request.wanted)
        if not path.is_file():
            files = (path.parent if path.parent.is_dir() else folder).iterdir()
            nearby = [Path(os.path.relpath(f, folder)).as_posix() for f in files if f.is_file()]
            message = f"There is no file {request.wanted} beside {request.beside}."
            raise fault("missing-file", message, hint=suggestion(request.wanted, nearby))
        return path

    def named_file(self, request: Request) -> Path:
        """A file with that name, or else what is bundled under it.

        A bare bundled name from the user always means the bundled rules. In `variant ... of NAME`
        a file beside the variant comes first.
        """
        wanted, asker = request.wanted, self._paths.get(request.beside)
        if not asker and wanted in bundled():
            return bundled()[wanted]
        start = _confined(asker.parent, wanted) if asker else Path(wanted).expanduser()
        endings = _ENDINGS if wanted else ()
        paths = [*(Path(f"{start}{ending}") for ending in endings), start / f"{start.name}.rules"]
        if found := next((path for path in paths if path.is_file() and path != asker), None):
            return found
        if (name := wanted.removesuffix(".rules")) in bundled():
            return bundled()[name]
        nearby = [str(path) for path in start.parent.glob("*.rules")]
        hint = (
            suggestion(wanted, [*bundled(), *nearby]) or "`rulewright list` shows what is bundled."
        )
        raise fault(
            "missing-file", f"There is no file, game or variant called `{wanted}`.", hint=hint
        )


def rules_named_by_a_save(wanted: str, folders: Sequence[Path]) -> str | None:
    """Bundled rules, or a file in or below one of the folders: a save may be a stranger's.

    The save and its rules may have moved, so less and less of the recorded path is tried.
    """
    if wanted in bundled():
        return wanted
    parts, homes = PureWindowsPath(wanted).parts[-_MOST_FOLDERS:], [f.resolve() for f in folders]
    for tail, home in product((parts[at:] for at in range(len(parts))), homes):
        with suppress(RulesError, OSError, ValueError, RuntimeError):
            place = home / "/".join(tail).replace("\\", "")
            if not Path(os.path.normpath(place)).is_relative_to(home):
                continue
            found = DiskLibrary().named_file(Request(str(place))).resolve()
            if found.is_relative_to(home):
                here = Path.cwd().resolve()
                near = found.relative_to(here) if found.is_relative_to(here) else found
                return f"./{near}" if str(near) in bundled() else str(near)
    name = PureWindowsPath(wanted).name.removesuffix(".rules")
    return name if name in bundled() and wanted.startswith(("rulesets/", name)) else None


def _confined(folder: Path, wanted: str) -> Path:
    path = folder / wanted.replace("\\", "/")
    if not path.resolve().is_relative_to(folder.resolve()):
        message = f"{wanted} is outside this file's folder. Rules read only in or below it."
        raise fault("outside-folder", message, hint="Move or copy the file beside this one.")
    return path
