"""Exported sites in real browsers. The first export downloads, so these run only with SITE=1."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pypdf
import pytest
import xlsxwriter
from PIL import Image
from playwright.sync_api import Error, expect
from shell import PROGRAM
from typist import press, retype

import rulewright
from rulewright import simulation
from rulewright.links import link_to

pytestmark = [
    pytest.mark.skipif(not os.environ.get("SITE"), reason="SITE=1 runs these."),
    pytest.mark.every_browser,
]
HOUSE_RULE = 'language 1\nvariant friday "Friday night" of brethren\n\nset booty = 9\n'
GEMS = """game gems "Gems" for 2 players
setting picks = 5
kind Gem:
  worth: number
zone shop: Gem
kind Player:
  zone chest: Gem
pieces Gem in shop from "cards.xlsx"
look Gem:
  picture: "gem.png"
define score(player: Player) = sum(gem.worth for gem in player.chest)
define winners = players with highest score(it)
phase play:
  repeat picks times:
    for player in players:
      player chooses gem from shop
      move gem to player.chest
"""
LONG = 180_000
ASK = """async ([method, path, body]) => {
  const { send } = await import("./static/api.js");
  return (await send(method, path, body)).text();
}"""


def command(folder, *arguments):
    """With the user's own cache and not the tests' empty one, to download only once."""
    environment = {name: value for name, value in os.environ.items() if name != "XDG_CACHE_HOME"}
    ran = subprocess.run(
        [*PROGRAM, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@contextmanager
def hosted(folder):
    """Under a sub-path. Leaving the block takes the site off the network."""
    serve = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(serve, cwd=folder.parent, **pipes) as process:
        try:
            yield re.search(r"http://[\d.:]+/", process.stdout.readline())[0] + f"{folder.name}/"
        finally:
            process.terminate()


@contextmanager
def patched(script, old, new):
    """Playwright cannot reach into a worker before it starts."""
    text = script.read_text(encoding="utf-8")
    assert old in text
    script.write_text(text.replace(old, new), encoding="utf-8")
    try:
        yield
    finally:
        script.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "site"
    command(folder.parent, "export", "-o", "site")
    return folder


def started(page):
    page.on("console", lambda message: print(message.text))
    page.locator("#starting[hidden], #starting .bad").wait_for(state="attached", timeout=LONG)
    assert page.locator("#starting").is_hidden(), page.locator("#starting").text_content()[-2000:]
    return page


def ask(page, method, path, body=None):
    return page.evaluate(ASK, [method, path, body])


def downloaded(page, button):
    with page.expect_download(timeout=LONG) as download:
        press(page, button)
    return download.value.path()


def write(page, text):
    retype(page, text)
    press(page, "Save")
    expect(page.locator("#file-state")).to_have_text("Saved")


def start_game(page, bot, seed):
    page.locator("nav").get_by_role("link", name="Play").click()
    page.get_by_label("Who plays seat 2").wait_for()
    for seat in page.get_by_label("Who plays seat").all()[1:]:
        seat.select_option(bot)
    page.locator("#seed").fill(str(seed))
    press(page, "Start the game")
    page.wait_for_url("**#table/*", timeout=LONG)
    expect(page.locator("#table h1")).to_be_visible()


def compare(page, games, bot):
    page.locator("nav").get_by_role("link", name="Judge").click()
    page.locator("#trial-games").fill(str(games))
    page.locator("#trial-bot").select_option(bot)
    page.locator("#trial-seed").fill("7")
    press(page, "Compare")
    expect(page.locator("#cancel")).to_be_visible(timeout=LONG)


def report(page):
    expect(page.locator("#cancel")).to_be_hidden(timeout=LONG)
    expect(page.locator("#trial-state")).to_contain_text("Played")
    return downloaded(page, "Download the report").read_text(encoding="utf-8")


def pdf_text(page, sheet):
    page.locator("nav").get_by_role("link", name="Print").click()
    page.locator(f"#sheets [value={sheet}]").check()
    pages = pypdf.PdfReader(downloaded(page, "Download PDF")).pages
    return "".join(each.extract_text() for each in pages)


def test_write_play_judge_and_print_as_the_command_line_would(
    site, open_page, play_on, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_brethren.rules").write_text(HOUSE_RULE)
    base, rules = rulewright.load("brethren"), rulewright.load("brethren", ["my_brethren.rules"])
    with hosted(site) as address:
        page = started(open_page(address))
        press(page, "Add a house rule: Brethren of the Coast")
        write(page, HOUSE_RULE)
        start_game(page, "random", 5)
        assert play_on(page) > 40
        played = rulewright.resume(downloaded(page, "Save"))
        here = rules.new_game(played.players, 5)
        for seat, _, option in played.answers:
            here.choose(option, seat)
        assert here.over
        assert [*map(str, here.log())] == [*map(str, played.log())]

        compare(page, 300, "random")
        assert report(page) == simulation.compare(base, rules, 300, players=3, seed=7).html()
        assert "Friday night" in pdf_text(page, "changes")


@pytest.fixture(scope="module")
def playtest(tmp_path_factory):
    """A game of the user's own, with a workbook, a picture and a house rule."""
    folder = tmp_path_factory.mktemp("designer")
    with xlsxwriter.Workbook(folder / "cards.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("name", "worth"), *((f"gem{n}", n) for n in range(1, 13))]):
            sheet.write_row(at, 0, row)
    Image.new("RGB", (40, 40), "teal").save(folder / "gem.png")
    (folder / "gems.rules").write_text(GEMS)
    (folder / "short.rules").write_text('variant short "Short" of "gems.rules"\nset picks = 4\n')
    (folder / "diary.rules").write_text("# private")
    said = command(folder, "export", "gems.rules", "--with", "short.rules", "-o", "site")
    assert said.endswith("cards.xlsx, gem.png, gems.rules, short.rules\n")
    return folder / "site"


def test_a_playtester_plays_notes_and_goes_on_offline(playtest, open_page, play_on):
    with hosted(playtest) as address:
        page = open_page(address)
        expect(page.frame_locator("#welcome iframe").locator("h1")).to_contain_text("Gems")
        page.locator("#welcome-play").click()
        start_game(started(page), "search:100", 6)
        assert play_on(page, most=1) == 1
        page.wait_for_function("() => document.body.innerHTML.includes('data:image/png')")
        press(page, "Note")
        page.get_by_label("What did you notice").fill("Too easy")
        press(page, "Add the note")
        expect(page.locator("#notice")).to_contain_text("Noted")
        assert "Note: Too easy" in command(playtest, "replay", downloaded(page, "Save"))
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=LONG)
    page.reload()
    assert play_on(started(page)) == 3
    assert "Too easy" in downloaded(page, "Save").read_text()
    assert "gem12" in pdf_text(page, "kit").lower()


def test_cores_cancelling_and_a_second_tab(playtest, open_page, monkeypatch):
    monkeypatch.chdir(playtest.parent)
    rulesets = rulewright.load("gems.rules"), rulewright.load("gems.rules", ["short.rules"])
    with hosted(playtest) as address:
        page = open_page(f"{address}static/icon.svg")
        three_cores = "Object.defineProperty(navigator, 'hardwareConcurrency', {value: 3})"
        page.context.add_init_script(three_cores)
        page.goto(f"{address}#write")
        other = started(page).context.new_page()
        other.goto(f"{address}#write")
        write(started(other), 'variant short "Shorter" of "gems.rules"\nset picks = 4\n')
        stale = {"name": "short.rules", "text": "# lost", "version": "earlier"}
        with pytest.raises(Error, match="changed elsewhere"):
            ask(page, "PUT", "/file", stale)
        write(other, Path("short.rules").read_text())

        page.close()  # it ran Python for both
        compare(other, 2000, "random")
        assert report(other) == simulation.compare(*rulesets, 2000, seed=7).html()
        compare(other, 100_000_000, "random")
        expect(other.locator("#trial-state")).to_contain_text(" of 100,000,000", timeout=LONG)
        press(other, "Cancel")
        expect(other.locator("#trial-state")).to_contain_text("Cancelled")
        can_suspend = other.evaluate("'Suspending' in WebAssembly")
        assert other.locator("#save-report").is_visible() == can_suspend


def test_links_and_files_where_nothing_can_be_stored(playtest, open_page):
    with hosted(playtest) as address:
        with patched(playtest / "site/store.js", "indexedDB.open(", "forbidden("):
            page = started(open_page(f"{address}#write"))
        expect(page.locator("#site-warning")).to_contain_text("does not let the site keep")
        retype(page, 'variant short "Three" of "gems.rules"\nset picks = 3\n')
        press(page, "Share")
        link = page.get_by_label("Whoever opens this link").input_value()
        press(page, "Close")
        page.goto(link[:-9])
        expect(page.locator("dialog")).to_contain_text("cut off")
        press(page, "Close")
        page.goto(link)
        expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("Three")
        assert "short_2" not in ask(page, "GET", "/site/files")
        press(page, "Keep and play")
        expect(page.locator("#play .current-rules")).to_contain_text("Three")

        press(page, "Files")
        page.get_by_label("Add rules").set_input_files(playtest.parent / "diary.rules")
        expect(page.locator("dialog ul")).to_contain_text("diary.rules")
        with ZipFile(downloaded(page, "Download all files, drafts and games")) as kept:
            assert b"Short" in kept.read("short.rules")
            assert b"Three" in kept.read("short_2.rules")
            assert b"Three" in kept.read("not saved/short.rules")
            assert kept.read("diary.rules") == b"# private"


def test_full_storage_endless_rules_and_a_printed_link(playtest, open_page, endless_examples):
    with (
        hosted(playtest) as address,
        patched(playtest / "site/store.js", ".put(", ".overflow("),
        patched(playtest / "site/host-worker.js", "PATIENCE = 60", "PATIENCE = 20"),
    ):
        page = started(open_page(link_to(rulewright.load("pig", [], {"goal": "77"}), address)))
        expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("77")
        with pytest.raises(Error, match="stopped after 20 seconds"):
            ask(page, "POST", "/examples", endless_examples)
        ask(page, "PUT", "/file", {"name": "late.rules", "text": "# kept", "version": None})
        expect(page.locator("#site-warning")).to_contain_text("storage is full")
        assert ask(page, "GET", "/site/file?name=late.rules") == "# kept"
