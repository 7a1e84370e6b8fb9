"""Write and Print over HTTP: files, checks, the outline's edits, and sheets."""

import io
from urllib.parse import unquote

import pypdf
import pytest
from support import rules_from

import rulewright
from rulewright.interpreter.game import compiled_game
from rulewright.sheets import SHEETS
from rulewright.workbench.writing.edits import outline


def put(server, name, text, version):
    return server.api.put("/file", json={"name": name, "text": text, "version": version})


def test_saving_never_overwrites_what_it_has_not_seen(server):
    file = server.folder / "ours.rules"
    version = put(server, "ours.rules", "één\n", None).json()["version"]
    assert file.read_text("utf-8") == "één\n"
    assert "already exists" in put(server, "ours.rules", "new", None).json()["error"]
    file.write_text("theirs\n")
    refused = put(server, "ours.rules", "mine\n", version)
    assert (refused.status_code, file.read_text()) == (409, "theirs\n")
    theirs = refused.json()["theirs"]
    assert theirs["text"] == "theirs\n"
    assert put(server, "ours.rules", "mine\n", theirs["version"]).status_code == 200
    assert file.read_text() == "mine\n"


def test_a_mistake_has_its_place_and_the_outline_stays(server):
    draft = {"name": "short.rules", "text": "variant short of pig\n\nset gaol = 30\n"}
    found = server.post("/check", json={"game": "pig", "draft": draft}).json()
    (problem,) = found["problems"]
    assert (problem["file"], problem["line"], problem["column"]) == ("short.rules", 3, 5)
    assert not found["ok"]
    assert found["rules"]["outline"]


def test_a_draft_stands_in_for_a_file_that_the_game_includes(server, sealed_game):
    (server.folder / "whole.rules").write_text(f'{sealed_game}\ninclude "part.rules"\n')
    (server.folder / "part.rules").write_text("setting stake = 1\n")
    draft = {"name": "part.rules", "text": "setting stake = 7\n"}
    found = server.post("/check", json={"game": "whole.rules", "draft": draft}).json()
    assert [setting["value"] for setting in found["rules"]["settings"]] == ["7"]


def test_each_sort_of_edit_in_the_outline_compiles_as_inserted():
    edits = {
        (hook["sort"], word): text
        for section in outline(rulewright.load("brethren"), 3)
        for hook in section["hooks"]
        for word, text in hook["edits"]
    }
    assert {("step", "replace"), ("decision", "forbid"), ("define", "adjust")} < edits.keys()
    for word in {word for _, word in edits}:
        texts = [text for (_, its_word), text in edits.items() if its_word == word]
        compiled_game(
            rules_from("brethren", "\n\n".join(["variant mine of brethren", *texts, ""]))
        ).graph(3)


@pytest.mark.parametrize("sheet", SHEETS)
def test_every_sheet_downloads_as_pdf(server, sealed_game, sheet):
    (server.folder / "bids.rules").write_text(sealed_game + "\nsetting stake = 1\n")
    selection = {"game": "bids.rules", "settings": {"stake": "2"}}
    response = server.post("/sheet", json={"selection": selection, "sheet": sheet, "format": "pdf"})
    assert response.headers["content-disposition"].endswith(f"sealed-{sheet}.pdf")
    text = pypdf.PdfReader(io.BytesIO(response.content)).pages[0].extract_text()
    assert ("capstan" if sheet == "cards" else "sealed bids") in text.lower()


def test_a_kit_takes_its_choices_and_tells_what_was_cut_short(server):
    def kit(text="", **choices):
        draft = {"name": "mine.rules", "text": f"variant mine of kuhn_poker\n{text}\n"}
        order = {"selection": {"game": "kuhn_poker", "draft": draft}, "kit": choices}
        response = server.post("/sheet", json=order | {"sheet": "kit", "format": "pdf"})
        pages = pypdf.PdfReader(io.BytesIO(response.content)).pages
        return [page.extract_text() for page in pages], response.headers["rulewright-warnings"]

    (whole, warnings), (fronts, _) = kit(), kit(backs="none")
    assert len(fronts) < len(whole) and not warnings
    wordy = "add pieces Card:\n  | name | rank |\n  | ace | 4 |\n"
    wordy += "event boast(card: Card)\nability ace.boast:\n"
    new, warnings = kit(f"{wordy}  > {'Boast at length. ' * 300}\n  do nothing", only_new=True)
    assert "Ace" in new[-2] and "Queen" not in new[-2]
    assert "cut short" in unquote(warnings)


def checked(server, text, **selection):
    draft = {"name": "mine.rules", "text": f"variant mine of brethren\n{text}\n"}
    return server.post("/check", json={"game": "brethren", "draft": draft, **selection}).json()


@pytest.mark.parametrize(
    "text",
    [
        "set booty = 12 / (6 - count(players))",
        "trigger t after sink:\n  add 12 / (6 - count(players)) to ship.owner.purse",
    ],
)
def test_with_any_players_every_count_is_checked(server, text):
    found = checked(server, text)
    assert not found["ok"]
    assert found["problems"][0]["hint"].endswith("This happens with 6 players.")
    assert checked(server, text, players=4)["ok"]


def test_a_setting_that_the_rules_no_longer_have_is_no_mistake(server):
    settings = {"toll": "3", "booty": "5"}
    found = checked(server, "", settings=settings)
    assert (found["ok"], found["problems"], found["strays"]) == (True, [], ["toll"])
    assert checked(server, "setting toll = = 1", settings=settings)["strays"] == []
