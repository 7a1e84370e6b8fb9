"""Arithmetic on numbers that are only known in play, which lowering therefore cannot fold."""

import math
import operator
from itertools import product

import pytest
from wasm.small_games import workshop

from rulewright import RulesError
from rulewright.codegen.wasm.hosting.engine import FastEngine
from rulewright.dsl.graph.types import LARGEST

NUMBERS = [-LARGEST, -46_341, -7, -2, -1, 0, 1, 2, 7, 46_340**2 - 1, 46_340**2, LARGEST]
FORMULAS = {
    "a + b": operator.add,
    "a - b": operator.sub,
    "a * b": operator.mul,
    "a / b": operator.floordiv,
    "mod(a, b)": operator.mod,
    "a + 2": lambda a, b: a + 2,
    "a - 2": lambda a, b: a - 2,
    "a / 2": lambda a, b: a // 2,
    "mod(a, -2)": lambda a, b: a % -2,
    "sum([a, b, -1, 1])": operator.add,
    "abs(a)": lambda a, b: abs(a),
    "sqrt(a)": lambda a, b: math.isqrt(a),
    "min(a, b)": min,
    "first([a, b] sorted by highest it)": max,
    "[1, 2, b][a] or else 9": lambda a, b: {1: 1, 2: 2, 3: b}.get(a, 9),
}


@pytest.fixture(scope="module")
def engine():
    lines = [f"p1 chooses {name} from {NUMBERS}" for name in "ab"] + ["p1 chooses formula:"]
    lines += [f"  option f{n}: set p1.coins = {text}" for n, text in enumerate(FORMULAS)]
    return FastEngine(workshop("\n".join(lines)))


def exact(function, a, b):
    try:
        result = function(a, b)
    except (ZeroDivisionError, ValueError):
        return "fault"
    return result if abs(result) <= LARGEST else "fault"


@pytest.mark.parametrize("formula", FORMULAS)
def test_it_is_as_in_python_or_a_fault(engine, formula):
    for a, b in product(NUMBERS, NUMBERS):
        engine.start(0)
        engine.answer(NUMBERS.index(a))
        engine.answer(NUMBERS.index(b))
        try:
            engine.answer(list(FORMULAS).index(formula))
            result = engine.outcome().scores[0]
        except RulesError:
            result = "fault"
        assert result == exact(FORMULAS[formula], a, b), (a, b)
