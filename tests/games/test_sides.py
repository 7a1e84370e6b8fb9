"""Results say who won in the game's own terms: a team, everyone, or nobody."""

import pytest
from support import load, play_randomly, rules_from

from rulewright.adapters.episode import payoff_named
from rulewright.play.outcome import verdict
from rulewright.simulation import simulate

SOLO = """
    game guess for 1 player
    state right: yes/no = no
    define score(player: Player) = 0
    define winners = players where right
    phase play:
      p1 chooses side from 1 to 2
      set right = side is 1
    """
TEAMS = 'team odd "The odd seats": p1, p3\nteam even: p2, p4\n'


@pytest.mark.parametrize(
    ("players", "declared", "winners", "seats", "said"),
    [
        ("4 players", TEAMS, "odd", [1, 3], "The winning team is The odd seats: Red and Green."),
        ("4 players", TEAMS, "teams", [1, 2, 3, 4], "The game is a draw."),
        ("2 players", "", "players", [1, 2], "The game is a draw."),
        ("3 players", "", "[p1, p2]", [1, 2], "Red and Blue share the victory."),
        ("2 players together", "", "yes", [1, 2], "Everyone wins."),
        ("2 players together", "", "no", [], "Everyone loses."),
        ("1 players together", "", "no", [], "Red loses."),
    ],
)
def test_verdicts(players, declared, winners, seats, said):
    text = (
        f'language 1\ngame brief "Brief" for {players}\n{declared}'
        f"define score(player: Player) = 0\ndefine winners = {winners}\n"
        "phase play:\n  p1 chooses move from [yes, no]\n"
    )
    game = play_randomly(rules_from(text).new_game(seed=1))
    assert (game.winners, verdict(game)) == (seats, said)


def test_partners_win_euchre_together():
    games = (play_randomly(load("euchre").new_game(seed=seed), seed) for seed in range(12))
    assert {tuple(game.winners) for game in games} - {(1, 2, 3, 4)} == {(1, 3), (2, 4)}


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("euchre", ["Wins for North and South", "team has", "Draws"], ["Seat 1 wins", "No seat"]),
        ("hint_game", ["Games won", "win together"], ["Seat 1 wins", "margin", "no winner"]),
        ("tic_tac_toe", ["Draws", "are drawn"], ["Shared"]),
        (SOLO, ["Games won", "The player wins in"], ["Seat 1 wins", "margin"]),
    ],
    ids=["teams", "together", "draws", "solo"],
)
def test_a_report_speaks_of_sides(name, said, unsaid):
    report = str(simulate(rules_from(name), 40, seed=1, jobs=1))
    assert [words for words in said + unsaid if words in report] == said


def test_a_lone_player_is_paid_for_winning():
    games = (play_randomly(rules_from(SOLO).new_game(seed=1), seed) for seed in range(8))
    paid = {(verdict(game), *payoff_named("outcome")(game)) for game in games}
    assert paid == {("Red wins.", 1), ("Red loses.", -1)}
