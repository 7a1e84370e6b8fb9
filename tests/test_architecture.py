"""The direction of imports, and that only rules files know any game."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from rulewright.library import bundled

ROOT = Path(__file__).parent.parent
FOLDERS = ("dsl", "interpreter", "codegen", "rulesets", "app")
# From the bottom up. Parts on one line know nothing of each other. `core` is the files that lie
# directly in app/, and `public` is its __init__.py.
LAYERS = [
    {"dsl", "rulesets"},
    {"interpreter"},
    {"codegen"},
    {"core"},
    {"bots", "starters"},
    {"simulation"},
    {"play", "assist", "public"},
    {"terminal", "workbench", "lsp", "adapters"},
    {"cli"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(["rulewright", *(part for part in parts if part not in ("app", "__init__"))])


FILES = {module_name(path): path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")}


def part_of(module):
    if module == "rulewright":
        return "public"
    return "core" if FILES[module].parent == ROOT / "app" else module.split(".")[1]


def imported_by(source):
    """Imports inside functions count, and so do those that only type checkers follow."""
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import could leave its layer unnoticed"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names = [name if name in FILES else node.module for name in inner]
        yield from (name for name in names if name.split(".")[0] == "rulewright")


@pytest.fixture(scope="module")
def imports():
    return {name: {*imported_by(path.read_text(encoding="utf-8"))} for name, path in FILES.items()}


def test_every_form_of_import_is_noticed():
    source = "import os, rulewright\nfrom rulewright import codegen, load\n"
    source += "def f():\n  import rulewright.dsl.source\n"
    source += "if TYPE_CHECKING:\n  from rulewright.api import load"
    assert [*map(part_of, imported_by(source))] == ["public", "codegen", "public", "dsl", "core"]


def test_every_part_has_a_layer():
    assert {*map(part_of, FILES)} == {*HEIGHT}


@pytest.mark.parametrize("part", sorted(HEIGHT))
def test_imports_point_down(part, imports):
    allowed = {part, *(other for other in HEIGHT if HEIGHT[other] < HEIGHT[part])}
    pairs = [(name, used) for name in FILES if part_of(name) == part for used in imports[name]]
    assert [(name, used) for name, used in pairs if part_of(used) not in allowed] == []


@pytest.mark.parametrize("part", sorted(HEIGHT))
def test_no_modules_import_each_other_in_a_circle(part, imports):
    """The layers rule out a circle that passes through two parts."""
    TopologicalSorter({name: imports[name] for name in FILES if part_of(name) == part}).prepare()


def test_no_python_names_a_game_outside_help_text():
    games = [name for name, path in bundled().items() if "variants" not in path.parts]
    games.remove("hex")  # the game is named for the shape
    suits = ("clubs", "diamonds", "hearts", "spades")  # any game's cards may be drawn with these
    for path in FILES.values():
        module = ast.parse(path.read_text(encoding="utf-8"))
        for table in (node for node in ast.walk(module) if isinstance(node, ast.Dict)):
            if tuple(getattr(key, "value", None) for key in table.keys) == suits:
                table.keys = []
        for node in ast.walk(module):
            word = (
                getattr(node, "value", None)
                or getattr(node, "id", None)
                or getattr(node, "name", None)
            )
            if isinstance(word, str) and " " not in word:
                assert not re.search(rf"(^|_)({'|'.join(games)})(_|$)", word.lower()), path
