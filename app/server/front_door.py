"""Which HTTP requests are let in, decided before they cost anything."""

import asyncio

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.database import Database, Superseded
from app.http.client_address import address_of
from app.http.responses import refused
from app.players.tokens import Tokens
from app.runtime.admission import Admission, Lane, Overloaded, Ticket, request_ticket
from app.runtime.limits import FREE_BYTES, Limits
from app.server.shedding import REFUSED_TICKET
from boardroom.wire.problems import Refusal

_ALWAYS_LET_IN = ("/healthz", "/readyz", "/metrics")
_METERED = ("/v1/games", "/v1/leaderboard")
"""The answers whose size has no small bound."""
_SECONDS_FOR_A_PROMPT_BODY = 0.05


class FrontDoor:
    def __init__(
        self, app: ASGIApp, admission: Admission, tokens: Tokens, limits: Limits, database: Database
    ) -> None:
        self._database = database
        self._app, self._admission, self._tokens, self._limits = app, admission, tokens, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _ALWAYS_LET_IN:
            return await self._app(scope, receive, send)
        ticket, is_metered = self._ticket(scope)
        try:
            if self._database.is_superseded:
                raise Superseded
            if is_metered:
                self._limits.reading.check(ticket.caller)
            await ticket.take()
        except Refusal as refusal:
            if scope["method"] == "GET" and isinstance(refusal, Overloaded):
                scope[REFUSED_TICKET] = ticket
            return await refused(refusal.problem)(scope, receive, send)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                ticket.step_aside()  # A slow reader must not keep it.
                if is_metered:
                    size = int(Headers(raw=message["headers"]).get("content-length", 0))
                    cost = max(0, size - FREE_BYTES) + ticket.extra_cost
                    self._limits.reading.reserve(ticket.caller, cost)
            await send(message)

        before = request_ticket.set(ticket)
        try:
            async with ticket:
                body = receive if scope["method"] == "GET" else _Body(receive, ticket)
                await self._app(scope, body, answer)
        finally:
            request_ticket.reset(before)

    def _ticket(self, scope: Scope) -> tuple[Ticket, bool]:
        """Also says whether the answer counts against the caller's rate of reading.

        Only a token that is known already names its caller, or made-up ones would each get a turn.
        """
        connection, path = HTTPConnection(scope), scope["path"]
        words = connection.headers.get("authorization", "").split()
        player = self._tokens.seen_before(words[-1]) if words else None
        caller = player or address_of(connection) + " with a token" * bool(words)
        lane: Lane = "reads" if scope["method"] == "GET" else "writes"
        if player and lane == "writes" and path.endswith("/moves"):
            lane = "moves"
        return self._admission.ticket(lane, caller), lane == "reads" and path.startswith(_METERED)


class _Body:
    """Receives a request's body. One that is slow to come gives up its slot meanwhile."""

    def __init__(self, receive: Receive, ticket: Ticket) -> None:
        self._receive, self._ticket = receive, ticket
        self._timer: asyncio.TimerHandle | None = None
        self._has_ended = False

    async def __call__(self) -> Message:
        if self._has_ended:
            return await self._receive()
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(
            _SECONDS_FOR_A_PROMPT_BODY, self._ticket.step_aside
        )
        if not (message := await self._receive()).get("more_body"):
            self._has_ended = True
            self._timer.cancel()
            if message["type"] == "http.request":
                await self._ticket.take()
        return message
