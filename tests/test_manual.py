"""Follows each page of the manual from top to bottom, in an empty folder.

A rules listing with a header is saved under its name, and one without is added to the last such
file. A Python or Jinja listing that opens with a file's name in a comment is saved as that.
"""

import re
import sys
from pathlib import Path

import pytest
from shell import status_of
from support import failures

import rulewright

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LISTING = re.compile(r"(?ms)^```(\w*)\n(.*?)^```|^    (\S[^\n]*)")
# Run by tests/test_install.py and .ci/run, by tests/simulation/test_cluster.py, or as measurements.
NOT_OURS = re.compile(
    r"python3 -m venv |pip install |dask |(\w+=\d+ )?pytest |(\w+=\w+ )?python tests/"
)
# Output and diagrams, and one line that tests/adapters/test_manual.py runs.
NOT_COMMANDS = re.compile(r"rule turn |\.rules -> |pyspiel\.")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class Reader:
    def __init__(self):
        self.names, self.rules_file = {}, None

    def follow(self, text):
        for language, listing, line in LISTING.findall(text):
            if named := re.match(r"\{?# (\S+\.(?:py|jinja|csv))\b", listing):
                Path(named[1]).parent.mkdir(exist_ok=True)
                Path(named[1]).write_text(listing, encoding="utf-8")
            elif language == "rules":
                self._save_rules(listing)
            elif language == "python":
                exec(listing, self.names)
            elif line.startswith("rulewright "):
                assert status_of(line) == 0, line
            elif language not in ("csv", "powershell"):  # see tests/cli/test_other_systems.py
                is_editor_setup = language in ("sh", "lua") and "lsp" in listing
                is_known = NOT_OURS.match(line) or NOT_COMMANDS.match(line) or is_editor_setup
                assert is_known, f"nothing runs {listing or line}"

    def _save_rules(self, listing):
        if header := re.search(r"(?m)^(?:game|variant) (\w+)", listing):
            self.rules_file = Path(f"{header[1]}.rules")
        else:
            listing = f"{self.rules_file.read_text(encoding='utf-8')}\n{listing}"
        self.rules_file.write_text(listing, encoding="utf-8")
        rules = rulewright.load(self.rules_file)
        own = re.findall(r"(?m)^(?:replace )?example (\w+)", listing)
        assert failures(rules, own) == ""


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.delitem(sys.modules, "mybots", raising=False)
    return Reader()


@every_page
def test_a_reader_can_follow_it(page, reader):
    text = page.read_text(encoding="utf-8")
    # tests/test_cookbook.py checks that its listings are the bundled files, and runs them.
    reader.follow(text.partition("```rules")[0] if page.stem == "cookbook" else text)


@pytest.mark.parametrize(
    "text",
    [
        "    rulewright run pig --playres 2",
        "    rulewrihgt run pig",
        "```rules\nvariant v of pig\nset gaol = 1\n```",
        "```rules\nvariant v of pig\n```\n\n```rules\nexample e:\n  expect goal is 1\n```",
        "```python\nimport rulewright\nrulewright.lode('pig')\n```",
    ],
)
def test_a_wrong_page_is_noticed(text, reader):
    with pytest.raises((AssertionError, AttributeError, rulewright.RulesError)):
        reader.follow(text)


@every_page
def test_its_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{file}#{anchor}"


def test_the_reference_has_every_keyword_and_built_in():
    from rulewright.dsl.builtins import FUNCTIONS

    pages = (
        ROOT / "docs" / name
        for name in ("language.md", "boards.md", "tables.md", "looks.md", "house-rules.md")
    )
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`]*`", text))))
    grammar = (ROOT / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    assert {*re.findall(r'"([a-z]+)"', grammar), *FUNCTIONS} - shown == set()
