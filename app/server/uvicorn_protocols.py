"""uvicorn's protocols, with deadlines for peers that stall, and short ways to refuse and to write.

This is the only module that knows uvicorn's insides, and the reason why its version is pinned.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from app.http.responses import refused_as_bytes
from app.runtime.admission import Slot
from app.runtime.limits import SECONDS_TO_SEND
from app.server.admission import REFUSED_SLOT, Shedder
from app.socket.send_queue import EXTENSION
from boardroom.wire.problems import Refusal


class HttpProtocol(H11Protocol):
    """h11 rather than httptools: it bounds a request's head, and it reads the body of a request
    that offers an upgrade to HTTP/2, as Java's client and `curl --http2` do."""

    _shedder = Shedder()
    _head_deadline: asyncio.TimerHandle | None = None
    _request = b""
    """The first bytes of the request in hand, which are usually all of it."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._watch_head()

    def data_received(self, data: bytes) -> None:
        if self.conn.their_state is h11.IDLE and not self.conn.trailing_data[0]:
            if not self.flow.write_paused and (answer := self._shedder.refusal(self._peer, data)):
                self.transport.write(answer)
                self._stop_watching()
                return super().on_response_complete()
            self._request = data
        super().data_received(data)
        return self._watch_head()

    def on_response_complete(self) -> None:
        if isinstance(slot := self.scope.get(REFUSED_SLOT), Slot):
            self._shedder.remember(self._peer, self._request, slot)
        self._request = b""
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_watching()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self, event: Any) -> None:
        self._stop_watching()
        super().handle_websocket_upgrade(event)

    def shutdown(self) -> None:
        if not self.transport.is_closing():
            with suppress(h11.LocalProtocolError):  # It is in the middle of a malformed request.
                return super().shutdown()
        return self.transport.close()

    def send_400_response(self, msg: str) -> None:
        detail = "the request is not well-formed HTTP, or its headers are too long"
        problem = Refusal("bad_request", detail).problem
        self.transport.write(refused_as_bytes(problem, b"connection: close\r\n"))
        self.transport.close()

    @property
    def _peer(self) -> str:
        return self.client[0] if self.client else ""

    def _watch_head(self) -> None:
        """uvicorn closes an idle connection, but not one that never finishes a request's head."""
        answering = self.cycle is not None and not self.cycle.response_complete
        if answering or self not in self.connections:
            self._stop_watching()
        elif self._head_deadline is None:
            self._head_deadline = self.loop.call_later(SECONDS_TO_SEND, self.transport.close)

    def _stop_watching(self) -> None:
        if self._head_deadline:
            self._head_deadline.cancel()
            self._head_deadline = None


class SocketProtocol(WebSocketsSansIOProtocol):
    """A `FrameWriter`. `docs/performance.md` has what that gains over ASGI.

    Closing a connection waits for its peer to read what is queued, perhaps for ever, so one that
    stalls is cut off instead.
    """

    on_change: Callable[[], None] | None = None
    """Called when there is room to write again, and when the connection is lost."""
    _stall_deadline: asyncio.TimerHandle | None = None

    def has_room(self) -> bool:
        is_open = self.conn.state is State.OPEN and not self.transport.is_closing()
        return is_open and self.writable.is_set()

    def write(self, texts: Iterable[bytes]) -> None:
        for text in texts:
            self.conn.send_text(text)
        self.transport.write(b"".join(self.conn.data_to_send()))

    async def run_asgi(self) -> None:
        extensions: dict[str, Any] = self.scope["extensions"]
        extensions[EXTENSION] = self
        try:
            await super().run_asgi()
        finally:
            # Full collections are rare, so a closed socket must not be left in a cycle.
            del extensions[EXTENSION]
            self.on_change = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._cut_off_after(self.ping_timeout or 0)

    def resume_writing(self) -> None:
        super().resume_writing()
        if not self.transport.is_closing():
            self._cancel_cut_off()
        self._report_change()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._cut_off_after(1)

    def shutdown(self) -> None:
        """uvicorn would send a second Close to a peer that has sent its own, and that raises."""
        if self.transport.is_closing() or self.conn.state in (State.CLOSING, State.CLOSED):
            self.stop_keepalive()
            self.transport.close()
        else:
            super().shutdown()
        self._cut_off_after(1)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_cut_off()
        super().connection_lost(exc)
        self.conn.parser.close()  # It holds its own protocol, in a cycle.
        self._report_change()

    def _report_change(self) -> None:
        if self.on_change:
            self.on_change()

    def _cut_off_after(self, seconds: float) -> None:
        self._cancel_cut_off()
        self._stall_deadline = self.loop.call_later(seconds, self.transport.abort)

    def _cancel_cut_off(self) -> None:
        if self._stall_deadline:
            self._stall_deadline.cancel()
            self._stall_deadline = None
