"""The one comparison that is running or has last run. It goes on if the page is reloaded."""

import asyncio

from rulewright.workbench import judging
from rulewright.workbench.judging import ComparisonRequest
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.workers import Watch, Workers

_SECONDS_TO_WIND_UP = 10


class Comparisons:
    """`state["status"]` is `none`, `running`, `done`, `cancelled` or `failed`."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._run: tuple[asyncio.Task[None], Watch] | None = None
        self.state: Json = {"status": "none"}

    def start(self, asked: ComparisonRequest) -> None:
        if self.state["status"] == "running":
            raise Refusal(409, "A comparison is already running. Wait for it, or cancel it.")
        self.state = {"status": "running", "done": 0, "total": 0}
        watch = Watch(self.state.update)
        self._run = asyncio.create_task(self._compare(asked, watch)), watch

    async def cancel(self) -> None:
        """The worker is asked for a report of the games so far, and is killed if none comes."""
        if self._run:
            task, watch = self._run
            watch.stop.set()
            await asyncio.wait([task], timeout=_SECONDS_TO_WIND_UP)
            task.cancel()
            await asyncio.wait([task])

    async def _compare(self, asked: ComparisonRequest, watch: Watch) -> None:
        outcome: Json = {"status": "cancelled"}
        try:
            outcome = await self._workers.call(judging.compare, asked, watch=watch)
        except Refusal as refusal:
            outcome = {"status": "failed", "error": refusal.message}
        finally:
            self.state |= outcome
