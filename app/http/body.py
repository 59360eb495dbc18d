"""Reading a request's body.

FastAPI's own reading would go by the content type, take only UTF-8, and not bound the nesting.
"""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeAlias, TypeVar

from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from app.runtime.limits import SECONDS_TO_SEND
from boardroom.wire.problems import Refusal
from engine import Malformed
from engine.internal import Reader, read_json

T = TypeVar("T")


class BodyReader(Generic[T]):
    def __init__(self, shape: type[T], *, required: bool = True) -> None:
        self.shape, self.required = shape, required
        self._read: Reader[T] = Reader(shape)

    async def __call__(self, request: Request) -> T:
        data = await _receive(request)
        try:
            if not (data.strip() or self.required):
                return self._read({})
            if not data.strip():
                raise Malformed("send a JSON object as the body")
            if not isinstance(value := read_json(data), dict):
                raise Malformed("the body must be a JSON object")
            return self._read(value)
        except Malformed as error:
            raise Refusal.of(error) from None


async def _receive(request: Request) -> bytes:
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            return await request.body()
    except (TimeoutError, ClientDisconnect):
        raise Refusal("too_slow", f"send the whole body within {SECONDS_TO_SEND} seconds") from None


if TYPE_CHECKING:
    Body: TypeAlias = Annotated[T, ...]
    OptionalBody: TypeAlias = Annotated[T, ...]
else:

    class Body:
        """A parameter `line: Body[NewChat]` gets the body. Put it after the caller's parameter,
        so that someone who is refused anyway is not waited for."""

        def __class_getitem__(cls, shape: type) -> Any:
            return Annotated[shape, Depends(BodyReader(shape))]

    class OptionalBody:
        """The same, where no body means `{}`."""

        def __class_getitem__(cls, shape: type) -> Any:
            return Annotated[shape, Depends(BodyReader(shape, required=False))]
