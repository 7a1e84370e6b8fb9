"""Catching the signals that ask a command to stop."""

import signal
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any


def handle(names: Collection[str], handler: Any) -> dict[signal.Signals, Any]:
    """Gives the handlers it replaced. Only the main thread may, and only for this system's."""
    main = threading.current_thread() is threading.main_thread()
    return {s: signal.signal(s, handler) for s in signal.Signals if main and s.name in names}


@contextmanager
def handling(names: Collection[str], handler: Callable[..., None]) -> Iterator[None]:
    before = handle(names, handler)
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
