"""Callers of the HTTP API. Every reply is checked against the OpenAPI file."""

import asyncio
import uuid

import httpx

from tests.support.schemas import check_reply
from tests.support.sockets import Socket

PASSWORD = "correct horse battery"
PATIENCE = 30
"""Seconds that a test waits for what should come at once."""


def ok(reply, status=None):
    """The body of a reply that must have succeeded."""
    assert reply.status_code == status if status else reply.is_success, reply.text
    return reply.json() if reply.content else None


def refusal(reply):
    """The status and code of a reply that must be a problem document."""
    assert reply.headers.get("content-type") == "application/problem+json", reply.text
    return reply.status_code, reply.json()["code"]


async def eventually(look, seconds=PATIENCE):
    """Call an async function until it gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (found := await look()):
            await asyncio.sleep(0.05)
    return found


class Caller:
    """Someone who calls one server: a spectator, or a player if there is a token."""

    def __init__(self, http: httpx.AsyncClient, exits, server, id=None, token=None):
        self._http, self._exits = http, exits
        self.server, self.id, self.token = server, id, token

    def on(self, server):
        """The same caller, at another replica."""
        return Caller(self._http, self._exits, server, self.id, self.token)

    def with_token(self, token):
        return Caller(self._http, self._exits, self.server, self.id, token)

    async def call(self, method, path, body=None, *, headers=(), content=None, **query):
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        reply = await self._http.request(
            method,
            self.server.url + path,
            json=body,
            content=content,
            params=query or None,
            headers=bearer | dict(headers),
        )
        check_reply(reply)
        return reply

    async def get(self, path, **more):
        return await self.call("GET", path, **more)

    async def post(self, path, body=None, **more):
        return await self.call("POST", path, body, **more)

    async def sign_up(self, name="ada", **more):
        made = ok(await self.post("/v1/players", {"name": name, **more}), 201)
        return Caller(self._http, self._exits, self.server, made["id"], made["token"])

    async def new_account(self, name="ada", **more):
        player = await self.sign_up(name, **more)
        player.username = f"u{uuid.uuid4().hex[:16]}"
        login = {"username": player.username, "password": PASSWORD}
        ok(await player.call("PATCH", "/v1/me", login))
        return player

    async def create(self, seats=2, **more):
        return ok(await self.post("/v1/games", {"seats": seats, **more}), 201)

    async def do(self, action, game, body=None, **query):
        """POST to one of a game's routes: `join`, `leave`, `chat` and so on."""
        return await self.post(f"/v1/games/{game['id']}/{action}", body, **query)

    async def read(self, game, **query):
        return ok(await self.get(f"/v1/games/{game['id']}", **query))

    async def move(self, game, number, move):
        return await self.do("moves", game, {"move_number": number, "move": move})

    async def events(self, game, after=0, **query):
        """Every event after a `seq`, however many pages that takes."""
        page = ok(await self.get(f"/v1/games/{game['id']}/events", after=after, **query))
        if not page["has_more"]:
            return page["events"]
        return page["events"] + await self.events(game, page["events"][-1]["seq"], **query)

    async def wait_for(self, game, wanted, seconds=PATIENCE):
        """The game, once `wanted` holds of it."""

        async def look():
            seen = await self.read(game)
            return wanted(seen) and seen

        return await eventually(look, seconds)

    async def connect(self, query="", **options):
        """A socket that has not been read from."""
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        socket = await Socket.open(
            self.server.socket_url + query, additional_headers=bearer, **options
        )
        self._exits.push_async_callback(socket.drop)
        return socket

    async def socket(self, **options):
        """A socket that has had its `hello`."""
        socket = await self.connect(**options)
        if not self.token:
            await socket.send({"type": "auth"})
        socket.hello = await socket.receive()
        assert socket.hello["type"] == "hello", socket.hello
        return socket


async def until_ready(caller, ready=True):
    async def look():
        return (await caller.get("/readyz")).is_success == ready

    await eventually(look)
