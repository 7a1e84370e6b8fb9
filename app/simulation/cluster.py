"""Batches on a Dask cluster.

Each task carries the rules' text. The scheduler plays a task again if its worker goes, and the
caller takes each result once, so no game is lost or counted twice.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rulewright.simulation.batches import Batch, play_batch
from rulewright.simulation.errors import SimulationError
from rulewright.simulation.jobs import Job
from rulewright.simulation.workers import Pending, Workers

CONNECT_SECONDS = 5.0
SECONDS_WITHOUT_WORKERS = 60.0
_SECONDS_BETWEEN_COUNTS = 1.0


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise SimulationError(
                "A cluster needs Dask. Install it with: pip install 'rulewright[cluster]'"
            ) from None
        self.address = address
        # Dask logs a traceback for what is raised, and worded, here.
        self._log = logging.getLogger("distributed")
        self._level = self._log.level
        self._log.setLevel(logging.CRITICAL + 1)
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            self._log.setLevel(self._level)
            raise SimulationError(f"No Dask scheduler answers at {address}: {error}") from None
        self._threads = 0
        self._counted, self._staffed = -_SECONDS_BETWEEN_COUNTS, time.monotonic()

    def width(self) -> int:
        now = time.monotonic()
        if now - self._counted >= _SECONDS_BETWEEN_COUNTS:
            with self.worded():
                self._threads, self._counted = sum(self._client.nthreads().values()), now
        if self._threads:
            self._staffed = now
        elif now - self._staffed > SECONDS_WITHOUT_WORKERS:
            raise SimulationError(
                f"The cluster at {self.address} has had no worker for "
                f"{SECONDS_WITHOUT_WORKERS:g} seconds. Start one: dask worker {self.address}"
            )
        return max(1, self._threads)

    def submit(self, job: Job, seeds: range) -> Pending:
        with self.worded():
            return _Task(self, self._client.submit(play_batch, job, seeds, pure=False))

    def close(self) -> None:
        with suppress(OSError):
            self._client.close()
        self._log.setLevel(self._level)

    @contextmanager
    def worded(self) -> Iterator[None]:
        try:
            yield
        except SimulationError:
            raise
        except Exception as error:
            raise SimulationError(
                f"The cluster at {self.address} failed: {type(error).__name__}: {error}\n"
                "Its scheduler and workers must be running, with this version of Rulewright."
            ) from None


class _Task:
    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def result(self, timeout: float) -> Batch:
        # Dask loses its own `result` if the wait is cancelled, as when a worker dies just then.
        with self._cluster.worded(), suppress(TimeoutError, UnboundLocalError):
            batch: Batch = self._future.result(timeout)
            return batch
        raise TimeoutError
