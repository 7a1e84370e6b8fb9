"""A small game whose true figures are known, in an empty folder, and the command run on it."""

import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from support import rules_from

from rulewright.cli import main

DICE, STALLS = (Path(__file__).parent / name for name in ("dice.rules", "stalls.rules"))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def words(self):
        return " ".join(self.out.split())


def as_variant(lines):
    return f"language 1\nvariant house of dice\n{lines}\n"


@cache
def dice_with(lines="", **settings):
    game = as_variant(lines) if lines else "dice.rules"
    return rules_from(game, settings=settings, files={"dice.rules": DICE.read_text()})


@pytest.fixture
def dice():
    """`dice(lines, **settings)` is the game, with a house rule of those lines."""
    return dice_with


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(DICE, tmp_path)
    shutil.copy(STALLS, tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder, capsys):
    """`house` is the text of house.rules, after its heading."""

    def run(*arguments, house=None):
        if house is not None:
            (folder / "house.rules").write_text(as_variant(house), encoding="utf-8")
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@cache
def stalls_with(lines="", **settings):
    game = f"language 1\nvariant house of stalls\n{lines}\n" if lines else "stalls.rules"
    return rules_from(game, settings=settings, files={"stalls.rules": STALLS.read_text()})


@pytest.fixture
def stalls():
    """As `dice`, for a fair game with pieces."""
    return stalls_with
