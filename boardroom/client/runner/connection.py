"""A bot's connection to its server: one socket after another, for as long as it takes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

from boardroom.client.backoff import Backoff
from boardroom.client.client import Client
from boardroom.client.errors import BadAnswer, ClientError, Disconnected
from boardroom.client.runner import log
from boardroom.client.socket import News, Socket
from boardroom.wire.messages import HelloMessage
from boardroom.wire.presence import Terms

T = TypeVar("T")

_STEADY_SECONDS = 5
"""A connection that lasts this long resets the back-off, and one that keeps dropping does not."""


class Connection:
    def __init__(self, client: Client, terms: Terms | None) -> None:
        """With `terms`, the bot is listed as one that takes invitations."""
        self.client, self._terms = client, terms
        self._socket: Socket | None = None
        """The latest socket, even if it has been lost."""
        self._connected = asyncio.Event()

    @property
    def is_up(self) -> bool:
        return self._connected.is_set()

    async def stay_connected(
        self, on_hello: Callable[[HelloMessage], None], on_news: Callable[[News], None]
    ) -> NoReturn:
        """Connect, and connect again whenever that may help. Raises any other error."""
        backoff = Backoff()
        while True:
            greeted_at = None
            try:
                async with self.client.socket(
                    news="turns", accepting=bool(self._terms), terms=self._terms
                ) as socket:
                    greeted_at, self._socket = time.monotonic(), socket
                    on_hello(socket.hello)
                    await self._listen(socket, on_news)
            except ClientError as error:
                if greeted_at and time.monotonic() - greeted_at > _STEADY_SECONDS:
                    backoff = Backoff()
                await self._wait_out(error, backoff)

    async def retry(self, request: Callable[[Socket], Awaitable[T]]) -> T:
        """Make a request that is safe to repeat, until it is done or refused for good."""
        backoff = Backoff()
        while True:
            await self._connected.wait()
            socket = self._socket
            assert socket
            try:
                return await request(socket)
            except ClientError as error:
                if socket.is_open:
                    await self._wait_out(error, backoff)
                else:  # `stay_connected` is about to notice, and decides whether to go on.
                    await asyncio.sleep(backoff.after(error))

    async def _wait_out(self, error: ClientError, backoff: Backoff) -> None:
        """Sleep if the fault may pass, and otherwise raise it."""
        # A server that has said `hello` has the right URL, so a proxy's page means an outage.
        is_outage = self._socket is not None and isinstance(error, BadAnswer | Disconnected)
        if not (error.transient or is_outage):
            raise error
        seconds = backoff.after(error)
        log.delayed(error, seconds)
        await asyncio.sleep(seconds)

    async def _listen(self, socket: Socket, on_news: Callable[[News], None]) -> None:
        self._connected.set()
        try:
            async for news in socket:
                on_news(news)
        finally:
            self._connected.clear()
