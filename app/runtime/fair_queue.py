"""Sharing a few slots among many callers."""

import asyncio
import math
import time
from collections import OrderedDict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.runtime.tasks import resolve

_LONGEST_HOLD_COUNTED = 1.0
"""Caps each hold in the running mean, so that one stall does not make us refuse later work."""


class Busy(Exception):
    """No slot came free in time, or none was going to."""


class FairQueue:
    """A semaphore whose waiters take turns by key, so that a key with many delays only itself."""

    def __init__(self, slots: int, timeout: float, *, refuse_above: float = math.inf) -> None:
        """A waiter gives up after `timeout` seconds, or at once if it expects to wait longer
        than `refuse_above`."""
        self.slots = slots
        self._timeout, self._refuse_above = timeout, refuse_above
        self._held = self._waiting = 0
        self._mean_hold = 0.0
        self._queues = OrderedDict[str, deque[asyncio.Future[bool]]]()

    @asynccontextmanager
    async def turn(self, key: str) -> AsyncIterator[None]:
        since = await self.enter(key)
        try:
            yield
        finally:
            self.leave(since)

    async def enter(self, key: str) -> float:
        """Take a slot, or raise `Busy`. Give what it returns to `leave`."""
        if self._held < self.slots and not self._waiting:
            self._held += 1
        elif self.would_refuse(key) or not await self._wait(key):
            raise Busy
        return time.monotonic()

    def leave(self, since: float) -> None:
        hold = min(time.monotonic() - since, _LONGEST_HOLD_COUNTED)
        self._mean_hold += (hold - self._mean_hold) / 16
        self._held -= 1
        self._let_in()

    def resize(self, slots: int) -> None:
        self.slots = slots
        self._let_in()

    def would_refuse(self, key: str) -> bool:
        """Whether one more of this key's would be refused at once."""
        # Keys take turns, so each other key is served at most once for each waiter of this one.
        rounds = len(self._queues.get(key, ())) + 1
        ahead = min(self._waiting, rounds * len(self._queues))
        return ahead // self.slots * self._mean_hold > self._refuse_above

    async def _wait(self, key: str) -> bool:
        loop = asyncio.get_running_loop()
        waiter: asyncio.Future[bool] = loop.create_future()
        self._queues.setdefault(key, deque()).append(waiter)
        self._waiting += 1
        timer = loop.call_later(self._timeout, self._withdraw, key, waiter)
        try:
            return await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled() and waiter.result():
                self.leave(time.monotonic())
            self._withdraw(key, waiter)
            raise
        finally:
            timer.cancel()

    def _withdraw(self, key: str, waiter: asyncio.Future[bool]) -> None:
        if waiter in (queue := self._queues.get(key, deque())):
            queue.remove(waiter)
            self._waiting -= 1
            if not queue:
                del self._queues[key]
        resolve(waiter, False)

    def _let_in(self) -> None:
        while self._waiting and self._held < self.slots:
            key, queue = self._queues.popitem(last=False)
            waiter = queue.popleft()
            self._waiting -= 1
            if queue:
                self._queues[key] = queue
            if not waiter.done():
                self._held += 1
                waiter.set_result(True)
