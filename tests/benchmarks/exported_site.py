"""How an exported site starts and simulates, beside Pyodide alone and wasmtime in the same run.

python tests/benchmarks/exported_site.py [chromium|firefox] [GAME] [VARIANT] [GAMES]
"""

import gzip
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import rulewright
from rulewright import simulation
from rulewright.workbench.exporting.playtest import playtest_of
from rulewright.workbench.exporting.runtime import Runtime
from rulewright.workbench.exporting.site import export

BARE = """import { loadPyodide } from "./pyodide.mjs";
await loadPyodide();
postMessage("");"""
START_BARE = """() => new Promise((resolve) => {
  const began = performance.now();
  const worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = () => resolve((performance.now() - began) / 1000, worker.terminate());
})"""
FIRST_MOVE = """async () => {
  const found = async (selector) => {
    while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 20));
    return document.querySelector(selector);
  };
  (await found("#welcome-play")).click();
  await found("#starting[hidden]");
  await found("#seats select");
  document.querySelector("#seed").value = 1;
  document.querySelector("#new-game").requestSubmit();
  await found(".options button");
  const paint = performance.getEntriesByName("first-contentful-paint")[0];
  return [paint.startTime / 1000, performance.now() / 1000];
}"""
COMPARE = """async ([game, variant, games]) => {
  const { ask } = await import("./static/api.js");
  const [before, after] = [{ game }, { game, variants: [variant] }];
  let state = await ask("POST", "/comparison", { before, after, games, seed: 1 });
  const seen = [];
  while (state.status === "running") {
    await new Promise((go) => setTimeout(go, 100));
    state = await ask("GET", "/comparison");
    if (state.done !== seen.at(-1)?.[1]) seen.push([performance.now() / 1000, state.done]);
  }
  return seen;
}"""
BEFORE_THE_SITE = """Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
Object.defineProperty(navigator, "serviceWorker", { value: undefined });
try { localStorage["rulewright:pace"] = 0 } catch {}"""


def pace(seen, games):
    """Games a second, leaving out the start, where both compile and play further games."""
    (began, first), *_, (ended, last) = (each for each in seen if games / 5 < each[1] < games)
    return (last - first) / (ended - began)


def launch(playwright, name):
    if name == "firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def measure(browser, address, log, folder, game, variant, games):
    bare = browser.new_context().new_page()
    bare.goto(f"{address}bare/")
    alone = bare.evaluate(START_BARE)
    bare.close()
    page = browser.new_context().new_page()
    page.add_init_script(BEFORE_THE_SITE)
    page.goto(f"{address}site/index.html", wait_until="commit")
    paint, move = page.evaluate(FIRST_MOVE)
    print(f"first paint {paint:.2f} s; first move {move:.1f} s; Pyodide alone {alone:.1f} s")
    print(f"first move / Pyodide alone: {move / alone:.1f}")
    fetched = set(re.findall(r'GET /(site/\S+) HTTP/1.1" 200', log.read_text()))
    size = sum(len(gzip.compress((folder / place).read_bytes(), 6)) for place in fetched)
    print(f"fetched by then: {size / 1e6:.2f} MB as gzip")
    there, seen = pace(page.evaluate(COMPARE, [game, variant, games]), games), []
    page.close()
    simulation.compare(
        rulewright.load(game),
        rulewright.load(game, [variant]),
        games,
        seed=1,
        jobs=1,
        progress=lambda done, _: seen.append((time.monotonic(), done)),
    )
    here = pace(seen, games)
    print(f"pairs of games a second: {there:.0f}; wasmtime {here:.0f}; ratio {there / here:.2f}")


def main(name="chromium", game="brethren", variant="crossfire", games="30000"):
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder, log = Path(temporary), Path(temporary, "log")
        export(folder / "site", playtest_of(game, [], {}, None), print)
        shutil.copytree(Runtime(print).modules / "pyodide", folder / "bare")
        (folder / "bare/worker.js").write_text(BARE)
        serve = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
        with (
            log.open("w") as errors,
            subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, stderr=errors) as server,
        ):
            try:
                address = re.search(rb"http://[\d.:]+/", server.stdout.readline())[0].decode()
                measure(launch(playwright, name), address, log, folder, game, variant, int(games))
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
