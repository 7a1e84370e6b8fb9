import pytest

import rulewright
from rulewright.interpreter.game import compiled_game

GAME = """\
game deck_of_cards for 2 players
{more}
kind Card:
  {kind}
zone deck: Card
pieces Card in deck from "{file}"{clauses}
define score(player: Player) = 0
define winners = players
phase play:
  shuffle deck
  p1 chooses card from deck
"""


class Deck:
    """A game in the working folder whose cards come from one table."""

    def __init__(self, folder):
        self.folder = folder

    def rules(self, table=None, kind="cost: number = 0", *, file="cards.csv", clauses="", more=""):
        if table is not None:
            (self.folder / file).write_bytes(table if isinstance(table, bytes) else table.encode())
        kind = "\n  ".join(kind.split("; "))
        text = GAME.format(kind=kind, file=file, clauses=clauses, more=more)
        (self.folder / "game.rules").write_text(text, encoding="utf-8")
        return rulewright.load("game.rules")

    def read(self, *arguments, **named):
        """By name, each row's label, copies and values. `warnings` gets the codes of any."""
        rules = self.rules(*arguments, **named)
        self.warnings = [warning.code for warning in rules.warnings]
        return rows_of(rules)

    def faults(self, *arguments, **named):
        with pytest.raises(rulewright.RulesError) as caught:
            self.rules(*arguments, **named)
        return caught.value.diagnostics

    @staticmethod
    def rows_of(rules):
        return rows_of(rules)


def rows_of(rules):
    compiled, game = compiled_game(rules), rules.new_game(seed=1)
    graph = compiled.graph()

    def values(at, name):
        for attribute, variable in compiled.program.printed.items():
            is_text = variable.type.base == "text"
            formula = f"{name}.{attribute.partition('.')[2]}"
            yield graph.printed[attribute][at] if is_text else game.evaluate(formula)

    return {
        row.name: (row.label, row.copies, *values(at, row.name))
        for at, row in enumerate(graph.rows)
    }


@pytest.fixture
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Deck(tmp_path)
