"""The processes in which house bots search. In a thread, a search would slow every other game."""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Literal, TypeAlias

from app.runtime import metrics
from app.runtime.subprocesses import work_in_the_background
from engine import Knowledge, Move

Search: TypeAlias = Callable[[Knowledge, float], Move]
Failure: TypeAlias = Literal["busy", "late", "died", "failed"]

log = logging.getLogger(__name__)

_BUDGETS_IN_THE_QUEUE = 4
_GRACE_SECONDS = 3
"""Beyond the budget. A process that has only just started needs most of it."""


class SearchPool:
    """The processes start when they are first needed, and again after one dies."""

    def __init__(self, workers: int, seconds: float) -> None:
        self._workers, self._seconds = workers, seconds
        self._free = asyncio.Semaphore(workers)
        self._pool: ProcessPoolExecutor | None = None
        self.longest = (_BUDGETS_IN_THE_QUEUE + 1) * seconds + _GRACE_SECONDS
        """The most seconds that `move` takes."""

    async def move(self, search: Search, known: Knowledge) -> Move | None:
        """The move that a search finds, or None if none can be had in time."""
        found = await self._try(search, known)
        metrics.searches.labels(found if isinstance(found, str) else "done").inc()
        return None if isinstance(found, str) else found

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False, cancel_futures=True)

    async def _try(self, search: Search, known: Knowledge) -> Move | Failure:
        try:
            async with asyncio.timeout(_BUDGETS_IN_THE_QUEUE * self._seconds):
                await self._free.acquire()
        except TimeoutError:
            return "busy"
        searching = asyncio.create_task(self._run(search, known))
        # A late search is not cancelled: its process stays taken until it really is free.
        searching.add_done_callback(lambda _: self._free.release())
        await asyncio.wait([searching], timeout=self._seconds + _GRACE_SECONDS)
        return searching.result() if searching.done() else "late"

    async def _run(self, search: Search, known: Knowledge) -> Move | Failure:
        pool = None
        try:
            spawner = multiprocessing.get_context("spawn")
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._workers, spawner, work_in_the_background
            )
            move = await asyncio.wrap_future(pool.submit(search, known, self._seconds))
        except (BrokenExecutor, OSError):
            if pool is self._pool:
                log.warning("a search process died, or could not be started")
                self.close()
            return "died"
        except Exception:
            log.exception("a search failed")
            return "failed"
        return move if move in known.legal_moves else "failed"
