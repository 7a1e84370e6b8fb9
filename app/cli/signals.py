"""Catching the signals that ask a command to stop."""

import signal
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def handling(names: Collection[str], handler: Callable[..., None]) -> Iterator[None]:
    """Only those that this system has, and only in the main thread, since no other may."""
    with ExitStack() as restoring:
        for number in signal.Signals:
            if number.name in names and threading.current_thread() is threading.main_thread():
                restoring.callback(signal.signal, number, signal.signal(number, handler))
        yield
