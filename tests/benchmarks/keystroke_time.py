"""From a key that makes a mistake to its mark in the editor, beside the wait for the whole check.

python tests/benchmarks/keystroke_time.py [GAME] [--keys 20]
"""

import argparse
import runpy
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from rulewright.workbench.selection import Draft, Selection
from rulewright.workbench.writing import editing

TESTS = Path(__file__).parent.parent
sys.path.insert(0, str(TESTS))
HARNESS = runpy.run_path(str(TESTS / "workbench" / "conftest.py"))

STOPWATCH = """async () => {
  const { bench } = await import("/static/bench.js");
  const since = () => performance.now() - window.pressed;
  addEventListener("keydown", ({ timeStamp: pressed }) => {
    Object.assign(window, { pressed, times: {} });
  }, true);
  bench.addEventListener("checked", () => {
    if (bench.isChecked && window.times) times.whole ??= since();
  });
  new MutationObserver(() => {
    if (!window.times || times.seen || !document.querySelector(".cm-lintRange-error")) return;
    times.seen = true;
    requestAnimationFrame(() => { times.mark = since(); });
  }).observe(document.querySelector("#editor"), { childList: true, subtree: true });
}"""


def timings(page, keys):
    """Each key misspells a name, a mistake that only the checker can find.

    Every other one comes while the rulebook is still being set and the examples run.
    """
    page.wait_for_selector("#verdict.good")
    page.locator("#editor .cm-content").focus()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text("measure trial = count(players)")
    page.keyboard.press("ArrowLeft")
    page.evaluate(STOPWATCH)
    for number in range(keys):
        page.wait_for_selector("#verdict.good")
        if number % 2 == 0:
            page.wait_for_selector("#preview:not([aria-busy]) iframe")
            page.wait_for_timeout(1000)
        page.keyboard.press("q")
        yield page.wait_for_function("() => times.mark && times.whole && times").json_value()
        page.keyboard.press("Backspace")


def processor_times(game, keys):
    """The worker's share, which other work on the machine does not lengthen."""
    for number in range(keys):
        text = f"variant trial of {game}\nmeasure trial = count(players{number})\n"
        selection = Selection(game=game, draft=Draft(name="trial.rules", text=text))
        start = time.process_time()
        assert editing.mistakes(editing.Typing(selection=selection))["problems"]
        yield 1000 * (time.process_time() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="libertalia")
    parser.add_argument("--keys", type=int, default=20)
    asked = parser.parse_args()
    first, *spent = processor_times(asked.game, 31)
    print(f"processor: median {median(spent):.0f} ms, slowest {max(spent):.0f}, first {first:.0f}")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = HARNESS["Server"](Path(folder), asked.game)
        try:
            path = next(filter(None, map(shutil.which, HARNESS["BROWSERS"]["chromium"])))
            browser = playwright.chromium.launch(
                executable_path=path, args=HARNESS["QUIET"].split()
            )
            (page := browser.new_page()).goto(server.address)
            found = [*timings(page, asked.keys)]
        finally:
            server.stop()
    marks, wholes = ([times[name] for times in found] for name in ("mark", "whole"))
    for when, some in (("at rest", marks[::2]), ("while busy", marks[1::2])):
        print(f"mark, {when}: median {median(some):.0f} ms, slowest {max(some):.0f} ms")
    ratio = median(wholes) / median(marks)
    print(f"whole check: median {median(wholes):.0f} ms, {ratio:.1f} times as long")
