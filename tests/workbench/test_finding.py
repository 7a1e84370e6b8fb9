"""The shelf, search and new games, over HTTP."""

import base64

import pytest


def found(server, game, words):
    return server.post("/search", json={"selection": {"game": game}, "words": words}).json()


@pytest.mark.parametrize(
    ("game", "words", "name"),
    [
        ("brethren", "sink a ship", "sink"),
        ("brethren", "sinking ships", "sink"),
        ("libertalia", "Cabin Boy", "cabin_boy"),
        ("libertalia", "first mate", "first_mate"),
    ],
)
def test_search_takes_everyday_words(server, game, words, name):
    assert found(server, game, words)["rules"][0]["name"] == name


def test_search_reaches_other_games_and_the_manual(server):
    elsewhere = found(server, "pig", "Cabin Boy")
    assert (elsewhere["rules"], elsewhere["shelf"][0]) == ([], "libertalia")
    assert found(server, "pig", "play in teams")["manual"][0]["anchor"] == "16-play-in-teams"


def test_every_bundled_variant_says_what_it_does(server):
    listings = [each for each in server.get("/shelf").json()["listings"] if not each["own"]]
    assert [each["name"] for each in listings if "{" in (each["summary"] or "{")] == []


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"title": " ?"}, "some letters"),
        ({"title": "Pig"}, "already the name"),
        ({"title": "Ours", "table": {"name": "cards.pdf", "data": ""}}, "XLSX"),
        (
            {
                "title": "Ours",
                "table": {"name": "c.xlsx", "data": base64.b64encode(b"PK\3\4").decode()},
            },
            "ours.xlsx",
        ),
    ],
)
def test_a_new_game_that_cannot_start_says_why_and_leaves_nothing(server, asked, words):
    before = {*server.folder.iterdir()}
    assert words in server.post("/games", json=asked).json()["error"]
    assert {*server.folder.iterdir()} == before
