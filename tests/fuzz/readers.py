"""Coverage-guided fuzzing of our own readers. Only a result or a diagnostic may come of it.

    pip install atheris
    python tests/fuzz/readers.py rules -max_total_time=600      # or table, workbook, save, link

It goes on after a finding, prints each kind once with a file that shows it, and then exits with 1.
It ends with how the inputs fared, which shows how deep they got. A finding that is fixed becomes a
case in `tests/diagnostics`.
"""

import contextlib
import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import atheris
from pydantic import ValidationError

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
with atheris.instrument_imports(include=["rulewright"]):
    from fuzz.mutations import with_other_value, with_other_words, within_a_text
    from fuzz.targets import TARGETS

    import rulewright


class Campaign:
    def __init__(self, name):
        self.name, self.target = name, TARGETS[name]
        self.folder = Path(tempfile.mkdtemp(prefix="rulewright-fuzz-"))
        self.findings, self.lines = set(), []
        self.fates = self.folder / "fates"
        os.chdir(self.folder)
        Path("corpus").mkdir()
        for number, sample in enumerate(self.target.samples()):
            Path("corpus", str(number)).write_bytes(sample)
            self.lines += sample.decode(errors="replace").splitlines(keepends=True)

    def mutate(self, data, size, seed):
        rng, text = random.Random(seed), data.decode(errors="replace")
        if rng.random() < 0.15 or not data:
            return atheris.Mutate(data, size)
        with contextlib.suppress(ValueError):
            if self.name == "link" and rng.random() < 0.6:
                return within_a_text(text, rng, self.target.words).encode()[:size]
            if self.name in ("save", "link") and rng.random() < 0.8:
                return with_other_value(text, rng).encode()[:size]
        return with_other_words(text, rng, self.target.words, self.lines).encode()[:size]

    def attempt(self, data):
        fate = "read and played"
        try:
            self.target.read(data)
        except rulewright.RulesError as error:
            fate = error.diagnostics[0].code
        except rulewright.SaveError as error:
            fate = " ".join(str(error).split()[1:4])
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in a library's Rust is no `Exception`
            if isinstance(error, ValidationError) and self.name == "link":
                return self._note("not a link")
            place = traceback.extract_tb(error.__traceback__)[-1]
            fate = f"{type(error).__name__} at {place.filename}:{place.lineno}"
            if fate not in self.findings:
                self.findings.add(fate)
                path = self.folder / f"finding-{len(self.findings)}"
                path.write_bytes(data)
                print(f"FINDING {fate}: {str(error)[:200]!r} ({path})", flush=True)
        return self._note(fate)

    def _note(self, fate):
        with self.fates.open("a") as fates:
            print(fate, file=fates)

    def run(self, flags):
        """libFuzzer ends the process itself, so it runs in a child and is summed up here."""
        if os.fork() == 0:
            arguments = [sys.argv[0], "-timeout=60", "-max_len=12000", *flags, "corpus"]
            atheris.Setup(arguments, self.attempt, custom_mutator=self.mutate)
            atheris.Fuzz()
        stopped = os.wait()[1]
        fates = Counter(self.fates.read_text().splitlines())
        print(f"{fates.total()} inputs, {len(fates)} different fates. The commonest:")
        for fate, number in fates.most_common(12):
            print(f"{number:>8} {fate}")
        return int(bool(stopped or list(self.folder.glob("finding-*"))))


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    sys.exit(Campaign(sys.argv[1]).run(sys.argv[2:]))
