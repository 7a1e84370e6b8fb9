"""The paper cannot lie: each cookbook house rule shows on the changes sheet, numbers and all."""

import re

import pytest
from printed import markdown, pdf_pages
from support import load, long_for
from test_cookbook import RECIPES, game_of

import rulewright
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import compiled_game


@pytest.mark.parametrize("name", long_for(RECIPES, "crowded_seas"))
def test_a_house_rule_shows_on_the_changes_sheet(name):
    rules = load(name)
    unit, text = compiled_game(rules).ruleset.variants[-1], markdown(rules, "changes")
    assert f"## {unit.title}" in text and re.search(r"\*\*(Was|Now):\*\*\n\n\S", text)
    assert len(pdf_pages(rules, "changes")) == 1

    own = [item.name for item in unit.items if isinstance(item, tree.Setting)]
    own += [item.path for item in unit.items if getattr(item, "category", "") == "setting"]
    values = rules.settings()
    for setting in (s for s in own if type(values.get(s)) is int):
        changed = rulewright.load(game_of(name), [name], {setting: values[setting] + 1})
        lines = set(markdown(changed, "changes").splitlines()) - set(text.splitlines())
        sentences = [line for line in lines if len(line.split()) > 3]
        assert any(str(values[setting] + 1) in line for line in sentences), setting
