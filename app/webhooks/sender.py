"""Making one signed request of a receiver."""

import asyncio
import os
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

import aiohttp

from app.runtime import clock
from app.webhooks.signing import signature_headers
from app.webhooks.store import Receiver
from boardroom import __version__

REQUESTS_AT_ONCE = 50
"""From one replica to one webhook."""
SECONDS_TO_ANSWER = 10

_MOST_READ = 4096
_HEADERS = {"Content-Type": "application/json", "User-Agent": f"boardroom/{__version__}"}


class Reply(NamedTuple):
    status: int | None
    error: str | None
    """In our own words, since a library's may quote the URL or the answer."""


class Sender:
    def __init__(self, seconds_to_answer: float = SECONDS_TO_ANSWER) -> None:
        self._seconds = seconds_to_answer
        self._session: aiohttp.ClientSession | None = None
        self._slots = WeakValueDictionary[str, asyncio.Semaphore]()

    async def send(self, receiver: Receiver, delivery_id: str, body: bytes) -> Reply:
        async with self._slots.setdefault(receiver.id, asyncio.Semaphore(REQUESTS_AT_ONCE)):
            headers = signature_headers(receiver.secret, delivery_id, clock.now() // 1000, body)
            try:
                return _reply_with(await self._post(receiver.url, headers, body))
            except TimeoutError:
                return Reply(None, f"no answer within {self._seconds} s")
            except (aiohttp.ClientError, ValueError) as error:
                return Reply(None, _cause_of(error))

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(self, url: str, headers: dict[str, str], body: bytes) -> int:
        session = self._session = self._session or self._new_session()
        async with session.post(url, data=body, headers=headers, allow_redirects=False) as answer:
            # Only the status counts. A short body is read so that the connection can be used again.
            with suppress(aiohttp.ClientError, TimeoutError):
                await answer.content.read(_MOST_READ)
            return answer.status

    def _new_session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            # A shared limit would let one receiver take every connection. Many servers close an
            # idle one after 5 seconds, so we close it first.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4),
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(total=self._seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )


def _reply_with(status: int) -> Reply:
    if 200 <= status < 300:
        return Reply(status, None)
    if 300 <= status < 400:
        return Reply(status, "it redirected, and redirects are not followed; use the final URL")
    return Reply(status, f"it answered {status}")


def _cause_of(error: Exception) -> str:
    match error:
        case aiohttp.ClientConnectorDNSError():
            return "its host name could not be looked up"
        case aiohttp.ClientConnectorCertificateError():
            return "its certificate is not trusted, has expired, or is for another host"
        case aiohttp.ClientSSLError():
            return "TLS failed; it may speak only plain HTTP"
        case aiohttp.ClientConnectorError():
            return "could not connect" + (f": {os.strerror(error.errno)}" if error.errno else "")
        case aiohttp.ClientConnectionError():
            return "it closed the connection without an answer"
        case ValueError():
            return "its URL cannot be used"
    return "its answer was not HTTP"
