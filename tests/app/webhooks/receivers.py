"""Receivers of webhooks on this machine, which check each signature as a user's would."""

import asyncio
from typing import NamedTuple

from aiohttp import web
from standardwebhooks import Webhook

from tests.support.callers import eventually, ok
from tests.support.schemas import OPENAPI, validator

WEBHOOKS = "/v1/admin/webhooks"


class Request(NamedTuple):
    headers: dict
    body: bytes
    target: str

    @property
    def id(self):
        return self.headers["webhook-id"]


async def accept(_):
    return 204


async def hang(_):
    await asyncio.Event().wait()


class Receiver:
    """`answer` takes a request, and gives a status or a whole response."""

    def __init__(self, answer):
        self.answer, self.requests, self.accepted = answer, [], []

    async def start(self):
        self._runner = web.ServerRunner(
            web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = "http://{}:{}/".format(*self._runner.addresses[0])
        return self

    async def stop(self):
        await self._runner.cleanup()

    async def subscribe(self, key, *events, **more):
        self.webhook = ok(
            await key.post(WEBHOOKS, {"url": self.url, "events": events, **more}), 201
        )
        self.path = f"{WEBHOOKS}/{self.webhook['id']}"
        return self

    def news(self):
        """The bodies that it accepted, once each, with their signatures and schemas checked."""
        by_id = {}
        for request in self.accepted:
            body = Webhook(self.webhook["secret"]).verify(request.body, request.headers)
            assert by_id.setdefault(request.id, body) == body
        for topic in {body["type"] for body in by_id.values()}:
            media = OPENAPI["webhooks"][topic]["post"]["requestBody"]["content"]["application/json"]
            schema = validator(OPENAPI, media["schema"])
            for body in by_id.values():
                assert body["type"] != topic or schema.is_valid(body)
        return list(by_id.values())

    async def hears(self, count, seconds=60):
        async def look():
            return len({request.id for request in self.accepted}) >= count

        await eventually(look, seconds)
        return self.news()

    async def is_asked(self, count):
        async def look():
            return len(self.requests) >= count

        await eventually(look, 60)

    async def _handle(self, incoming):
        request = Request(dict(incoming.headers), await incoming.read(), incoming.raw_path)
        self.requests.append(request)
        answer = await self.answer(request)
        response = web.Response(status=answer) if isinstance(answer, int) else answer
        if response.status < 300:
            self.accepted.append(request)
        return response
