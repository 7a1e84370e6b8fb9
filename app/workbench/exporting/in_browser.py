"""What `server.py` is to `rulewright serve`: the same routes, with no socket, key or process."""

import asyncio
import gc
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.types import Message

from rulewright.codegen.printing.browser_pdf import TypstNotLoaded
from rulewright.web_workers import WebWorker
from rulewright.workbench.comparisons import Comparisons
from rulewright.workbench.exporting.site_routes import SiteRoutes
from rulewright.workbench.folder import Folder
from rulewright.workbench.host_routes import Host
from rulewright.workbench.messages import Refusal
from rulewright.workbench.selection import Selection
from rulewright.workbench.table.open_tables import Crew, Tables
from rulewright.workbench.table.routes import host_routes
from rulewright.workbench.web import refused
from rulewright.workbench.workers import Overrun, Watch, Workers, result_or_refusal
from rulewright.worker_pool import WorkerLost

_Result = TypeVar("_Result")


@dataclass
class _Asker:
    """The page keeps its `flag` up while it waits. Only a route that listens for that may stop."""

    flag: str
    is_heeded: bool = False


_asker = ContextVar[_Asker | None]("asker", default=None)


class BrowserWorkers(Workers):
    """A watched call gets a Python of its own. Any other runs here, as one is slow to start."""

    def __init__(self, patience: float) -> None:
        self._patience = patience

    async def call(
        self,
        function: Callable[..., _Result],
        *arguments: object,
        topic: str = "",
        watch: Watch | None = None,
    ) -> _Result:
        work = partial(result_or_refusal, function, *arguments)
        result: _Result = await (self._apart(work, watch) if watch else self._here(work))
        if isinstance(result, Refusal):
            raise result
        return result

    async def _here(self, work: Callable[[], Any]) -> Any:
        from pyodide.ffi import JsException
        from rulewright_browser import alarm, typesetter

        await asyncio.sleep(0)  # so that `while_wanted` has begun to listen
        asker = _asker.get()
        try:
            try:
                alarm.set(self._patience, asker.flag if asker and asker.is_heeded else "")
                return work()
            finally:
                alarm.clear()
        except KeyboardInterrupt:
            message = f"The rules were stopped after {self._patience:g} seconds."
            raise Overrun(422, f"{message} Look for a loop or list that is huge.") from None
        except TypstNotLoaded:
            try:
                await typesetter.load()
            except JsException:
                message = "What makes PDFs could not be downloaded. Go online, and try again."
                raise Refusal(503, message) from None
            return await self._here(work)

    async def _apart(self, work: Callable[..., Any], watch: Watch) -> Any:
        async def relay() -> None:
            await watch.stop.wait()
            worker.ask_to_stop()

        worker, relaying = WebWorker(), asyncio.create_task(relay())
        try:
            return await worker.submit(work, watch.report).finished()
        except WorkerLost:
            message = "The worker that ran the rules ended, perhaps for lack of memory."
            raise Overrun(500, message) from None
        finally:
            relaying.cancel()
            worker.kill()


class Site:
    """It serves the current folder. `start` is a `Selection` as JSON, or empty.

    `shipped` names the files that came with the site.
    """

    def __init__(self, start: str, shipped: Iterable[str], patience: float) -> None:
        folder, workers = Folder(Path.cwd()), BrowserWorkers(patience)
        folder.private.mkdir(exist_ok=True)
        tables = Tables(folder.private / "tables", [Crew(workers, workers)])
        host = Host(
            folder=folder,
            workers=workers,
            typist=workers,
            tables=tables,
            comparisons=Comparisons(workers),
            start=Selection.model_validate_json(start) if start else None,
            link_host=None,
        )
        extras = SiteRoutes(host, frozenset(shipped))
        self._application = Starlette(
            routes=[*host.routes(), *host_routes(tables), *extras.routes()],
            exception_handlers={Refusal: refused, HTTPException: refused},
        )
        gc.freeze()

    async def respond(self, method: str, address: str, body: str, flag: str) -> Any:
        """The status, headers and body of the response, for JavaScript."""
        from pyodide.ffi import to_js

        path, _, query = address.partition("?")
        scope: dict[str, Any] = {"type": "http", "method": method, "headers": []}
        scope |= {"path": unquote(path), "query_string": query.encode()}
        received, sent = asyncio.Queue[Message](), list[Message]()
        received.put_nowait({"type": "http.request", "body": body.encode(errors="replace")})

        _asker.set(asker := _Asker(flag))

        async def receive() -> Message:
            asker.is_heeded = received.empty()
            return await received.get()

        async def send(message: Message) -> None:
            sent.append(message)

        await self._application(scope, receive, send)
        head, *parts = sent
        headers = [[name.decode(), value.decode()] for name, value in head["headers"]]
        return to_js([head["status"], headers, b"".join(part["body"] for part in parts)])
