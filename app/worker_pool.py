"""Worker processes, which take pickled calls on standard input and answer on standard output.

They are plain child processes and not a `multiprocessing` pool. That imports the caller's script
again, breaks as a whole when one process dies, and cannot be stopped in mid-call.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, NamedTuple

_PROGRESS, _RESULT, _ERROR = range(3)
# Ctrl-C is for the parent to act on, even on a system that sends it to every process at a console.
_DEAF = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"


class WorkerLost(Exception):
    """The process died or was killed, with that exit status, or the pool is closed."""


class Line(NamedTuple):
    """A long call's line to its caller, who sets `stop` to ask for an early result."""

    report: Callable[[object], None]
    stop: threading.Event


class Worker:
    def __init__(self, module: str, **options: Any) -> None:
        self.asked_to_stop = False
        self.process = subprocess.Popen(
            # -P: a `random.py` in the user's folder must not stand in for Python's.
            [sys.executable, "-P", "-c", f"{_DEAF}; import {module}, {__name__} as p; p.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # where there are sessions, for `kill`
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **options,
        )

    def call(self, work: Callable[..., Any], report: Callable[[Any], None] | None = None) -> Any:
        """Wait for what `work` gives or raises there. With `report`, it is passed a `Line`."""
        assert self.process.stdin and self.process.stdout
        request, sort = pickle.dumps((work, bool(report))), _PROGRESS
        try:
            _send(self.process.stdin, request)
            while sort == _PROGRESS:
                sort, value = pickle.load(self.process.stdout)
                if report and sort == _PROGRESS:
                    report(value)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.kill()
            raise WorkerLost(self.process.returncode) from None
        if sort == _ERROR:
            raise value
        return value

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        self.asked_to_stop = True
        with suppress(OSError, ValueError):
            _send(self.process.stdin, None)

    def kill(self) -> None:
        """With its process group. Workers of its own end by themselves once it has gone."""
        with suppress(OSError):
            if self.process.poll() is None and hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
        with suppress(OSError), self.process:
            self.process.kill()
        self.process.wait()


class WorkerPool:
    """Each worker starts by importing `module`, and `options` go to its `Popen`.

    `threads` are for waiting on calls: there is one for each worker that may be busy.
    """

    def __init__(self, module: str, most_busy: int, most_idle: int, **options: Any) -> None:
        self.threads = ThreadPoolExecutor(most_busy)
        self.closed = False
        self._new, self._most_idle = partial(Worker, module, **options), most_idle
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._last_used: dict[str | None, Worker] = {}
        self._lock = threading.Lock()

    @contextmanager
    def borrowed(self, topic: str | None = None) -> Iterator[Worker]:
        """The worker that last had the `topic` if it is free, since it may have that cached.

        If the block raises, the worker is killed, along with any call that it is in.
        """
        with self._lock:
            if self.closed:
                raise WorkerLost(None)
            self._idle = [worker for worker in self._idle if worker.process.poll() is None]
            free, known = self._idle or [self._new()], self._last_used.get(topic)
            self._busy.add(worker := free.pop(free.index(known) if known in free else 0))
        reusable = False
        try:
            yield worker
            reusable = not worker.asked_to_stop
        finally:
            with self._lock:
                self._busy.remove(worker)
                if reusable:
                    self._last_used[topic] = worker
                    self._idle.append(worker)
                else:
                    worker.kill()
                if len(self._idle) > self._most_idle:
                    self._idle.pop(0).kill()

    def close(self) -> None:
        """Calls that are under way, or still to come, raise `WorkerLost`."""
        with self._lock:
            self.closed = True
            for worker in (*self._idle, *self._busy):
                worker.kill()
        self.threads.shutdown()


def serve() -> None:
    """A worker's life. Its pipes are taken aside, so that a bot that prints cannot spoil them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls, stop = queue.SimpleQueue[bytes](), threading.Event()

    def listen() -> None:
        """However the parent ends, its end of the pipe closes, and even a busy worker follows."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                if request := pickle.load(requests):
                    calls.put(request)
                else:
                    stop.set()
        os._exit(0)

    def reply(sort: int, value: object) -> None:
        try:
            _send(replies, (sort, value))
        except OSError:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    gc.freeze()
    while True:
        work, watched = pickle.loads(calls.get())
        try:
            result = work(Line(partial(reply, _PROGRESS), stop)) if watched else work()
        except Exception as error:
            reply(_ERROR, error)
        else:
            reply(_RESULT, result)


def _send(pipe: IO[bytes], value: object) -> None:
    """In one write, so that two threads cannot mix their messages."""
    pipe.write(pickle.dumps(value))
    pipe.flush()
