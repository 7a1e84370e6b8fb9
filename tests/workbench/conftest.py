"""A real `rulewright serve` on 127.0.0.1, and a real Chromium or Firefox to use it."""

import os
import random
import re
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import httpx
import pytest
from shell import PROGRAM

SERVE = [*PROGRAM, "serve"]
BROWSERS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
USUAL_BROWSER = os.environ.get("TEST_BROWSER", "chromium")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


class Server:
    """Its `get` and `post` go to the API with the workbench's key."""

    def __init__(self, folder, *arguments):
        self.folder, self._clients = folder, []
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*SERVE, "--port", "0", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        found = re.fullmatch(r"(http://127\.0\.0\.1:(\d+))/#key=(.+)", self.address)
        assert found, self.stop()
        self.origin, self.port, self.key = found.groups()
        self.api = self.client(self.key)
        self.get, self.post = self.api.get, self.api.post

    def client(self, token):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(
            base_url=f"{self.origin}/api", headers=headers, timeout=90, trust_env=False
        )
        self._clients.append(client)
        return client

    def table(self, game, seats, *, seed=1, links=False, **selection):
        """`game` is a bundled name, or the text of some rules."""
        if "\n" in game:
            game, selection["draft"] = "draft.rules", {"name": "draft.rules", "text": game}
        opening = {
            "selection": {"game": game, "players": len(seats), **selection},
            "seats": [{"player": player} for player in seats],
            "seed": seed,
            "links": links,
        }
        response = self.post("/tables", json=opening)
        assert response.status_code == 200, response.text
        return Table(self, response.json()["id"])

    def stop(self, how=signal.SIGINT):
        """Gives what it wrote to standard error."""
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        for client in self._clients:
            client.close()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read()


class Table:
    def __init__(self, server, name):
        self.server, self.name, self.path = server, name, f"/tables/{name}"

    def seat(self, number):
        """The seat as the host plays it."""
        return Seat(self.server.api, self.path, {"seat": number})

    def token(self, number):
        return self.seat(0).state()["host"]["links"][str(number)]

    def link(self, number):
        return Seat(self.server.client(self.token(number)), "/seat", {})

    def saved(self):
        return self.server.get(f"{self.path}/save").text


class Seat:
    def __init__(self, client, path, query):
        self.client, self.path, self.query = client, path, query

    def get(self, action, **query):
        return self.client.get(f"{self.path}/{action}", params=self.query | query)

    def post(self, action, **body):
        return self.client.post(f"{self.path}/{action}", params=self.query, json=body)

    def state(self, **query):
        response = self.get("state", **query)
        assert response.status_code == 200, response.text
        return response.json()

    def asked(self, state=None):
        """The state when the seat next has a decision, or when the game can go no further."""
        state = state or self.state()
        while not (state["decision"] or state["result"] or state["fault"]):
            state = self.state(after=state["stamp"])
        return state

    def answer(self, option=None, state=None):
        """By default, the first option."""
        state = self.asked(state)
        option = option or state["decision"]["options"][0]["name"]
        response = self.post("answer", ticket=state["ticket"], option=option)
        assert response.status_code == 200, response.text
        return response.json()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside") / "served"
    folder.mkdir()
    running = Server(folder, "--allow-host", "games.test")
    yield running
    assert "Traceback" not in running.stop()


@pytest.fixture
def own_server(tmp_path):
    """Starts servers in the test's own folder."""
    started = []

    def start(*arguments):
        started.append(Server(tmp_path, *arguments))
        return started[-1]

    yield start
    for running in started:
        if running.process.returncode is None:
            assert "Traceback" not in running.stop()


@pytest.fixture(scope="session")
def sealed_game():
    return Path(__file__).with_name("sealed.rules").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def endless_examples():
    """Each example runs until the interpreter gives up on it, and together they take minutes."""
    example = "example spin_{}:\n  repeat until booty < 0:\n    add 0 to loot\n"
    text = "variant endless of brethren\n" + "".join(map(example.format, range(500)))
    return {"game": "brethren", "draft": {"name": "endless.rules", "text": text}}


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("every_browser"):
        metafunc.parametrize("browser", list(BROWSERS), indirect=True)


@pytest.fixture(scope="module")
def launch():
    """Playwright runs an event loop while it lives, which no other module's tests may meet."""
    from playwright.sync_api import expect, sync_playwright

    @cache
    def launched(name):
        if not (path := next(filter(None, map(shutil.which, BROWSERS[name])), None)):
            reason = f"The browser tests need one of {', '.join(BROWSERS[name])} on the PATH."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        if name == "firefox":
            return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        return playwright.chromium.launch(executable_path=path, args=QUIET.split())

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield launched


@pytest.fixture
def browser(launch, request):
    return launch(getattr(request, "param", USUAL_BROWSER))


@pytest.fixture
def open_page(browser):
    """Each page has storage of its own, and shows moves with no pauses unless it is `paced`.

    `phone` is "touch" if the test cannot do without that. A script's error or a request elsewhere
    fails the test.
    """
    contexts, troubles = [], []

    def opened(address, *, phone=False, paced=False):
        size = {"width": 390, "height": 780} if phone else {"width": 1280, "height": 800}
        touch = {"has_touch": bool(phone), "is_mobile": bool(phone)}
        is_chromium = browser.browser_type.name == "chromium"
        if phone == "touch" and not is_chromium:
            pytest.skip("Playwright sends Firefox no touches.")
        contexts.append(browser.new_context(viewport=size, **touch if is_chromium else {}))
        if not paced:
            contexts[-1].add_init_script("try { localStorage['rulewright:pace'] = 0 } catch {}")
        page, ours = contexts[-1].new_page(), (re.match(r"http://[^/]+/", address)[0], "blob:")
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url.startswith(ours) or troubles.append(r.url))
        page.on("console", lambda m: "Content Security" in m.text and troubles.append(m.text))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture
def sit(server, open_page):
    """Opens a table as its host, with a game that is quick to check under Write."""

    def seated(table, **how):
        page = open_page(f"{server.origin}/static/icon.svg", **how)
        page.evaluate(
            """([key, folder]) => {
              localStorage.setItem("rulewright:key", key);
              localStorage.setItem(`rulewright:${folder}:game`, '"pig"');
            }""",
            [server.key, str(server.folder.resolve())],
        )
        page.goto(f"{server.origin}/#table/{table.name}")
        return page

    return seated


@pytest.fixture
def press_save(server, browser, tmp_path):
    """Gives the file. Playwright hears of no download from Firefox, so there it is fetched."""

    def saved(page):
        button, file = page.get_by_role("button", name="Save", exact=True), tmp_path / "game.save"
        if browser.browser_type.name == "firefox":
            file.write_text(Table(server, page.url.rpartition("/")[2]).saved(), encoding="utf-8")
            return file
        with page.expect_download() as download:
            button.click()
        return download.value.path()

    return saved


@pytest.fixture(scope="session")
def play_on():
    """Answers at random by keyboard alone, to the end or `most` times, and gives how often.

    It fails if the focus is ever lost, if the page ever scrolls sideways, or if on a wide screen
    any of the board, the felt, the reader's own pieces and the question is ever out of sight.
    """
    ready = """() => {
      if (document.querySelector("#table[aria-busy]")) return false;
      const over = document.querySelector(".question details");
      const page = document.documentElement;
      const isCut = (part) => part.scrollHeight > part.clientHeight + 1
        || part.getBoundingClientRect().bottom > innerHeight;
      const parts = [...document.querySelectorAll(".board, .stage > .felt, .own, .question h2")];
      return (over || document.activeElement.matches(".options button")) && {
        options: document.querySelectorAll(".options button:not(.info)").length,
        spill: page.scrollWidth - page.clientWidth,
        notice: document.querySelector("#notice").textContent,
        cut: innerWidth > 1000 ? parts.filter(isCut).map((part) => part.className) : [],
      };
    }"""

    def play(page, most=None):
        chance, answers = random.Random(1), 0
        while True:
            seen = page.wait_for_function(ready, timeout=90_000).json_value()
            assert (seen["spill"], seen["notice"], seen["cut"]) == (0, "", []), answers
            if not seen["options"] or answers == most:
                return answers
            pick = chance.randrange(min(seen["options"], 12))
            for key in [*["ArrowDown"] * pick, "Enter"]:
                page.keyboard.press(key)
            answers += 1

    return play
