"""Text is bounded like any other work, though only a log or a question works it out."""

import pytest
from support import rules_from

import rulewright
from rulewright.dsl import limits

GAME = """
game g for 2 players
state x: number = 0
define score(player: Player) = x
define winners = players
define big = 1 to 20000
define twice(words: text) = "{words}{words}"
phase play:
  p1 chooses pick from 1 to 2
"""
ENDLESS = {
    "a long list in a loop": '  repeat 60000 times:\n    say "{big}"',
    "heavy work for few words": '  repeat 60000 times:\n    say "{count(big where it > x)}"',
    "doubling": f'  say {"twice(" * 30}"ho"{")" * 30}',
    "doubling a long text": f'  say {"twice(" * 13}"{"ho" * 5000}"{")" * 13}',
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_endless_text_is_refused_at_its_line_each_time(kind, monkeypatch):
    monkeypatch.setattr(limits, "TEXT", 200_000)
    game = rules_from(GAME + ENDLESS[kind]).new_game(seed=1)
    game.choose(1)
    for _ in range(2):
        with pytest.raises(rulewright.RulesError) as caught:
            game.log()
        (fault,) = caught.value.diagnostics
        assert (fault.code, "say" in fault.span.source_line) == ("too-much-text", True)


def test_undo_does_not_work_endless_text_out_either(monkeypatch):
    monkeypatch.setattr(limits, "TEXT", 200_000)
    game = rules_from(GAME + ENDLESS["heavy work for few words"]).new_game(seed=1)
    game.choose(1)
    with pytest.raises(rulewright.CannotUndo):
        game.undo()


def test_labels_share_one_allowance():
    game = rules_from(GAME.replace("1 to 2\n", 'big labelled "{big}"\n')).new_game(seed=1)
    with pytest.raises(rulewright.RulesError, match="characters"):
        assert game.decision.labels


def test_the_allowance_starts_afresh_at_each_decision():
    more = f'  repeat 5 times:\n    repeat 100 times: say "{"ho" * 5000}"\n'
    more += "    p1 chooses n from 1 to 2"
    game = rules_from(GAME + more).new_game(seed=1)
    while not game.over:
        game.choose(1)
    assert sum(entry.event == "say" for entry in game.log()) == 500


def test_a_setting_that_doubles_is_refused_before_play():
    doubling = "".join(f'setting t{n + 1} = "{{t{n}}}{{t{n}}}"\n' for n in range(40))
    with pytest.raises(rulewright.RulesError, match="operations"):
        rules_from(f'{GAME}setting t0 = "ho"\n{doubling}')
