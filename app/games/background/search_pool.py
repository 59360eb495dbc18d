"""The processes in which house bots search. In a thread, a search would slow every other game."""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Literal, TypeAlias

from app.runtime.fair_queue import Busy, FairQueue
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
        self._queue = FairQueue(workers, _BUDGETS_IN_THE_QUEUE * seconds)
        self._pool: ProcessPoolExecutor | None = None
        self.longest = (_BUDGETS_IN_THE_QUEUE + 1) * seconds + _GRACE_SECONDS
        """The most seconds that `move` takes."""

    async def move(self, search: Search, known: Knowledge, owner: str) -> Move | Failure:
        """The move that a search finds, or why none can be had in time. Owners take turns."""
        try:
            since = await self._queue.enter(owner)
        except Busy:
            return "busy"
        searching = asyncio.create_task(self._run(search, known))
        # A late search is not cancelled: its process stays taken until it really is free.
        searching.add_done_callback(lambda _: self._queue.leave(since))
        await asyncio.wait([searching], timeout=self._seconds + _GRACE_SECONDS)
        return searching.result() if searching.done() else "late"

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False, cancel_futures=True)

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
