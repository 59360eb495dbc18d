"""HTTP requests to one server, repeated when that is safe."""

import asyncio
import json
import re
import ssl
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import httpx

from boardroom.client.backoff import Backoff
from boardroom.client.errors import (
    BadAnswer,
    ClientError,
    Refused,
    answer_error,
    connection_error,
    proxy_error,
)
from boardroom.client.proxy import needs_socks, proxy_for
from boardroom.client.urls import server_url
from engine import Malformed

T = TypeVar("T")

NULL = object()
"""Sends a field as JSON's null. A field that is None is left out instead."""

_TOKEN = re.compile(r"(?:bearer\s+)?([!-~]+)", re.IGNORECASE)
# Long polls hold a connection each, so a limit would make moves queue behind them.
_POOL = httpx.Limits(max_connections=None, keepalive_expiry=2)


class Transport:
    def __init__(self, url: str, token: str | None, timeout: float, retries: int) -> None:
        self.url, self.token, self.timeout, self._retries = server_url(url), token, timeout, retries
        self._http: httpx.AsyncClient | None = None

    async def close(self) -> None:
        if http := self._http:
            self._http = None
            await http.aclose()

    @cached_property
    def tls(self) -> ssl.SSLContext:
        """HTTP and the socket trust the same certificates."""
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            cause = "it holds none" if isinstance(error, ssl.SSLError) else error.strerror
            detail = f"cannot read the certificates that SSL_CERT_FILE names: {cause}"
            raise ClientError("bad_certificates", detail) from None

    @property
    def authorization(self) -> dict[str, str]:
        if self.token is None:
            return {}
        if not (token := _TOKEN.fullmatch(self.token.strip())):
            raise ClientError("unauthenticated", "a token is one word of letters, digits and signs")
        return {"Authorization": f"Bearer {token[1]}"}

    async def request(
        self,
        method: str,
        path: str,
        *,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        repeatable: bool = False,
        wait: float = 0,
    ) -> httpx.Response:
        """A successful answer. `wait` is how long the server may hold the request on purpose.

        A request is sent again only if doing it twice is harmless, or if it surely was not done.
        """
        self._http = self._http or self._open()
        request = self._http.build_request(
            method,
            self.url + path,
            content=None if body is None else json.dumps(_without_nulls(body)),
            params=_without_nulls(query or {}),
            headers={"Content-Type": "application/json", **self.authorization, **(headers or {})},
            timeout=self.timeout + wait,
        )
        backoff, retries = Backoff(), 0
        while True:
            try:
                return await self._send(self._http, request)
            except ClientError as error:
                error.after_retry = retries > 0
                safe = repeatable or method == "GET" or _was_not_carried_out(error)
                soon = (error.retry_after or 0) <= self.timeout
                if not (error.transient and safe and soon and retries < self._retries):
                    raise
                await asyncio.sleep(backoff.after(error))
                retries += 1

    def parse(self, answer: httpx.Response, load: Callable[[Any], T]) -> T:
        try:
            return load(answer.json())
        except Malformed as error:
            detail = f"{self.url} sent an answer that this client cannot read: {error}"
            raise BadAnswer(detail, answer.status_code) from None
        except (ValueError, RecursionError):
            raise answer_error(self.url, answer.status_code, {}, b"") from None

    def _open(self) -> httpx.AsyncClient:
        proxy = proxy_for(self.url)
        try:
            return httpx.AsyncClient(limits=_POOL, verify=self.tls, proxy=proxy, trust_env=False)
        except ImportError:
            raise needs_socks() from None

    async def _send(self, http: httpx.AsyncClient, request: httpx.Request) -> httpx.Response:
        try:
            answer = await http.send(request)
        except httpx.RequestError as error:
            if isinstance(error, httpx.ProxyError) and (status := str(error)[:3]).isdigit():
                raise proxy_error(self.url, int(status)) from None
            raise connection_error(self.url, error) from error
        if answer.is_success:
            return answer
        raise answer_error(self.url, answer.status_code, dict(answer.headers), answer.content)


def _without_nulls(fields: Mapping[str, Any]) -> dict[str, Any]:
    given = ((name, value) for name, value in fields.items() if value is not None)
    return {name: None if value is NULL else value for name, value in given}


def _was_not_carried_out(error: ClientError) -> bool:
    if isinstance(error, Refused | BadAnswer):
        return error.status == httpx.codes.TOO_MANY_REQUESTS
    return isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout)
