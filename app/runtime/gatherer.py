"""Letting many callers share one query, as the writer lets many share one commit."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from app.runtime.batcher import Batcher
from app.runtime.tasks import Tasks, resolve

K = TypeVar("K")
V = TypeVar("V")

_MOST_AT_ONCE = 100


class Gatherer(Generic[K, V]):
    """One fetch runs at a time, for all who asked while the last one ran. So an answer always comes
    from a fetch that began after it was asked for, and no one waits when it is idle."""

    def __init__(self, fetch: Callable[[list[K]], Awaitable[list[V]]], tasks: Tasks) -> None:
        """`fetch` gives an answer for each question, in order."""
        self._fetch = fetch
        self._waiting = Batcher(self._answer, _MOST_AT_ONCE, tasks)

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
