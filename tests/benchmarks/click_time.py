"""How long a click at the browser's table takes, early and late in a long game.

    PYTHONPATH=tests python tests/benchmarks/click_time.py [ANSWERS]

The first seat has the page, and the others answer by HTTP, so no bot's time is counted. A click
is timed in Chromium from the event to the first frame after the server's answer is drawn. The
game is brought to its late position, ANSWERS answers in, at random, and opened as a save.

The time on the clock means little on a busy machine, so the CPU time of the page's thread, the
server and its workers over the same stretch is given too. Painting is not in that.
"""

import json
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright
from workbench.conftest import QUIET, Server, Table

import rulewright
from rulewright.interpreter import saves

GAMES = {
    "commodore": {"silver_to_win": 100_000, "last_round": 2_000},
    "libertalia": {},
    "treasure_island": {},
}
CLICKS = 12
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
    count = max(0, min(answers, len(played.answers) - 4 * CLICKS))
    again = played.rules.new_game(seed=1)
    for seat, _, option in played.answers[:count]:
        again.choose(option, seat)
    return saves.dumps(again, ["you"] * again.players), count


def clocked(server, page, selector):
    """Milliseconds on the clock, and of CPU in the page and in the server."""
    session, parent = page.context.new_cdp_session(page), psutil.Process(server.process.pid)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used():
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        return metrics["TaskDuration"], sum(sum(p.cpu_times()[:2]) for p in family)

    family = [parent, *parent.children()]
    before, elapsed, after = used(), page.evaluate(TIMED, selector), used()
    session.detach()
    return elapsed, *(1000 * (end - start) for start, end in zip(before, after, strict=True))


def timed(server, context, saved):
    opened = server.post("/tables", json={"saved": saved, "links": True}).json()
    table, chance, clicks, undos = Table(server, opened["id"]), random.Random(2), [], []
    page = context.new_page()
    while len(clicks) < CLICKS and (waiting := table.seat(0).state()["host"]["waiting"]):
        option = chance.choice(table.seat(waiting[0]).asked()["decision"]["options"])["name"]
        if waiting[0] != 1:
            table.seat(waiting[0]).answer(option)
            continue
        if page.url == "about:blank":
            page.goto(f"{server.origin}/seat#{table.token(1)}")
        selector = f".option[data-option={json.dumps(option)}]"
        while not page.locator(selector).count():
            page.keyboard.press("Enter") if page.get_by_text("Go on").count() else None
            page.wait_for_timeout(50)
        page.wait_for_timeout(400)  # a person looks first
        clicks.append(clocked(server, page, selector))
        if len(clicks) % 4 == 0:
            page.wait_for_timeout(400)
            undos.append(clocked(server, page, "[data-focus=Undo]"))
    page.close()
    return clicks, undos


def main(late):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server, path = Server(Path(folder)), shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET.split())
        context = browser.new_context(viewport={"width": 1280, "height": 800})
        context.add_init_script("localStorage['rulewright:pace'] = 0")
        print("game, answers before; then in ms for a click and an undo: clock, page, server")
        try:
            for game in GAMES:
                totals = []
                for answers in (40, late):
                    saved, count = position(game, answers)
                    means = [
                        [statistics.mean(column) for column in zip(*times, strict=True)]
                        for times in timed(server, context, saved)
                    ]
                    totals.append(sum(means[0][1:]))
                    figures = " |".join("".join(f"{n:5.0f}" for n in each) for each in means)
                    print(f"{game:16}{count:5}:{figures}", flush=True)
                print(f"{'':16}CPU of a click, late to early: {totals[1] / totals[0]:.2f}")
        finally:
            server.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4_000)
