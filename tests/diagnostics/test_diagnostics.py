"""Each `.txt` file here holds mistakes together with the message that each one gets.

`RECORD=1 pytest tests/diagnostics` writes the messages again, to be read in the diff.
"""

import os
import re
from functools import cache
from pathlib import Path

import pytest
from support import play_randomly, rules_from

import rulewright

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("*.txt"))
GAMES = {
    "brethren.rules": (HERE.parent / "sketch" / "brethren.rules").read_text(encoding="utf-8"),
    "workshop.rules": (HERE.parent / "language" / "workshop.rules").read_text(encoding="utf-8"),
}
CASE = re.compile(r"^=== (.*?)\n(.*?)^--- says\n", re.MULTILINE | re.DOTALL)


@cache
def diagnostics_for(text):
    """What loading says; failing that, the file's own examples; failing that, a game."""
    try:
        rules = rules_from(*text.split("--- also\n"), files=GAMES)
        results = [result for result in rulewright.run_examples(rules) if result.variant]
        found = [*rules.warnings, *(problem for result in results for problem in result.problems)]
        return found or (play_randomly(rules.new_game(seed=1)) and [])
    except rulewright.RulesError as error:
        return error.diagnostics


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_messages(path):
    recorded, actual = path.read_text(encoding="utf-8"), []
    for title, text in CASE.findall(recorded):
        found = diagnostics_for(text)
        assert found, title
        messages = "\n\n".join(map(str, found))
        assert not re.search(
            r"__ANON|\b_[A-Z]{2,}|\b(NAME|LPAR|COLON)`|Traceback|\$END", messages
        ), title
        actual.append(f"=== {title}\n{text}--- says\n{messages}\n")
    if os.environ.get("RECORD"):
        path.write_text(recorded := "\n".join(actual), encoding="utf-8")
    assert "\n".join(actual) == recorded


def test_every_diagnostic_has_a_snapshot():
    root = HERE.parent.parent
    sources = [
        *root.glob("dsl/**/*.py"),
        *root.glob("interpreter/**/*.py"),
        root / "app/library.py",
    ]
    raising = re.compile(r'\b(?:fault\(|Diagnostic\(|warn\(|code=)\s*"([a-z-]+)"')
    codes = {code for path in sources for code in raising.findall(path.read_text(encoding="utf-8"))}
    cases = [text for path in FILES for _, text in CASE.findall(path.read_text(encoding="utf-8"))]
    shown = {diagnostic.code for text in cases for diagnostic in diagnostics_for(text)}
    assert sorted(codes - shown - TESTED_ELSEWHERE) == []


# These need real files (tests/compiler, tests/tables), a log (tests/interpreter) or a broken
# formatter (tests/editors).
TESTED_ELSEWHERE = {
    *("file-too-large", "include-cycle", "not-text", "outside-folder", "too-many-files"),
    *("unreadable-file", "unreadable-table", "unsafe-format"),
    *("missing-column", "missing-sheet", "not-unicode", "open-quote", "row-without-cells"),
    *("empty-table", "too-much-text", "which-sheet", "divides-by-zero"),
}
