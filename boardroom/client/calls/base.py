"""What every part of `Client` makes its requests with."""

import uuid
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

from boardroom.client.errors import ClientError, answer_error
from boardroom.client.parsing import read
from boardroom.client.transport import Transport
from boardroom.wire.games import Game
from engine.internal import quoted

T = TypeVar("T")


class Calls:
    _transport: Transport

    async def _call(self, shape: type[T], method: str, path: str, **more: Any) -> T:
        answer = await self._transport.request(method, path, **more)
        return self._transport.parse(answer, partial(read, shape))

    async def _call_no_content(self, method: str, path: str, **more: Any) -> None:
        answer = await self._transport.request(method, path, **more)
        if answer.status_code != HTTPStatus.NO_CONTENT:  # A 200 here is a proxy's page.
            raise answer_error(self._transport.url, answer.status_code, {}, b"")

    async def _at_table(self, game_id: str, action: str, invite: str | None, **more: Any) -> Game:
        path = game_path(game_id, action)
        return await self._call(Game, "POST", path, query={"invite": invite}, **more)


def game_path(game_id: str, rest: str = "") -> str:
    return f"/v1/games/{segment(game_id)}{rest}"


def idempotency_header(key: str | None) -> dict[str, str]:
    """The header that makes a request safe to repeat."""
    return {"Idempotency-Key": quote(key or uuid.uuid4().hex)}


def segment(name: str) -> str:
    """An id as one step of a path, so that no id can lead to another route."""
    name = name.strip()
    if not name.strip(".") or "/" in name or not name.isprintable():
        raise ClientError("invalid_request", f"{quoted(name)} is not an id")
    return quote(name, safe="")
