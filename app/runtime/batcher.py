"""Doing many callers' work in one query. Most of a query's cost is the same for one row as for
twenty, so a busy server does more with each second of CPU time than an idle one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from app.runtime.tasks import Tasks, resolve

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")

_LONGEST_WAIT_SECONDS = 0.04
_WORTH_WAITING_FOR = 3
"""The smallest batch that shows the queue to be busy."""


class Batcher(Generic[T]):
    """Works through a queue, one batch at a time. A batch is what queued while the last one ran.

    After a large batch it waits a moment for as many to queue again; `docs/performance.md` has the
    gain. A queue that is not busy never waits.
    """

    def __init__(self, work: Callable[[list[T]], Awaitable[None]], most: int, tasks: Tasks) -> None:
        self._work, self._most, self._tasks = work, most, tasks
        self._queue: list[T] = []
        self._is_idle = True
        self._expected = 0
        self._is_full = asyncio.Event()

    def add(self, item: T) -> None:
        self._queue.append(item)
        if len(self._queue) >= self._expected:
            self._is_full.set()
        if self._is_idle:
            self._is_idle = False
            self._tasks.spawn(self._drain())

    def take_waiting(self) -> list[T]:
        """Empty the queue after a failed batch, so that its callers can fail now rather than each
        wait for a timeout."""
        waiting, self._queue = self._queue, []
        return waiting

    async def _drain(self) -> None:
        try:
            while batch := self._queue[: self._most]:
                del self._queue[: self._most]
                await self._work(batch)
                await self._wait_for_more(len(batch))
        finally:
            self._is_idle = True

    async def _wait_for_more(self, last_batch: int) -> None:
        self._expected = max(last_batch, (self._expected + last_batch) // 2)
        if self._expected >= _WORTH_WAITING_FOR and len(self._queue) < self._expected:
            self._is_full.clear()
            timer = asyncio.get_running_loop().call_later(_LONGEST_WAIT_SECONDS, self._is_full.set)
            await self._is_full.wait()
            timer.cancel()


class BatchLoader(Generic[K, V]):
    """Answers many callers with one fetch, which always begins after they have asked."""

    def __init__(self, fetch: Callable[[list[K]], Awaitable[list[V]]], tasks: Tasks) -> None:
        """`fetch` gives an answer for each question, in order."""
        self._fetch = fetch
        self._waiting = Batcher(self._answer, 100, tasks)

    def ask(self, question: K) -> asyncio.Future[V]:
        answer: asyncio.Future[V] = asyncio.get_running_loop().create_future()
        self._waiting.add((question, answer))
        return answer

    async def _answer(self, batch: list[tuple[K, asyncio.Future[V]]]) -> None:
        try:
            found = await self._fetch([question for question, _ in batch])
        except Exception as error:
            for _, answer in batch + self._waiting.take_waiting():
                resolve(answer, error)
            return
        for (_, answer), value in zip(batch, found, strict=True):
            resolve(answer, value)
