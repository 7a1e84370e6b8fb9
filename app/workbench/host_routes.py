"""The requests that need the workbench's own key."""

import asyncio
import hashlib
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rulewright.library import bundled
from rulewright.sheets import PAPERS, SHEETS
from rulewright.workbench import judging, printing, shelf
from rulewright.workbench.builder.requests import REQUESTS
from rulewright.workbench.comparisons import Comparisons
from rulewright.workbench.folder import Folder
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Draft, Selection
from rulewright.workbench.table import referee
from rulewright.workbench.table.open_tables import OpenTable, Tables
from rulewright.workbench.table.stored_table import Opening
from rulewright.workbench.web import body, download, reply, while_wanted
from rulewright.workbench.workers import Workers
from rulewright.workbench.writing import checking, editing, manual, search


class _File(Message):
    name: str
    text: str
    version: str | None


class _Update(Message):
    """With no `selection`, the table's own files are read again. Each draft stands in for one."""

    drafts: list[Draft]
    selection: Selection | None = None


@dataclass(frozen=True)
class Host:
    """`start` is what the command line asked for. Only its files may lie outside the folder.

    `link_host` is the name by which other machines reach this one, if they can. The
    `typist` is one worker for the editor alone, so that a keystroke never waits for a sheet.
    """

    folder: Folder
    workers: Workers
    typist: Workers
    tables: Tables
    comparisons: Comparisons
    start: Selection | None
    link_host: str | None

    def routes(self) -> list[Route]:
        return [
            Route("/shelf", self._shelf),
            Route("/shelf/text", self._text),
            Route("/games", self._new_game, methods=["POST"]),
            Route("/manual", self._manual),
            Route("/search", self._search, methods=["POST"]),
            Route("/file", self._read),
            Route("/file", self._write, methods=["PUT"]),
            Route("/file/version", self._version),
            Route("/check", self._check, methods=["POST"]),
            Route("/examples", self._examples, methods=["POST"]),
            Route("/builder/{request}", self._build, methods=["POST"]),
            Route("/editor/{request}", self._edit, methods=["POST"]),
            Route("/sheet", self._sheet, methods=["POST"]),
            Route("/tables", self._tables),
            Route("/tables", self._open, methods=["POST"]),
            Route("/tables/{table}", self._remove, methods=["DELETE"]),
            Route("/tables/{table}/save", self._save),
            Route("/tables/{table}/outdated", self._outdated, methods=["POST"]),
            Route("/tables/{table}/update", self._update, methods=["POST"]),
            Route("/comparison", self._comparison),
            Route("/comparison", self._compare, methods=["POST"]),
            Route("/comparison/balance", self._balance, methods=["POST"]),
            Route("/comparison/tuning", self._tune, methods=["POST"]),
            Route("/comparison", self._cancel, methods=["DELETE"]),
        ]

    def _allowed(self, selection: Selection) -> Selection:
        given = [self.start.game, *self.start.variants] if self.start else []
        for name in {selection.game, *selection.variants} - {*bundled(), *given}:
            self.folder.locate(name)
        if selection.draft:
            self.folder.locate(selection.draft.name)
        return selection

    async def _shelf(self, _: Request) -> Response:
        start = self.start and self.start.model_dump(exclude={"draft"})
        found: Json = {
            "folder": str(self.folder.path),
            "start": start,
            "start_id": hashlib.sha256(repr(start).encode()).hexdigest()[:12],
            "link_host": self.link_host,
            "sheets": SHEETS,
            "papers": PAPERS,
        }
        return reply(found | await self.workers.call(shelf.shelf, self.folder))

    async def _text(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        return reply(await asyncio.to_thread(shelf.text_of, self.folder, name))

    async def _new_game(self, request: Request) -> Response:
        return reply(await self.workers.call(shelf.new_game, await body(request, shelf.NewGame)))

    async def _manual(self, _: Request) -> Response:
        return reply(await asyncio.to_thread(manual.pages))

    async def _search(self, request: Request) -> Response:
        query = await body(request, search.Query)
        self._allowed(query.selection)
        work = self.workers.call(search.search, query, topic="search")
        return reply(await while_wanted(request, work))

    async def _read(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        return reply(await asyncio.to_thread(self.folder.read, name))

    async def _version(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        return reply({"version": await asyncio.to_thread(self.folder.version, name)})

    async def _write(self, request: Request) -> Response:
        """Not in a thread, so that of two saves made at once, the second sees the first."""
        file = await body(request, _File)
        return reply(self.folder.write(file.name, file.text, file.version))

    async def _check(self, request: Request) -> Response:
        selection = self._allowed(await body(request, Selection))
        return reply(await while_wanted(request, self.workers.call(checking.check, selection)))

    async def _examples(self, request: Request) -> Response:
        selection = self._allowed(await body(request, Selection))
        return reply(await while_wanted(request, self.workers.call(checking.examples, selection)))

    async def _edit(self, request: Request) -> Response:
        """It is never withdrawn, since that would cost the worker all that it has parsed."""
        if (name := request.path_params["request"]) not in editing.REQUESTS:
            raise Refusal(404, f"The editor has no request `{name}`.")
        typing = await body(request, editing.Typing)
        self._allowed(typing.selection)
        return reply(await self.typist.call(editing.REQUESTS[name], typing))

    async def _build(self, request: Request) -> Response:
        if (name := request.path_params["request"]) not in REQUESTS:
            raise Refusal(404, f"The builder has no request `{name}`.")
        message, answer = REQUESTS[name]
        asked = await body(request, message)
        self._allowed(asked.selection)
        work = self.workers.call(answer, asked, topic=asked.sitting)
        return reply(await while_wanted(request, work))

    async def _sheet(self, request: Request) -> Response:
        order = await body(request, printing.Order)
        self._allowed(order.selection)
        return download(*await while_wanted(request, self.workers.call(printing.sheet, order)))

    async def _tables(self, _: Request) -> Response:
        return reply({"tables": self.tables.listed(), "unreadable": self.tables.unreadable})

    async def _open(self, request: Request) -> Response:
        opening = await body(request, Opening)
        if opening.selection:
            self._allowed(opening.selection)
        return reply({"id": await self.tables.open(opening)})

    async def _remove(self, request: Request) -> Response:
        await self.tables.remove(request.path_params["table"])
        return reply({})

    async def _save(self, request: Request) -> Response:
        return download(*self.tables[request.path_params["table"]].stored.as_file())

    async def _outdated(self, request: Request) -> Response:
        try:
            table, _, drafts = await self._updating(request)
        except Refusal as refusal:
            if refusal.status != 400:
                raise
            return reply({"files": []})  # a saved game from elsewhere names files that are not ours
        return reply({"files": await table.look(referee.outdated, drafts)})

    async def _update(self, request: Request) -> Response:
        table, selection, drafts = await self._updating(request)
        await table.update(selection, drafts)
        return reply({})

    async def _updating(self, request: Request) -> tuple[OpenTable, Selection, list[Draft]]:
        table, asked = self.tables[request.path_params["table"]], await body(request, _Update)
        for draft in asked.drafts:
            self.folder.locate(draft.name)
        selection = asked.selection or await table.look(referee.as_begun)
        return table, self._allowed(selection), asked.drafts

    async def _comparison(self, _: Request) -> Response:
        return reply(self.comparisons.state)

    async def _compare(self, request: Request) -> Response:
        asked = await body(request, judging.ComparisonRequest)
        self._allowed(asked.before)
        self._allowed(asked.after)
        return reply(self.comparisons.start(judging.compare, asked))

    async def _balance(self, request: Request) -> Response:
        asked = await body(request, judging.BalanceRequest)
        self._allowed(asked.selection)
        return reply(self.comparisons.start(judging.balance, asked))

    async def _tune(self, request: Request) -> Response:
        asked = await body(request, judging.TuningRequest)
        self._allowed(asked.selection)
        return reply(self.comparisons.start(judging.tune, asked))

    async def _cancel(self, _: Request) -> Response:
        await self.comparisons.cancel()
        return reply(self.comparisons.state)
