"""The server's life: starting, being killed, and being kept busy."""

import json
import select
import signal
import socket
from http.client import HTTPConnection

import pytest

from rulewright import cli


def test_a_killed_server_loses_no_game_and_leaves_strange_files_alone(
    own_server, tmp_path, sealed_game
):
    (tmp_path / "sealed.rules").write_text(sealed_game)
    first = own_server("sealed.rules")
    assert first.get("/shelf").json()["start"]["game"] == "sealed.rules"
    table = first.table("sealed.rules", ["you", "you"], links=True)
    table.link(1).answer("3")
    token, before = table.token(2), table.link(2).state()
    first.stop(signal.SIGKILL)

    (tmp_path / "sealed.rules").write_text("changed since")
    tables = tmp_path / ".rulewright" / "tables"
    stored = json.loads((tables / f"{table.name}.json").read_text())
    assert (stored["format"], stored["version"]) == ("rulewright table", 1)
    assert not (tmp_path / ".rulewright").stat().st_mode & 0o077
    (tables / "cut.json").write_text("{")
    (tables / "later.json").write_text(json.dumps(stored | {"version": 2}))

    second = own_server()
    assert second.key == first.key
    link = second.client(token)
    assert link.get("/seat/state").json() == before
    after = link.post("/seat/answer", json={"ticket": before["ticket"], "option": "1"}).json()
    assert [player["score"] for player in after["table"]["players"]] == [3, 1]
    cut, later = second.get("/tables").json()["unreadable"]
    assert "cut.json is damaged" in cut
    assert "later.json needs a later Rulewright" in later
    assert (tables / "cut.json").read_text() == "{"


def test_rules_that_overrun_are_stopped(own_server, endless_examples):
    hasty = own_server("--time-limit", "0.2")
    assert "after 0.2 seconds" in hasty.post("/examples", json=endless_examples).json()["error"]
    assert hasty.get("/tables").status_code == 200


def test_runaway_rules_hold_up_no_other_request(server, endless_examples):
    seat = server.table("tic_tac_toe", ["you", "you"]).seat(1)
    slow = HTTPConnection("127.0.0.1", int(server.port))
    headers = {"authorization": f"Bearer {server.key}"}
    slow.request("POST", "/api/examples", json.dumps(endless_examples), headers)
    assert seat.state()["decision"]
    assert seat.answer("b2")["log"][-1]["text"] == "X marks B2."
    assert not select.select([slow.sock], [], [], 0)[0], "The slow request has been answered."
    slow.close()


def test_an_endless_loop_is_reported_at_its_line(server, sealed_game):
    text = sealed_game.replace("  shuffle deck", "  repeat until count(deck) is 0: shuffle deck")
    selection = {"game": "loop.rules", "draft": {"name": "loop.rules", "text": text}}
    response = server.post("/tables", json={"selection": selection})
    assert response.status_code == 422
    assert "loop.rules:24" in response.json()["error"]


@pytest.fixture
def refusal(monkeypatch, capsys):
    def of(folder, *arguments):
        monkeypatch.chdir(folder)
        assert cli.main(["serve", *arguments]) in (1, 2)
        return capsys.readouterr().err

    return of


def test_serve_says_why_it_cannot_start(server, tmp_path, refusal):
    assert "already running" in refusal(server.folder, "--port", "0")
    assert "need a GAME" in refusal(tmp_path, "--players", "3")
    assert "brethren" in refusal(tmp_path, "brethern")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in refusal(tmp_path, "--port", str(taken.getsockname()[1]))
    (tmp_path / "blocked").mkdir()
    (tmp_path / "blocked" / ".rulewright").touch()
    assert "cannot be used" in refusal(tmp_path / "blocked", "--port", "0")


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
def test_the_address_printed_for_every_ipv6_host_connects(own_server):
    assert own_server("--host", "::").get("/tables").status_code == 200
