"""Clicks and memory when twenty tables of Libertalia are played at once, each by two people.

    PYTHONPATH=tests python tests/benchmarks/busy_tables.py [SECONDS] [THINKING] [BOT ...]

Each of the 40 seats asks what its page would ask, by its own link, and answers at random after
about THINKING seconds. Each BOT takes one more seat at every table. A table whose game ends is
replaced. One table is played alone first, for the ratio. The seats share the machine's cores with
the server.
"""

import http.client
import json
import random
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from workbench.conftest import Server

TABLES = 20
BETWEEN_GLANCES = 0.15


class Page:
    """By `http.client`, which takes far less of the machine than `httpx` does."""

    def __init__(self, server, token):
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port)
        self._headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}

    def ask(self, action, body=None):
        method, sent = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        self._connection.request(method, f"/api/seat/{action}", sent, self._headers)
        response = self._connection.getresponse()
        found = json.loads(response.read())
        assert response.status == 200, found
        return found

    def play(self, thinking, deadline, chance):
        """The seconds that each click took."""
        state, clicks, due = self.ask("state"), [], None
        self.ask("lore")
        while not state["result"] and time.monotonic() < deadline:
            lines = state["log_start"] + len(state["log"])
            if state["decision"]:
                due = due or time.monotonic() + thinking * chance.uniform(0.5, 1.5)
            if due and time.monotonic() >= due:
                option, began = chance.choice(state["decision"]["options"]), time.monotonic()
                state = self.ask("answer", {"ticket": state["ticket"], "option": option["name"]})
                clicks.append(time.monotonic() - began)
                due = None
            else:
                time.sleep(BETWEEN_GLANCES)
                state = state | self.ask(f"glance?after={state['stamp']}")
            if state["log_start"] + len(state["log"]) > lines + 1:
                self.ask(f"moments?entry={lines}")
        return clicks


def keep_playing(server, seats, thinking, seconds, seed):
    chance, clicks, deadline = random.Random(seed), [], time.monotonic() + seconds
    with ThreadPoolExecutor(2) as people:
        while time.monotonic() < deadline:
            table = server.table("libertalia", seats, seed=chance.getrandbits(30), links=True)
            pages = [Page(server, table.token(seat)) for seat in (1, 2)]
            for played in [people.submit(page.play, thinking, deadline, chance) for page in pages]:
                clicks += played.result()
    return clicks


def megabytes(server):
    total, parent = 0, psutil.Process(server.process.pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def measure(tables, seats, thinking, seconds):
    """In a new server, so that what is slow the first time counts."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(tables) as pool:
        server, peak, rest = Server(Path(folder)), 0, threading.Event()
        try:
            games = [
                pool.submit(keep_playing, server, seats, thinking, seconds, seed)
                for seed in range(tables)
            ]
            while not all(game.done() for game in games):
                peak = max(peak, megabytes(server))
                rest.wait(0.5)
            clicks = [click for game in games for click in game.result()]
        finally:
            server.stop()
    median, slow = statistics.median(clicks), statistics.quantiles(clicks, n=20)[-1]
    times = f"median {median:.3f} s, 95th percentile {slow:.3f} s, longest {max(clicks):.2f} s"
    print(f"{tables:2} tables: {len(clicks):5} clicks, {times}, {peak:.0f} MB", flush=True)
    return slow


def main(seconds="60", thinking="1", *bots):
    seats = ["you", "you", *bots]
    alone = measure(1, seats, float(thinking), float(seconds) / 3)
    busy = measure(TABLES, seats, float(thinking), float(seconds))
    print(f"95th percentile, busy to alone: {busy / alone:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
