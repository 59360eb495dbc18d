"""Reading a request's body. It is JSON whatever its content type says."""

import asyncio
from functools import cache
from typing import Any, TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from app.runtime.limits import MAX_BODY_BYTES, SECONDS_TO_SEND
from boardroom.wire.problems import Refusal
from engine import Malformed
from engine.internal import Reader, read_json

T = TypeVar("T")

_reader_for: Any = cache(Reader)


def too_large() -> Refusal:
    return Refusal("too_large", f"a body may have at most {MAX_BODY_BYTES:,} bytes")


async def body_of(request: Request, shape: type[T]) -> T:
    data = await _read(request)
    try:
        if not data.strip():
            raise Malformed("send a JSON object as the body")
        if not isinstance(value := read_json(data), dict):
            raise Malformed("the body must be a JSON object")
        read: Reader[T] = _reader_for(shape)
        return read(value)
    except Malformed as error:
        raise Refusal.of(error) from None


async def _read(request: Request) -> bytes:
    data = bytearray()
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            async for chunk in request.stream():
                data += chunk
                if len(data) > MAX_BODY_BYTES:
                    raise too_large()
    except (TimeoutError, ClientDisconnect):
        raise Refusal("too_slow", f"send the whole body within {SECONDS_TO_SEND} seconds") from None
    return bytes(data)
