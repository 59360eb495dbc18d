"""Opening sockets at `/v1/ws`, and letting them finish when the server stops."""

import asyncio
from contextlib import ExitStack, suppress

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.db.database import Unavailable
from app.http.client_address import address_of
from app.http.middleware import start_request
from app.http.responses import refused
from app.players.auth import bearer_token
from app.runtime import metrics
from app.runtime.admission import Slot
from app.runtime.limits import SECONDS_TO_SEND
from app.runtime.tasks import Tasks
from app.socket.send_queue import EXTENSION
from app.socket.session import (
    POLICY_VIOLATION,
    TRY_AGAIN_LATER,
    Session,
    SocketOptions,
    SocketServices,
    hang_up,
    read_message,
)
from boardroom.wire.messages import AuthMessage
from boardroom.wire.presence import Terms, checked_terms
from boardroom.wire.problems import Refusal
from engine import Malformed
from engine.internal import Reader, read_json, tidy

PATH = "/v1/ws"
NEWS = ("all", "turns")
"""What `?news=` may be."""
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_read_terms: Reader[Terms] = Reader(Terms)


async def without_upgrade(_: Request) -> Response:
    """The HTTP route at `PATH`."""
    detail = "this is a WebSocket; if one was asked for, a proxy has dropped the Upgrade header"
    return refused(Refusal("upgrade_required", detail).problem, {"Upgrade": "websocket"})


class SocketEndpoint:
    """Takes the sockets, and passes HTTP requests on to `app`."""

    def __init__(self, app: ASGIApp, services: SocketServices) -> None:
        self._app, self._services = app, services
        self._sessions: set[Session] = set()
        self._tasks = Tasks()
        self._is_stopping = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        await receive()
        slot = self._services.admission.slot("sockets", address_of(HTTPConnection(scope)))
        with ExitStack() as held, suppress(OSError):
            held.callback(slot.release)
            if session := await self._admit(scope, receive, send, held, slot):
                held.enter_context(metrics.sockets.track_inprogress())
                held.callback(self._sessions.discard, session)
                self._sessions.add(session)
                try:
                    await session.run(receive, greeted=slot.release)
                except Exception as error:
                    await hang_up(send, error, TRY_AGAIN_LATER)
        return None

    async def wind_down(self, seconds: float) -> None:
        """Take no more requests, and give those under way time to be answered."""
        self._is_stopping = True
        for session in self._sessions:
            session.winding_down = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                for session in list(self._sessions):
                    await session.send_queue.settle()

    def close_all(self, why: Refusal) -> None:
        """Close every socket, and open no more."""
        self._is_stopping = True
        for session in self._sessions:
            session.end(why)

    async def _admit(
        self, scope: Scope, receive: Receive, send: Send, held: ExitStack, slot: Slot
    ) -> Session | None:
        """A refusal is an HTTP answer if it comes before the handshake, and a message after it."""
        connection, accepted = HTTPConnection(scope), False
        address, limits = address_of(connection), self._services.limits
        start_request(connection.headers)
        try:
            if scope["path"] != PATH:
                raise Refusal("not_found", f"the socket is at {PATH}")
            options = _options_of(connection)
            held.enter_context(limits.address_sockets.hold(address))
            await slot.take()
            caller = await self._services.auth.identify(bearer_token(connection), address)
            if caller is None:
                await send({"type": "websocket.accept"})
                accepted = True
                slot.release()
                if (token := await self._await_auth(receive)) is not None:
                    await slot.take()
                    caller = await self._services.auth.identify(token, address)
                else:
                    self._services.auth.policy.check_anonymous_read()
            if self._is_stopping:
                raise Unavailable("this server is restarting; reconnect")
            if caller:
                held.enter_context(limits.player_sockets.hold(caller.id))
        except Refusal as refusal:
            if accepted:
                temporary = refusal.problem.retry_after is not None
                await hang_up(send, refusal, TRY_AGAIN_LATER if temporary else POLICY_VIOLATION)
            else:
                await refused(refusal.problem)(scope, receive, send)
            return None
        if not accepted:
            await send({"type": "websocket.accept"})
        writer = scope["extensions"][EXTENSION]
        return Session(self._services, caller, address, writer, send, self._tasks, options)

    async def _await_auth(self, receive: Receive) -> str | None:
        try:
            async with asyncio.timeout(SECONDS_TO_SEND):
                frame = await receive()
        except TimeoutError:
            raise Refusal("too_slow", f"send `auth` within {SECONDS_TO_SEND} seconds") from None
        if frame["type"] != "websocket.receive":
            raise ConnectionResetError
        _, message = read_message(frame)
        if isinstance(message, Refusal):
            raise message
        if not isinstance(message, AuthMessage):
            detail = 'first send {"type": "auth"}, with a "token" unless you only watch'
            raise Refusal("unauthenticated", detail)
        return message.token


def _options_of(connection: HTTPConnection) -> SocketOptions:
    query = connection.query_params
    if (news := tidy(query.get("news")) or "all") not in NEWS:
        raise Refusal.invalid("news", f"must be {' or '.join(NEWS)}")
    if (accepting := _FLAGS.get(tidy(query.get("accepting")) or "false")) is None:
        raise Refusal.invalid("accepting", "must be true or false")
    terms = _terms_in(query["terms"]) if "terms" in query else None
    if terms and not accepting:
        raise Refusal.invalid("terms", "are for a socket with accepting=true")
    return SocketOptions(news == "turns", accepting, terms)


def _terms_in(text: str) -> Terms:
    try:
        return checked_terms(_read_terms(read_json(text)))
    except Malformed as error:
        field = f"terms.{error.field}" if error.field else "terms"
        raise Refusal.invalid(field, error.reason) from None
