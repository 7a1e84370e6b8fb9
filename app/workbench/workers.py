"""Everything that reads or runs rules happens in a worker, where the server can stop it."""

import asyncio
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rulewright.bots import UnknownBot
from rulewright.codegen.printing.errors import PrintError
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.saves import SaveError
from rulewright.workbench.messages import Refusal, RulesFault
from rulewright.worker_pool import Worker, WorkerLost, WorkerPool

_Result = TypeVar("_Result")
_MOST_BUSY = 16
_MOST_IDLE = 4
_LONGEST_TURN = 3.0


class Overrun(Refusal):
    """The call was stopped, or its process died."""


@dataclass(frozen=True)
class Watch:
    """The server's end of a long call's `Line`. `report` is called in another thread."""

    report: Callable[[Any], None]
    stop: asyncio.Event = field(default_factory=asyncio.Event)


class Workers:
    """`patience` is the seconds that a call may take, unless it is watched."""

    def __init__(self, folder: Path, patience: float, most_busy: int = _MOST_BUSY) -> None:
        self.pool = WorkerPool(__name__, most_busy, _MOST_IDLE, cwd=folder)
        self._patience = patience
        self._room = asyncio.Semaphore(most_busy)

    async def call(
        self,
        function: Callable[..., _Result],
        *arguments: object,
        topic: str = "",
        watch: Watch | None = None,
    ) -> _Result:
        """With `watch`, the function gets a `Line` as one more argument."""
        work = partial(result_or_refusal, function, *arguments)
        try:
            async with self._room, asyncio.timeout(None if watch else self._patience):
                with self.pool.borrowed(topic) as worker:
                    result: _Result = await self._awaited(worker, work, watch)
        except TimeoutError:
            message = f"The rules were stopped after {self._patience:g} seconds."
            raise Overrun(422, f"{message} Look for a loop or list that is huge.") from None
        except WorkerLost:
            if self.pool.closed:
                raise Refusal(503, "The server is stopping.") from None
            message = "The process that ran the rules ended, perhaps for lack of memory."
            raise Overrun(500, message) from None
        if isinstance(result, Refusal):
            raise result
        return result

    async def _awaited(self, worker: Worker, work: Callable[..., Any], watch: Watch | None) -> Any:
        async def relay() -> None:
            if watch and await watch.stop.wait():
                worker.ask_to_stop()

        called = self.pool.threads.submit(worker.call, work, watch.report if watch else None)
        relaying = asyncio.create_task(relay())
        try:
            return await asyncio.wrap_future(called)
        finally:
            relaying.cancel()


class Queue(Workers):
    """Calls wait their turn at one worker, which has their games ready, and start no new one.

    A call that goes on for long is left with that worker, so that it holds up no others.
    """

    def __init__(self, folder: Path, patience: float, longest_turn: float = _LONGEST_TURN) -> None:
        super().__init__(folder, patience)
        self._turn, self._longest_turn = asyncio.Lock(), longest_turn

    async def call(
        self,
        function: Callable[..., _Result],
        *arguments: object,
        topic: str = "",
        watch: Watch | None = None,
    ) -> _Result:
        async with self._turn:
            call = asyncio.create_task(super().call(function, *arguments, topic=topic, watch=watch))
            await asyncio.wait([call], timeout=self._longest_turn)
        return await call


def result_or_refusal(function: Callable[..., object], *arguments: object) -> object:
    """This runs in the worker. Raising would cost it its life, and so its cached games."""
    try:
        return function(*arguments)
    except Refusal as refusal:
        return refusal
    except (RulesError, SaveError) as error:
        return RulesFault(422, str(error))
    except (PrintError, UnknownBot, UsageError) as error:
        return Refusal(422, str(error))
    except Exception:
        traceback.print_exc()
        message = "Rulewright itself went wrong. The details are in the server's terminal."
        return Refusal(500, message)
