"""Sharing games out in batches, and taking the results back in the order of their seeds.

So whatever has been taken back is the first so many games, with no lean toward the short ones.
"""

import math
import sys
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial

from rulewright.simulation.batches import Batch
from rulewright.simulation.jobs import Job
from rulewright.simulation.workers import Pending, Processes, WebWorkers, Workers, cores

# Each batch is tallied in Python, which is slower in a browser.
_BATCH_SECONDS = 0.75 if sys.platform == "emscripten" else 0.25
LARGEST_BATCH = 65_536
_GROWTH = 8
_AHEAD = 3
_POLL_SECONDS = 0.05
# A worker takes about this long to start and to compile the rules.
_WORTH_WORKERS_SECONDS = 2.0
_SECONDS_TO_JUDGE = 0.25

Batches = Generator[Batch, None, None]


def batches(
    job: Job, seeds: range, jobs: int | None, cluster: str | None, poll: Callable[[], None]
) -> Batches:
    """With neither `jobs` nor `cluster`, all cores, unless one is done before they could start."""
    if jobs is None and cluster is None and cores() > 1 and job.portable:
        seeds, jobs = (yield from _while_quick(job, seeds, poll)), cores()
    with closing(workers_for(jobs, cluster, poll)) as workers:
        yield from _in_order(workers, job, seeds, poll)


def workers_for(jobs: int | None, cluster: str | None, poll: Callable[[], None]) -> Workers:
    if cluster is not None:
        from rulewright.simulation.cluster import Cluster

        return Cluster(cluster)
    if not jobs or jobs == 1:
        return Workers(poll)
    return WebWorkers(jobs) if sys.platform == "emscripten" else Processes(jobs)


def awaited(pending: Pending, poll: Callable[[], None]) -> Batch:
    while True:
        with suppress(TimeoutError):
            return pending.result(_POLL_SECONDS)
        poll()


def _watch(workers: Workers, poll: Callable[[], None]) -> None:
    """Counting the workers raises if there have long been none."""
    poll()
    workers.width()


def _while_quick(job: Job, seeds: range, poll: Callable[[], None]) -> Generator[Batch, None, range]:
    """Play here, and give back the seeds that are left once they look like a long job."""
    start, played, seconds = time.monotonic(), 0, 0.0
    for batch in _in_order(Workers(poll), job, seeds, poll):
        yield batch
        played, seconds = played + len(batch.seeds), seconds + batch.seconds
        long = seconds / played * (len(seeds) - played) > _WORTH_WORKERS_SECONDS
        if long and time.monotonic() - start > _SECONDS_TO_JUDGE:
            break
    return seeds[played:]


def _in_order(workers: Workers, job: Job, seeds: range, poll: Callable[[], None]) -> Batches:
    pending, size = deque[Pending](), 1
    while seeds or pending:
        poll()
        width = workers.width()
        if seeds and len(pending) < max(1, _AHEAD * width):
            count = min(size, math.ceil(len(seeds) / max(1, width)))
            pending.append(workers.submit(job, seeds[:count]))
            seeds = seeds[count:]
            continue
        batch = awaited(pending.popleft(), partial(_watch, workers, poll))
        growth = min(_GROWTH, _BATCH_SECONDS / max(batch.seconds, 1e-6))
        size = max(1, min(LARGEST_BATCH, int(len(batch.seeds) * growth)))
        yield batch
