"""Both engines hold the same state after every decision.

`LOCKSTEP_GAMES=20 pytest tests/wasm/test_lockstep.py` makes the long run: that many whole games of
every bundled ruleset at every player count, and all of their examples.
"""

import os
from pathlib import Path

import pytest
from support import load, long_for, rules_from
from wasm_lockstep import examples_in_step, play_in_step

import rulewright
from rulewright.codegen.wasm import effects
from rulewright.codegen.wasm.evaluation import expressions
from rulewright.codegen.wasm.ranged_values import word
from rulewright.dsl.graph.expressions import Op
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable
from rulewright.library import bundled

LONG_RUN = int(os.environ.get("LOCKSTEP_GAMES", "0"))
DECISIONS = 400
# Nearly all of such a variant's module is its game's. Other tests have the forms that it adds.
SMALL_VARIANTS = [name for name, path in bundled().items() if path.parent.name != name]
LANGUAGE = sorted((Path(__file__).parent.parent / "language").glob("*.rules"))


@pytest.mark.parametrize("name", long_for(bundled(), *[] if LONG_RUN else SMALL_VARIANTS))
def test_bundled_rules(name):
    """Variants of one game take its player counts in turn."""
    rules, place = load(name), list(bundled()).index(name)
    for players in rules.players if LONG_RUN else [rules.players[place % len(rules.players)]]:
        executable = compiled_game(rules).built(Executable, players)
        for seed in range(LONG_RUN) or ([place // 2 % 2] if rules.variants else [0, 1]):
            most = None if LONG_RUN else DECISIONS
            ending = play_in_step(executable, seed, most, counting=place % 2, any_order=seed % 2)
            assert ending != "fault"
    if LONG_RUN:
        examples_in_step(rules)


@pytest.mark.parametrize(
    "path", [path for path in LANGUAGE if path.stem != "workshop"], ids=lambda path: path.stem
)
def test_language(path):
    rules = rulewright.load(path)
    assert examples_in_step(rules) > len(compiled_game(rules).program.examples)
    if "replace phase play" in path.read_text(encoding="utf-8"):
        executable = compiled_game(rules).built(Executable, rules.players[-1])
        assert {play_in_step(executable, seed) for seed in range(4)} == {"finished"}


@pytest.mark.parametrize(
    ("builders", "key", "wrong", "noticed"),
    [
        (vars(effects), "_reveal", lambda *_: None, r"fast engine, \$seen"),
        (vars(effects), "_reveal", lambda at, _: at.out.fault(), "only the fast engine"),
        (expressions.VALUES, Op.COUNT, lambda *_: word(1), "the fast engine"),
    ],
)
def test_wrong_code_is_noticed_in_a_game(monkeypatch, builders, key, wrong, noticed):
    monkeypatch.setitem(builders, key, wrong)
    executable = compiled_game(rulewright.load("hearts")).built(Executable, 4)
    with pytest.raises(AssertionError, match=noticed):
        for seed in range(3):
            play_in_step(executable, seed)


def test_wrong_code_is_noticed_in_an_expectation(monkeypatch):
    monkeypatch.setitem(expressions.VALUES, Op.ABSOLUTE, lambda *_: word(1))
    example = "example e:\n  set p1.banked = -4\n  expect abs(p1.banked) is 4\n"
    with pytest.raises(AssertionError, match="example e, after line"):
        examples_in_step(rules_from("pig", f"variant v of pig\n{example}"))
