"""Plain output. Whatever a rules file or a save holds, no control character gets through."""

import io
import json
import os
import sys

from rulewright.text import harmless


def tolerate_any_encoding() -> None:
    """A file or a pipe is UTF-8, unless `PYTHONIOENCODING` says otherwise. At a terminal, a
    character that it lacks, or a stray byte typed at it, is a `?`."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="replace")


def say(text: object = "") -> None:
    """Write a result to standard output."""
    print(harmless(str(text)))


def complain(text: object = "") -> None:
    """Write progress, a warning or an error to standard error."""
    sys.stdout.flush()
    print(harmless(str(text)), file=sys.stderr)


def say_json(data: object) -> None:
    print(json.dumps(data, indent=2))
