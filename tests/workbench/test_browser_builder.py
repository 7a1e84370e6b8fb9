"""A house rule made in a browser, with no rules text typed."""

from playwright.sync_api import expect


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def test_from_the_rulebook_to_rules_that_are_told_shown_and_changed(own_server, open_page):
    page = open_page(own_server("brethren").address)
    sheet, box = page.frame_locator("#preview iframe"), page.locator("dialog")
    rules = page.locator("#my-rules:not([inert]) > li.panel")

    sheet.locator("[data-about='setting booty'] td").last.click()
    press(box, "Change “Booty for the most chests”")
    box.get_by_label("A number").fill("9")
    expect(box.locator(".outcome")).to_contain_text("Booty for the most chests: 9")
    press(box, "Add this rule")
    expect(sheet.locator("[data-about='setting booty']")).to_contain_text("9")

    press(page, "Add a rule…")
    expect(box.locator(".sorts")).to_be_visible()
    box.get_by_role("button", name="When something happens").click()

    def choose(words):
        menu = box.locator(".sentence:not([inert]) .empty select", has_text=words).first
        menu.select_option(label=words)

    choose("a ship is sunk")
    choose("[a player] gains [a number] [of what]")
    expect(box.locator(".outcome")).to_contain_text("does not know who did it")
    choose("the ship's owner")
    choose("doubloons (purse)")
    expect(box.locator(".outcome")).to_contain_text("add 1 doubloon to your purse")
    box.get_by_label("A number", exact=True).and_(page.locator("input")).fill("2")
    box.get_by_label("In your own words").fill("Whoever sinks a ship gains <b>2</b>.")
    expect(box.locator(".outcome")).to_contain_text("add 2 doubloons")
    press(box, "+ only if…")
    choose("[something counted] [is at least, at most…] [a number]")
    expect(box.get_by_label("Change: a number")).to_have_count(2)
    press(box, "Take this out")
    expect(box.get_by_role("button", name="+ only if…")).to_be_visible()
    press(box, "Add this rule")
    expect(rules.nth(1)).to_contain_text("Whoever sinks a ship gains <b>2</b>.")
    expect(rules.nth(1)).to_contain_text("Whenever one of your ships is sunk, add 2 doubloons")

    press(rules.nth(1), "Show me")
    expect(box).to_contain_text("Without it")
    press(box, "Keep it as an example")
    expect(box).to_have_count(0)
    expect(page.locator("#editor")).to_contain_text("expect")

    press(rules.nth(1), "Change")
    expect(box.get_by_label("In your own words")).to_have_value(
        "Whoever sinks a ship gains <b>2</b>."
    )
    press(box, "Cancel")

    sheet.locator("[data-about='pieces coins_4']").first.click()
    press(box, "Edit these pieces in a table")
    box.get_by_label("4 doubloons: doubloons").fill("6")
    expect(box.locator(".outcome")).to_contain_text("What this does")
    press(box, "Keep the changes")
    expect(rules).to_have_count(3)
    press(rules.first, "Take out")
    press(box, "Take it out")
    expect(rules).to_have_count(2)
    expect(sheet.locator("[data-about='setting booty']")).to_contain_text("4")


def test_a_setting_on_trial_is_said_to_be_and_never_hides_a_written_one(own_server, open_page):
    page = open_page(own_server("pig").address)
    box, goal = page.locator("dialog"), page.locator("#settings [name=goal]")
    goal.fill("50")
    press(page, "Keep them as house rules")
    expect(page.locator("#editor")).to_contain_text("set goal = 50")
    expect(goal).to_have_attribute("placeholder", "50")
    expect(page.locator("#on-trial")).to_be_hidden()

    goal.fill("70")
    expect(page.locator("#on-trial")).to_be_visible()
    press(page.locator("#my-rules:not([inert])"), "Change")
    box.get_by_label("A number").fill("60")
    expect(box.locator(".outcome")).to_contain_text("Points to win: 60")
    box.locator("button.primary").click()
    expect(goal).to_have_attribute("placeholder", "60")
