"""The table in a browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rulewright.catalogue import catalogue

MARKUP = "<img src=x onerror=alert(1)>"
EXPANSIONS = ("commodore", "sealed_deck")
GAMES = {
    game.name: game.players for game in catalogue() if not game.base or game.name in EXPANSIONS
}
LONG_NAMES = [
    f"Bartholomew Roberts the {nth}" for nth in ("1st", "2nd", "3rd", "4th", "5th", "6th")
]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def asked(seat, prompt):
    """Gives the first option until the prompt has those words."""
    while prompt not in (state := seat.asked())["decision"]["prompt"]:
        seat.answer(state=state)


def against_bots(server, game, players):
    return server.table(game, ["you", *["random"] * (players - 1)])


@pytest.mark.parametrize("phone", [False, True], ids=["wide", "phone"])
def test_each_sort_of_table_plays_by_keyboard_and_fits_the_screen(server, sit, play_on, phone):
    page = None
    for game in ("hearts", "hex") if phone else ("libertalia", "treasure_island", "hex_trader"):
        table = against_bots(server, game, GAMES[game][0])
        page = page or sit(table, phone=phone)
        page.goto(f"{server.origin}/#table/{table.name}")
        expect(page.locator("#table h1")).to_have_text(table.seat(1).state()["title"])
        assert play_on(page, most=2), game


@pytest.mark.long
@pytest.mark.parametrize("phone", [False, True], ids=["wide", "phone"])
@pytest.mark.parametrize("game", GAMES)
def test_every_bundled_game_is_played_to_its_end(server, sit, play_on, game, phone):
    """The wide screen has the most players, and the phone the fewest."""
    table = against_bots(server, game, GAMES[game][0 if phone else -1])
    assert play_on(sit(table, phone=phone)) and table.seat(1).state()["result"]


@pytest.mark.every_browser
def test_squares_undo_hint_log_replay_save_and_resume(server, sit, press_save):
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

    expect(page.locator("svg .last")).to_have_attribute(
        "aria-label", re.compile("C1, O, last move")
    )

    press(page, "X marks A2.")
    expect(page.locator("dialog blockquote")).to_contain_text("Take turns, X first")
    expect(page.locator("dialog .hit")).to_be_hidden()
    page.get_by_text("The source").click()
    expect(page.locator("dialog .hit")).to_contain_text("marks")
    page.keyboard.press("Escape")
    press(page, "Replay")
    expect(counters).to_have_count(0)
    press(page, "Step forward")
    expect(counters).to_have_count(1)
    press(page, "Back to the game")
    expect(counters).to_have_count(4)

    file = press_save(page)
    first = page.url
    page.get_by_role("link", name="Play").click()
    page.get_by_label("Resume a saved game").set_input_files(file)
    page.wait_for_url(lambda url: "#table/" in url and url != first)
    mark("a3", 5)
    expect(page.locator(".question h2")).to_have_text("X wins.")
    expect(page.locator("svg .marked")).to_have_count(3)


@pytest.mark.parametrize(
    ("game", "piece", "logged"),
    [
        ("connect_four", "svg [aria-label=C4]", "Red drops a disc into column 3."),
        ("goofspiel", ".own .piece[aria-label=Queen]", "Red bids the queen."),
    ],
)
def test_a_click_on_the_table_answers(server, sit, game, piece, logged):
    page = sit(server.table(game, ["you", "random"]))
    page.locator(piece).click()
    expect(page.get_by_role("log")).to_contain_text(logged)


@pytest.mark.every_browser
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
        if page is one:
            expect(page.locator(".sealed")).to_contain_text("Sealed: 1.")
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
    place = page.locator(".board [data-option]").last
    option = place.get_attribute("data-option")
    place.click()
    expect(page.locator(f".board [data-option={option}]")).to_have_count(0)
    assert option in table.saved()


def test_a_tap_reads_a_piece_and_only_choose_takes_it(server, sit):
    table = server.table("libertalia", ["you", "random"])
    asked(table.seat(1), "loot")
    page, before = sit(table, phone="touch"), table.saved()
    token = page.locator(".felt [data-option]").first
    token.tap(), token.tap()
    expect(page.locator(".reader")).to_contain_text(re.compile("Anchor|Dusk"))
    page.locator(".reader").get_by_role("button", name="Close").tap()
    page.wait_for_timeout(400)
    page.locator(".choice .info").first.tap()
    expect(page.locator(".reader h3")).to_be_visible()
    assert table.saved() == before
    page.wait_for_timeout(400)
    page.get_by_role("button", name="Choose").tap()
    expect(page.get_by_role("log")).to_contain_text("Red takes")


@pytest.mark.every_browser
def test_crew_are_read_and_a_ship_is_sailed_on_the_table(server, sit):
    table = server.table("pirates", ["you", "random"])
    seat = table.seat(1)
    asked(seat, "Any crew")
    page = sit(table)
    page.locator(".option", has_text="captain").hover()
    expect(page.locator(".reading h3")).to_contain_text("captain")
    page.locator(".zone.offer .piece[aria-label*=helmsman]").hover()
    expect(page.locator(".reader")).to_contain_text("A helmsman adds S")

    asked(seat, "sail?")
    handle = page.locator(".handle").last
    handle.hover()
    expect(page.locator(".ghost.pointed .course")).to_have_count(1)
    expect(page.locator(".ghost.pointed .ring")).to_be_visible()
    expect(page.locator(".token.chosen")).to_have_count(1)
    goal = handle.locator("circle").evaluate(
        "c => `${c.cx.baseVal.value}px ${c.cy.baseVal.value}px`"
    )
    handle.click()
    expect(page.locator(f".token[style*='{goal}']")).to_have_count(1)


def test_a_board_zooms_and_a_drag_chooses_nothing(server, sit):
    table = server.table("hex", ["you", "you"])
    page, before = sit(table), table.saved()
    cell = page.locator(".board [data-option=f6]")
    usual = cell.bounding_box()
    press(page, "Zoom in")
    assert cell.bounding_box()["width"] == pytest.approx(1.5 * usual["width"], rel=0.1)
    cell.hover()
    x, y = cell.bounding_box()["x"], cell.bounding_box()["y"]
    page.mouse.down(), page.mouse.move(x + 150, y + 20, steps=4), page.mouse.up()
    assert cell.bounding_box()["x"] > x + 80
    press(page, "Show the whole board")
    assert cell.bounding_box()["x"] == pytest.approx(usual["x"], abs=3)
    assert table.saved() == before


def test_moves_are_shown_one_by_one_and_glide_unless_motion_is_reduced(server, sit, browser):
    table = server.table("hearts", ["you", *["random"] * 3])
    asked(table.seat(1), "do you play")
    page = sit(table, paced=True)
    page.get_by_label("Pace").select_option("Slow")
    page.locator(".own [data-option]").last.click()
    expect(page.locator(".flier")).to_have_count(1)
    expect(page.locator(".playing")).to_contain_text("North plays")
    expect(page.locator("[data-option]")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".zone.trick .note")).to_have_count(4)

    if browser.browser_type.name == "firefox":
        return  # Playwright cannot make it prefer reduced motion
    page.emulate_media(reduced_motion="reduce")
    page.wait_for_timeout(400)
    page.locator(".own [data-option]").last.click()
    expect(page.locator(".playing")).to_contain_text("North plays")
    assert page.evaluate("document.getAnimations().length") == 0


def test_a_rounds_scores_wait_to_be_seen_and_the_result_fits_six_long_names(server, sit):
    rules = Path(__file__).with_name("throws.rules").read_text(encoding="utf-8")
    seats = ", ".join(f'"{name}"' for name in LONG_NAMES)
    page = sit(server.table(f"{rules}\nseats {seats}\n", ["you", *["random"] * 5]), phone=True)
    page.locator(".option").first.click()
    expect(page.locator(".question h2")).to_have_text("Scores after leg 1")
    expect(page.locator("[data-option]")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".question h2")).to_contain_text("Throw?")
    page.keyboard.press("Enter")
    expect(page.locator(".why")).to_contain_text("The lowest score wins.")
    expect(page.locator(".why")).to_contain_text("tie on 2. The tie-break is a player's luck")
    expect(page.locator(".throw").last).to_contain_text(f"{LONG_NAMES[-1]}needed 5 or more")
    expect(page.locator(".scores th")).to_contain_text(LONG_NAMES[::-1][:1])
    assert page.locator(".asking").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_lone_answer_is_given_unasked_once_that_is_ticked(server, sit, sealed_game):
    rules = sealed_game.replace("1 to 3", "player.hand where it.rank > 5 if able")
    rules = rules.replace("add bid", "add 1")
    with_a_person = server.table(rules, ["you", "you"], links=True)
    assert not with_a_person.link(1).state()["decision"]["passable"]
    page = sit(server.table(rules, ["you", "random"]))
    page.get_by_label("Answer for me").click()
    expect(page.locator(".question h2")).to_have_text("The game is a draw.")


def test_pieces_under_a_stack_or_in_the_box_can_be_read_by_keyboard(server, sit):
    table = server.table("libertalia", ["you", "random"])
    asked(table.seat(1), "ashore on day 4")
    page, before = sit(table), table.saved()
    page.locator(".own .thing[tabindex='0']").focus()
    page.keyboard.press("ArrowRight")
    name = page.locator(".own .thing").nth(1).get_attribute("aria-label")
    expect(page.locator(".reading h3")).to_have_text(name)
    page.locator(".holder > header[aria-label^='Day 4']").press("Enter")
    loot = page.locator(".reader .pieces .thing").first
    name = loot.get_attribute("aria-label").partition(",")[0]
    loot.press("Enter")
    expect(page.locator(".reading h3")).to_have_text(name)
    press(page, "Box")
    page.locator("dialog .thing[aria-label^=Brute]").first.focus()
    expect(page.locator("dialog .reader")).to_contain_text("Daytime")
    assert table.saved() == before
