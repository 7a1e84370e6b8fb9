"""Prompts and logs are worded by what happens, and not by the names in the rules."""

import pytest
from support import rules_from

GAME = """
    language 1
    game g for 2 players
    choices Suit: clubs, hearts
    kind Card "action card"
    kind Player:
      state used_spyglass: yes/no = no
      state has_crown: yes/no = no
    state one: number = 1
    zone row: Card
    pieces Card in row:
      | name |
      | ace  |
      | king |
    define score(player: Player) = 0
    define winners = players
    phase play:
      {}
    """


def started(line):
    return rules_from(GAME.format(line)).new_game(seed=1)


@pytest.mark.parametrize(
    ("line", "prompt", "logged"),
    [
        ("p1 chooses tmp from row", "Choose an action card.", "Red chooses the ace."),
        ("p1 chooses who2 from players", "Choose a player.", "Red chooses Red."),
        ("p1 chooses wanted from Suit", "Choose a suit.", "Red chooses clubs."),
        ("p1 chooses n from 1 to 3", "Choose a number.", "Red chooses 1."),
        ("p1 chooses bid from 1 to 3", "Choose a bid.", "Red chooses 1 as the bid."),
        ("p1 chooses victim from players", "Choose a victim.", "Red chooses Red as the victim."),
    ],
)
def test_a_decision_is_named_by_what_is_chosen(line, prompt, logged):
    game = started(line)
    assert game.decision.prompt == prompt
    game.choose(game.decision.options[0])
    assert logged in map(str, game.log())


@pytest.mark.parametrize(
    ("line", "logged"),
    [
        ('say "Red gains {one} points."', "Red gains 1 point."),
        ('say "Red gains {one + 1} points."', "Red gains 2 points."),
        ('say "Red wins with {one} more counters."', "Red wins with 1 more counter."),
        ('say "Island {one} lies to the north."', "Island 1 lies to the north."),
        ('say "A bid at {one} loses."', "A bid at 1 loses."),
        ("set p1.used_spyglass = yes", "Red has now used the spyglass."),
        ("set p1.has_crown = yes", "Red now has the crown."),
    ],
)
def test_a_line_of_the_log_is_grammatical(line, logged):
    assert logged in map(str, started(line).log())
