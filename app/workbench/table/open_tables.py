"""The server's tables. A change is on disk before anyone is told of it."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from rulewright.storage import write_atomically
from rulewright.workbench.guards import same_token
from rulewright.workbench.messages import Json, Refusal, RulesFault
from rulewright.workbench.selection import Draft, Selection
from rulewright.workbench.table import referee, snapshots
from rulewright.workbench.table.snapshots import Reader
from rulewright.workbench.table.stored_table import Opening, StoredTable
from rulewright.workbench.workers import Overrun, Workers

_Result = TypeVar("_Result")
_LONGEST_WAIT = 25.0
_LONGEST_GLANCE = 0.05


class Crew(NamedTuple):
    """The workers that some tables share. No click waits behind a bot or a rulebook."""

    quick: Workers
    slow: Workers


class OpenTable:
    """One table. Its changes, and the looks between them, take turns."""

    def __init__(self, path: Path, table: StoredTable, crew: Crew) -> None:
        self.path, self.stored, self._crew = path, table, crew
        self.closed = False
        self._turn = asyncio.Lock()
        self._changed = asyncio.Event()
        self._present: dict[Reader, asyncio.Task[Json]] = {}
        self._newest: dict[Reader, Json] = {}
        self._bots: asyncio.Task[None] | None = None

    async def look(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """Shielded, since a page that goes away should not cost the worker its cached games."""

        async def looking() -> _Result:
            async with self._turn:
                return await self._call(function, *arguments)

        return await asyncio.shield(looking())

    async def ponder(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """As `look`, for what is slow. The table may move on meanwhile."""
        call = self._crew.slow.call(function, self.stored, *arguments, topic=self.path.stem)
        return await asyncio.shield(call)

    async def snapshot(self, reader: Reader) -> Json:
        if reader.step is not None:
            return await self.look(snapshots.snapshot, reader)
        return await asyncio.shield(self._drawing(reader))

    async def glance(self, reader: Reader, stamp: str) -> Json:
        """As `watch`, but at once, and with only the stamp if there is nothing new yet.

        A browser gives all its tabs six connections between them, so a page must hold none.
        """
        if self.closed:
            raise Refusal(503, "This table has been closed.")
        drawing = self._drawing(reader)
        await asyncio.wait([drawing], timeout=_LONGEST_GLANCE)
        if drawing.done() and drawing.result()["stamp"] == stamp and self.stored.bots_due:
            await asyncio.wait([playing := self._bots_playing()], timeout=0)
            if playing.done():
                playing.result()
        newest = self._newest.get(reader, {"stamp": stamp})
        return {"stamp": stamp} if newest["stamp"] == stamp else newest

    async def update(self, selection: Selection, drafts: list[Draft]) -> None:
        async with self._turn:
            await self.store(await self._call(referee.update, selection, drafts))

    async def add_note(self, text: str) -> None:
        async with self._turn:
            await self.store(await self._call(referee.add_note, text))

    async def click(self, function: Callable[..., StoredTable], seat: int, ticket: str) -> None:
        async with self._turn:
            if seat not in self.stored.tickets:
                raise Refusal(403, "No person plays that seat.")
            if ticket != self.stored.tickets[seat]:
                raise Refusal(409, "That click was repeated or out of date, so it was not played.")
            try:
                table = await self._call(function, seat)
            except RulesFault as fault:
                await self.store(self.stored.model_copy(update={"fault": fault.message}))
                raise
            await self.store(table)

    async def watch(self, reader: Reader, stamp: str) -> Json:
        """The reader's snapshot, once it differs from `stamp`. Bots play while someone watches."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while True:
            changed = self._changed
            found = await self.snapshot(reader)
            if found["stamp"] != stamp or self.closed or time.monotonic() > deadline:
                return found
            if self.stored.bots_due and reader.step is None:
                await asyncio.shield(self._bots_playing())
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), deadline - time.monotonic())

    async def store(self, table: StoredTable) -> None:
        if self.closed:
            raise Refusal(503, "This table has been closed.")
        try:
            await asyncio.to_thread(write_atomically, self.path, table.model_dump_json().encode())
        except OSError as error:
            message = f"The game cannot be saved, so it has not moved on: {error.strerror}."
            raise Refusal(507, message) from None
        self.stored, self._present = table, {}
        self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    async def remove(self) -> None:
        async with self._turn:
            self.close()
            self.path.unlink(missing_ok=True)

    def _drawing(self, reader: Reader) -> asyncio.Task[Json]:
        """That of the present position is kept until the table changes."""

        async def draw() -> Json:
            self._newest[reader] = await self.look(snapshots.snapshot, reader)
            return self._newest[reader]

        if reader not in self._present:
            self._present[reader] = asyncio.create_task(draw())
        drawing = self._present[reader]
        if _has_failed(drawing):
            del self._present[reader]
        return drawing

    def _bots_playing(self) -> asyncio.Task[None]:
        """A failure is given to one caller, and the next tries again."""
        if self._bots and _has_failed(self._bots):
            failed, self._bots = self._bots, None
            return failed
        if not self._bots or self._bots.done():
            self._bots = asyncio.create_task(self._let_bots_play())
        return self._bots

    async def _let_bots_play(self) -> None:
        """People may click while bots think. The bots then think again, from the new position."""
        if not (before := self.stored).bots_due:
            return
        try:
            table = await self.ponder(referee.advance)
        except Overrun as error:
            fault = f"{error} Start the server again to retry, with a higher `--time-limit`."
            table = before.model_copy(update={"fault": fault, "bots_due": False})
        async with self._turn:
            if self.stored is before:
                await self.store(table)

    async def _call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        return await self._crew.quick.call(function, self.stored, *arguments, topic=self.path.stem)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


class Tables:
    """`unreadable` has a sentence for each file in `folder` that is no table. It is left alone."""

    def __init__(self, folder: Path, crews: Sequence[Crew]) -> None:
        self._folder, self._crews = folder, cycle(crews)
        self._open: dict[str, OpenTable] = {}
        self.unreadable: list[str] = []
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in sorted(folder.glob("*.json")):
            try:
                self._open[path.stem] = OpenTable(path, _stored(path), next(self._crews))
            except Refusal as refusal:
                self.unreadable.append(f"{path} {refusal}. It has been left as it is.")

    def __getitem__(self, name: str) -> OpenTable:
        if name not in self._open:
            raise Refusal(404, "There is no such game. It may have been deleted.")
        return self._open[name]

    def seat_of(self, token: str) -> tuple[OpenTable, int] | None:
        for opened in self._open.values():
            for seat, real in opened.stored.tokens.items():
                if same_token(token, real):
                    return opened, seat
        return None

    def listed(self) -> list[Json]:
        """The one played last comes first."""
        found = [
            opened.stored.model_dump(include={"title", "names", "status", "over"})
            | {"id": name, "played": _modified(opened.path)}
            for name, opened in self._open.items()
        ]
        return sorted(found, key=lambda table: -table["played"])

    async def open(self, opening: Opening) -> str:
        name, crew = secrets.token_hex(6), next(self._crews)
        table = await crew.quick.call(referee.begin, opening, topic=name)
        opened = OpenTable(self._folder / f"{name}.json", table, crew)
        await opened.store(table)
        self._open[name] = opened
        return name

    async def remove(self, name: str) -> None:
        await self[name].remove()
        self._open.pop(name, None)

    def close(self) -> None:
        for opened in self._open.values():
            opened.close()


def _has_failed(task: asyncio.Task[Any]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


def _stored(path: Path) -> StoredTable:
    """Bots that were stopped by a fault get another try, since it may have been a slow machine."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Refusal(422, f"cannot be read: {error.strerror}") from None
    try:
        table = StoredTable.model_validate_json(data)
    except ValidationError:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if json.loads(data)["version"] > StoredTable.model_fields["version"].default:
                raise Refusal(422, "needs a later Rulewright") from None
        raise Refusal(422, "is damaged") from None
    return table.model_copy(update={"fault": "", "bots_due": True}) if table.fault else table


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
