"""Making one signed request of a receiver.

The client is aiohttp, since with httpx a server that tells of every turn makes a fifth fewer moves.
"""

import asyncio
import os
import re
import string
from base64 import b64encode
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from yarl import URL

from app.runtime import clock
from app.webhooks.resolver import Resolver
from app.webhooks.signing import signature_headers
from app.webhooks.store import Receiver
from boardroom import __version__

SECONDS_TO_ANSWER = 15

_SECONDS_FOR_A_BODY = 0.5
_MOST_READ = 4096
_HEADERS = {"Content-Type": "application/json", "User-Agent": f"boardroom/{__version__}"}
_FINAL_STATUS = re.compile(rb"(?:HTTP/1\.\d 1\d\d(?>.*?\n\r?\n))*HTTP/1\.\d ([2-5]\d\d)\s", re.S)


class Reply(NamedTuple):
    status: int | None
    error: str | None
    """In our own words, since a library's may quote the URL or the answer."""
    retry_after: str = ""


class Sender:
    def __init__(self, seconds_to_answer: float = SECONDS_TO_ANSWER) -> None:
        self._seconds = seconds_to_answer
        self._session: aiohttp.ClientSession | None = None

    async def send(self, receiver: Receiver, delivery_id: str, body: bytes) -> Reply:
        headers = signature_headers(receiver.secret, delivery_id, clock.now() // 1000, body)
        try:
            url, login = _as_given(receiver.url)
            return await self._post(url, headers | login, body)
        except _OnlyAStatus as answer:
            return _reply_with(answer.status)
        except TimeoutError:
            return Reply(None, f"no answer within {self._seconds} s")
        except (aiohttp.ClientError, ValueError) as error:
            return Reply(None, _cause_of(error))

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(self, url: URL, headers: dict[str, str], body: bytes) -> Reply:
        session = self._session = self._session or self._new_session()
        async with session.post(url, data=body, headers=headers, allow_redirects=False) as answer:
            # A short body is read only so that the connection can be used again.
            if not answer.content.is_eof():
                with suppress(Exception):
                    await asyncio.wait_for(answer.content.read(_MOST_READ), _SECONDS_FOR_A_BODY)
            return _reply_with(answer.status, answer.headers.get("Retry-After", ""))

    def _new_session(self) -> aiohttp.ClientSession:
        # A shared limit would let one receiver take every connection. Many servers close an idle
        # one after 5 seconds, so we close it first.
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=4, resolver=Resolver())
        protocol: type[ResponseHandler] = _RecordingProtocol
        connector._factory = partial(protocol, asyncio.get_running_loop())
        return aiohttp.ClientSession(
            connector=connector,
            response_class=_Response,
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(total=self._seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )


class _OnlyAStatus(Exception):
    """The answer began with a status, and what followed was malformed, cut short or late."""

    def __init__(self, status: int) -> None:
        self.status = status


class _RecordingProtocol(ResponseHandler):
    """Keeps the start of each answer, since aiohttp gives no status for a malformed one."""

    beginning = b""

    def set_response_params(self, **params: Any) -> None:
        self.beginning = b""
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        self.beginning += data[: _MOST_READ - len(self.beginning)]
        super().data_received(data)


class _Response(aiohttp.ClientResponse):
    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        protocol = connection.protocol
        try:
            return await super().start(connection)
        except (aiohttp.ClientError, OSError):
            assert isinstance(protocol, _RecordingProtocol)
            if status := _FINAL_STATUS.match(protocol.beginning):
                raise _OnlyAStatus(int(status[1])) from None
            raise


@lru_cache(maxsize=64)
def _as_given(text: str) -> tuple[URL, dict[str, str]]:
    """The URL, and the header for any login in it. Left to itself, aiohttp would rewrite the path
    and the query, and could send only a password in Latin-1."""
    parts = urlsplit(text)
    origin = URL(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")
    target = quote(f"{parts.path}?{parts.query}", safe=string.punctuation)
    url = URL(f"{origin}{target}", encoded=True)
    if not (parts.username or parts.password):
        return url, {}
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return url, {"Authorization": f"Basic {b64encode(login).decode()}"}


def _reply_with(status: int, retry_after: str = "") -> Reply:
    if 200 <= status < 300:
        return Reply(status, None)
    if 300 <= status < 400:
        return Reply(status, "it redirected, and redirects are not followed; use the final URL")
    return Reply(status, f"it answered {status}", retry_after)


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
