"""Exported sites in real browsers. The first export downloads, and each test starts Python anew."""

import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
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
from rulewright.catalogue import catalogue
from rulewright.links import Site, link_to
from rulewright.sheets import print_sheet

pytestmark = [pytest.mark.long, pytest.mark.every_browser]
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
SHORT = 'variant short "Short" of "gems.rules"\nset picks = 4\n'
LONG = 600_000  # only to end a test that hangs
ASK = """async ([method, path, body, patience]) => {
  const { send } = await import("./static/api.js");
  return (await send(method, path, body, AbortSignal.timeout(patience))).text();
}"""

# Playwright hears of no download from Firefox, so there the file is taken on its way out.
CATCH_DOWNLOAD = """() => {
  const [blobs, addressOf] = [new Map(), URL.createObjectURL];
  URL.createObjectURL = (blob) => [addressOf(blob)].find((address) => blobs.set(address, blob));
  window.caught = null;
  HTMLAnchorElement.prototype.click = function () {
    const onload = ({ target }) => { window.caught = target.result; };
    Object.assign(new FileReader(), { onload }).readAsDataURL(blobs.get(this.href));
  };
}"""
THREE_CORES = "Object.defineProperty(navigator, 'hardwareConcurrency', { value: 3 })"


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
    (folder / "short.rules").write_text(SHORT)
    (folder / "diary.rules").write_text("# private")
    said = command(folder, "export", "gems.rules", "--with", "short.rules", "-o", "site")
    assert said.endswith("cards.xlsx, gem.png, gems.rules, short.rules\n")
    return folder / "site"


def started(page):
    page.set_default_timeout(LONG)
    page.locator("#starting[hidden], #starting .bad").wait_for(state="attached")
    assert page.locator("#starting").is_hidden(), page.locator("#starting").text_content()[-2000:]
    return page


def ask(page, method, path, body=None):
    return page.evaluate(ASK, [method, path, body, LONG])


def go(page, tab):
    page.locator("nav").get_by_role("link", name=tab, exact=True).click()


def downloaded(page, button):
    if page.context.browser.browser_type.name == "firefox":
        page.evaluate(CATCH_DOWNLOAD)
        press(page, button)
        return b64decode(page.wait_for_function("() => caught").json_value().partition(",")[2])
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def type_over(field, digits):
    """In Firefox, Playwright's `fill` adds to a number that is already there."""
    field.press("ControlOrMeta+a")
    field.press_sequentially(digits)


def write(page, text):
    expect(page.locator("#editor .cm-content")).to_be_visible()
    retype(page, text)
    expect(page.locator("#file-state")).to_have_text("Not saved")
    press(page, "Save")
    expect(page.locator("#file-state")).to_have_text("Saved")


def start_game(page, bot, seed):
    go(page, "Play")
    page.locator("#seats:not([inert])").get_by_label("Who plays seat 2").wait_for()
    for seat in page.get_by_label("Who plays seat").all()[1:]:
        seat.select_option(bot)
    page.locator("#seed").fill(str(seed))
    press(page, "Start the game")
    page.locator("#table h1").wait_for()


def judge(page, button, bot="random", time="5 seconds"):
    page.get_by_label("Played by").select_option(bot)
    page.get_by_label("Time to take").select_option(time)
    press(page, button)
    expect(page.locator("#cancel")).to_be_visible()


def report(page, ending="Played"):
    page.locator("#cancel").wait_for(state="hidden")
    expect(page.locator("#trial-state")).to_contain_text(ending)
    return downloaded(page, "Download the report").decode()


def compares_as_the_command_line(page, folder, game, variant, games, bot):
    """Judge's own form plays for a time, and no two runs of that need be as long."""
    rules = {"before": {"game": game}, "after": {"game": game, "variants": [variant]}}
    go(page, "Play")
    ask(page, "POST", "/comparison", {**rules, "games": games, "seed": 7, "bot": bot})
    go(page, "Judge")
    expect(page.locator("#cancel")).to_be_visible()
    there = report(page)
    options = f"--with {variant} --games {games} --seed 7 --bots {bot} --jobs 1 -o report.html"
    command(folder, "compare", game, *options.split())
    assert there == (folder / "report.html").read_text("utf-8")


def cancelled_report(page):
    expect(page.locator("#trial-state")).to_contain_text("so far", timeout=LONG)
    press(page, "Cancel")
    return report(page, "Cancelled")


def pdf(page, sheet):
    go(page, "Print")
    page.locator(f"#sheets [value={sheet}]").check()
    return pypdf.PdfReader(BytesIO(downloaded(page, "Download PDF"))).pages


def text_in(pages):
    return "".join(each.extract_text() for each in pages)


def wait_for_the_copy(page):
    page.wait_for_function("() => navigator.serviceWorker.controller !== null")


def test_write_play_judge_print_and_go_on_offline(site, open_page, play_on, tmp_path):
    (mine := tmp_path / "my_brethren.rules").write_text(HOUSE_RULE)
    with hosted(site) as address:
        page = started(open_page(address))
        press(page, "Add a house rule: Brethren of the Coast")
        write(page, HOUSE_RULE)
        start_game(page, "random", 5)
        assert play_on(page) > 40
        (tmp_path / "game.save").write_bytes(downloaded(page, "Save"))
        played = rulewright.resume(tmp_path / "game.save")
        here = rulewright.load("brethren", [str(mine)]).new_game(played.players, 5)
        for seat, _, option in played.answers:
            here.choose(option, seat)
        assert here.over
        assert played.rules.variants == ("friday",)
        assert [*map(str, here.log())] == [*map(str, played.log())]

        compares_as_the_command_line(page, tmp_path, "brethren", mine.name, 300, "random")
        assert "Friday night" in text_in(pdf(page, "changes"))
        wait_for_the_copy(page)
    page.reload()
    go(started(page), "Judge")
    judge(page, "Compare")
    assert "Friday night" in report(page)
    assert "Friday night" in text_in(pdf(page, "rulebook"))
    start_game(page, "random", 6)
    assert play_on(page, most=2) == 2


def test_the_builder_balance_and_tuning(site, open_page, tmp_path):
    with hosted(site) as address:
        page = started(open_page(address))
        press(page, "Add a house rule: Pig")
        box = page.locator("dialog")
        page.frame_locator("#preview iframe").locator("[data-about='setting goal'] td").last.click()
        box.get_by_role("button", name="Change “").click()
        type_over(box.get_by_label("A number"), "20")
        expect(box.locator(".outcome")).to_contain_text("20")
        press(box, "Add this rule")
        press(page.locator("#my-rules:not([inert])"), "Show me")
        expect(box).to_contain_text("Without it")
        page.keyboard.press("Escape")
        press(page, "Save")
        expect(page.locator("#file-state")).to_have_text("Saved")
        (tmp_path / "my_pig.rules").write_text(ask(page, "GET", "/site/file?name=my_pig.rules"))
        compares_as_the_command_line(page, tmp_path, "pig", "my_pig.rules", 500, "trained")

        page.get_by_label("Is it balanced?").check()
        judge(page, "Study the balance", "trained")
        assert "turn.action.hold" in report(page)  # listed however few games there was time for
        page.get_by_label("Which number is best?").check()
        type_over(page.get_by_label("From", exact=True), "30")
        type_over(page.get_by_label("To", exact=True), "31")
        judge(page, "Tune")
        report(page)
        press(page, "Use the best numbers")
        expect(page.locator("#settings [name=goal]")).to_have_value(re.compile("3[01]"))


def test_every_game_is_checked_printed_and_played_as_it_is_here(site, open_page):
    with hosted(site) as address:
        page = started(open_page(address))
        for name in (listing.name for listing in catalogue() if not listing.base):
            rules, selection = rulewright.load(name), {"game": name}
            assert json.loads(ask(page, "POST", "/check", selection))["ok"]
            order = {"selection": selection, "sheet": "summary", "format": "html"}
            assert ask(page, "POST", "/sheet", order) == print_sheet(rules, "summary", "html").text
            table = json.loads(ask(page, "POST", "/tables", {"selection": selection}))["id"]
            assert not json.loads(ask(page, "GET", f"/tables/{table}/state?seat=1"))["fault"]
            trial = {"before": selection, "after": selection, "games": 20, "seed": 3}
            state = json.loads(ask(page, "POST", "/comparison", trial))
            here = simulation.compare(rules, rules, 20, seed=3, jobs=1).html()
            while state["status"] == "running":
                page.wait_for_timeout(200)
                state = json.loads(ask(page, "GET", "/comparison"))
            assert state.get("html", state) == here


def test_a_playtester_plays_notes_and_goes_on_offline(playtest, open_page, play_on, tmp_path):
    save = tmp_path / "noted.save"
    with hosted(playtest) as address:
        page = open_page(address, phone=True)
        rulebook = page.frame_locator("#welcome iframe")
        expect(rulebook.locator("h1")).to_contain_text("Gems")
        started(page)
        rulebook.get_by_role("link").last.click()
        expect(rulebook.locator("h1")).not_to_be_in_viewport()
        expect(rulebook.locator("h1")).to_contain_text("Gems")
        page.locator("#welcome-play").click()
        start_game(started(page), "search:100", 6)
        assert play_on(page, most=1) == 1
        page.wait_for_function("() => document.body.innerHTML.includes('data:image/png')")
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator("#site-tools")).to_be_in_viewport(ratio=1)
        press(page, "Note")
        page.get_by_label("What did you notice").fill("Too easy")
        press(page, "Add the note")
        expect(page.locator("#notice")).to_contain_text("Noted")
        save.write_bytes(downloaded(page, "Save"))
        assert "Note: Too easy" in command(playtest, "replay", save)
        wait_for_the_copy(page)
    page.reload()
    assert play_on(started(page)) == 3
    assert "gem12" in text_in(pdf(page, "kit")).lower()

    game = rulewright.resume(save)
    game.choose(game.pending[0].options[0])
    rulewright.save(game, save)
    go(page, "Play")
    page.get_by_label("Resume a saved game").set_input_files(save)
    page.locator("#table h1").wait_for()
    again = json.loads(downloaded(page, "Save"))
    assert again["answers"] == [*map(list, game.answers)]
    assert again["notes"][0]["text"] == "Too easy"


def test_cores_cancelling_and_a_second_tab(playtest, open_page):
    """No worker may start another, since now and then that deadlocks Firefox."""
    reply = 'postMessage({ sort: "reply"'
    tell = 'new BroadcastChannel("replies").postMessage(self.me ??= Math.random());'
    with (
        hosted(playtest) as address,
        patched(playtest / "site/helper-worker.js", reply, tell + reply),
        patched(playtest / "site/python.js", "const SIGINT", "delete self.Worker; const SIGINT"),
    ):
        page = open_page(f"{address}static/icon.svg")
        page.context.add_init_script(THREE_CORES)
        page.goto(f"{address}#write")
        other = started(page).context.new_page()
        other.goto(f"{address}#write")
        write(started(other), SHORT.replace("Short", "Shorter"))
        stale = {"name": "short.rules", "text": "# lost", "version": "earlier"}
        with pytest.raises(Error, match="changed elsewhere"):
            ask(page, "PUT", "/file", stale)

        page.close()  # it ran Python for both
        assert "Shorter" in ask(other, "GET", "/site/file?name=short.rules")
        write(other, SHORT)
        other.evaluate("""() => {
          window.helpers = new Set();
          (window.replies = new BroadcastChannel("replies")).onmessage = (e) => helpers.add(e.data);
        }""")
        compares_as_the_command_line(
            other, playtest.parent, "gems.rules", "short.rules", 9000, "random"
        )
        assert other.evaluate("helpers.size") == 3  # two play, and one gathers their games
        judge(other, "Compare", time="1 hour")
        assert "Short" in cancelled_report(other)


def test_a_browser_that_cannot_suspend_still_judges_and_cancels(playtest, open_page):
    start, older = (
        "export async function",
        "delete WebAssembly.Suspending; delete WebAssembly.promising;",
    )
    with hosted(playtest) as address, patched(playtest / "site/python.js", start, older + start):
        page = open_page(f"{address}static/icon.svg")
        page.context.add_init_script(THREE_CORES)
        page.goto(f"{address}#judge")
        judge(started(page), "Compare", time="1 hour")
        assert "Short" in cancelled_report(page)


def test_links_and_files_where_nothing_can_be_stored(playtest, open_page):
    with hosted(playtest) as address:
        with patched(playtest / "site/store.js", "indexedDB.open(", "forbidden("):
            page = started(open_page(f"{address}#write"))
        expect(page.locator("#site-warning")).to_contain_text("does not let the site keep")
        retype(page, 'variant short "Three" of "gems.rules"\nset picks = 3\n')
        press(page, "Share")
        link = page.get_by_label("Whoever opens this link").input_value()
        press(page, "Close")
        go(page, "Print")
        page.locator("#sheets [value=changes]").check()
        page.get_by_label("With a QR code").check()
        assert pdf(page, "changes")[0].annotations[-1].get_object()["/A"]["/URI"] == link

        page.evaluate("(link) => { location = link; }", link[:-9])
        expect(page.locator("dialog")).to_contain_text("cut off")
        press(page, "Close")
        page.evaluate("(link) => { location = link; }", link)
        expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("Three")
        assert "short_2" not in ask(page, "GET", "/site/files")
        press(page, "Keep and play")
        expect(page.locator("#play .current-rules")).to_contain_text("Three")

        press(page, "Files")
        upload = page.get_by_label("Add rules")
        upload.set_input_files(playtest.parent / "diary.rules")
        expect(page.locator("dialog ul")).to_contain_text("diary.rules")
        with ZipFile(BytesIO(downloaded(page, "Download all files, drafts and games"))) as kept:
            assert b"Short" in kept.read("short.rules")
            assert b"Three" in kept.read("short_2.rules")
            assert b"Three" in kept.read("not saved/short.rules")
            assert kept.read("diary.rules") == b"# private"

        ask(page, "PUT", "/site/file", {"name": "gem.png", "base64": "AAAA", "replace": True})
        order = {"selection": {"game": "gems.rules"}, "sheet": "kit", "format": "pdf"}
        with pytest.raises(Error, match="cannot be read as a picture"):
            ask(page, "POST", "/sheet", order)


def test_full_storage_endless_rules_and_a_printed_link(playtest, open_page, endless_examples):
    with (
        hosted(playtest) as address,
        patched(playtest / "site/store.js", ".put(", ".overflow("),
        patched(playtest / "site/host-worker.js", "PATIENCE = 60", "PATIENCE = 20"),
    ):
        link = link_to(rulewright.load("pig", [], {"goal": "77"}), Site(address))
        page = started(open_page(link))
        expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("77")
        with pytest.raises(Error, match="stopped after 20 seconds"):
            ask(page, "POST", "/examples", endless_examples)
        ask(page, "PUT", "/file", {"name": "late.rules", "text": "# kept", "version": None})
        expect(page.locator("#site-warning")).to_contain_text("storage is full")
        assert ask(page, "GET", "/site/file?name=late.rules") == "# kept"


def test_endless_rules_stop_when_the_page_gives_up_on_them(playtest, open_page, endless_examples):
    """With no time limit to end them, the second request is answered only if they do."""
    give_up = """async (endless) => {
      const { ask } = await import("./static/api.js");
      ask("POST", "/examples", endless, AbortSignal.timeout(4000)).catch(() => {});
      await new Promise((go) => setTimeout(go, 2000));
      ask("GET", "/site/files").then((files) => { window.files = files; });
    }"""
    with (
        hosted(playtest) as address,
        patched(playtest / "site/host-worker.js", "PATIENCE = 60", "PATIENCE = 6000"),
    ):
        page = started(open_page(address))
        page.evaluate(give_up, endless_examples)
        page.wait_for_function("() => window.files")
