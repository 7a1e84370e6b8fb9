"""Who may ask what. Every request goes to the test's own server, whatever its headers say."""

import json
import re

import pytest

from rulewright.workbench.guards import Addresses

HOST_ROUTES = [
    "GET /shelf",
    "GET /file?name=a.rules",
    "PUT /file",
    "POST /check",
    "POST /examples",
    "POST /sheet",
    "GET /tables",
    "POST /tables",
    "DELETE /tables/{}",
    "GET /tables/{}/save",
    "GET /tables/{}/state?seat=2",
    "GET /tables/{}/cause",
    "GET /tables/{}/rulebook",
    "POST /tables/{}/answer",
    "POST /tables/{}/undo",
    "POST /tables/{}/hint",
    "POST /builder/build",
    "GET /comparison",
    "POST /comparison",
    "DELETE /comparison",
    "POST /key",
]


def test_only_the_key_opens_the_workbench(server, sealed_game):
    table = server.table(sealed_game, ["you", "you"], links=True)
    assert len({server.key, table.token(1), table.token(2)}) == 3
    for token in (None, server.key[:-1], table.token(1)):
        client = server.client(token)
        for route in HOST_ROUTES:
            assert client.request(*route.format(table.name).split()).status_code == 401, route
    assert server.get("/seat/state").status_code == 401
    assert all(re.fullmatch(r"[\w-]{32}", token) for token in (server.key, table.token(1)))


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("host", "localhost:{}", 200),
        ("host", "games.test:{}", 200),
        ("host", "elsewhere.test:{}", 403),
        ("host", "127.0.0.1.elsewhere.test:{}", 403),
        ("host", "192.0.2.1:{}", 403),
        ("origin", "http://127.0.0.1:{}", 200),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "http://elsewhere.test:{}", 403),
        ("origin", "null", 403),
    ],
)
def test_host_and_origin_are_checked_even_with_the_key(server, header, value, status):
    for address in ("/tables", f"{server.origin}/"):
        response = server.get(address, headers={header: value.format(server.port)})
        assert response.status_code == status
        assert "script-src 'self';" in response.headers["content-security-policy"]


def test_a_shared_workbench_takes_any_number_but_only_its_own_names():
    shared = Addresses(["Galleon"], any_number=True)
    assert all(host in shared for host in ("192.0.2.1:80", "[2001:db8::1]:80", "galleon:80"))
    assert not any(host in shared for host in ("elsewhere.test", "galleon@elsewhere.test", ""))


def test_files_outside_the_folder_are_neither_read_nor_written(server):
    outside = server.folder.parent / "private.rules"
    outside.write_text("not for the page")
    (server.folder / "link.rules").symlink_to(outside)
    names = ["../private.rules", str(outside), "link.rules", ".rulewright/key", "a.py", "a\0.rules"]
    for name in names:
        draft = {"name": name, "text": ""}
        responses = [
            server.get("/file", params={"name": name}),
            server.api.put("/file", json={**draft, "version": None}),
            server.post("/check", json={"game": name}),
            server.post("/check", json={"game": "pig", "variants": [name]}),
            server.post("/check", json={"game": "pig", "draft": draft}),
        ]
        assert [response.status_code for response in responses] == [400] * 5, name
    draft = {"name": "a.rules", "text": 'variant a of pig\ninclude "../private.rules"\n'}
    found = server.post("/check", json={"game": "pig", "draft": draft})
    assert "outside this file's folder" in found.text
    assert "link.rules" not in server.get("/shelf").json()["files"]
    assert outside.read_text() == "not for the page"


def test_no_request_or_saved_game_can_name_python_to_run(server):
    (server.folder / "mine.py").write_text("open('imported', 'w').close()\nclass Bot: ...\n")
    opening = {"selection": {"game": "pig"}, "seats": [{"player": "mine.py:Bot"}]}
    assert "There is no bot" in server.post("/tables", json=opening).json()["error"]
    saved = json.loads(server.table("pig", ["you", "you"]).saved())
    saved["bots"] = ["you", "mine.py:Bot"]
    name = server.post("/tables", json={"saved": json.dumps(saved)}).json()["id"]
    assert server.get(f"/tables/{name}/state").json()["seating"] == ["you", "search"]
    assert not (server.folder / "imported").exists()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"{", "Invalid JSON"),
        (b'{"seed": "x"}', "`seed`"),
        (b'{"saved": "hello", "file": "a.txt"}', "a.txt is not a Rulewright saved game"),
        (b'{"selection": {"game": "pig", "players": 9}}', "2 to 6 players"),
        (b'{"selection": {"game": "pig"}, "seats": [{}, {}, {}]}', "3 seats for 2 players"),
        (b'{"selection": {"game": "pig"}, "seats": [{"name": "A"}, {"name": "A"}]}', "name"),
        (b'{"selection": {"game": "pig", "settings": {"nope": "1"}}}', "nope"),
    ],
)
def test_a_wrong_request_is_told_why(server, body, words):
    response = server.post("/tables", content=body)
    assert response.status_code in (400, 422)
    assert words in response.json()["error"]
