"""Work that goes on with no caller waiting for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from boardroom.wire.problems import Refusal

T = TypeVar("T")

log = logging.getLogger(__name__)


class Tasks:
    """Keeps tasks alive and logs their faults. Unlike a `TaskGroup`, one fault ends no other."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._done)
        return task

    def repeat(self, work: Callable[[], Awaitable[object]], seconds: float) -> None:
        """Run `work` for ever, with a pause before each round."""

        async def rounds() -> None:
            while True:
                await asyncio.sleep(seconds)
                try:
                    await work()
                except Exception as error:
                    log_fault(error)

        self.spawn(rounds())

    async def wait(self, seconds: float) -> None:
        """Wait for the tasks now running, but no longer than this."""
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_fault(error)


def resolve(future: asyncio.Future[T], outcome: T | Exception) -> None:
    """If no one waits for it any longer, a fault is logged instead."""
    if not isinstance(outcome, Exception):
        if not future.done():
            future.set_result(outcome)
    elif future.done():
        log_fault(outcome)
    else:
        future.set_exception(outcome)


def log_fault(error: BaseException) -> None:
    # A refusal is no fault: the database is away, or the game has moved on. Timers try again.
    if not isinstance(error, Refusal):
        log.error("background work failed", exc_info=error)
