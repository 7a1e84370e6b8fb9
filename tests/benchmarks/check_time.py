"""The time of `rulewright check` in a new process, beside that of another installation.

python tests/benchmarks/check_time.py ../older/.venv/bin/rulewright [GAME] [--runs 15]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

# Without compiled files, the time would be that of Python's compiler.
ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


def seconds(executable, game):
    start = time.perf_counter()
    subprocess.run([executable, "check", game], check=True, capture_output=True, env=ENVIRONMENT)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", help="the other installation's `rulewright` executable")
    parser.add_argument("game", nargs="?", default="brethren")
    parser.add_argument("--runs", type=int, default=15)
    asked = parser.parse_args()
    both = Path(sys.executable).with_name("rulewright"), asked.other
    # They take turns, so that a busy machine slows both. The first pair only fills the caches.
    _, *pairs = ([seconds(one, asked.game) for one in both] for _ in range(asked.runs + 1))
    for name, summary in (("median", median), ("fastest", min)):
        this, other = map(summary, zip(*pairs, strict=True))
        print(f"{name}: {this:.3f} s here, {other:.3f} s there, ratio {this / other:.2f}")
