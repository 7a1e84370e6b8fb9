"""The table in Chromium. With WHOLE_GAMES=1, every bundled game is played to its end."""

import os

import pytest
from playwright.sync_api import expect

from rulewright.catalogue import catalogue

MARKUP = "<img src=x onerror=alert(1)>"
EXPANSIONS = ("commodore", "sealed_deck")
GAMES = {
    game.name: game.players[0] for game in catalogue() if not game.base or game.name in EXPANSIONS
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_every_bundled_game_plays_by_keyboard_at_phone_width(server, sit, play_on):
    page, whole = None, bool(os.environ.get("WHOLE_GAMES"))
    for game, players in GAMES.items():
        table = server.table(game, ["you", *["random"] * (players - 1)])
        page = page or sit(table, phone=True)
        page.goto(f"{server.origin}/#table/{table.name}")
        expect(page.locator("#table h1")).to_have_text(table.seat(1).state()["title"])
        answers = play_on(page, most=None if whole else 2)
        assert answers, game
        if whole:
            assert table.seat(1).state()["result"], game
            print(f"{game}: {answers} answers. {page.locator('.question h2').inner_text()}")


def test_squares_undo_hint_log_replay_save_and_resume(server, sit):
    page = sit(server.table("tic_tac_toe", ["you", "you"]))
    counters = page.locator("svg .counter")

    def mark(square, count):
        page.locator(f"svg [data-option={square}]").click()
        expect(counters).to_have_count(count)

    page.locator("svg [data-option=a1]").dblclick()
    expect(counters).to_have_count(1)
    mark("c3", 2)
    press(page, "Undo")
    expect(counters).to_have_count(1)
    for count, square in enumerate(("b2", "a2", "c1"), 2):
        mark(square, count)
    page.keyboard.press("h")
    expect(page.locator("svg .hinted")).to_have_attribute("data-option", "a3")

    press(page, "X marks A2.")
    expect(page.locator("dialog .hit")).to_contain_text("marks")
    page.keyboard.press("Escape")
    press(page, "Replay")
    expect(counters).to_have_count(0)
    press(page, "Step forward")
    expect(counters).to_have_count(1)
    press(page, "Back to the game")
    expect(counters).to_have_count(4)

    with page.expect_download() as download:
        press(page, "Save")
    first = page.url
    page.get_by_role("link", name="Play").click()
    page.get_by_label("Resume a saved game").set_input_files(download.value.path())
    page.wait_for_url(lambda url: "#table/" in url and url != first)
    mark("a3", 5)
    expect(page.locator(".question h2")).to_have_text("X wins.")


@pytest.mark.parametrize(
    ("game", "piece", "logged"),
    [
        ("connect_four", "svg [aria-label=c4]", "Red drops a disc into column 3."),
        ("goofspiel", ".own .card:has-text('Queen')", "Red bids the queen."),
    ],
)
def test_a_click_on_the_table_answers(server, sit, game, piece, logged):
    page = sit(server.table(game, ["you", "random"]))
    page.locator(piece).click()
    expect(page.get_by_role("log")).to_contain_text(logged)


def test_a_shared_screen_shows_no_hand_between_turns(server, sit, sealed_game):
    page = sit(server.table(sealed_game, ["you", "you"]))
    faces = page.locator(".card:not(.back)")
    for name in ("Red", "Blue"):
        show = page.get_by_role("button", name=f"Show {name}'s view")
        expect(show).to_be_visible()
        expect(faces).to_have_count(0)
        show.click()
        expect(page.get_by_role("region", name=name).locator(faces)).to_have_count(1)
        expect(faces).to_have_count(1)
        press(page, "2")
        if name == "Red":
            press(page, "Hide my cards, and pass to Blue")
    expect(page.locator(".standings li")).to_have_text(["R2", "B2"])


def test_two_links_follow_each_other_and_authors_text_stays_text(
    server, sit, open_page, sealed_game
):
    text = sealed_game.replace("Sealed bids", MARKUP).replace("Everyone", MARKUP)
    text = text.replace("1 to 3", f'1 to 3 asking "{MARKUP}"') + f'\nseats "{MARKUP}", "Blue"\n'
    host = sit(server.table(text, ["you", "you"], links=True))
    fields = host.locator("dialog input")
    expect(fields).to_have_count(2)
    one, other = (open_page(field.input_value()) for field in fields.all())
    for page, bid in ((one, "1"), (other, "3")):
        expect(page.locator(".question h2")).to_contain_text(MARKUP)
        press(page, bid)
    for page in (host, one, other):
        expect(page.locator(".standings li")).to_contain_text(["1", "3"])
    one.locator(".entries li button").last.click()
    expect(one.locator("dialog blockquote")).to_contain_text(MARKUP)
    one.keyboard.press("Escape")
    press(one, "Rules")
    rulebook = one.frame_locator("dialog iframe")
    expect(rulebook.locator("h1")).to_have_text(MARKUP)
    assert [place.locator("img").count() for place in (host, one, rulebook)] == [0, 0, 0]


@pytest.mark.parametrize("game", ["hex", "tile_layer"])
def test_a_place_of_a_shaped_board_is_chosen_by_pointing(server, sit, game):
    table = server.table(game, ["you", "you"])
    page = sit(table)
    place = page.locator("svg.shaped [data-option]").last
    option = place.get_attribute("data-option")
    place.click()
    expect(page.locator(f"svg.shaped [data-option={option}]")).to_have_count(0)
    assert option in table.saved()
