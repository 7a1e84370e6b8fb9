"""The files that `-o` names for a report. One that cannot be written never costs the report."""

import io
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rulewright.cli.saves import require_place
from rulewright.dsl.diagnostics import series
from rulewright.errors import UsageError
from rulewright.saved_games import holds_a_game
from rulewright.simulation import Report, Tuning
from rulewright.simulation.tuning.knobs import TUNED
from rulewright.storage import drafted, write_atomically

ENDINGS, VARIANT_ENDINGS = (".html", ".json", ".csv"), (".rules", ".html", ".json")


def variant_name(files: Sequence[Path]) -> str:
    stems = (file.stem.lower() for file in files if _ending(file) == ".rules")
    name = "_".join(re.findall(r"[a-z0-9]+", next(stems, "")))
    return name if name[:1].isalpha() else "tuned"


class Rows(io.StringIO):
    """It passes text on to a file, and keeps the first failure for later, so that play goes on."""

    def __init__(self, file: io.TextIOBase) -> None:
        super().__init__()
        self._file = file
        self.failure: OSError | None = None

    def write(self, text: str) -> int:
        try:
            return len(text) if self.failure else self._file.write(text)
        except OSError as error:
            self.failure = error
            return len(text)


class ReportFiles:
    """It refuses at once what could not be written after an hour's play."""

    def __init__(self, names: Sequence[str | Path], endings: Collection[str]) -> None:
        self._files = list(dict.fromkeys(map(Path, names)))
        self._failures: dict[Path, OSError] = {}
        for file in self._files:
            if _ending(file) not in endings:
                listed = series(list(endings), "or")
                raise UsageError(f"The format of {file} is unclear. End its name in {listed}.")
            require_place(str(file), "-o")
            if _holds_other_work(file):
                raise UsageError(
                    f"{file} exists and is not from a simulation. Choose another name."
                )
        sheets = [file for file in self._files if _ending(file) == ".csv"]
        self._sheet = sheets[0] if sheets else None
        if len(sheets) > 1:
            raise UsageError("Give `-o` only one .csv file.")

    @contextmanager
    def rows(self) -> Iterator[Rows | None]:
        """The CSV grows beside the old file, and replaces it only if it is whole."""
        if self._sheet is None:
            yield None
            return
        is_played = False
        try:
            with (
                drafted(self._sheet) as draft,
                draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
            ):
                yield (rows := Rows(file))
                is_played = True
                if rows.failure:
                    raise rows.failure
        except OSError as error:
            if not is_played:
                raise
            self._failures[self._sheet] = error

    def write(self, report: Report) -> None:
        for file in self._files:
            if file != self._sheet and (text := _text(report, _ending(file))):
                try:
                    write_atomically(file, text.encode(errors="replace"))
                except OSError as error:
                    self._failures[file] = error

    def written(self) -> list[Path]:
        return [file for file in self._files if file not in self._failures and file.exists()]

    def failures(self) -> list[str]:
        return [
            f"error: {file} cannot be written: {error.strerror}."
            + " If another program has it open, close it there."
            * isinstance(error, PermissionError)
            for file, error in self._failures.items()
        ]


def _ending(file: Path) -> str:
    return ".html" if file.suffix.lower() == ".htm" else file.suffix.lower()


def _text(report: Report, ending: str) -> str:
    if ending == ".rules" and isinstance(report, Tuning):
        return report.variant
    return json.dumps(report.as_data(), indent=2) + "\n" if ending == ".json" else report.html()


def _holds_other_work(file: Path) -> bool:
    """A game's own tables end in .csv too, and a saved game may end in .json."""
    if not file.is_file():
        return False
    marks = {".csv": b"seed,status,winners", ".rules": TUNED.encode()}
    if mark := marks.get(_ending(file)):
        with file.open("rb") as existing:
            start = existing.read(1_000)
        return bool(start) and mark not in start
    return holds_a_game(file)
