"""Where batches are played: here, in worker processes on this machine, or in a browser's."""

import os
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from rulewright import web_workers
from rulewright.simulation.batches import Batch, play_batch
from rulewright.simulation.errors import SimulationError
from rulewright.simulation.jobs import Job
from rulewright.worker_pool import WorkerLost, WorkerPool

_ATTEMPTS = 3


class Pending(Protocol):
    def result(self, timeout: float) -> Batch:
        """Raises `TimeoutError` if the batch is not ready by then."""


class Workers:
    """These play in the caller's thread, calling `poll` now and then so that it can raise."""

    def __init__(self, poll: Callable[[], None]) -> None:
        self._poll = poll

    def width(self) -> int:
        """How many batches can be played at once, apart from the caller."""
        return 0

    def submit(self, job: Job, seeds: range) -> Pending:
        done = Future[Batch]()
        done.set_result(play_batch(job, seeds, self._poll))
        return done

    def close(self) -> None:
        """Abandon what is still being played."""


def cores() -> int:
    if sys.platform == "emscripten":
        return web_workers.cores()
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class WebWorkers(Workers):
    """They take batches in turn, as those are of much the same length."""

    def __init__(self, count: int) -> None:
        self._workers = deque(web_workers.WebWorker() for _ in range(count))

    def width(self) -> int:
        return len(self._workers)

    def submit(self, job: Job, seeds: range) -> Pending:
        self._workers.rotate()
        return self._workers[0].submit(partial(play_batch, job, seeds))

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()


class Processes(Workers):
    """One that dies is replaced, and its batch played again."""

    def __init__(self, count: int) -> None:
        same_imports = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._count, self._pool = count, WorkerPool(__name__, count, count, env=same_imports)

    def width(self) -> int:
        return self._count

    def submit(self, job: Job, seeds: range) -> Pending:
        return self._pool.threads.submit(self._play, job, seeds)

    def close(self) -> None:
        self._pool.close()

    def _play(self, job: Job, seeds: range) -> Batch:
        for _ in range(_ATTEMPTS):
            try:
                with self._pool.borrowed() as worker:
                    batch: Batch = worker.call(partial(play_batch, job, seeds))
                    return batch
            except WorkerLost as lost:
                status = str(lost)
        raise SimulationError(
            f"{_ATTEMPTS} worker processes died on the same games, the last with status "
            f"{status}. If memory is short, try fewer `--jobs`."
        )
