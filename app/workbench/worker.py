"""A worker process: it takes pickled calls on standard input, and answers on standard output.

Everything that reads or runs rules happens here, where the server can stop it.
"""

import gc
import os
import pickle
import queue
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from rulewright.codegen.printing.errors import PrintError
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.saves import SaveError
from rulewright.workbench.messages import Refusal, RulesFault

LENGTH = struct.Struct("!Q")
PROGRESS, RESULT, REFUSED = range(3)
STOP = LENGTH.pack(0)


@dataclass(frozen=True)
class Line:
    """A long call's line to the server, which sets `stop` to ask for an early result."""

    report: Callable[[object], None]
    stop: threading.Event


def framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return LENGTH.pack(len(data)) + data


def main() -> None:
    """Standard input and output are taken aside, so nothing else can read or spoil them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    stop = threading.Event()
    threading.Thread(target=_listen, args=(requests, calls, stop), daemon=True).start()

    def reply(sort: int, value: object) -> None:
        try:
            replies.write(framed((sort, value)))
            replies.flush()
        except OSError:
            os._exit(0)

    gc.freeze()
    while True:
        function, arguments, watched = pickle.loads(calls.get())
        if watched:
            arguments = (*arguments, Line(lambda progress: reply(PROGRESS, progress), stop))
        reply(*_outcome(function, arguments))


def _listen(requests: BinaryIO, calls: "queue.SimpleQueue[bytes]", stop: threading.Event) -> None:
    """However the server ends, its end of the pipe closes, and even a busy worker follows it."""
    while len(header := requests.read(LENGTH.size)) == LENGTH.size:
        if header == STOP:
            stop.set()
        else:
            stop.clear()
            calls.put(requests.read(*LENGTH.unpack(header)))
    os._exit(0)


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[int, object]:
    try:
        return RESULT, function(*arguments)
    except Refusal as refusal:
        return REFUSED, refusal
    except (RulesError, SaveError) as error:
        return REFUSED, RulesFault(422, str(error))
    except (PrintError, UsageError) as error:
        return REFUSED, Refusal(422, str(error))
    except Exception:
        traceback.print_exc(file=sys.stderr)
        message = "Rulewright itself went wrong. The details are in the server's terminal."
        return REFUSED, Refusal(500, message)
