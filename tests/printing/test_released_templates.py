"""A user's copy of any released template, alone or with all the others, goes on printing."""

import shutil
from pathlib import Path

import pytest
from printed import markdown, pdf_pages
from support import load

import rulewright
from rulewright.sheets import SHEETS

RELEASED = Path(__file__).parent.parent / "frozen" / "templates"
FORMATS = {"md": ["md"], "html": ["html"], "css": ["html"], "typ": ["pdf"]}


def text_of(sheet, format_, folder):
    rules = load("no_passing")
    if format_ == "pdf":
        return " ".join(page.extract_text() for page in pdf_pages(rules, sheet, templates=folder))
    return markdown(rules, sheet, format=format_, templates=folder)


@pytest.mark.parametrize("template", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_one_template_among_the_bundled_ones(template, tmp_path):
    shutil.copy(template, tmp_path)
    name, format_, *_ = template.name.split(".")
    for sheet in [name] if name in SHEETS else SHEETS:
        for each in FORMATS.get(format_, ["md", "pdf"]):
            assert "Hearts" in text_of(sheet, each, tmp_path)


@pytest.mark.parametrize("format_", ["md", "html", "pdf"])
def test_all_of_them_together_keep_the_marks(format_):
    sheet = rulewright.print_sheet(load("crossfire"), "summary", format_, templates=RELEASED)
    assert not sheet.warnings
    assert "◆" in text_of("summary", format_, RELEASED)


@pytest.mark.parametrize("format_", ["md", "html", "pdf"])
def test_those_that_came_with_the_kit_go_on_printing(format_):
    folder = RELEASED.with_name("templates_with_kit")
    for sheet in SHEETS if format_ == "md" else ["kit"]:
        assert "Hearts" in text_of(sheet, format_, folder)
