"""What went wrong for people who used the table as people do."""

import re

import pytest
from playwright.sync_api import expect

FAULTY = """language 1
variant toll "Toll" of tic_tac_toe

trigger toll before play:
  say "Begin."

forbid play.square as toll when 1 / (count(free) - 8) > 5
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def twice(page, name, how):
    """The second comes once the page has had time to change under it."""
    button = page.get_by_role("button", name=name)
    button.click(trial=True)
    box = button.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for count in (1, 2):
        if how == "click":
            (
                page.mouse.move(x, y),
                page.mouse.down(click_count=count),
                page.mouse.up(click_count=count),
            )
        elif how == "tap":
            page.touchscreen.tap(x, y)
        else:
            page.keyboard.down("Enter")
        page.wait_for_timeout(700 if how == "hold" else 120)
    page.keyboard.up("Enter")


@pytest.mark.parametrize("how", ["click", "tap", "hold"])
def test_a_doubled_press_neither_shows_a_hand_nor_plays_from_it(server, sit, sealed_game, how):
    table = server.table(sealed_game, ["you", "you"])
    page, before = sit(table, phone=how == "tap" and "touch"), table.saved()
    faces = page.locator(".stage .piece:not(.back)")
    twice(page, "Show Red's view", how)
    expect(page.get_by_role("region", name="Red").locator(".face:not(.back)")).to_have_count(1)
    expect(faces).to_have_count(1)
    assert table.saved() == before
    press(page, "2")
    page.wait_for_timeout(400)
    twice(page, "Hide my cards", how)
    expect(page.locator(".stage .piece")).to_have_count(3)
    expect(page.get_by_role("button", name="Show Blue's view")).to_be_visible()
    expect(faces).to_have_count(0)


def test_hiding_does_not_wait_for_the_server(server, sit, sealed_game):
    page = sit(server.table(sealed_game, ["you", "you"]))
    press(page, "Show Red's view")
    card = page.locator(".own .piece").get_attribute("aria-label")
    press(page, "2")
    hide = page.get_by_role("button", name="Hide my cards")
    expect(hide).to_be_visible()
    page.route("**/api/**", lambda route: None)
    page.wait_for_timeout(400)
    hide.click()
    shown = page.locator("#table").inner_html().lower()
    assert [word for word in (card.lower(), "sealed:") if word in shown] == []


@pytest.mark.parametrize("count", [6, pytest.param(16, marks=pytest.mark.long)])
def test_a_host_and_many_seats_in_one_browser_all_follow_the_game(server, sit, sealed_game, count):
    """Six tabs are enough to use up a browser's connections, if each holds one."""
    rules = sealed_game.replace("for 2 players", "for 16 players")
    rules = rules.replace("move top(deck) to player.hand", "do nothing")
    table = server.table(rules, ["you"] * 16, links=True)
    host = sit(table)
    tabs = [host.context.new_page() for _ in range(count)]
    for seat, page in enumerate(tabs, 1):
        page.set_default_timeout(20_000)  # a stall lasted as long as a poll: 25 seconds
        page.goto(f"{server.origin}/seat#{table.token(seat)}")
    for seat in range(len(tabs) + 1, 17):
        table.seat(seat).answer("3")
    for page in tabs:
        page.locator("[data-option='3']").dispatch_event("click")
    for page in (host, tabs[0], tabs[-1]):
        expect(page.locator(".standings li").last).to_contain_text("3", timeout=20_000)


def test_a_stopped_game_goes_on_once_its_rule_is_mended(server, sit):
    file = server.folder / "toll.rules"
    file.write_text(FAULTY)
    table = server.table("tic_tac_toe", ["you", "you"], variants=["toll.rules"])
    page = sit(table)
    page.locator("svg [data-option=b2]").click()
    expect(page.locator(".fault")).to_contain_text("zero")
    expect(page.locator(".outdated")).to_contain_text("Mend the rule")

    file.write_text(FAULTY.replace("- 8", "+ 8"))
    page.reload()
    expect(page.locator(".outdated")).to_contain_text("still uses an older toll.rules")
    press(page, "Go on with the new rules")
    expect(page.locator(".outdated")).to_be_hidden()
    page.locator("svg [data-option=b2]").click()
    expect(page.get_by_role("log")).to_contain_text("X marks B2.")

    file.write_text(FAULTY.replace("1 / (count(free) - 8) > 5", "it.row is 2"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    press(page, "Go on with the new rules")
    expect(page.locator("#notice")).to_contain_text("does not fit the new rules at answer 1")
    assert "+ 8" in table.saved()
    file.unlink()


def test_each_undo_at_an_open_screen_takes_back_one_move(server, sit):
    table = server.table("tic_tac_toe", ["you", "you"])
    for number, square in enumerate(("a1", "b1", "a2", "b2")):
        table.seat(number % 2 + 1).answer(square)
    page = sit(table)
    for left in (3, 2, 1, 0):
        press(page, "Undo")
        expect(page.locator("svg .counter")).to_have_count(left)
        expect(page.locator(".player.own")).to_have_attribute("aria-label", "XO"[left % 2])
        if left == 2:
            page.reload()


def test_a_face_keeps_a_fact_that_is_also_in_its_name(server, sit, sealed_game):
    rules = re.sub(
        r"anchor +\| 1|bowsprit \| 2|capstan +\| 3",
        lambda m: f"Oar {m[0][-1]} | {m[0][-1]}",
        sealed_game,
    )
    card = sit(server.table(rules, ["you", "random"])).locator(".own .piece")
    expect(card.locator(".slot")).to_have_text(card.get_attribute("aria-label")[-1])
    card.hover()
    expect(card.page.locator(".reading")).to_contain_text("rank")


def test_cards_that_were_passed_are_marked_as_remembered(server, sit):
    table = server.table("hearts", ["you", *["random"] * 3], seed=2)
    for _ in range(3):
        assert "pass" in table.seat(1).asked()["decision"]["prompt"]
        table.seat(1).answer()
    known = sit(table).locator(".others .hand .piece:not(.back)")
    expect(known.first).to_have_attribute("aria-label", re.compile("remembered, not in sight"))
    expect(known.page.locator(".others .hand .recalled", has_text="remembered")).to_have_count(1)


def test_rules_open_at_once_and_once_and_close_with_escape(server, sit):
    page, held = sit(server.table("pig", ["you", "you"])), []
    page.route("**/rulebook*", lambda route: held.append(route))
    page.get_by_role("button", name="Rules").evaluate(
        "button => { button.click(); button.click(); }"
    )
    expect(page.locator("dialog")).to_contain_text("Setting the type")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.frame_locator("dialog iframe").locator("h1").click()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    assert len(held) == 1


def test_start_waits_for_the_seats_and_a_resumed_link_game_has_links(server, sit, press_save):
    page = sit(server.table("pig", ["you", "you"]))
    page.get_by_role("link", name="Play").click()
    page.get_by_label("each by a private link").check()
    expect(page.locator("#seats > *")).to_have_count(2)
    page.evaluate("""() => {
      const players = document.querySelector("#play-players");
      players.value = 4;
      players.dispatchEvent(new Event("change"));
      document.querySelector("#new-game").requestSubmit();
    }""")
    expect(page.locator("dialog input")).to_have_count(1)
    expect(page.locator(".player", has_text="bot")).to_have_count(3)

    page.keyboard.press("Escape")
    file = press_save(page)
    page.get_by_role("link", name="Play").click()
    page.get_by_label("at this screen").check()
    page.get_by_label("Resume a saved game").set_input_files(file)
    expect(page.locator("dialog input")).to_have_count(1)
