"""A changes sheet compiles the game beneath its variants, which tests need do only once."""

from pathlib import PurePosixPath

import pytest
from support import load

from rulewright import Rules
from rulewright.codegen.printing import book


@pytest.fixture(autouse=True)
def shared_games(monkeypatch):
    def beneath(library, game, variants):
        top = PurePosixPath([game, *variants][-1])
        is_bundled = top.parts[0] == "rulesets" and not variants[1:]
        return load(top.stem) if is_bundled else Rules(library, game, variants)

    monkeypatch.setattr(book, "Rules", beneath)
