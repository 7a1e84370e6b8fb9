"""Write, Judge and Print in a browser."""

import pypdf
from playwright.sync_api import expect
from typist import press, retype, text_of

HOUSE_RULE = """language 1
variant friday "Friday night" of brethren

set boty = 9
"""
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_house_rule_from_a_typo_to_a_finished_game_and_a_pdf(server, open_page, play_on):
    page = open_page(server.address)
    press(page, "Add a house rule: Brethren of the Coast")
    expect(page.locator("#verdict")).to_have_text("No mistakes")
    assert server.key not in page.url
    retype(page, HOUSE_RULE)
    expect(page.locator("#problems")).to_contain_text("Did you mean booty?")
    expect(page.locator("#editor .cm-lintRange-error")).to_have_text("boty")

    press(page, "Line 4")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("o")
    press(page, "Changes")
    sheet = page.frame_locator("#preview iframe").locator("body")
    expect(sheet).to_contain_text("Friday night")
    expect(sheet).not_to_contain_text("97")
    page.get_by_label("Doubloons at the start").fill("97")
    expect(sheet).to_contain_text("97")
    press(page, "Save")
    expect(page.locator("#file-state")).to_have_text("Saved")
    assert (server.folder / "my_brethren.rules").read_text() == HOUSE_RULE.replace("boty", "booty")

    page.get_by_role("link", name="Play", exact=True).click()
    for seat in (2, 3):
        page.get_by_label(f"Who plays seat {seat}").select_option("random")
    page.locator("#seed").fill("5")
    press(page, "Start the game")
    expect(page.locator("#table h1")).to_have_text("Brethren of the Coast with Friday night")
    expect(page.locator(".player.own")).to_contain_text("purse 97")
    assert play_on(page) > 40
    expect(page.locator(".question h2")).to_contain_text("win")

    page.get_by_role("link", name="Print").click()
    page.get_by_label("What the house rules change").check()
    with page.expect_download() as download:
        press(page, "Download PDF")
    text = pypdf.PdfReader(download.value.path()).pages[0].extract_text()
    assert "Friday night" in text
    assert "97" in text
    (server.folder / "my_brethren.rules").unlink()


def test_the_outline_a_reload_a_clash_on_disk_and_a_comparison(server, open_page):
    page = open_page(server.address)
    press(page, "Add a house rule: Pig")
    press(page, "Outline")
    press(page, "set goal")
    assert text_of(page).endswith("set goal = 100\n")
    mine = text_of(page).replace("100", "20").replace("My house rule", MARKUP)
    retype(page, mine)
    page.reload()
    expect(page.locator("#rules-title")).to_have_text(f"Pig with {MARKUP}")
    assert text_of(page) == mine

    file = server.folder / "my_pig.rules"
    file.write_text("# written elsewhere\n")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("# written elsewhere")
    assert file.read_text() == "# written elsewhere\n"
    press(page, "Replace it with mine")
    expect(page.locator("#file-state")).to_have_text("Saved")
    assert file.read_text() == mine

    page.get_by_role("link", name="Judge").click()
    expect(page.locator("#trial-bot")).to_have_value("trained")
    page.locator("#trial-bot").select_option("random")
    page.get_by_label("Time to take").select_option("1 hour")
    press(page, "Compare")
    expect(page.locator("#progress[value]:not([value='0'])")).to_be_visible()
    expect(page.locator("#trial-state")).to_contain_text("minutes left")
    press(page, "Cancel")
    expect(page.locator("#trial-state")).to_contain_text("Cancelled after")
    report = page.frame_locator("#report iframe")
    expect(report.locator("svg").first).to_be_visible()
    expect(report.locator("body")).to_contain_text(MARKUP)
    assert report.locator("img").count() == page.locator("img").count() == 0


def test_a_page_with_no_key_says_where_to_get_one(server, open_page):
    expect(open_page(f"{server.origin}/").locator("body")).to_contain_text("This page has no key")
