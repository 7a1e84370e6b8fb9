"""The one run of Judge that is under way or was last. It goes on if the page is reloaded."""

import asyncio
import time
from collections.abc import Callable

from rulewright.workbench.judging import Trial
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.workers import Watch, Workers

_SECONDS_TO_WIND_UP = 10


class Comparisons:
    """`state["status"]` is `none`, `running`, `done`, `cancelled` or `failed`."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._run: tuple[asyncio.Task[None], Watch] | None = None
        self._state: Json = {"status": "none"}
        self._deadline: float | None = None

    @property
    def state(self) -> Json:
        """A timed run also tells the `seconds_left`."""
        if self._deadline is None or self._state["status"] != "running":
            return self._state
        return self._state | {"seconds_left": max(0, round(self._deadline - time.monotonic()))}

    def start(self, judge: Callable[..., Json], asked: Trial) -> Json:
        if self.state["status"] == "running":
            raise Refusal(409, "A comparison is already running. Wait for it, or cancel it.")
        self._state = {"status": "running", "done": 0, "total": 0}
        self._deadline = None if asked.seconds is None else time.monotonic() + asked.seconds
        watch = Watch(self._hear)
        self._run = asyncio.create_task(self._judge(judge, asked, watch)), watch
        return self.state

    async def cancel(self) -> None:
        """The worker is asked for a report of the games so far, and is killed if none comes."""
        if self._run:
            task, watch = self._run
            watch.stop.set()
            await asyncio.wait([task], timeout=_SECONDS_TO_WIND_UP)
            task.cancel()
            await asyncio.wait([task])

    def _hear(self, news: Json) -> None:
        if "seconds_left" in news:
            self._deadline = time.monotonic() + news.pop("seconds_left")
        self._state.update(news)

    async def _judge(self, judge: Callable[..., Json], asked: Trial, watch: Watch) -> None:
        outcome: Json = {"status": "cancelled"}
        try:
            outcome = await self._workers.call(judge, asked, watch=watch)
        except Refusal as refusal:
            outcome = {"status": "failed", "error": refusal.message}
        finally:
            self._state |= outcome
