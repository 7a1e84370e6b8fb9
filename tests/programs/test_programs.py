"""A few random programs, and each one that once showed a fault. `search.py` makes the long run."""

from itertools import chain
from pathlib import Path

import pytest
from frozen.forms import every_form, forms_used
from programs.generator import Program, write
from programs.properties import (
    OF_COMMANDS,
    PROPERTIES,
    QUICK,
    SLOW,
    engines_agree,
    engines_agree_on_examples,
)
from programs.trimmings import TRIMMINGS
from support import long_for

from rulewright.dsl.source import Source
from rulewright.dsl.syntax.parser import parse_file

FOUND = sorted((Path(__file__).parent / "found").glob("*.txt"))


@pytest.mark.parametrize(
    "checks", long_for([(*QUICK, *SLOW), OF_COMMANDS], OF_COMMANDS), ids=["games", "commands"]
)
def test_every_property_holds(checks):
    program = write(seed=6, size=1, depth=1, edits=(3,))
    rules = program.load()
    for check in checks:
        check(program, rules)


@pytest.mark.parametrize("seed", long_for(range(15), *range(6, 15)))
def test_the_engines_agree(seed):
    program = write(seed, 1 + seed % 2, 2, carelessness=seed % 3 / 100, edits=(2,))
    rules = program.load()
    engines_agree(program, rules)
    engines_agree_on_examples(program, rules)


def test_every_form_is_written():
    """Only a table's cell has several values, and parsing a file leaves its cells as they are."""
    wanted = {form for form in every_form() if not form.startswith("cell ")}
    fixed = (text for each in TRIMMINGS for text in (each.addition, *each.edits))
    files = (write(seed, 8, 1, edits=(12, 12, 12)).files for seed in range(100))
    texts = (text for each in files for name, text in each.items() if name.endswith(".rules"))
    with forms_used() as used:
        for text in chain(fixed, texts):
            assert not parse_file(Source("some.rules", text)).problems
            if wanted <= used:
                break
    assert wanted - used == set()


@pytest.mark.parametrize("path", FOUND, ids=lambda path: path.stem)
def test_a_fault_stays_fixed(path):
    """A file is named for the property that it broke, and then for the cause."""
    program = Program.read(path.read_text(encoding="utf-8"))
    (check,) = (check for check in PROPERTIES if path.stem.startswith(f"{check.__name__}-"))
    check(program, program.load())
