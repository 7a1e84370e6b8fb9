"""The requests that only a site has: its folder is out of the user's reach, and it takes links."""

import re
from base64 import b64decode
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rulewright.storage import write_atomically
from rulewright.workbench.exporting.links import Linked, Sharing, changes_in, link_for
from rulewright.workbench.host_routes import Host
from rulewright.workbench.messages import Message, Refusal
from rulewright.workbench.selection import Draft
from rulewright.workbench.web import body, download, reply, while_wanted

_FILE_NAME = re.compile(r"(?:[^./\\\0][^/\\\0]{0,99}/){0,5}[^./\\\0][^/\\\0]{0,99}")


class _Upload(Message):
    name: str
    base64: str = Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")
    replace: bool = False


class _Drafts(Message):
    drafts: list[Draft]


class _Note(Message):
    text: str = Field(min_length=1, max_length=2_000)


@dataclass(frozen=True)
class SiteRoutes:
    host: Host
    shipped: frozenset[str]

    def routes(self) -> list[Route]:
        return [
            Route("/site/files", self._files),
            Route("/site/file", self._download),
            Route("/site/file", self._upload, methods=["PUT"]),
            Route("/site/file", self._delete, methods=["DELETE"]),
            Route("/site/everything", self._everything, methods=["POST"]),
            Route("/site/share", self._share, methods=["POST"]),
            Route("/site/link", self._link, methods=["POST"]),
            Route("/tables/{table}/note", self._note, methods=["POST"]),
        ]

    def _names(self) -> list[str]:
        folder = self.host.folder.path
        names = (p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
        return sorted(filter(_FILE_NAME.fullmatch, names))

    def _asked(self, request: Request) -> Path:
        if (name := request.query_params.get("name", "")) not in self._names():
            raise Refusal(404, f"There is no file {name}.")
        return self.host.folder.path / name

    async def _files(self, _: Request) -> Response:
        return reply([{"name": name, "shipped": name in self.shipped} for name in self._names()])

    async def _download(self, request: Request) -> Response:
        path = self._asked(request)
        return download(path.read_bytes(), path.name)

    async def _delete(self, request: Request) -> Response:
        self._asked(request).unlink()
        return reply({})

    async def _upload(self, request: Request) -> Response:
        file = await body(request, _Upload)
        if not _FILE_NAME.fullmatch(file.name):
            raise Refusal(400, f"`{file.name}` cannot be used. Give the file a plainer name.")
        path, data = self.host.folder.path / file.name, b64decode(file.base64)
        try:
            if path.exists() and not file.replace and path.read_bytes() != data:
                raise Refusal(409, f"There is already a different {file.name}.")
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
        except OSError as error:
            raise Refusal(422, f"{file.name} cannot be written: {error.strerror}.") from None
        return reply({})

    async def _everything(self, request: Request) -> Response:
        asked, tables = await body(request, _Drafts), self.host.tables
        with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name in self._names():
                archive.writestr(name, (self.host.folder.path / name).read_bytes())
            for draft in asked.drafts:
                archive.writestr(f"not saved/{draft.name}", draft.text)
            for number, listed in enumerate(tables.listed(), 1):
                saved, name = tables[listed["id"]].stored.as_file()
                archive.writestr(f"games/{number}_{name}", saved)
        return download(data.getvalue(), "rulewright.zip")

    async def _share(self, request: Request) -> Response:
        return reply(await self.host.workers.call(link_for, await body(request, Sharing)))

    async def _link(self, request: Request) -> Response:
        linked = await body(request, Linked)
        work = self.host.workers.call(changes_in, linked, self.shipped)
        return reply(await while_wanted(request, work))

    async def _note(self, request: Request) -> Response:
        note = await body(request, _Note)
        await self.host.tables[request.path_params["table"]].add_note(note.text)
        return reply({})
