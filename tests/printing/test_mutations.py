"""A seeded sample of single edits: each that changes a game changes the paper, with a mark."""

import pytest
from mutations.edits import Edit
from mutations.trial import Mutant, changes_a_game, faults, mutant, verdict
from printed import GAMES
from support import long_for, rules_from

from rulewright.codegen.printing.corrections import Corrections


@pytest.mark.parametrize("seed", long_for(range(48), *range(len(GAMES), 48)))
def test_an_edit_reaches_the_paper(seed):
    made = mutant(seed)
    assert not verdict(made), made.edit.text


def test_the_trial_notices_prose_that_stands_unmarked(monkeypatch):
    edit = Edit("replace define strength(board: Board, player: Player) = 1", name="strength")
    rules = rules_from("brethren", f'variant mutant "Mutant" of brethren\n{edit.text}\n')
    made = Mutant("brethren", "rewrite_formula", edit, rules, 4)
    assert changes_a_game(made) and not list(faults(made))
    monkeypatch.setattr(Corrections, "of", lambda *_: [])
    assert any("unmarked: Fleets stand in order" in fault for fault in faults(made))
