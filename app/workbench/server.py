"""The web application, and running it on a socket."""

import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import chain
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rulewright.workbench.comparisons import Comparisons
from rulewright.workbench.folder import Folder
from rulewright.workbench.guards import Addresses, Guard, new_token, same_token
from rulewright.workbench.host_routes import Host
from rulewright.workbench.messages import Refusal
from rulewright.workbench.selection import Selection
from rulewright.workbench.table.open_tables import Crew, Tables
from rulewright.workbench.table.routes import host_routes, seat_routes
from rulewright.workbench.web import refused, reply, token_of
from rulewright.workbench.workers import Queue, Workers

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows may call a script plain text.
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".txt": "text/plain",
    ".svg": "image/svg+xml",
}
_PAGES = {"/": "index.html", "/seat": "seat.html"}
_CREWS = 2  # each may come to hold 400 MB
_NO_KEY = "This page has no key. Open the whole address that `rulewright serve` printed."

_Endpoint = Callable[[Request], Awaitable[Response]]


class Workbench:
    """`voucher` can be changed for the key, once. It is what a browser is started with, since other
    users of the machine can read a program's arguments."""

    def __init__(
        self, folder: Folder, start: Selection | None, patience: float, link_host: str | None
    ) -> None:
        workers, typist = Workers(folder.path, patience), Workers(folder.path, patience, 1)
        crews = [
            Crew(Queue(folder.path, patience), Queue(folder.path, patience)) for _ in range(_CREWS)
        ]
        tables = Tables(folder.private / "tables", crews)
        self._pools = [each.pool for each in (workers, typist, *chain(*crews))]
        self.host = Host(folder, workers, typist, tables, Comparisons(workers), start, link_host)
        self.key, self.voucher = folder.key(), new_token()

    def run(self, listener: socket.socket, addresses: Addresses) -> None:
        """Until the process is told to stop."""
        config = uvicorn.Config(
            Guard(self._application(), addresses),
            log_level="error",
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        with suppress(KeyboardInterrupt):
            _Server(config, self._stop).run([listener])

    def _application(self) -> Starlette:
        keyed = [*self.host.routes(), *host_routes(self.host.tables)]
        names = (path.relative_to(_STATIC).as_posix() for path in _STATIC.rglob("*.*"))
        files = _PAGES | {f"/static/{name}": name for name in names}
        return Starlette(
            routes=[
                *(Route(address, _file(_STATIC / name)) for address, name in files.items()),
                Route("/api/key", self._redeem, methods=["POST"]),
                *seat_routes(self.host.tables),
                *(
                    Route(f"/api{r.path}", self._keyed(r.endpoint), methods=r.methods)
                    for r in keyed
                ),
            ],
            exception_handlers={Refusal: refused, HTTPException: refused},
            lifespan=self._lifespan,
        )

    def _keyed(self, endpoint: _Endpoint) -> _Endpoint:
        async def guarded(request: Request) -> Response:
            if not same_token(token_of(request), self.key):
                raise Refusal(401, _NO_KEY)
            return await endpoint(request)

        return guarded

    async def _redeem(self, request: Request) -> Response:
        if not same_token(token_of(request), self.voucher):
            raise Refusal(401, _NO_KEY)
        self.voucher = new_token()
        return reply({"key": self.key})

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        with self.host.workers.pool.borrowed():
            pass  # so that the first request finds a worker ready
        yield
        await self.host.comparisons.cancel()
        self._stop()

    def _stop(self) -> None:
        self.host.tables.close()
        for pool in self._pools:
            pool.close()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stop: Callable[[], None]) -> None:
        super().__init__(config)
        self._stop = stop

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for a move, or for a worker, would otherwise hold up the stop."""
        self._stop()
        await super().shutdown(sockets)


def _file(path: Path) -> _Endpoint:
    async def serve(_: Request) -> Response:
        return Response(path.read_bytes(), media_type=_MEDIA.get(path.suffix))

    return serve
