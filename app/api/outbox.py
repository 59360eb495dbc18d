"""What one socket has to send, in order. A slow reader holds up only its own outbox."""

import asyncio
from collections import deque
from collections.abc import Callable

from starlette.types import Send

from app.games.feeds import Feed
from app.games.following import Following

MAX_UNANSWERED = 100
"""Requests that are in hand, or whose answers are unsent. Past it, the socket is not read."""

Item = str | Feed | Callable[[], str | None]
"""An answer to a request, a feed with news, or a source of the latest of some message."""


class Outbox:
    """News is queued as its feed, not as text. So it takes no room however much comes, and when
    its turn comes, one message covers all of it."""

    following: Following

    def __init__(self, send: Send) -> None:
        self._send = send
        self._items = deque[Item]()
        self._queued: set[Item] = set()
        self._acks: dict[str, list[tuple[int, str]]] = {}
        self._unanswered = 0
        self._sender: asyncio.Future[None] | None = None
        self._progress: asyncio.Future[None] | None = None
        self.closed = False

    async def make_room(self) -> None:
        """Wait until another request may be taken in hand. It must be given one `answer`."""
        await self.settle(MAX_UNANSWERED - 1)
        self._unanswered += 1

    async def settle(self, unanswered: int = 0) -> None:
        """Wait until no more than so many requests lack their answers."""
        while self._unanswered > unanswered and not self.closed:
            if self._progress is None or self._progress.done():
                self._progress = asyncio.get_running_loop().create_future()
            await asyncio.shield(self._progress)

    def answer(self, text: str) -> None:
        self._items.append(text)
        _wake(self._sender)

    def answer_after(self, game_id: str, seq: int, text: str) -> None:
        """Answer once the game's stream on this socket has reached `seq`."""
        feed = self.following.feed(game_id)
        if feed is None or (feed.is_open and feed.seq >= seq):
            self.answer(text)
        else:
            self._acks.setdefault(game_id, []).append((seq, text))

    def release(self, game_id: str) -> None:
        """Queue the answers that no longer have anything to wait for."""
        for seq, text in self._acks.pop(game_id, ()):
            self.answer_after(game_id, seq, text)

    def announce(self, source: Feed | Callable[[], str | None]) -> None:
        if source not in self._queued:
            self._queued.add(source)
            self._items.append(source)
            _wake(self._sender)

    async def run(self) -> None:
        """Send until the connection is gone."""
        try:
            while True:
                while not self._items:
                    self._sender = asyncio.get_running_loop().create_future()
                    await self._sender
                if text := self._text_of(self._items.popleft()):
                    await self._send({"type": "websocket.send", "text": text})
        except (OSError, RuntimeError):  # the two ways in which uvicorn says that it has closed
            pass
        finally:
            self.closed = True
            _wake(self._progress)

    def _text_of(self, item: Item) -> str | None:
        if isinstance(item, str):
            self._unanswered -= 1
            _wake(self._progress)
            return item
        self._queued.discard(item)
        return self._news_of(item) if isinstance(item, Feed) else item()

    def _news_of(self, feed: Feed) -> str | None:
        updates, player = self.following.take(feed), self.following.player
        self.release(feed.game_id)
        if not updates:
            return None
        events = b",".join([update.events_json(player) for update in updates])
        game = updates[-1].game_json(player)
        return (b'{"type":"game","game":%s,"events":[%s]}' % (game, events)).decode()


def _wake(waiter: asyncio.Future[None] | None) -> None:
    if waiter and not waiter.done():
        waiter.set_result(None)
