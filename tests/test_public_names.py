"""The package imports its public names late, which must show in nothing but the time taken."""

import ast
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import rulewright


def test_type_checkers_are_shown_the_names_that_programs_get():
    source = ast.parse(Path(rulewright.__file__).read_text(encoding="utf-8"))
    shown = {
        alias.asname: getattr(import_module(node.module), alias.name)
        for node in ast.walk(source)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rulewright.")
        for alias in node.names
    }
    given = {}
    exec("from rulewright import *", {}, given)
    assert shown == given and sorted(given) == rulewright.__all__


def test_dir_lists_names_that_are_not_yet_imported():
    script = "import rulewright as r; assert 'sweep' in dir(r) and 'sweep' not in vars(r)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_public_names_can_be_pickled():
    things = [getattr(rulewright, name) for name in rulewright.__all__]
    assert pickle.loads(pickle.dumps(things)) == things


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'rulewright' has no attribute 'laod'"):
        _ = rulewright.laod
