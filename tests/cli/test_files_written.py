"""Files are written whole or not at all, and a save neither tells nor reads more than it should."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from shell import PROGRAM

import rulewright
from rulewright import storage
from rulewright.cli import main

GAME = """game mine for 2 players
kind Card
zone deck: Card
pieces Card in deck from "parts/cards.csv"
define score(player: Player) = 0
define winners = players
phase play:
  p1 chooses card from deck
"""


def listed():
    return {path.name for path in Path().iterdir()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    for folder in ("private/games/parts", "private/other", "work", "inbox"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "private/games/mine.rules").write_text(GAME)
    (tmp_path / "private/games/parts/cards.csv").write_text("name\nace\nking\n")
    (tmp_path / "private/other/mine.rules").write_text("variant more of mine\nsetting extra = 1")
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    return tmp_path


@pytest.mark.parametrize(
    "words", [["new", "full"], ["run", "pig", "--bots", "random", "--save", "full.save"]]
)
def test_a_full_disk_leaves_nothing_and_the_file_is_named(home, words):
    rulewright.load("pig")  # so that the parse tables are already kept
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); "
    command = [sys.executable, "-B", "-c", full + PROGRAM[2], *words]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, listed()) == (1, set())
    assert "error: full." in done.stderr


def test_a_killed_run_s_draft_is_cleared_and_a_live_one_s_is_not(home):
    script = "import sys; from rulewright.storage import drafted\n"
    script += "with drafted(sys.argv[1]) as d: print(d.name, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", script, "a"], **pipes) as killed,
        subprocess.Popen([sys.executable, "-c", script, "b"], **pipes) as live,
    ):
        drafts = [run.stdout.readline().strip() for run in (killed, live)]
        killed.kill()
        killed.wait()
        for name, age in ((".rulewright-old_0001", 0), (".rulewright-new_0001", None)):
            Path(name).mkdir()
            os.utime(name, None if age is None else (age, age))
        assert {*drafts} < listed()
        storage.write_atomically("c", b"whole")
        assert listed() == {drafts[1], ".rulewright-new_0001", "c"}
        live.communicate("\n")
    assert listed() == {".rulewright-new_0001", "b", "c"}


def test_a_new_file_gets_ordinary_permissions_and_an_old_one_keeps_its_own(home):
    Path("ordinary").touch()
    Path("kept").touch(0o600)
    for name in ("new", "kept"):
        storage.write_atomically(name, b"whole")
    assert Path("new").stat().st_mode == Path("ordinary").stat().st_mode
    assert Path("kept").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("start", ["{home}", "..", "~"])
def test_a_save_gives_away_no_folder(home, start, monkeypatch):
    monkeypatch.setenv("HOME", str(home))
    private = f"{start.format(home=home)}/private"
    rules = rulewright.load(f"{private}/games/mine", [f"{private}/other/mine.rules"])
    rulewright.save(rules.new_game(seed=1), "sent.save")
    sent = Path("sent.save").read_text()
    assert not any(word in sent for word in ("private", "games", home.name, "..", "~"))
    assert [*json.loads(sent)["sources"]] == ["mine.rules", "parts/cards.csv", "./mine.rules"]
    game = rulewright.resume("sent.save")
    assert (game.decision.options, game.rules.variants) == (("ace", "king"), ("more",))


def test_reload_finds_rules_that_moved_with_their_save(home):
    game = rulewright.load(home / "private/games/mine.rules").new_game(seed=1)
    rulewright.save(game, home / "private/sent.save")
    (home / "private").rename(home / "moved")
    (home / "moved/games/parts/cards.csv").write_text("name\nace\nqueen\n")
    assert main(["play", "--resume", "../moved/sent.save", "--reload"]) == 0
    assert rulewright.resume("../moved/sent.save").decision.options == ("ace", "queen")


@pytest.mark.parametrize("named", ["{home}/private/diary", "../private/diary", "link/diary"])
def test_reload_reads_nothing_elsewhere_unless_the_user_names_it(home, named, capsys):
    (home / "private/diary").write_text("my own words")
    Path("link").symlink_to(home / "private")
    mine, path = home / "private/games/mine.rules", home / "inbox/gift.save"
    rulewright.save(rulewright.load(mine).new_game(seed=1), path)
    path.write_text(path.read_text().replace('"mine.rules"', f'"{named.format(home=home)}"'))
    assert main(["play", "--resume", str(path), "--reload"]) == 2
    said = capsys.readouterr().err
    assert "Name the rules yourself" in said and "my own words" not in said
    assert main(["play", str(mine), "--resume", str(path), "--reload"]) == 0
