"""Reading requests and making responses."""

import asyncio
import json
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from rulewright.workbench.messages import Refusal

_Model = TypeVar("_Model", bound=BaseModel)
_Result = TypeVar("_Result")
LARGEST_BODY = 20_000_000
_LONGEST_WARNINGS = 1_500  # they travel in a header
_MEDIA = {"pdf": "application/pdf", "html": "text/html", "md": "text/markdown"}


def token_of(request: Request) -> str:
    """A header, which no other site can make a browser send, unlike a cookie."""
    return request.headers.get("authorization", "").removeprefix("Bearer ")


async def body(request: Request, model: type[_Model], largest: int = LARGEST_BODY) -> _Model:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > largest:
                raise Refusal(413, f"The request is larger than {largest:,} bytes.")
        return model.model_validate_json(data)
    except ClientDisconnect:
        raise Refusal(400, "The request was cut off.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = f" at `{'.'.join(map(str, problem['loc']))}`" if problem["loc"] else ""
        raise Refusal(400, f"The request is wrong{place}: {problem['msg']}.") from None


def number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not (text.isdecimal() and len(text) < 10):
        raise Refusal(400, f"`{name}` must be a whole number.")
    return None if text is None else int(text)


async def while_wanted(request: Request, work: Coroutine[Any, Any, _Result]) -> _Result:
    """Cancel the work if the page stops waiting for it. The body must have been read."""

    async def gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.create_task(work), asyncio.create_task(gone())
    try:
        await asyncio.wait((working, watching), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Refusal(400, "The request was withdrawn.")
        return working.result()
    finally:
        working.cancel()
        watching.cancel()


def reply(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), status, media_type="application/json")


async def refused(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return reply({"error": f"{error.detail}."}, error.status_code)
    assert isinstance(error, Refusal)
    return reply({"error": error.message, **error.details}, error.status)


def download(data: bytes, name: str, warnings: Sequence[str] = ()) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    headers["rulewright-warnings"] = quote("\n".join(warnings)[:_LONGEST_WARNINGS])
    media = _MEDIA.get(name.rpartition(".")[2], "application/octet-stream")
    return Response(data, headers=headers, media_type=media)
