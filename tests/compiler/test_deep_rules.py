"""Long chains either play, or are refused at a place. None overflows Python's stack."""

import pytest
from support import long_for, play_randomly, rules_from

import rulewright
from rulewright.dsl import limits

GAME = """
game base for 2 players
state total: number = 0
define worth = total
define score(player: Player) = worth
define winners = players with highest score(it)
phase play:
  p1 chooses pick from 1 to 3
  step rest:
    add pick to total
"""


def lines(template, count):
    return "".join(template.format(n=n, previous=n - 1) + "\n" for n in range(1, count + 1))


CHAINS = {
    "modifiers": lambda n: lines("modifier m{n} of worth = worth + 1 when total > {n}", n),
    "forbids": lambda n: lines("forbid play.pick as f{n} when pick is total - {n}", n),
    "soft forbids": lambda n: lines("forbid play.pick as f{n} if possible when pick > {n}", n),
    "defines": lambda n: (
        f"replace define worth = d{n}\ndefine d0 = total\n"
        + lines("define d{n} = d{previous} + total", n)
    ),
    "defines, each checked first": lambda n: (
        "define d0 = total\n"
        + lines("define d{n} = sum(d{previous} + x for x in [total])", n)
        + f"add step play.more:\n  add d{n} to total\n"
    ),
    "doubling defines": lambda n: (
        "define d0 = total\n"
        + lines("define d{n} = max(d{previous}, d{previous} - 1)", n)
        + f"add step play.more:\n  add d{n} to total\n"
    ),
    "else ifs": lambda n: (
        "add step play.more:\n  if total is 0: add 1 to total\n"
        + lines("  else if total is {n}: add 1 to total", n)
    ),
    "options": lambda n: (
        "add step play.more:\n  p1 chooses way:\n"
        + lines('    option o{n} "Go {{total}}" when total < {n} + 5: add 1 to total', n)
    ),
    "triggers": lambda n: lines("trigger t{n} after play.rest: add 1 to total", n),
    "instead ofs": lambda n: lines(
        "trigger t{n} instead of play.rest when pick is {n}: add 1 to total", n
    ),
}


@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.parametrize("length", long_for([10, 35, limits.BRANCHES - 1, 160], 35))
def test_a_chain_plays_or_is_refused_at_a_place(chain, length):
    try:
        rules = rules_from(GAME, f"variant long of base\n{CHAINS[chain](length)}")
    except rulewright.RulesError as error:
        assert length > 10
        assert all(d.code in ("too-deep", "too-much-work") and d.line for d in error.diagnostics)
        return
    game = play_randomly(rules.new_game(seed=1))
    assert game.finished and game.log()
    assert rulewright.print_sheet(rules, "changes").text


@pytest.mark.parametrize("order", [list, reversed])
def test_a_chain_of_defines_gets_one_answer_in_any_order(order):
    def chain(length, last="total"):
        links = lines("define d{n} = d{previous} + 1", length).splitlines()
        return "\n".join([GAME, *order([f"define d0 = {last}", *links])])

    assert rules_from(chain(70)).new_game().evaluate("d70") == 70
    plain = chain(145).replace(" + 1", "") + "\nphase more:\n  add d145 to total"
    assert play_randomly(rules_from(plain).new_game()).finished
    for text, code in ((chain(500), "too-deep"), (chain(70, "d70"), "circular-define")):
        with pytest.raises(rulewright.RulesError) as caught:
            rules_from(text)
        assert [(d.code, d.line > 0) for d in caught.value.diagnostics] == [(code, True)]
