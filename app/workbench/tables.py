"""The server's tables. A change is on disk before anyone is told of it."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from rulewright.storage import write_atomically
from rulewright.workbench import referee, snapshots
from rulewright.workbench.guards import same_token
from rulewright.workbench.messages import Json, Refusal, RulesFault
from rulewright.workbench.snapshots import Reader
from rulewright.workbench.stored_table import Opening, StoredTable
from rulewright.workbench.workers import Overrun, Workers

_Result = TypeVar("_Result")
_LONGEST_WAIT = 25.0


class OpenTable:
    """One table. Its calls take turns, and those of other tables never wait for them."""

    def __init__(self, path: Path, table: StoredTable, workers: Workers) -> None:
        self.path, self.stored, self._workers = path, table, workers
        self.closed = False
        self._turn = asyncio.Lock()
        self._changed = asyncio.Event()
        self._present: dict[Reader, Json] = {}

    async def look(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """Shielded, since a page that goes away should not cost the worker its cached games."""

        async def looking() -> _Result:
            async with self._turn:
                return await self._call(function, *arguments)

        return await asyncio.shield(looking())

    async def snapshot(self, reader: Reader) -> Json:
        """That of the present position is kept until the table changes."""
        present = self._present
        found = present.get(reader) or await self.look(snapshots.snapshot, reader)
        if reader.step is None:
            present[reader] = found
        return found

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
                await asyncio.shield(self._let_bots_play())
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

    async def _let_bots_play(self) -> None:
        async with self._turn:
            if self.stored.bots_due:
                try:
                    table = await self._call(referee.advance)
                except Overrun as error:
                    fault = (
                        f"{error} Start the server again to retry, with a higher `--time-limit`."
                    )
                    table = self.stored.model_copy(update={"fault": fault, "bots_due": False})
                await self.store(table)

    async def _call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        return await self._workers.call(function, self.stored, *arguments, topic=self.path.stem)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


class Tables:
    """`unreadable` has a sentence for each file in `folder` that is no table. It is left alone."""

    def __init__(self, folder: Path, workers: Workers) -> None:
        self._folder, self._workers = folder, workers
        self._open: dict[str, OpenTable] = {}
        self.unreadable: list[str] = []
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in sorted(folder.glob("*.json")):
            try:
                self._open[path.stem] = OpenTable(path, _stored(path), workers)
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
        name = secrets.token_hex(6)
        table = await self._workers.call(referee.begin, opening, topic=name)
        opened = OpenTable(self._folder / f"{name}.json", table, self._workers)
        await opened.store(table)
        self._open[name] = opened
        return name

    async def remove(self, name: str) -> None:
        await self[name].remove()
        self._open.pop(name, None)

    def close(self) -> None:
        for opened in self._open.values():
            opened.close()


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
