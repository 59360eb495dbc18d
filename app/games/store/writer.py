"""The writer, which commits in one transaction all that queued while the last one ran."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from app.db.database import Database, Unavailable
from app.db.faults import Fault
from app.games.store.batch import commit_batch
from app.games.store.rows import Commit
from app.games.store.transaction import commit_started, commit_with_effects
from app.runtime import metrics
from app.runtime.batcher import Batcher
from app.runtime.tasks import Tasks, resolve
from boardroom.wire.problems import Refusal

MAX_BATCH = 128
"""Keeps a batch's notice well under the 8,000 bytes that Postgres allows."""

_PAUSES_FOR_A_LOCK = (0.002, 0.005, 0.01, 0.02, 0.05, *[0.1] * 24)
"""Seconds between tries at a game that is locked. It is usually free again at once."""


class _Queued(NamedTuple):
    commit: Commit
    stored: asyncio.Future[bool | None]
    """None if its game was locked."""


class Writer:
    """Callers must not have two commits for one game in flight."""

    def __init__(self, database: Database, tasks: Tasks) -> None:
        self._database = database
        self._queue = Batcher(self._write, MAX_BATCH, tasks)

    async def commit(self, commit: Commit) -> bool:
        """True if the change is stored; False if another writer got to the game first.

        After `Unavailable` it is unknown: the change may even be stored later.
        """
        if effects := commit.effects:
            work = partial(commit_with_effects, self._database, commit=commit, effects=effects)
            metrics.batch_size.observe(1)
            with metrics.commit_seconds.time():
                return await self._database.transact(work)
        for pause in _PAUSES_FOR_A_LOCK:
            if (stored := await self._enqueue(commit)) is not None:
                return stored
            await asyncio.sleep(pause)
        self._database.condition.failed(Fault.CONTENDED)
        raise Unavailable("this game is held by another server; try again shortly")

    async def commit_started(self, commits: Sequence[Commit]) -> set[str]:
        """Gives the ids of the games that were stored. The others existed already."""
        work = partial(commit_started, self._database, commits=commits)
        return await self._database.transact(work, "jobs")

    async def make_durable(self) -> None:
        await self._database.make_durable()

    async def check(self) -> None:
        """Have a connection ready for the next move, or raise `Unavailable`."""
        if self._database.own and not self._database.own.is_open:
            await commit_batch(self._database, [])

    def _enqueue(self, commit: Commit) -> asyncio.Future[bool | None]:
        stored = asyncio.get_running_loop().create_future()
        self._queue.add(_Queued(commit, stored))
        return stored

    async def _write(self, batch: list[_Queued]) -> None:
        metrics.batch_size.observe(len(batch))
        try:
            with metrics.commit_seconds.time():
                found = await commit_batch(self._database, [commit for commit, _ in batch])
        except Refusal:
            for _, stored in batch + self._queue.take_waiting():
                resolve(stored, Unavailable())
        except Exception as error:
            if len(batch) == 1:
                resolve(batch[0].stored, error)
                return
            for queued in batch:  # One bad change must not fail its neighbours.
                await self._write([queued])
        else:
            for commit, stored in batch:
                resolve(stored, found.get(commit.change.game_id))
