"""How an exported site starts and simulates, beside Pyodide alone and wasmtime in the same run.

python tests/benchmarks/exported_site.py [chromium|firefox] [GAME] [VARIANT] [ROUNDS]

Each visit is a first one. The two sides of a ratio take turns, and the medians are printed.
"""

import gzip
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import rulewright
from rulewright import simulation
from rulewright.workbench.exporting.playtest import playtest_of
from rulewright.workbench.exporting.runtime import Runtime
from rulewright.workbench.exporting.site import export

SECONDS_OF_PLAY = 15
BARE = {
    "index.html": """<script>new Worker("worker.js", { type: "module" })
      .onmessage = () => { window.times = [performance.now() / 1000]; };</script>""",
    "worker.js": """import { loadPyodide } from "./pyodide.mjs";
      await loadPyodide();
      postMessage(0);""",
}
VISITOR = """if (window === top) (async () => {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
  Object.defineProperty(navigator, "serviceWorker", { value: undefined });
  localStorage["rulewright:pace"] = 0;
  const found = async (selector) => {
    while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 20));
    return document.querySelector(selector);
  };
  if ((await found("#welcome-play, #welcome li")).matches("a")) location.hash = "play";
  else (await found(`#shelf [aria-label="Play: TITLE"]`)).click();
  await found("#starting[hidden]");
  await found("#play:not([hidden]) #seats:not([inert]) select");
  document.querySelector("#seed").value = 1;
  document.querySelector("#new-game").requestSubmit();
  await found(".options button");
  const paint = performance.getEntriesByName("first-contentful-paint")[0];
  window.times = [paint.startTime / 1000, performance.now() / 1000];
})()"""
COMPARE = """async ([game, variant, seconds]) => {
  const { ask } = await import("./static/api.js");
  const [before, after] = [{ game }, { game, variants: [variant] }];
  location.hash = "home";
  let state = await ask("POST", "/comparison", { before, after, seconds, seed: 1 });
  const seen = [];
  while (state.status === "running") {
    await new Promise((go) => setTimeout(go, 50));
    state = await ask("GET", "/comparison");
    if (state.done !== seen.at(-1)?.[1]) seen.push([performance.now() / 1000, state.done]);
  }
  return seen;
}"""


def launch(playwright, name):
    if name == "firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def visit(browser, address, script=None):
    page = browser.new_context().new_page()
    if script:
        page.add_init_script(script)
    page.goto(address, wait_until="commit")
    return page, page.wait_for_function("() => window.times", polling=200, timeout=90_000)


def times(browser, address, script=None):
    page, found = visit(browser, address, script)
    with page.context:
        return found.json_value()


def spread(ratios):
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def starting(browser, address, folder, visitor, rounds):
    seen = {"bare": [], "playtest": [], "workbench": []}
    for _ in range(rounds):
        for site, each in seen.items():
            each.append(times(browser, f"{address}{site}/index.html", site != "bare" and visitor))
    alone = [start for (start,) in seen.pop("bare")]
    print(f"Pyodide alone: {median(alone):.1f} s")
    for site, each in seen.items():
        paint, move = map(median, zip(*each, strict=True))
        ratios = [move / start for (_, move), start in zip(each, alone, strict=True)]
        asked = set(re.findall(rf'GET /({site}/\S+) HTTP/1.1" 200', (folder / "log").read_text()))
        size = sum(len(gzip.compress((folder / place).read_bytes(), 6)) for place in asked)
        print(
            f"{site}: first paint {paint:.2f} s; first move {move:.1f} s, {spread(ratios)} times "
            f"Pyodide alone; {len(asked)} files asked for by then, {size / 1e6:.2f} MB as gzip"
        )


def pace(seen):
    """Leaving out the start, where both sides compile and play further games."""
    (began, first), *_, (ended, last) = (each for each in seen if each[1] > seen[-1][1] / 4)
    return (last - first) / (ended - began)


def pace_here(game, variant):
    seen = []
    simulation.compare(
        rulewright.load(game),
        rulewright.load(game, [variant]),
        seconds=SECONDS_OF_PLAY,
        seed=1,
        jobs=1,
        progress=lambda done, _: seen.append((time.monotonic(), done)),
    )
    return pace(seen)


def simulating(page, game, variant, rounds):
    paces = [
        (pace(page.evaluate(COMPARE, [game, variant, SECONDS_OF_PLAY])), pace_here(game, variant))
        for _ in range(rounds)
    ]
    there, here = map(median, zip(*paces, strict=True))
    ratio = spread([browser / native for browser, native in paces])
    print(f"pairs of games a second: {there:.0f}; wasmtime {here:.0f}; ratio {ratio}")


def main(name="chromium", game="brethren", variant="crossfire", rounds="3"):
    visitor = VISITOR.replace("TITLE", rulewright.load(game).title)
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        export(folder / "playtest", playtest_of(game, [], {}, None), print)
        export(folder / "workbench", None, print)
        shutil.copytree(Runtime(print).modules / "pyodide", folder / "bare")
        for file, text in BARE.items():
            (folder / "bare" / file).write_text(text)
        serve = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, stderr=log) as server,
        ):
            try:
                address = re.search(rb"http://[\d.:]+/", server.stdout.readline())[0].decode()
                browser = launch(playwright, name)
                starting(browser, address, folder, visitor, int(rounds))
                page, _ = visit(browser, f"{address}playtest/index.html", visitor)
                simulating(page, game, variant, int(rounds))
                print(f"load: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
