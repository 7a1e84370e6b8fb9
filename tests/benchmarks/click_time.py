"""How long a click at the browser's table takes, early and late in a long game.

    cd tests && python -m benchmarks.click_time [ANSWERS]

People sit in every seat, by links, so no bot's time is counted. A click is timed in Chromium from
the event to the first frame after the server's answer is drawn. The game is brought to its late
position, ANSWERS answers in, by the same random play, and opened as a saved game.
"""

import json
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from workbench.conftest import QUIET, Server, Table

import rulewright
from rulewright.interpreter import saves

GAMES = {
    "commodore": {"silver_to_win": 100_000, "last_round": 2_000},
    "pirates": {"last_round": 2_000},
    "libertalia": {},
    "treasure_island": {},
}
CLICKS = 20
TIMED = """(selector) => new Promise((resolve) => {
  const [table, began] = [document.querySelector("#table"), performance.now()];
  const observer = new MutationObserver(() => {
    if (table.hasAttribute("aria-busy")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  });
  observer.observe(table, { attributeFilter: ["aria-busy"] });
  document.querySelector(selector).click();
})"""


def position(game, answers):
    """As near that many answers as leaves room for the clicks."""
    played, chance = rulewright.load(game, settings=GAMES[game]).new_game(seed=1), random.Random(1)
    while not played.over and len(played.answers) < answers + 4 * CLICKS:
        played.choose(chance.choice(played.decision.options))
    count = max(0, min(answers, len(played.answers) - CLICKS - 10))
    again = played.rules.new_game(seed=1)
    for seat, _, option in played.answers[:count]:
        again.choose(option, seat)
    return saves.dumps(again, ["you"] * again.players), count


def timed(server, context, saved):
    opened = server.post("/tables", json={"saved": saved, "links": True}).json()
    table, chance, clicks, undos = Table(server, opened["id"]), random.Random(2), [], []
    pages = {seat: context.new_page() for seat in (1, 2)}
    for seat, page in pages.items():
        page.goto(f"{server.origin}/seat#{table.token(seat)}")
        page.wait_for_selector(".question h2", timeout=120_000)
    while len(clicks) < CLICKS and (waiting := table.seat(0).state()["host"]["waiting"]):
        page, decision = pages[waiting[0]], table.seat(waiting[0]).asked()["decision"]
        option = f".option[data-option={json.dumps(chance.choice(decision['options'])['name'])}]"
        while not page.locator(option).count():
            page.keyboard.press("Enter") if page.get_by_text("Go on").count() else None
            page.wait_for_timeout(50)
        page.wait_for_timeout(500)  # a person looks first, and the other page catches up
        clicks.append(page.evaluate(TIMED, option))
        if len(clicks) % 5 == 0:
            page.wait_for_timeout(500)
            undos.append(page.evaluate(TIMED, "[data-focus=Undo]"))
            page.wait_for_timeout(1100)
    for page in pages.values():
        page.close()
    return clicks, undos


def main(late):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server, path = Server(Path(folder)), shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET.split())
        context = browser.new_context(viewport={"width": 1280, "height": 800})
        context.add_init_script("localStorage['rulewright:pace'] = 0")
        print("game, answers before: median and 90th percentile of a click, median undo (ms)")
        try:
            for game in GAMES:
                medians = []
                for answers in (40, late):
                    saved, count = position(game, answers)
                    clicks, undos = timed(server, context, saved)
                    medians.append(statistics.median(clicks))
                    high, undo = statistics.quantiles(clicks, n=10)[-1], statistics.median(undos)
                    print(
                        f"{game:16}{count:5}: {medians[-1]:4.0f} {high:4.0f} {undo:4.0f}",
                        flush=True,
                    )
                print(f"{'':16}late to early: {medians[1] / medians[0]:.2f}")
        finally:
            server.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4_000)
