"""The editors' lists of words are those of the grammar and the built-ins. RECORD=1 writes them."""

import os
import re
from pathlib import Path

import pytest

from rulewright.dsl.builtins import BOX, FUNCTIONS, NAMES
from rulewright.dsl.syntax.keywords import every_word, opening_words

EDITORS = Path(__file__).parents[2] / "app" / "editors"
# These make good names too, so each file colours them only beside certain other words.
BY_CONTEXT = {"at", "radius", "over", "player", "players", "decisions", "name", "list", "up"}
BY_CONTEXT |= {"instead", "attribute", "part", "assume"}
JOINING = {"if", "for"}


def word_lists():
    """Each list in a file is found by its first two words."""
    words = {word for word in every_word() if " " not in word} - BY_CONTEXT
    declarations = words & {*opening_words("declaration", "header", "language", "include")}
    statements = words & {*opening_words("_statement", "option", "layer", "else_if")}
    statements -= {*JOINING, "else"}
    edits = {*opening_words("edit")}
    return [
        sorted(declarations | {"prefer"}),
        sorted(statements),
        sorted(words - declarations - statements - edits),
        sorted(word for word in every_word() if " " in word),
        sorted({BOX.name, *(entry.name for entry in NAMES.values())}),
        sorted(FUNCTIONS),
    ]


@pytest.mark.parametrize(
    ("name", "bar", "space"),
    [
        ("neovim/syntax/rulewright.vim", r"\|", " "),
        ("vscode/rulewright.tmLanguage.json", "|", " +"),
    ],
)
def test_the_lists_of_words_are_current(name, bar, space):
    text = written = (EDITORS / name).read_text(encoding="utf-8")
    for words in word_lists():
        listed = bar.join(words).replace(" ", space)
        first = re.escape(bar.join(listed.split(bar)[:2]))
        pattern = rf"(?<=[(:]){first}(?:{re.escape(bar)}[\w +]+)+(?=\\?\))"
        text, count = re.subn(pattern, lambda _match, listed=listed: listed, text)
        assert count == 1, words
    if os.environ.get("RECORD"):
        (EDITORS / name).write_text(text, encoding="utf-8")
    else:
        assert text == written
