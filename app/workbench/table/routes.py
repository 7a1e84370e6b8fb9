"""The requests about one table. The host names a seat; a seat's link has its own and no other."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rulewright.play.seats import ONLOOKER
from rulewright.workbench.messages import Message, Refusal, RulesFault
from rulewright.workbench.table import referee, snapshots
from rulewright.workbench.table.open_tables import OpenTable, Tables
from rulewright.workbench.table.snapshots import FAULT_FOR_SEATS, Reader
from rulewright.workbench.web import body, number, reply, token_of, while_wanted

_LARGEST_CLICK = 10_000


class _Click(Message):
    ticket: str
    option: str = ""
    anyones: bool = False


@dataclass(frozen=True)
class _Visit:
    request: Request
    table: OpenTable
    reader: Reader


_Action = Callable[[_Visit], Awaitable[object]]


def host_routes(tables: Tables) -> list[Route]:
    async def visit(action: _Action, request: Request) -> Response:
        table = tables[request.path_params["table"]]
        everything = request.query_params.get("seat") == "all"
        seat = None if everything else number(request, "seat") or ONLOOKER
        if seat and seat > len(table.stored.seating):
            raise Refusal(404, f"This game has no seat {seat}.")
        return reply(await action(_Visit(request, table, _reader(request, seat, host=True))))

    return _routes("/tables/{table}", visit)


def seat_routes(tables: Tables) -> list[Route]:
    async def visit(action: _Action, request: Request) -> Response:
        if not (found := tables.seat_of(token_of(request))):
            raise Refusal(401, "This link opens no seat. Ask the host for yours again.")
        table, seat = found
        try:
            return reply(await action(_Visit(request, table, _reader(request, seat, host=False))))
        except RulesFault:
            raise Refusal(422, FAULT_FOR_SEATS) from None

    return _routes("/api/seat", visit)


def _routes(prefix: str, visit: Callable[[_Action, Request], Awaitable[Response]]) -> list[Route]:
    actions: dict[str, tuple[str, _Action]] = {
        "state": ("GET", _state),
        "glance": ("GET", _glance),
        "moments": ("GET", _moments),
        "previews": ("GET", _previews),
        "lore": ("GET", _lore),
        "picture": ("GET", _picture),
        "cause": ("GET", _cause),
        "rulebook": ("GET", _rulebook),
        "answer": ("POST", partial(_click, False)),
        "undo": ("POST", partial(_click, True)),
        "hint": ("POST", _hint),
    }
    return [
        Route(f"{prefix}/{name}", partial(visit, action), methods=[method], name=name)
        for name, (method, action) in actions.items()
    ]


def _reader(request: Request, seat: int | None, *, host: bool) -> Reader:
    whole_log = request.query_params.get("log") == "all"
    return Reader(seat=seat, host=host, step=number(request, "step"), whole_log=whole_log)


async def _state(visit: _Visit) -> object:
    stamp = visit.request.query_params.get("after", "")
    return await while_wanted(visit.request, visit.table.watch(visit.reader, stamp))


async def _glance(visit: _Visit) -> object:
    stamp = visit.request.query_params.get("after", "")
    return await visit.table.glance(replace(visit.reader, step=None), stamp)


async def _moments(visit: _Visit) -> object:
    first = number(visit.request, "entry") or 0
    return await visit.table.look(snapshots.moments, visit.reader, first)


async def _previews(visit: _Visit) -> object:
    return await visit.table.look(snapshots.previews, visit.reader)


async def _lore(visit: _Visit) -> object:
    return await visit.table.look(snapshots.lore)


async def _picture(visit: _Visit) -> object:
    return await visit.table.look(snapshots.picture, visit.request.query_params.get("name", ""))


async def _cause(visit: _Visit) -> object:
    entry = number(visit.request, "entry")
    return await visit.table.look(snapshots.cause, visit.reader, entry)


async def _rulebook(visit: _Visit) -> object:
    return await visit.table.ponder(snapshots.rulebook)


async def _click(undoing: bool, visit: _Visit) -> object:
    click, seat = await body(visit.request, _Click, _LARGEST_CLICK), visit.reader.seat or ONLOOKER
    change = partial(referee.answer, option=click.option)
    if undoing:
        change = partial(referee.undo, anyones=click.anyones and visit.reader.host)
    await visit.table.click(change, seat, click.ticket)
    return await visit.table.snapshot(visit.reader)


async def _hint(visit: _Visit) -> object:
    return await visit.table.ponder(referee.hint, visit.reader.seat or ONLOOKER)
