"""`play`, with typed lines as its input."""

import shlex
import signal
from pathlib import Path

import pytest

import rulewright
from rulewright import bots
from rulewright.terminal.menu import Menu
from rulewright.terminal.screen import Screen

HOT_SEAT = ("play", "duel", "--names", "Ann,Bo")


def answers(file="duel.save"):
    return [option for _, _, option in rulewright.resume(file).answers]


def test_a_whole_game_against_a_bot(cli, folder):
    status, out, err = cli("play", "duel", "--seed", 98765, typed=["1", "Fath", "boast", "1"])
    assert (status, err) == (0, "") and out.endswith("Red wins.\n")
    opening = out[: out.index("Red>")]
    assert "hand: ensign, fathom" in opening and "hand: unseen card" in opening
    assert not any(hidden in opening for hidden in ("cutlass", "albatross", "tally"))
    assert "98765" not in out and "as the card" not in out
    assert out.count("Red boasts.") == 2
    assert [path.name for path in folder.iterdir()] == ["duel.rules"]


def test_a_wrong_answer_lists_the_options_and_changes_nothing(cli):
    out = cli("play", "duel", typed=["3", "0", "", "²", "9" * 5000, "/boast"]).out
    assert out.count("2  Save your breath") == 7 and "`3` is not an option" in out
    assert answers() == []


@pytest.mark.parametrize(
    ("names", "labels", "typed", "meant"),
    [
        (["0", "1", "5"], ["0", "1", "5"], "1", ["1"]),
        (["0", "1", "5"], ["0", "1", "5"], "2", []),
        (["-1", "1"], ["Back", "On"], "-1", ["-1"]),
        (["b_1", "b_3", "nothing"], ["Board 1", "Board 3", "Nothing"], "3", ["b_3"]),
        (["b_1", "b_3"], ["Board 1", "Board 3"], "2", []),
        (["b_1", "b_3"], ["Board 1", "Board 3"], "board", ["b_1", "b_3"]),
        (["a10", "b2"], ["A10", "B2"], "a1", []),
        (["a10", "b2"], ["A10", "B2"], "B2", ["b2"]),
        (["x", "y"], ["The Cabin Boy", "The Bandit"], "cab boy", ["x"]),
        (["face_up", "face_down"], ["Hide", "Show"], "face down", ["face_down"]),
    ],
)
def test_what_a_typed_answer_means(names, labels, typed, meant):
    menu = Menu(names, labels)
    assert [entry.name for entry in menu.exactly(typed) or menu.roughly(typed)] == meant


def test_an_option_beats_a_command_unless_it_has_a_slash(cli):
    assert "Saved in duel.save." in cli("play", "duel", typed=["/save", "save"]).out
    assert answers() == ["save"]


def test_only_a_publicly_forced_decision_is_answered_for_you(cli, house_rule):
    file = house_rule(
        "forbid turn.manner as silence when manner is boast\n"
        "forbid turn.card as high if possible when card.rank < 6"
    )
    out = cli("play", file).out
    assert out.count("Choose ") == 1 and "Choose a card.\n  1  Fathom\nRed>" in out
    assert answers() == ["save"]


def test_looking_things_up(cli):
    typed = ["why", "rules boast", "rules zebra", "1", "info", "info cutlass", "log 1", "help"]
    _, why, rules, zebra, _, info, cutlass, log, help_, _ = cli(
        "play", "duel", "--set", "prize=9", typed=typed
    ).out.split("Red>")
    assert "turn.boast" in why and "keep your counsel" in why and "duel.rules:39" in why
    assert "keep your counsel" in rules and "do not mention" in zebra
    assert "rank 6" in info and "Played: Gain 9 coins more." in info
    assert "rank 3" in cutlass and "Blue" not in cutlass
    assert log.strip().endswith("Red boasts.") and "undo" in help_


def test_an_ability_with_no_prose_is_looked_up_in_english(cli, house_rule):
    file = house_rule("replace ability fathom.played:\n  if count(player.hand) > 0: shuffle deck")
    info = cli("play", file, typed=["info fathom"]).out.split("Red>")[1]
    assert "Played: If you have at least one card in your hand, shuffle the deck." in info


def test_the_rulebook_has_nothing_meant_for_a_browser(cli):
    out = cli("play", "duel", typed=["rules"]).out
    assert "Take the most coins." in out
    assert not any(sign in out for sign in ("(#", "flowchart", "<a ", "Contents"))


def test_undo_stops_at_a_reveal(cli):
    out = cli("play", "duel", typed=["undo", "boast", "undo", "2", "fathom", "undo"]).out
    assert "no answer to take back" in out and "is taken back" in out and "was revealed" in out
    assert answers()[:2] == ["save", "fathom"]


def test_hot_seat_shows_each_hand_only_between_its_own_wipes(cli, monkeypatch):
    monkeypatch.setattr(Screen, "wipe", lambda _: print("WIPE"))
    typed = ["", "1", "fathom", "", "table all", "log all", "info", "", "1"]
    _, ann, passing, bo, after = cli(*HOT_SEAT, typed=typed).out.split("WIPE")
    assert "ensign" in ann and "cutlass" not in ann
    assert "Pass the keyboard to Bo" in passing and "Pile: fathom" in passing
    assert "ensign" not in passing + bo and "cutlass" not in passing + after
    assert "cutlass" in bo and "Ann boasts." in bo


def test_hot_seat_needs_no_passing_without_secrets(cli):
    out = cli("play", "tic_tac_toe", "--names", "Ann,Bo", typed=["a1", "a2", "b1", "b2", "c1"]).out
    assert "Pass the keyboard" not in out and out.endswith("Ann wins.\n")


def test_stopping_never_writes_over_another_file(cli):
    Path("duel.save").write_text("mine")
    status, out, err = cli("play", "duel", typed=["boast", "save duel.rules", "save no/where"])
    assert status == 0 and "duel.rules already exists" in out and "cannot be written" in out
    assert Path("duel.save").read_text() == "mine" and answers("duel-2.save") == ["boast"]
    assert cli(*shlex.split(err.splitlines()[-1])[1:], typed=["ensign", "quit"]).status == 0
    assert answers("duel-2.save")[:2] == ["boast", "ensign"]
    assert cli("play", "duel", "--save", "duel-2.save").status == 2


def test_a_save_that_something_else_changed_is_left_alone(cli, monkeypatch):
    def meddle(_screen, _prompt):
        Path("game.save").write_text("theirs")
        raise KeyboardInterrupt

    monkeypatch.setattr(Screen, "ask", meddle)
    assert cli("play", "duel", "--save", "game.save").status == 130
    assert Path("game.save").read_text() == "theirs" and answers() == []


def test_a_signal_during_the_last_save_does_not_cut_it_short(cli, monkeypatch):
    def write(path, data):
        signal.raise_signal(signal.SIGINT)
        path.write_bytes(data)

    monkeypatch.setattr("rulewright.play.autosave.write_atomically", write)
    assert cli("play", "duel", typed=["boast"]).status == 0 and answers() == ["boast"]


def test_resume_keeps_the_seats_and_the_saved_rules(cli):
    begun = ("play", "duel", "--bots", "random,you", "--names", "Ann,Bo", "--set", "prize=3")
    cli(*begun, "--save", "game.save")
    Path("duel.rules").write_text("broken")
    for arguments in (("play",), begun):
        status, out, _ = cli(*arguments, "--resume", "game.save")
        assert status == 0 and "Ann (bot) and Bo" in out and "Bo> " in out
    for other in (["brethren"], ["--players", 3], ["--set", "prize=4"], ["--with", "crossfire"]):
        assert cli("play", "--resume", "game.save", *other).status == 2


def test_a_fault_lets_a_person_choose_again_and_can_be_reproduced(cli):
    status, _, err = cli("play", "duel", "--set", "divisor=0", typed=["2", "1"])
    assert status == 0 and answers() == ["boast"]
    command = next(line for line in err.splitlines() if "rulewright replay" in line)
    again = cli(*shlex.split(command)[1:])
    assert again.status == 1 and "duel.rules:43" in again.err and again.err in err


def test_a_game_stopped_by_a_fault_goes_on_under_mended_rules(cli, house_rule):
    trigger = "trigger odd after turn when player is p2:\n  add 1 / {} to player.coins"
    file = house_rule(trigger.format("(divisor - 1)"))
    status, _, err = cli("play", file, typed=["boast", "fathom"])
    going_on = shlex.split(err.splitlines()[-1])[1:]
    assert status == 1 and "house.rules:4" in err
    house_rule("forbid turn.card as no when card is fathom")
    refused = cli(*going_on)
    assert refused.status == 1 and "at answer 2" in refused.err
    house_rule(trigger.format("divisor"))
    assert cli(*going_on, typed=["boast", "ensign"]).out.endswith("Red wins.\n")


def test_a_bot_gets_only_what_its_seat_knows(cli, monkeypatch):
    seen = []

    class Spy:
        def __init__(self, _stream):
            pass

        def choose(self, situation):
            hands = {tuple(situation.sample(seed).evaluate("p1.hand")) for seed in range(9)}
            seen.append((vars(situation), situation.view(), hands))
            return situation.options[0]

    monkeypatch.setitem(bots.BOTS, "spy", lambda _argument: Spy)
    shuffled = "language 1\nvariant mixed of duel\ntrigger mix before setup: shuffle deck\n"
    Path("mixed.rules").write_text(shuffled)
    cli("play", "mixed.rules", "--bots", "you,spy:1", typed=["boast", "1"])
    given, view, hands = seen[0]
    assert not any(isinstance(v, rulewright.Game | rulewright.Decision) for v in given.values())
    assert view.seat == 2 and [p.row for p in view.players[0].zones["hand"].pieces] == [None]
    assert len(hands) > 1


def test_a_person_plays_alone_against_the_automa(cli):
    status, out, _ = cli(
        "play", "route_builder", "--with", "postmaster", "--seed", 1, typed=["1"] * 200
    )
    assert status == 0 and "Postmaster opens" in out and "Postmaster>" not in out


def test_bots_have_streams_of_their_own():
    game = rulewright.load("duel").new_game(2, seed=5)
    draws = [bots.stream_for(game, seat).random() for seat in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]


def test_pieces_on_squares_show_with_no_picture(cli, folder):
    (folder / "pawns.rules").write_text(
        "language 1\ngame pawns for 2 players\nkind Pawn\nkind Square:\n  zone pawns: Pawn\n"
        "zone Player.reserve: Pawn\ngrid board of Square, 3 by 3\n"
        "pieces Pawn in each player.reserve:\n  | name |\n  | pawn |\n"
        "define score(player: Player) = total of:\n  left = 1\n  right = 2\n"
        "modifier head_start of score(player) = score + 4 when player is p2\n"
        "define winners = players\nphase play:\n  move p1.reserve to first(board).pawns\n"
        "  move p2.reserve to last(board).pawns\n  p1 chooses pace from [1, 2]\n",
        encoding="utf-8",
    )
    lines = [line.split() for line in cli("play", "pawns.rules", typed=["1"]).out.splitlines()]
    assert ["1", "R", ".", "."] in lines and ["3", ".", ".", "B"] in lines
    assert ["Other", "rules", "0", "4"] in lines
