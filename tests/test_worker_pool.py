"""The pool that simulations and the workbench share."""

import os
import pickle
import signal
import time
from functools import partial

import pytest

from rulewright.worker_pool import WorkerLost, WorkerPool


@pytest.fixture
def pool():
    made = WorkerPool("json", most_busy=3, most_idle=2)
    yield made
    made.close()


def pid(pool, topic=None):
    with pool.borrowed(topic) as worker:
        return worker.call(os.getpid)


def test_a_topic_goes_back_to_its_worker_and_spare_workers_end(pool):
    with pool.borrowed("a") as a, pool.borrowed("b") as b, pool.borrowed("c") as c:
        pass
    assert c.process.poll() is not None
    assert [pid(pool, topic) for topic in "aab"] == [a.process.pid, a.process.pid, b.process.pid]


def test_an_error_comes_back_and_a_death_gives_its_status(pool):
    with pytest.raises(ValueError, match="invalid literal"), pool.borrowed() as first:
        first.call(partial(int, "x"))
    with pytest.raises(WorkerLost, match=r"^7$"), pool.borrowed() as second:
        second.call(partial(os._exit, 7))
    assert pid(pool) not in (first.process.pid, second.process.pid)


def test_a_request_to_stop_never_reaches_a_later_call(pool):
    with pool.borrowed() as worker:
        worker.ask_to_stop()
    assert pid(pool) != worker.process.pid and worker.process.poll() is not None


def test_closing_ends_a_call_that_is_under_way(pool):
    with pool.borrowed() as worker:
        call = pool.threads.submit(worker.call, partial(time.sleep, 600))
        pool.close()
        assert isinstance(call.exception(), WorkerLost)
    with pytest.raises(WorkerLost):
        pid(pool)


def test_a_worker_ends_with_its_parent_even_in_mid_call(pool):
    with pool.borrowed() as worker:
        pickle.dump(pickle.dumps((partial(time.sleep, 600), False)), worker.process.stdin)
        worker.process.stdin.close()
        assert worker.process.wait(60) == 0


def test_ctrl_c_sent_to_a_worker_too_is_left_to_its_parent(pool):
    with pool.borrowed() as worker:
        assert worker.call(partial(signal.raise_signal, signal.SIGINT)) is None
        assert worker.call(os.getpid) == worker.process.pid
