"""The processes in which house bots search. In a thread, a search would slow every other game.

When no search needs a process, it does other work, such as analysis.
"""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from app.runtime.fair_queue import Busy, FairQueue
from app.runtime.subprocesses import work_in_the_background
from engine import Knowledge, Move

T = TypeVar("T")
Search: TypeAlias = Callable[[Knowledge, float], Move]
Failure: TypeAlias = Literal["busy", "late", "died", "failed"]

log = logging.getLogger(__name__)

_BUDGETS_IN_THE_QUEUE = 4
_GRACE_SECONDS = 3
"""Beyond the budget. A process that has only just started needs most of it."""
_SECONDS_BETWEEN_LOOKS = 0.05
_LONGEST_SPARE_SECONDS = 120


class SearchPool:
    """The processes start when they are first needed, and again after one dies."""

    def __init__(self, workers: int, seconds: float) -> None:
        self._workers, self._seconds = workers, seconds
        self._queue = FairQueue(workers, _BUDGETS_IN_THE_QUEUE * seconds)
        self._pool: ProcessPoolExecutor | None = None
        self._wanted = 0
        """Pieces of work that have a process, or are waiting for one."""
        self.longest = (_BUDGETS_IN_THE_QUEUE + 1) * seconds + _GRACE_SECONDS
        """The most seconds that `move` takes."""

    async def move(self, search: Search, known: Knowledge, owner: str) -> Move | Failure:
        """The move that a search finds, or why none can be had in time. Owners take turns."""
        try:
            searching = await self._start(partial(search, known, self._seconds), owner)
        except Busy:
            return "busy"
        await asyncio.wait([searching], timeout=self._seconds + _GRACE_SECONDS)
        if not searching.done():
            return "late"
        found = searching.result()
        return found if isinstance(found, str) or found in known.legal_moves else "failed"

    async def in_spare_time(self, work: Callable[[], T]) -> T | Failure:
        """Wait for a process that no search wants. Keep the work short: one may come meanwhile."""
        while self._wanted >= self._workers:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        working = await self._start(work, "")
        await asyncio.wait([working], timeout=_LONGEST_SPARE_SECONDS)
        return working.result() if working.done() else "late"

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False, cancel_futures=True)

    async def _start(self, work: Callable[[], T], owner: str) -> asyncio.Task[T | Failure]:
        self._wanted += 1
        try:
            since = await self._queue.enter(owner)
        except BaseException:
            self._wanted -= 1
            raise

        def leave(_: object) -> None:
            self._wanted -= 1
            self._queue.leave(since)

        working = asyncio.create_task(self._run(work))
        # Late work is not cancelled: its process stays taken until it really is free.
        working.add_done_callback(leave)
        return working

    async def _run(self, work: Callable[[], T]) -> T | Failure:
        pool = None
        try:
            spawner = multiprocessing.get_context("spawn")
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._workers, spawner, work_in_the_background
            )
            return await asyncio.wrap_future(pool.submit(work))
        except (BrokenExecutor, OSError):
            if pool is self._pool:
                log.warning("a search process died, or could not be started")
                self.close()
            return "died"
        except Exception:
            log.exception("a search failed")
            return "failed"
