"""Working through a queue in batches, one at a time."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from app.runtime.pace import Pace
from app.runtime.tasks import Tasks

T = TypeVar("T")


class Batcher(Generic[T]):
    """A batch is what queued while the last one ran, so nothing waits when it is idle."""

    def __init__(self, work: Callable[[list[T]], Awaitable[None]], most: int, tasks: Tasks) -> None:
        self._work, self._most, self._tasks = work, most, tasks
        self._queue: list[T] = []
        self._pace = Pace()
        self._is_idle = True

    def add(self, item: T) -> None:
        self._queue.append(item)
        self._pace.queued(len(self._queue))
        if self._is_idle:
            self._is_idle = False
            self._tasks.spawn(self._drain())

    def take_waiting(self) -> list[T]:
        """For when a batch fails: these have waited nearly as long, and would meet the same."""
        waiting, self._queue = self._queue, []
        return waiting

    async def _drain(self) -> None:
        try:
            while batch := self._queue[: self._most]:
                del self._queue[: self._most]
                await self._work(batch)
                await self._pace.after(len(batch), len(self._queue))
        finally:
            self._is_idle = True
