"""A real Dask scheduler and two worker processes, all started here on 127.0.0.1."""

import csv
import io
import socket
import subprocess
import sys
import time

import pytest

from rulewright.simulation import SimulationError, cluster, compare, schedule, simulate

distributed = pytest.importorskip("distributed")

WORKER = """
import asyncio, sys, distributed
async def main():
    options = dict(host="127.0.0.1", nthreads=1, dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Worker(sys.argv[1], name=sys.argv[2], death_timeout=30, **options) as w:
        await w.finished()
asyncio.run(main())
"""


@pytest.fixture
def scheduler():
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


@pytest.fixture
def workers(scheduler, tmp_path):
    """They start in an empty folder, and the rules played are in no file at all."""
    started = {
        name: subprocess.Popen(
            [sys.executable, "-c", WORKER, scheduler.scheduler_address, name],
            cwd=tmp_path,
            stderr=subprocess.DEVNULL,
        )
        for name in ("one", "two")
    }
    try:
        deadline = time.monotonic() + 120
        while len(scheduler.scheduler.workers) < 2:
            assert time.monotonic() < deadline and all(p.poll() is None for p in started.values())
            time.sleep(0.05)
        yield started
    finally:
        for process in started.values():
            process.kill()
            process.wait()


def test_no_game_is_lost_or_counted_twice_when_a_worker_is_killed(
    dice, scheduler, workers, monkeypatch
):
    monkeypatch.setattr(schedule, "LARGEST_BATCH", 50)
    sides, killed = (dice(), dice("set head_start = 1", fatal_roll=1)), []

    def kill_a_busy_worker(played, games):
        for worker in list(scheduler.scheduler.workers.values()):
            if played > 200 and not killed and (worker.processing or worker.has_what):
                workers[worker.name].kill()
                killed.append(played)

    def run(**where):
        rows = io.StringIO()
        return compare(*sides, 1500, seed=1, csv=rows, **where), rows.getvalue()

    result, rows = run(cluster=scheduler.scheduler_address, progress=kill_a_busy_worker)
    assert killed[0] < 1000 and len(scheduler.scheduler.workers) == 1
    games = [(row[0], row[1]) for row in csv.reader(rows.splitlines()[1:])]
    assert len(games) == len(set(games)) == 2 * 1500
    assert (result, rows) == run(jobs=1)


def test_a_cluster_with_no_workers_says_so(dice, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.1)
    with pytest.raises(SimulationError, match="has had no worker"):
        simulate(dice(), cluster=scheduler.scheduler_address)


@pytest.fixture
def silent_address():
    """A port that this test holds, so that nothing else can be listening there."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{ours.getsockname()[1]}"


def test_an_address_with_no_scheduler_says_so(cli, silent_address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    ran = cli("simulate", "dice", "--cluster", silent_address)
    assert ran.status == 1
    assert ran.err.startswith(f"error: No Dask scheduler answers at {silent_address}")


def test_jobs_do_not_go_with_a_cluster(cli, silent_address):
    ran = cli("simulate", "dice", "--jobs", 2, "--cluster", silent_address)
    assert ran.status == 2 and "either jobs or a cluster" in ran.err


def test_a_missing_extra_says_how_to_install_it(cli, silent_address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "rulewright[cluster]" in cli("simulate", "dice", "--cluster", silent_address).err
