"""What each socket has to send, in order. A slow reader holds up only its own queue."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from app.games.live.feed import Feed
from app.games.live.subscriptions import Subscriptions

EXTENSION = "boardroom.frame_writer"
"""The key of a socket's `FrameWriter`, among the `extensions` of its ASGI scope."""


class FrameWriter(Protocol):
    """Writes to a socket without waiting. ASGI would need a task, and a write for each message."""

    on_change: Callable[[], None] | None
    """Called when there is room to write again, and when the connection is lost."""
    disconnected: bool

    def has_room(self) -> bool: ...

    def write(self, texts: Iterable[bytes]) -> None:
        """Send text frames, in one write."""


_SOCKETS_AT_ONCE = 128
"""Bounds the text that is held between its encoding and its writing."""


class Flusher:
    """Sends for all the queues that have something. It encodes for many before it writes to any,
    since each write leaves the processor's caches cold. `docs/performance.md` has the gain."""

    def __init__(self) -> None:
        self._due: list[SendQueue] = []

    def send_soon(self, queue: "SendQueue") -> None:
        """Wait two turns of the event loop, so that a move's ack joins the write of its news."""
        if not self._due:
            loop = asyncio.get_running_loop()
            loop.call_soon(loop.call_soon, self._send)
        self._due.append(queue)

    def _send(self) -> None:
        due, self._due = self._due, []
        for first in range(0, len(due), _SOCKETS_AT_ONCE):
            encoded = [(queue, queue.encode()) for queue in due[first : first + _SOCKETS_AT_ONCE]]
            for queue, messages in encoded:
                queue.write(messages)


MAX_UNANSWERED = 100
"""Requests whose answers have not been sent. With so many, no more of the socket is read."""

_BYTES_IN_A_WRITE = 64 * 1024

Source = Feed | Callable[[], bytes | None]
"""A feed with news, or a function that gives the latest of some message."""


class SendQueue:
    """News is queued as its feed, not as text. So it takes no room however much comes, and when
    its turn comes, one message covers all of it."""

    subscriptions: Subscriptions

    def __init__(
        self, writer: FrameWriter, flusher: Flusher, failed: Callable[[Exception], None]
    ) -> None:
        self._writer, self._flusher, self._failed = writer, flusher, failed
        self._loop = asyncio.get_running_loop()
        self._items = deque[bytes | Source]()
        self._queued: set[Source] = set()
        self._acks: dict[str, list[tuple[int, bytes]]] = {}
        self._unanswered = 0
        self._progress: asyncio.Future[None] | None = None
        self._due = False
        self.closed = False
        writer.on_change = self._send_soon

    async def make_room(self) -> None:
        """Wait until another request may be started. It must then be given one `answer`."""
        await self.settle(MAX_UNANSWERED - 1)
        self._unanswered += 1

    async def settle(self, unanswered: int = 0) -> None:
        """Wait until no more than so many requests lack their answers."""
        while self._unanswered > unanswered and not self.closed:
            self._progress = self._progress or self._loop.create_future()
            await asyncio.shield(self._progress)

    def answer(self, message: bytes) -> None:
        self._items.append(message)
        self._send_soon()

    def answer_after(self, game_id: str, seq: int, message: bytes) -> None:
        """Answer once the game's stream on this socket has reached `seq`, if all is streamed."""
        feed = self.subscriptions.feed(game_id)
        if feed is None or self.subscriptions.only_turns or (feed.is_open and feed.seq >= seq):
            self.answer(message)
        else:
            self._acks.setdefault(game_id, []).append((seq, message))

    def release(self, game_id: str) -> None:
        """Queue the answers that no longer have anything to wait for."""
        for seq, message in self._acks.pop(game_id, ()):
            self.answer_after(game_id, seq, message)

    def announce(self, source: Source) -> None:
        if source not in self._queued and not self.closed:
            self._queued.add(source)
            self._items.append(source)
            self._send_soon()

    def close(self) -> None:
        """Also drop the reference to the session, so that both are freed without a collection."""
        self.closed, self._failed = True, lambda _: None
        self._items.clear()
        self._queued.clear()
        self._report_progress()

    def encode(self) -> list[bytes]:
        """The next messages, which must be given to `write` before anything else is sent."""
        try:
            return self._next_messages() if not self.closed and self._writer.has_room() else []
        except Exception as error:
            self._failed(error)
            return []

    def write(self, messages: list[bytes]) -> None:
        """Send these, and any more that there is room for."""
        try:
            if messages:
                self._writer.write(messages)
            while self._items and not self.closed and self._writer.has_room():
                self._writer.write(self._next_messages())
            if self._writer.disconnected:
                self.close()
        except Exception as error:
            self._failed(error)
        self._due = False
        self._report_progress()

    def _send_soon(self) -> None:
        if not self._due:
            self._due = True
            self._flusher.send_soon(self)

    def _next_messages(self) -> list[bytes]:
        messages, size = [], 0
        message: bytes | None
        while self._items and size < _BYTES_IN_A_WRITE:
            if isinstance(item := self._items.popleft(), bytes):
                self._unanswered -= 1
                message = item
            else:
                self._queued.discard(item)
                message = self._news_of(item) if isinstance(item, Feed) else item()
            if message:
                messages.append(message)
                size += len(message)
        return messages

    def _news_of(self, feed: Feed) -> bytes | None:
        updates = self.subscriptions.take(feed)
        self.release(feed.game_id)
        return updates.pop().message(self.subscriptions.player, updates) if updates else None

    def _report_progress(self) -> None:
        if self._progress:
            self._progress.set_result(None)
            self._progress = None
