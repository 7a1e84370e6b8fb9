"""The editor, and the verdict under it."""

import pytest
from playwright.sync_api import expect
from typist import press, retype, text_of

HEAD = 'language 1\nvariant quick "Quick" of pig\n\n'


@pytest.fixture
def page(server, open_page):
    page = open_page(f"{server.origin}/static/icon.svg")
    page.evaluate(
        """([key, folder]) => {
          localStorage.setItem("rulewright:key", key);
          localStorage.setItem(`rulewright:${folder}:game`, '"pig"');
        }""",
        [server.key, str(server.folder.resolve())],
    )
    page.goto(f"{server.origin}/#write")
    expect(page.locator("#editor .cm-content")).to_contain_text("variant")
    return page


@pytest.mark.every_browser
def test_completion_a_fix_help_a_definition_and_tidying(page):
    retype(page, HEAD)
    page.keyboard.type("set go")
    expect(page.locator(".cm-tooltip-autocomplete [aria-selected]")).to_contain_text("goal")
    page.wait_for_timeout(100)  # CodeMirror ignores keys as a list opens
    page.keyboard.press("Enter")
    page.keyboard.type("=20\ntrigger t after turn:\nadd 1 to player.bankd")
    assert text_of(page) == f"{HEAD}set goal=20\ntrigger t after turn:\n  add 1 to player.bankd"
    page.keyboard.press("Escape")
    expect(page.locator(".cm-lintRange-error")).to_have_text("bankd")
    press(page, "Change to banked")
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
    press(page, "Tidy")
    expect(page.locator("#editor")).to_contain_text("set goal = 20")

    expect(page.locator("#verdict.wary")).to_be_visible()  # the page is now at rest
    page.locator(".cm-line", has_text="set goal").hover(position={"x": 55, "y": 10})
    expect(page.locator(".described")).to_contain_text("20")
    page.locator(".cm-line", has_text="player.banked").click()
    page.keyboard.press("End")
    page.keyboard.press("F12")
    expect(page.locator("dialog .cm-activeLine")).to_contain_text("state banked")


def test_a_change_from_outside_can_be_undone_and_a_long_line_scrolls_nothing(page):
    retype(page, f"{HEAD}> {'word ' * 80}\n")
    assert page.locator("#editor .cm-scroller").evaluate("e => e.scrollWidth <= e.clientWidth")
    typed = text_of(page)
    page.evaluate("""async () => {
      const { announce, bench, changed, keepDraft } = await import("/static/bench.js");
      bench.draft.text += "set goal = 9\\n";
      keepDraft(); announce("opened"); changed();
    }""")
    assert text_of(page) == f"{typed}set goal = 9\n"
    page.keyboard.press("ControlOrMeta+z")
    page.reload()
    expect(page.locator("#editor")).to_contain_text("Quick")
    assert text_of(page) == typed


def test_without_codemirror_one_can_still_type(page):
    page.route("**/vendor/codemirror.js", lambda route: route.fulfill(status=404))
    page.reload()
    expect(page.locator("#editor")).to_contain_text("npm could not be reached")
    page.locator("#editor textarea").fill(f"{HEAD}set gaol = 20\n")
    press(page, "Change to goal")
    expect(page.locator("#editor textarea")).to_have_value(f"{HEAD}set goal = 20\n")
    expect(page.locator("#rules-title")).to_have_text("Pig with Quick")


def test_a_failed_example_is_told_in_full_and_marked(page):
    example = 'example far "Far off":\n  say "Off we go."\n  expect goal is 7\n'
    retype(page, HEAD + example)
    expect(page.locator("#verdict.bad")).to_have_text("1 example fails")
    expect(page.locator("#problems")).to_contain_text("“Far off” fails")
    expect(page.locator("#problems details")).to_contain_text("Off we go.")
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_have_text("  expect goal is 7")

    retype(page, f"{HEAD}trigger gift after turn:\n  add 1 to player.banked\n")
    expect(page.locator("#verdict.wary")).to_contain_text("it changes 2 examples")
    expect(page.locator("#problems")).to_contain_text("If that is on purpose")
    expect(page.locator(".cm-line:has(.cm-lintRange-warning)")).to_contain_text("variant quick")
    page.get_by_role("button", name="That is on purpose").click()
    expect(page.locator(".cm-line", has_text="remove example")).to_have_count(2)


def test_a_file_that_is_not_in_play_is_not_called_sound(page):
    retype(page, f"{HEAD}set gaol = 20\n")
    expect(page.locator("#verdict")).to_have_text("1 mistake")
    page.get_by_label("Play with this file").uncheck()
    expect(page.locator("#verdict")).to_contain_text("not checked")
