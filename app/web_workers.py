"""What `worker_pool.py` is to a machine, for an exported site: more Pythons in the same browser.

A static host cannot ask for shared memory, so plain code can wait for another worker only in a
browser that can suspend WebAssembly. Any other keeps to one core.
"""

import pickle
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from rulewright.worker_pool import Line, WorkerLost

_MOST_CORES = 8  # each costs a Python's memory


def cores() -> int:
    from pyodide.ffi import can_run_sync
    from rulewright_browser import helpers

    return min(int(helpers.cores), _MOST_CORES) if can_run_sync() else 1


class Call:
    """What a worker has been asked, whose outcome is what the work gave or raised there."""

    def __init__(self, asked: Any) -> None:
        self._asked = asked

    async def finished(self) -> Any:
        await self._asked.wait()
        return self._outcome()

    def result(self, timeout: float) -> Any:
        from pyodide.ffi import run_sync

        if not run_sync(self._asked.wait(timeout)):
            raise TimeoutError
        return self._outcome()

    def _outcome(self) -> Any:
        if self._asked.failure:
            raise WorkerLost(self._asked.failure)
        has_failed, value = pickle.loads(self._asked.reply.to_bytes())
        if has_failed:
            raise value
        return value


class WebWorker:
    """It starts with a copy of this one's files, and what it adds to the cache comes back."""

    def __init__(self) -> None:
        from rulewright_browser import helpers

        self._helper = helpers.start()

    def submit(self, work: Callable[..., Any], report: Callable[[Any], None] | None = None) -> Call:
        """With `report`, the work is passed a `Line`."""
        from pyodide.ffi import create_proxy, to_js

        listener = report and create_proxy(lambda data: report(pickle.loads(data.to_bytes())))
        return Call(self._helper.call(to_js(pickle.dumps((work, bool(report)))), listener))

    def ask_to_stop(self) -> None:
        self._helper.stop()

    def kill(self) -> None:
        self._helper.kill()


async def answer(request: Any, line: Any) -> Any:
    """The worker's end of one call."""
    from pyodide.ffi import to_js

    def report(value: object) -> None:
        line.report(to_js(pickle.dumps(value)))

    work, watched = pickle.loads(request.to_bytes())
    stop: Any = SimpleNamespace(is_set=line.isStopped)
    try:
        outcome = False, work(Line(report, stop)) if watched else work()
    except Exception as error:
        outcome = True, error
    return to_js(pickle.dumps(outcome))
