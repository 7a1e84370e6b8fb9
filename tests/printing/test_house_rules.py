"""House rules with no prose are printed as an editor might word them.

In `idioms/`, each `#>` line is a passage that the file's changes sheet must hold. So it is in
`near_misses/`, whose rules look like an idiom that would be untrue of them.
"""

import re
import tomllib
from pathlib import Path

import pytest
from printed import markdown
from support import rules_from

HERE = Path(__file__).parent


def _rules(path):
    text = path.read_text(encoding="utf-8")
    game = re.search(r"(?m)^variant .* of (\w+)$", text)[1]
    return rules_from(game, text)


def _missing(path, passages):
    sheet = markdown(_rules(path), "changes").replace("**", "")
    assert passages
    return [passage for passage in passages if passage not in sheet]


@pytest.mark.parametrize(
    "path",
    sorted([*HERE.glob("idioms/*.rules"), *HERE.glob("near_misses/*.rules")]),
    ids=lambda path: path.stem,
)
def test_an_idiom_is_worded(path):
    assert _missing(path, re.findall(r"(?m)^#> (.*)", path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("house_rules/*.rules")), ids=lambda path: path.stem
)
def test_a_house_rule_is_worded(path):
    case = tomllib.loads(path.with_suffix(".toml").read_text(encoding="utf-8"))
    assert _missing(path, case["printed"]) == []


@pytest.mark.parametrize(
    ("name", "bookkeeping"),
    [
        ("house_rules/three_doubles", "streak"),
        ("idioms/libertalia_flags", "bribed"),
        ("idioms/brethren_rations", "free used"),
    ],
)
def test_a_count_that_a_sentence_tells_in_passing_is_not_named(name, bookkeeping):
    rules = _rules(HERE / f"{name}.rules")
    assert not [s for s in ("changes", "summary") if bookkeeping in markdown(rules, s).lower()]


@pytest.mark.parametrize(
    ("reason", "introduction"),
    [
        ("", "At the end of your turn, lose 2 banked points."),
        ("> Nothing comes for free.", "Nothing comes for free."),
    ],
)
def test_a_house_rule_with_no_reason_is_introduced_by_what_it_does(reason, introduction):
    toll = "trigger toll after turn:\n  subtract 2 from player.banked\n"
    rulebook = markdown(rules_from("pig", f'variant tolls "Tolls" of pig\n{reason}\n\n{toll}'))
    assert f"◆ Tolls. {introduction}\n" in rulebook.replace("**", "")


def test_a_trigger_of_several_paragraphs_says_when_only_once():
    sheet = markdown(_rules(HERE / "near_misses/else_after_an_inner_if.rules"), "changes")
    assert sheet.count("After you play a card") == 1
