"""Try many random programs, and go on after a finding. From the `tests` folder:

    python -m programs.search --programs 5000      # keeps the smallest program of each finding
    python -m programs.search --shrink FILE        # cuts one of those down, in place

A finding that is fixed goes into `programs/found/`, where the suite runs it.
"""

import argparse
import gc
import os
import re
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import hypothesis
from programs.generator import Program, programs
from programs.properties import PROPERTIES, QUICK, last_position
from programs.shrinking import shrunk

import rulewright


def kind_of(error):
    """The same for two errors that are likely to have one cause."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    codes = [error.diagnostics[0].code] if isinstance(error, rulewright.RulesError) else []
    return " ".join([type(error).__name__, *codes, f"{Path(place.filename).name}:{place.lineno}"])


def findings(program, properties, endings=None):
    """The error of each kind of finding."""
    try:
        rules = program.load()
    except Exception as error:
        return {f"load {kind_of(error)}": error}
    found = {}
    for check in properties:
        try:
            check(program, rules)
        except Exception as error:
            found[f"{check.__name__} {kind_of(error)}"] = error
    if endings is not None and not found:
        game = last_position(program, rules)
        endings["ended" if game and game.over else "faulted or cut short"] += 1
        endings["decisions"] += len(game.answers) if game else 0
    return found


def search(count, seed, properties, thorough):
    folder = Path(tempfile.mkdtemp(prefix="rulewright-programs-"))
    os.environ["XDG_CACHE_HOME"] = str(folder)  # or the bots' networks would push out the user's
    tally, kinds, sizes = Counter(), Counter(), {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(programs)
    def attempt(program):
        tally["programs"] += 1
        is_thorough = tally["programs"] % thorough == 0
        tally["with the slow properties too"] += is_thorough
        checks = [check for check in properties if is_thorough or check in QUICK]
        for kind, error in findings(program, checks, tally).items():
            path, text = folder / (re.sub(r"\W+", "-", kind) + ".txt"), repr(program)
            if not kinds[kind]:
                print(f"FINDING {path}\n  {str(error)[:400]}", flush=True)
            kinds[kind] += 1
            if len(text) < sizes.get(kind, sys.maxsize):
                sizes[kind] = path.write_text(text, encoding="utf-8")

    attempt()
    for name, number in (*tally.items(), *kinds.most_common()):
        print(f"{number:>8} {name}")
    return int(bool(kinds))


def shrink(path, properties):
    program = Program.read(path.read_text(encoding="utf-8"))
    if not (found := findings(program, properties)):
        sys.exit(f"{path} shows no fault.")
    kind = next((k for k in found if re.sub(r"\W+", "-", k) == path.stem), next(iter(found)))
    failing = [check for check in properties if kind.startswith(f"{check.__name__} ")]
    program = shrunk(program, lambda smaller: kind in findings(smaller, failing))
    path.write_text(repr(program), encoding="utf-8")
    print(program)
    traceback.print_exception(findings(program, failing)[kind], limit=-4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the names of the properties")
    parser.add_argument("--thorough", type=int, default=1, help="slow properties on every nth")
    parser.add_argument("--shrink", type=Path)
    options = parser.parse_args()
    gc.set_threshold(50_000)  # as the commands do
    chosen = [check for check in PROPERTIES if re.search(options.only, check.__name__)]
    if options.shrink:
        sys.exit(shrink(options.shrink, chosen))
    sys.exit(search(options.programs, options.seed, chosen, options.thorough))
