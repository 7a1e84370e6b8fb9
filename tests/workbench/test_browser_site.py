"""Exported sites in real browsers. The first export downloads, so these run only with SITE=1."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pypdf
import pytest
from playwright.sync_api import expect
from shell import PROGRAM

import rulewright
from rulewright import simulation

pytestmark = [
    pytest.mark.skipif(not os.environ.get("SITE"), reason="SITE=1 runs these."),
    pytest.mark.every_browser,
]
HOUSE_RULE = 'language 1\nvariant friday "Friday night" of brethren\n\nset booty = 9\n'
LONG = 180_000
ASK = """async ([method, path, body]) => {
  const { send } = await import("./static/api.js");
  return (await send(method, path, body)).text();
}"""


def command(folder, *arguments):
    ran = subprocess.run([*PROGRAM, *arguments], cwd=folder, capture_output=True, text=True)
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


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "site"
    command(folder.parent, "export", "-o", "site")
    return folder


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def started(page):
    page.on("console", lambda message: print(message.text))
    expect(page.locator("#starting")).to_be_hidden(timeout=LONG)
    return page


def ask(page, method, path, body=None):
    return page.evaluate(ASK, [method, path, body])


def downloaded(page, button):
    with page.expect_download(timeout=LONG) as download:
        press(page, button)
    return download.value.path()


def write(page, text):
    page.locator("#editor textarea, #editor [contenteditable]").fill(text)
    press(page, "Save")
    expect(page.locator("#file-state")).to_have_text("Saved")


def start_game(page, bot, seed):
    page.locator("nav").get_by_role("link", name="Play").click()
    page.get_by_label("Who plays seat 2").wait_for()
    for seat in page.get_by_label("Who plays seat").all()[1:]:
        seat.select_option(bot)
    page.locator("#seed").fill(str(seed))
    press(page, "Start the game")


def compare(page, games, bot):
    page.locator("nav").get_by_role("link", name="Judge").click()
    page.locator("#trial-games").fill(str(games))
    page.locator("#trial-bot").select_option(bot)
    page.locator("#trial-seed").fill("7")
    press(page, "Compare")
    expect(page.locator("#cancel")).to_be_visible()


def report(page):
    expect(page.locator("#cancel")).to_be_hidden(timeout=LONG)
    expect(page.locator("#trial-state")).to_contain_text("Played")
    return downloaded(page, "Download the report").read_text(encoding="utf-8")


def pdf_text(page, sheet):
    page.locator("nav").get_by_role("link", name="Print").click()
    page.locator(f"#sheets [value={sheet}]").check()
    pages = pypdf.PdfReader(downloaded(page, "Download PDF")).pages
    return "".join(each.extract_text() for each in pages)


def test_write_play_judge_print_and_go_on_offline(site, open_page, play_on, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_brethren.rules").write_text(HOUSE_RULE)
    base, rules = rulewright.load("brethren"), rulewright.load("brethren", ["my_brethren.rules"])
    with hosted(site) as address:
        page = started(open_page(f"{address}#write"))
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
        start_game(page, "search:100", 6)
        assert play_on(page, most=2) == 2
        log = page.locator(".entries").inner_text()
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=LONG)
    page.reload()
    expect(started(page).locator("#table h1")).to_contain_text("Friday night")
    expect(page.locator(".entries")).to_have_text(log, use_inner_text=True)
    assert play_on(page, most=2) == 2
    assert "Friday night" in pdf_text(page, "kit")
