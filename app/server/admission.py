"""Which HTTP requests are let in, decided before they cost anything.

`AdmissionMiddleware` gives each request a slot in its lane, or refuses it. `Shedder` then refuses
that caller's further reads from their bytes alone, since parsing a request and framing its answer
are most of what a read costs. `docs/performance.md` has the gain.
"""

import asyncio
import re

from cachetools import TTLCache
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.database import Database, Superseded
from app.http.client_address import address_of
from app.http.responses import refused, refused_as_bytes
from app.players.tokens import Tokens
from app.runtime.admission import Admission, Lane, Overloaded, Slot, request_slot
from app.runtime.limits import FREE_BYTES, Limits
from boardroom.wire.problems import Refusal

_ALWAYS_LET_IN = ("/healthz", "/readyz", "/metrics")
_METERED = ("/v1/games", "/v1/leaderboard", "/v1/tournaments")
"""The answers whose size has no small bound."""
_SECONDS_FOR_A_PROMPT_BODY = 0.05

REFUSED_SLOT = "boardroom.refused_slot"
"""The key in an ASGI scope of the `Slot` of a read that its lane had no room for."""

_ONE_PLAIN_READ = re.compile(
    rb"GET /v1/\S* HTTP/1\.1\r\n"
    rb"(?i:(?!content-length|transfer-encoding|upgrade|connection:.*close)[^\r\n]+\r\n)*\r\n"
)
_NAMES_A_CALLER = re.compile(rb"\r\n(?:authorization|x-forwarded-for):[^\r\n]*", re.IGNORECASE)

# It tells nothing but that the server is busy, so a page on any origin may read it.
_HEADERS = b"access-control-allow-origin: *\r\naccess-control-expose-headers: Retry-After\r\n"


class AdmissionMiddleware:
    def __init__(
        self, app: ASGIApp, admission: Admission, tokens: Tokens, limits: Limits, database: Database
    ) -> None:
        self._database = database
        self._app, self._admission, self._tokens, self._limits = app, admission, tokens, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _ALWAYS_LET_IN:
            return await self._app(scope, receive, send)
        slot, is_metered = self._slot(scope)
        try:
            if self._database.is_superseded:
                raise Superseded
            if is_metered:
                self._limits.reading.check(slot.caller)
            await slot.take()
        except Refusal as refusal:
            if scope["method"] == "GET" and isinstance(refusal, Overloaded):
                scope[REFUSED_SLOT] = slot
            return await refused(refusal.problem)(scope, receive, send)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                slot.release()  # A client that reads slowly must not hold a slot.
                if is_metered:
                    size = int(Headers(raw=message["headers"]).get("content-length", 0))
                    cost = max(0, size - FREE_BYTES) + slot.extra_cost
                    self._limits.reading.reserve(slot.caller, cost)
            await send(message)

        before = request_slot.set(slot)
        try:
            async with slot:
                body = receive if scope["method"] == "GET" else _Body(receive, slot)
                await self._app(scope, body, answer)
        finally:
            request_slot.reset(before)

    def _slot(self, scope: Scope) -> tuple[Slot, bool]:
        """Also says whether the answer counts against the caller's rate of reading.

        A token names its caller only if it is known already. Otherwise, each made-up token would
        get a turn of its own.
        """
        connection, path = HTTPConnection(scope), scope["path"]
        words = connection.headers.get("authorization", "").split()
        player = self._tokens.seen_before(words[-1]) if words else None
        caller = player or address_of(connection) + " with a token" * bool(words)
        lane: Lane = "reads" if scope["method"] == "GET" else "writes"
        if player and lane == "writes" and path.endswith("/moves"):
            lane = "moves"
        return self._admission.slot(lane, caller), lane == "reads" and path.startswith(_METERED)


class _Body:
    """Receives a request's body. One that is slow to come gives up its slot meanwhile."""

    def __init__(self, receive: Receive, slot: Slot) -> None:
        self._receive, self._slot = receive, slot
        self._timer: asyncio.TimerHandle | None = None
        self._has_ended = False

    async def __call__(self) -> Message:
        if self._has_ended:
            return await self._receive()
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(_SECONDS_FOR_A_PROMPT_BODY, self._slot.release)
        if not (message := await self._receive()).get("more_body"):
            self._has_ended = True
            self._timer.cancel()
            if message["type"] == "http.request":
                await self._slot.take()
        return message


class Shedder:
    """Knows who was refused lately. The lane still decides, just as it would have."""

    def __init__(self) -> None:
        self._slots: TTLCache[int, Slot] = TTLCache(maxsize=20_000, ttl=5)

    def remember(self, peer: str, request: bytes, slot: Slot) -> None:
        if _ONE_PLAIN_READ.fullmatch(request):
            self._slots[_sender(peer, request)] = slot

    def refusal(self, peer: str, request: bytes) -> bytes | None:
        """The whole HTTP answer, or None if the request must go the usual way."""
        if not (self._slots and _ONE_PLAIN_READ.fullmatch(request)):
            return None
        slot = self._slots.get(_sender(peer, request))
        if slot is None or not slot.would_refuse:
            return None
        return refused_as_bytes(Overloaded("reads").problem, _HEADERS)


def _sender(peer: str, request: bytes) -> int:
    """A hash, so that no token is kept."""
    return hash((peer, *_NAMES_A_CALLER.findall(request)))
