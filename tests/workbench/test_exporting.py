"""What an export does before any browser opens it. Nothing here downloads."""

import json
import re
import subprocess
import tomllib
import zlib
from base64 import urlsafe_b64decode
from io import BytesIO
from pathlib import Path

import pypdf
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image
from shell import PROGRAM, without_runtime

import rulewright
from rulewright.cli import main
from rulewright.codegen.looks.picture_heads import head_of
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter import saves
from rulewright.library import bundled
from rulewright.links import Site, link_to
from rulewright.sheets import print_sheet
from rulewright.workbench.exporting import runtime
from rulewright.workbench.exporting.links import Linked, changes_in
from rulewright.workbench.exporting.playtest import playtest_of
from rulewright.workbench.selection import Selection
from rulewright.workbench.table import referee
from rulewright.workbench.table.stored_table import Opening

GAME = """game gems "Gems" for 2 players
kind Gem
zone shop: Gem
pieces Gem in shop from "cards.csv"
look Gem:
  picture: "art/{name}.png"
define score(player: Player) = 0
define winners = players
phase play:
  shuffle shop
"""


def unpacked(link):
    packed = link.partition("#rule=")[2]
    return Linked.model_validate_json(zlib.decompress(urlsafe_b64decode(f"{packed}==")))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def no_runtime():
    with without_runtime():
        yield


def test_a_playtest_holds_what_the_game_reads_and_nothing_else():
    Path("mine/art").mkdir(parents=True)
    Path("mine/gems.rules").write_text(GAME)
    Path("mine/cards.csv").write_text("name\nruby\n")
    Path("mine/diary.rules").write_text("# private")
    for name in ("ruby", "holiday"):
        Image.new("RGB", (4, 4)).save(f"mine/art/{name}.png")
    playtest = playtest_of("mine/gems", [], {}, None)
    assert [*playtest.files] == ["art/ruby.png", "cards.csv", "gems.rules"]
    assert playtest.start.game == "gems.rules"


def test_an_export_replaces_only_its_own_files_and_has_no_absolute_address(no_runtime):
    Path("quick.rules").write_text("variant quick of pig\nset goal = 20\n")
    assert main(["export", "pig", "--with", "quick.rules", "-o", "site"]) == 0
    assert [path.read_bytes()[:13] for path in Path("site/game").iterdir()] == [b"variant quick"]
    Path("site/CNAME").write_text("mine")
    assert main(["export", "-o", "site"]) == 0
    assert Path("site/CNAME").read_text() == "mine"
    assert not any(Path("site/game").iterdir())
    addresses = re.findall(r'(?:href|src)="([^#].*?)"', Path("site/index.html").read_text("utf-8"))
    assert "site/start.js" in addresses
    assert not re.search(r"\{\w+\}", Path("site/index.html").read_text("utf-8"))
    assert [each for each in addresses if each[0] == "/" or not Path("site", each).is_file()] == []


@pytest.mark.parametrize("name", ["index.html", "rulewright-site.json"])
def test_a_folder_that_is_no_export_is_left_alone(name, capsys, no_runtime):
    Path("site").mkdir()
    Path("site", name).write_text("[]")
    assert main(["export", "-o", "site"]) != 0
    assert "not an earlier export" in capsys.readouterr().err
    assert [path.read_text() for path in Path("site").iterdir()] == ["[]"]


def test_with_no_network_and_no_cache_it_says_so(monkeypatch, folder, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert main(["export", "-o", "site"]) != 0
    assert "Connect to the network" in capsys.readouterr().err
    assert not Path("site").exists()
    assert not any((folder / "cache/rulewright").iterdir())


def test_the_browser_has_each_library_in_a_version_that_we_allow():
    pins = dict(pin.split("==") for pin in json.loads(runtime._PINS.read_bytes())["pip"])
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    needs = map(Requirement, project["project"]["dependencies"])
    lacking = {n.name for n in needs if pins.get(canonicalize_name(n.name), "0") not in n.specifier}
    assert lacking == {"pillow", "pygls", "typer", "typst", "uvicorn", "wasmtime"}


@pytest.mark.parametrize(
    "linked",
    [
        {"text": 'variant theirs of pig\ninclude "part.rules"'},
        {"text": 'variant theirs of "mine.rules"'},
        {"variants": ["mine.rules"]},
        {"game": "mine"},
    ],
)
def test_a_link_reads_only_what_came_with_the_site(linked):
    Path("mine.rules").write_text("variant mine of pig\nset goal = 77\n")
    Path("part.rules").write_text("set goal = 77\n")
    linked = Linked(**{"game": "pig", "variants": [], "settings": {}, "text": ""} | linked)
    assert "77" in changes_in(linked, ["mine.rules", "part.rules"])["html"]
    with pytest.raises(RulesError, match="not part of this site"):
        changes_in(linked, [])


def test_the_changes_carry_a_link_that_gives_the_same_changes(capsys):
    Path("quick.rules").write_text('variant quick "Quick" of pig\nset goal = 20\n')
    asked = ["print", "quick.rules", "--set", "sides=8", "--sheet", "changes"]
    asked += ["--site", "https://games.test/ours/"]
    assert main([*asked, "-o", "changes.pdf"]) == 0
    link = pypdf.PdfReader("changes.pdf").pages[0].annotations[-1]
    address, _, packed = link.get_object()["/A"]["/URI"].partition("#rule=")
    assert address == "https://games.test/ours/"
    linked = unpacked(f"#rule={packed}")
    expected = print_sheet(rulewright.load("quick.rules", [], {"sides": "8"}), "changes", "html")
    assert changes_in(linked, [])["html"] == expected.text
    for format_ in ("html", "md"):
        assert main([*asked, "--format", format_]) == 0
        assert f"{address}#rule={packed}" in capsys.readouterr().out
    Path("more.rules").write_text("variant more of pig\nset sides = 4\n")
    assert main([*asked, "--with", "more.rules"]) != 0
    assert "cannot hold quick.rules" in capsys.readouterr().err


def test_a_link_leaves_out_what_its_site_holds_unchanged():
    Path("mine/art").mkdir(parents=True)
    Path("mine/gems.rules").write_text(GAME)
    Path("mine/cards.csv").write_text("name\nruby\n")
    Path("first.rules").write_text('variant first of "mine/gems.rules"\n')
    Path("later.rules").write_text('variant later of "mine/gems.rules"\n')
    known = Site("https://games.test/", playtest_of("first.rules", [], {}, None).fingerprints)
    chosen = ("mine/gems.rules", ["first.rules", "later.rules"])
    linked = unpacked(link_to(rulewright.load(*chosen), known))
    assert (linked.game, linked.variants) == ("mine/gems.rules", ["first.rules"])
    assert linked.text.startswith("variant later")
    Path("mine/cards.csv").write_text("name\nopal\n")
    with pytest.raises(ValueError, match=r"cannot hold mine/cards\.csv"):
        link_to(rulewright.load(*chosen), known)
    with pytest.raises(ValueError, match="not a game of your own"):
        link_to(rulewright.load(*chosen), Site(known.address, []))


@pytest.mark.parametrize("name", sorted(bundled()))
def test_a_link_to_bundled_rules_holds_no_text(name):
    assert not unpacked(link_to(rulewright.load(name), Site("https://games.test/", []))).text


@pytest.mark.parametrize(
    ("sort", "options"),
    [
        ("PNG", {}),
        ("GIF", {}),
        ("JPEG", {}),
        ("JPEG", {"progressive": True, "comment": b"\xff\xc0 a frame?"}),
        ("WEBP", {}),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"exif": b"Exif\0\0II*\0"}),
    ],
)
def test_without_pillow_a_picture_is_known_by_its_head(sort, options):
    Image.effect_noise((301, 77), 50).convert("RGB").save(data := BytesIO(), sort, **options)
    whole = data.getvalue()
    assert head_of(whole) == (f"image/{sort.lower()}", 301, 77)
    for damaged in (whole[:5], whole[:25], whole[:900], b"not a picture"):
        with pytest.raises(ValueError, match="picture"):
            head_of(damaged)


def test_notes_travel_with_a_save_and_replay_shows_them_in_place(capsys):
    table = referee.begin(Opening(selection=Selection(game="pig"), seed=1))
    assert "notes" not in json.loads(table.as_file()[0])
    table = referee.add_note(referee.answer(table, 1, "roll"), "Too\nslow\x1b[2J")
    before = [str(e) for e in saves.loads(table.saved, "")[0].log() if not e.minor][-1]
    game = referee.game_at(table).game
    table = referee.answer(table, game.pending[0].player, "roll")
    Path("noted.save").write_bytes(table.as_file()[0])
    assert referee.begin(Opening(saved=table.saved)).saved == table.saved
    assert len(rulewright.resume("noted.save").answers) == 2
    assert main(["replay", "noted.save"]) == 0
    assert f"{before}\n  >> Note: Too slow [2J\n  " in capsys.readouterr().out
    assert main(["replay", "noted.save", "--seat", "2"]) == 0
    assert "Note" not in capsys.readouterr().out


@pytest.mark.parametrize("more", [[], ["--reload"]])
def test_notes_outlast_playing_on_at_the_terminal(more):
    table = referee.begin(Opening(selection=Selection(game="pig"), seed=1))
    Path("noted.save").write_text(referee.add_note(table, "Too slow").saved)
    play = [*PROGRAM, "play", "--resume", "noted.save", *more]
    subprocess.run(play, input=b"1\nquit\n", capture_output=True)
    rulewright.save(rulewright.resume("noted.save").copy(), "again.save")
    saved = json.loads(Path("again.save").read_text())
    assert saved["answers"]
    assert [note["text"] for note in saved["notes"]] == ["Too slow"]
