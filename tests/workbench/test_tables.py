"""Playing over HTTP: clicks that race or come late, undo, hints, saves and replays."""

import json
from concurrent.futures import ThreadPoolExecutor

import rulewright


def scores(state):
    return [player["score"] for player in state["table"]["players"]]


def together(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]


def click(seat, option):
    """A click that is ready to be sent later, or twice."""
    ticket = seat.state()["ticket"]
    return lambda: seat.post("answer", ticket=ticket, option=option).status_code


def test_two_seats_answering_together_both_count(server, sealed_game):
    table = server.table(sealed_game, ["you", "you"], links=True)
    assert together(click(table.link(1), "1"), click(table.link(2), "3")) == [200, 200]
    assert scores(table.seat(0).state()) == [1, 3]


def test_a_repeated_click_counts_once_though_the_same_option_is_on_offer_again(server, sealed_game):
    seat = server.table(sealed_game, ["you", "random"]).seat(1)
    again = click(seat, "2")
    assert sorted(together(again, again, again)) == [200, 409, 409]
    assert scores(seat.state())[0] == 2


def test_a_click_from_before_an_undo_is_stale(server):
    table = server.table("tic_tac_toe", ["you", "you"], links=True)
    cross, nought = table.link(1), table.link(2)
    cross.answer("a1")
    late = click(nought, "b2")
    assert cross.post("undo", ticket=cross.state()["ticket"]).status_code == 200
    cross.answer("c3")
    assert late() == 409
    nought.answer("a1")
    refused = cross.post("undo", ticket=cross.state()["ticket"])
    assert "someone else has answered" in refused.json()["error"]


def test_clicks_out_of_turn_off_the_menu_or_for_a_bot_change_nothing(server):
    table = server.table("tic_tac_toe", ["you", "you"])
    before = table.saved()
    assert click(table.seat(2), "a1")() == 409
    assert click(table.seat(1), "z9")() == 422
    assert table.seat(0).post("answer", ticket="", option="a1").status_code == 403
    assert table.seat(3).get("state").status_code == 404
    assert table.saved() == before


def test_undo_stops_at_a_roll(server):
    seat = server.table("pig", ["you", "you"]).seat(1)
    refused = seat.post("undo", ticket=seat.answer("roll")["ticket"])
    assert "rolled since" in refused.json()["error"]


def test_a_waiting_seat_is_woken_by_a_move(server):
    table = server.table("tic_tac_toe", ["you", "you"], links=True)
    nought = table.link(2)
    stamp = nought.state()["stamp"]
    woken, _ = together(lambda: nought.state(after=stamp), lambda: table.link(1).answer("b2"))
    assert len(woken["decision"]["options"]) == 8


def test_a_hint_finds_the_winning_square_and_a_thinking_bot_blocks_it(server):
    table = server.table("tic_tac_toe", ["you", "you"])
    for seat, square in ((1, "a1"), (2, "b2"), (1, "a2")):
        table.seat(seat).answer(square)
    saved = json.loads(table.saved()) | {"bots": ["you", "search"]}
    table.seat(2).answer("c1")
    assert table.seat(1).post("hint").json() == {"option": "a3"}
    name = server.post("/tables", json={"saved": json.dumps(saved)}).json()["id"]
    assert type(table)(server, name).seat(1).asked()["log"][-1]["text"] == "O marks A3."


def test_a_save_opens_in_python_and_a_replay_has_each_move(server, tmp_path):
    table = server.table("tic_tac_toe", ["you", "you"])
    for number, square in enumerate(("a1", "b1", "a2", "b2", "a3")):
        state = table.seat(number % 2 + 1).answer(square)
    assert state["result"]["winners"] == [1]
    (tmp_path / "game.save").write_text(table.saved())
    assert rulewright.resume(tmp_path / "game.save").winners == [1]
    for step in range(6):
        past = table.seat(1).state(step=step)
        assert past["replay"] == {"step": step, "last": 5}
        assert len(past["table"]["boards"][0]["tokens"]) == step


def test_a_deleted_game_takes_its_links_and_its_file_with_it(server):
    table = server.table("pig", ["you", "you"], links=True)
    seat, file = table.link(1), server.folder / f".rulewright/tables/{table.name}.json"
    assert file.exists()
    assert server.api.delete(table.path).status_code == 200
    assert seat.get("state").status_code == 401
    assert not file.exists()
