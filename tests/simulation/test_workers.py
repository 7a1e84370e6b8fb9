"""However games are shared out or stopped, each is counted once."""

import io
import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pytest

from rulewright.simulation import SimulationError, compare, schedule, simulate

# It dies, as if the system had killed it, on the first so many occasions that it is asked.
FRAGILE = """
import os, pathlib
class Bot:
    def __init__(self, stream): pass
    def choose(self, situation):
        print("Thinking aloud must not upset a worker.")
        for life in pathlib.Path().glob("life*"):
            try:
                life.unlink()
            except FileNotFoundError:
                continue
            os._exit(9)
        return situation.options[0]
"""


def played(dice, **options):
    rows = io.StringIO()
    variant = dice(head_start=1, fatal_roll=1, endless_roll=2)
    return compare(dice(), variant, 900, seed=3, csv=rows, **options).as_data(), rows.getvalue()


def test_results_are_the_same_for_any_number_of_workers(dice, monkeypatch):
    alone = played(dice, jobs=1)
    assert played(dice, jobs=3) == alone
    # By default play starts here, and moves to one worker a core if it proves long.
    started, processes = [], schedule.Processes
    monkeypatch.setattr(schedule, "Processes", lambda n: started.append(n) or processes(1))
    monkeypatch.setattr(schedule, "cores", lambda: 5)
    monkeypatch.setattr(schedule, "_WORTH_WORKERS_SECONDS", 0)
    monkeypatch.setattr(schedule, "_SECONDS_TO_JUDGE", 0)
    assert played(dice) == alone and started == [5]


def test_a_worker_that_dies_is_replaced(dice, folder):
    (folder / "fragile.py").write_text(FRAGILE)
    options = {"bots": "fragile:Bot,search:2", "seed": 1}
    alone = simulate(dice(), 12, jobs=1, **options)
    (folder / "life").touch()
    assert simulate(dice(), 12, jobs=2, **options) == alone and not (folder / "life").exists()


def test_workers_that_keep_dying_are_an_error(dice, folder):
    (folder / "fragile.py").write_text(FRAGILE)
    for number in range(3):
        (folder / f"life{number}").touch()
    with pytest.raises(SimulationError, match=r"died on the same games, the last with status 9"):
        simulate(dice(), 1, jobs=2, bots="fragile:Bot")


def test_cancelling_reports_the_first_so_many_games(dice):
    seen = []
    result = simulate(
        dice(),
        10**9,
        seed=1,
        jobs=1,
        progress=lambda *n: seen.append(n),
        cancel=lambda: seen[-1][0] > 50,
    )
    games = result.trial.games
    assert seen[0] == (0, 10**9) and seen == sorted(seen) and seen[-1][0] == games
    assert result.stopped and f"stopped after {games} of" in result.sentences[0]
    assert result.figures == simulate(dice(), games, seed=1).figures


def test_cancelling_reaches_into_a_game(dice):
    polls = iter(range(8))
    result = simulate(dice(rounds=20), 1, bots="search:2", cancel=lambda: next(polls) == 7)
    assert result.trial.games == 0 and "stopped after 0 of 1 game" in str(result)
    assert "<h1>" in result.html() and result.as_data()["figures"] == {}


def test_memory_does_not_grow_with_the_games(dice, monkeypatch):
    monkeypatch.setattr(schedule, "LARGEST_BATCH", 200)
    rules, held = dice(endless_roll=1), []

    def note(played, _games):
        if played > 8_000 and not tracemalloc.is_tracing():
            tracemalloc.start()
        held.append(tracemalloc.get_traced_memory()[0])

    try:
        result = simulate(rules, 16_000, seed=1, jobs=1, progress=note)
    finally:
        tracemalloc.stop()
    assert result.unfinished > 2_000 and len(result.setbacks) == 1_000
    assert held[-2] - held[-32] < 10_000, "6,000 games were played in between"


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")
def test_ctrl_c_reports_what_was_played_and_leaves_no_worker(folder):
    command = Path(sys.executable).with_name("rulewright")
    typed = ["simulate", "dice", "--games", "999999999", "--jobs", "2", "--json", "-o", "g.csv"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([command, *typed], text=True, start_new_session=True, **pipes) as process:
        try:
            deadline = time.monotonic() + 120
            while not any(draft.stat().st_size for draft in folder.glob(".rulewright-*")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
            workers = [pid for task in tasks for pid in task.read_text().split()]
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    data = json.loads(out)
    assert (process.returncode, err) == (130, "Wrote g.csv.\n") and data["stopped"]
    assert len((folder / "g.csv").read_text().splitlines()) - 1 == data["games"] > 0
    assert len(workers) == 2 and not any(Path(f"/proc/{pid}").exists() for pid in workers)
