"""One connection to `/v1/ws`."""

import asyncio
import itertools
import json
import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import Any, Self, TypeAlias
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxyStatus,
    InvalidStatus,
    InvalidUpgrade,
    WebSocketException,
)

import engine
from boardroom.client.errors import (
    BadAnswer,
    ClientError,
    Disconnected,
    Refused,
    answer_error,
    connection_error,
    proxy_error,
)
from boardroom.client.parsing import Unknown, read_message
from boardroom.client.proxy import needs_socks, proxy_for
from boardroom.client.transport import Transport
from boardroom.client.urls import socket_url
from boardroom.wire import messages

News: TypeAlias = (
    messages.GameMessage
    | messages.LobbyMessage
    | messages.LobbyChangesMessage
    | messages.InvitationMessage
    | messages.InvitationEndedMessage
    | messages.PresenceMessage
    | messages.TournamentMessage
    | Unknown
)

PING_SECONDS = 20
_MAX_MESSAGE_BYTES = 16 * 2**20

# At the debug level, `websockets` would log the handshake's headers, and so the token.
_LIBRARY_LOG = logging.getLogger("websockets.boardroom")
_LIBRARY_LOG.setLevel(logging.WARNING)


class Socket:
    """Iterate over it for news. A request returns at its `ack`, and raises its `error`.

    When the connection is lost, requests raise `Disconnected`, and so does the iteration once it
    has given all that came before. It never just stops, as if a game had ended.
    """

    hello: messages.HelloMessage

    def __init__(self, connection: ClientConnection, server: str, timeout: float) -> None:
        self._connection, self._server, self._timeout = connection, server, timeout
        self._ids = itertools.count(1)
        self._answers: dict[object, asyncio.Future[Any]] = {}
        self._pings = deque[object]()
        """The ids of unanswered pings, in order. A `pong` carries none."""
        self._news = asyncio.Queue[News | ClientError]()
        self._lost: ClientError | None = None

    @property
    def is_open(self) -> bool:
        return self._lost is None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        if isinstance(news := await self._news.get(), ClientError):
            self._news.put_nowait(news)
            raise news
        return news

    async def move(self, game_id: str, move_number: int, move: engine.Move) -> None:
        """Return once the move is committed. Sending it again, on any socket, is safe."""
        await self._ask("move", game=game_id, move_number=move_number, move=engine.dump(move))

    async def watch(self, game_id: str, after: int = 0, *, invite: str | None = None) -> None:
        """Start or restart a game's stream, from after the event with this `seq`."""
        await self._ask("watch", game=game_id, after=after, invite=invite)

    async def unwatch(self, game_id: str) -> None:
        await self._ask("unwatch", game=game_id)

    async def watch_lobby(self, *, changes: bool = False) -> None:
        """Get the public games that wait for players, and then each new list, or its `changes`."""
        await self._ask("watch_lobby", **{"changes": True} if changes else {})

    async def unwatch_lobby(self) -> None:
        await self._ask("unwatch_lobby")

    async def watch_presence(self, game_id: str, *, invite: str | None = None) -> None:
        """Get who is online at a table, now and whenever that changes."""
        await self._ask("watch_presence", game=game_id, invite=invite)

    async def unwatch_presence(self, game_id: str) -> None:
        await self._ask("unwatch_presence", game=game_id)

    async def ping(self) -> datetime:
        """The server's time, to count down to a game's `deadline`."""
        answer: datetime = await self._ask("ping")
        return answer

    @classmethod
    @asynccontextmanager
    async def _open(cls, transport: Transport, query: dict[str, str]) -> AsyncIterator[Self]:
        connection = await _connect(transport, query)
        socket = cls(connection, transport.url, transport.timeout)
        greeting = socket._answers["hello"] = asyncio.get_running_loop().create_future()
        listener = asyncio.create_task(socket._listen())
        try:
            if transport.token is None:
                await socket._send({"type": "auth"})
            socket.hello = await socket._await(greeting)
            yield socket
        finally:
            socket._lose(Disconnected("this socket has been closed", transient=False))
            listener.cancel()
            await connection.close()

    async def _ask(self, kind: str, **fields: object) -> Any:
        if self._lost:
            raise self._lost
        request_id = next(self._ids)
        answer = self._answers[request_id] = asyncio.get_running_loop().create_future()
        if kind == "ping":
            self._pings.append(request_id)
        try:
            await self._send({"type": kind, "id": request_id, **fields})
            return await self._await(answer)
        finally:
            del self._answers[request_id]

    async def _send(self, message: dict[str, object]) -> None:
        with suppress(ConnectionClosed):  # `_listen` reports this, with the server's reason.
            await self._connection.send(json.dumps(message))

    async def _await(self, answer: asyncio.Future[Any]) -> Any:
        await asyncio.wait([answer], timeout=self._timeout)
        if not answer.done():
            self._lose(connection_error(self._server, TimeoutError()))
            self._connection.transport.abort()
        if isinstance(outcome := answer.result(), ClientError):
            raise outcome
        return outcome

    async def _listen(self) -> None:
        try:
            while True:
                self._take(read_message(json.loads(await self._connection.recv())))
        except ConnectionClosed:
            self._lose(Disconnected(f"the connection to {self._server} was lost"))
        except (ValueError, RecursionError):
            self._lose(BadAnswer(f"{self._server} sent something that is not a message", 101))

    def _take(self, message: messages.ServerMessage | Unknown) -> None:
        match message:
            case messages.HelloMessage():
                self._answer("hello", message)
            case messages.AckMessage():
                self._answer(message.id, None)
            case messages.PongMessage():
                self._answer(self._pings.popleft() if self._pings else None, message.server_time)
            case messages.ErrorMessage(id=None):  # It answers no request: the server is hanging up.
                self._lose(Refused(message.problem))
            case messages.ErrorMessage():
                if message.id in self._pings:
                    self._pings.remove(message.id)
                self._answer(message.id, Refused(message.problem))
            case _:
                self._news.put_nowait(message)

    def _answer(self, request_id: object, outcome: object) -> None:
        if (answer := self._answers.get(request_id)) and not answer.done():
            answer.set_result(outcome)

    def _lose(self, error: ClientError) -> None:
        if self._lost is None:
            self._lost = error
            self._news.put_nowait(error)
            for request_id in self._answers:
                self._answer(request_id, error)


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Follow no redirect, so that the token goes only to the URL that was given."""
        return exc


async def _connect(transport: Transport, query: dict[str, str]) -> ClientConnection:
    server = transport.url
    try:
        return await _Connect(
            socket_url(server) + (f"?{urlencode(query)}" if query else ""),
            additional_headers=transport.authorization,
            ssl=transport.tls if server.startswith("https:") else None,
            proxy=proxy_for(server),
            logger=_LIBRARY_LOG,
            compression=None,
            open_timeout=transport.timeout,
            ping_interval=PING_SECONDS,
            ping_timeout=PING_SECONDS,
            close_timeout=1,
            max_size=_MAX_MESSAGE_BYTES,
        )
    except InvalidStatus as error:
        answer = error.response
        headers = {name.lower(): value for name, value in answer.headers.raw_items()}
        raise answer_error(server, answer.status_code, headers, bytes(answer.body)) from None
    except InvalidUpgrade:
        raise BadAnswer(f"a proxy in front of {server} drops the Upgrade header", 101) from None
    except InvalidProxyStatus as error:
        raise proxy_error(server, error.response.status_code) from None
    except ImportError:
        raise needs_socks() from None
    except (OSError, WebSocketException) as error:
        raise connection_error(server, error) from error
