"""The home page, files, variants, help, Judge and Print, as one moves among them."""

import re
import signal

from playwright.sync_api import expect
from typist import press, retype, text_of

TOLL = "variant toll of pig\n> A toll of {toll}.\nsetting toll = 2\nset goal = 20 + toll\n"


def go(page, tab):
    page.get_by_role("link", name=tab, exact=True).click()


def test_new_games_are_games_of_their_own(own_server, open_page, sealed_game):
    server = own_server()
    page = open_page(server.address)
    press(page, "Start a game of your own…")
    page.get_by_label("Its name").fill("Silk road")
    page.get_by_label("Start from").select_option("table")
    cards = {
        "name": "Cards.csv",
        "mimeType": "text/csv",
        "buffer": b"Name,Points,Copies\nSilk,3,20\nTea,1,20\n",
    }
    page.locator("dialog input[type=file]").set_input_files(cards)
    press(page, "Start")
    press(page, "Close")
    expect(page.locator("#rules-title")).to_have_text("Silk road")
    expect(page.locator("#game")).to_have_value("silk_road.rules")

    page.locator("#game").select_option("pig")
    expect(page.locator("#file")).to_have_value("my_pig.rules")
    retype(page, sealed_game)
    expect(page.locator("#game")).to_have_value("my_pig.rules")
    go(page, "Judge")
    expect(page.locator("#differences")).to_contain_text("Nothing yet")
    go(page, "Rulewright")
    expect(page.locator("#own-files")).to_contain_text("not saved")
    press(page, "Add a house rule: Pig")
    expect(page.locator("#rules-title")).to_have_text("Pig")
    assert "of pig" in text_of(page)


def test_variants_files_help_and_print(own_server, open_page, tmp_path):
    (tmp_path / "toll.rules").write_text(TOLL)
    page = open_page(own_server("pig").address)
    expect(page.locator("#variants")).to_contain_text("A toll of 2.")
    page.locator("#variants input[value='toll.rules']").check()
    page.locator("#settings [name=toll]").fill("5")
    page.locator("#variants input[value='toll.rules']").uncheck()
    expect(page.locator("#settings [name=toll]")).to_have_count(0)
    expect(page.locator("#verdict")).to_have_text("No mistakes")

    page.get_by_role("button", name=re.compile("Read toll", re.I)).click()
    press(page, "Copy it, to change it")
    expect(page.locator("#editor")).to_contain_text('variant my_toll "My toll" of pig')
    press(page, "Save")
    expect(page.locator("#file-state")).to_have_text("Saved")
    press(page, "Save as…")
    page.locator("dialog input").fill("high road")
    page.keyboard.press("Enter")
    expect(page.locator("#rules-title")).to_have_text("Pig with High road")
    assert (tmp_path / "high road.rules").read_text().startswith('variant high_road "High road" of')
    (tmp_path / "high road.rules").unlink()
    expect(page.locator("#file-state")).to_contain_text("is gone")

    page.locator("#search").fill("teams")
    press(page, "16. Play in teams")
    expect(page.locator("#help h2", has_text="16.")).to_be_in_viewport()

    go(page, "Print")
    page.get_by_label("Paper").select_option("letter")
    expect(page.locator("#print-preview:not([aria-busy]) iframe")).to_be_visible()
    held = []
    page.route("**/api/sheet", lambda route: held.append(route))
    page.get_by_label("Score pad").check()
    expect(page.locator("#print-preview")).to_have_attribute("aria-busy", "true")
    page.unroute("**/api/sheet")
    page.reload()
    expect(page.get_by_label("Score pad")).to_be_checked()
    expect(page.get_by_label("Paper")).to_have_value("letter")
    expect(page.get_by_label("Save ink")).to_be_hidden()
    page.get_by_label("Whole kit").check()
    page.get_by_label("Save ink").check()
    with page.expect_request(lambda sent: '"pdf"' in (sent.post_data or "")) as order:
        press(page, "Download PDF")
    assert order.value.post_data_json["kit"]["low_ink"] and order.value.response().ok


def test_judge_tunes_knows_an_old_report_and_outlives_the_server(own_server, open_page):
    server = own_server("pig")
    page = open_page(server.address)
    expect(page.locator("#verdict")).to_have_text("No mistakes")
    go(page, "Judge")
    page.locator("#judge-players").select_option("3")
    page.get_by_label("Which number is best?").check()
    page.get_by_label("From", exact=True).fill("20")
    page.get_by_label("To", exact=True).fill("21")
    page.get_by_label("Played by").select_option("random")
    page.get_by_label("Time to take").select_option("5")
    press(page, "Tune")
    expect(page.locator("#report iframe")).to_be_visible(timeout=90_000)
    expect(page.locator("#report-age")).to_be_hidden()
    expect(page.locator("#print-players")).to_have_value("")
    press(page, "Use the best numbers")
    expect(page.locator("#settings [name=goal]")).to_have_value(re.compile("2[01]"))
    go(page, "Judge")
    expect(page.locator("#report-age")).to_contain_text("out of date")

    page.get_by_label("Is it balanced?").check()
    page.get_by_label("Time to take").select_option("1 hour")
    press(page, "Study the balance")
    expect(page.locator("#trial-state")).to_contain_text("minutes left")
    server.stop(signal.SIGKILL)
    expect(page.locator("#trial-state")).to_contain_text("does not answer")
    expect(page.locator("#verdict")).to_have_text("Not checked")
    own_server("pig", "--port", server.port)
    expect(page.locator("#trial-state")).to_contain_text("that run was lost")
    expect(page.locator("#compare")).to_be_enabled()
    expect(page.locator("#verdict")).to_have_text("No mistakes")
