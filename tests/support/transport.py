"""The HTTP client behind every `Caller`."""

import asyncio
import time

import httpx

from tests.support.callers import PATIENCE


def http_client(limits, *, patient=True):
    kind = _Patient if patient else httpx.AsyncHTTPTransport
    transport = kind(verify=False, limits=limits)
    return httpx.AsyncClient(transport=transport, trust_env=False, timeout=60)


class _Patient(httpx.AsyncHTTPTransport):
    """Asks again when the server says that it is busy.

    It says so whenever the machine stalls for two seconds, so any test would otherwise be timed.
    """

    async def handle_async_request(self, request):
        give_up = time.monotonic() + PATIENCE
        while True:
            reply = await super().handle_async_request(request)
            is_busy = reply.status_code == 503 and b"the server is busy" in await reply.aread()
            if not is_busy or time.monotonic() > give_up:
                return reply
            await asyncio.sleep(int(reply.headers["retry-after"]))
