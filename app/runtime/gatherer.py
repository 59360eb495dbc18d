"""Letting many callers share one query, as the writer lets many share one commit."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from app.runtime.pace import Pace
from app.runtime.tasks import Tasks

K = TypeVar("K")
V = TypeVar("V")

_MOST_AT_ONCE = 100


class Gatherer(Generic[K, V]):
    """One fetch runs at a time, for all who asked while the last one ran. So an answer always comes
    from a fetch that began after it was asked for, and no one waits when it is idle."""

    def __init__(self, fetch: Callable[[list[K]], Awaitable[list[V]]], tasks: Tasks) -> None:
        """`fetch` gives an answer for each question, in order."""
        self._fetch, self._tasks = fetch, tasks
        self._waiting: list[tuple[K, asyncio.Future[V]]] = []
        self._fetching = False
        self._pace = Pace()

    def ask(self, question: K) -> asyncio.Future[V]:
        answer: asyncio.Future[V] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        self._pace.queued(len(self._waiting))
        if not self._fetching:
            self._fetching = True
            self._tasks.spawn(self._work_through())
        return answer

    async def _work_through(self) -> None:
        try:
            while batch := self._waiting[:_MOST_AT_ONCE]:
                del self._waiting[:_MOST_AT_ONCE]
                await self._answer(batch)
                await self._pace.after(len(batch), len(self._waiting))
        finally:
            self._fetching = False

    async def _answer(self, batch: list[tuple[K, asyncio.Future[V]]]) -> None:
        try:
            found = await self._fetch([question for question, _ in batch])
        except Exception as error:
            # Those who asked meanwhile have waited nearly as long, and would meet the same.
            failed, self._waiting = batch + self._waiting, []
            for _, answer in failed:
                if not answer.done():
                    answer.set_exception(error)
            return
        for (_, answer), value in zip(batch, found, strict=True):
            if not answer.done():
                answer.set_result(value)
