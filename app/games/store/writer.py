"""The writer, which commits plain changes many at a time, and any other by itself."""

from collections.abc import Sequence
from functools import partial
from typing import NoReturn, TypeAlias

from app.db.database import Database, Unavailable
from app.db.faults import Fault
from app.games.store.batch import commit_batch
from app.games.store.rows import Commit, OrdersCommit
from app.games.store.transaction import commit_orders, commit_started, commit_with_effects
from app.runtime import metrics
from boardroom.wire.problems import Refusal

MAX_BATCH = 128
"""Keeps a batch's notice well under the 8,000 bytes that Postgres allows."""

Stored: TypeAlias = bool | Exception | None
"""True if a change is stored, False if another writer got to its game first, and None if the game
is locked. After `Unavailable` it is unknown: the change may even be stored later."""


class Writer:
    """Callers must not have two commits for one game in flight."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def commit(self, commit: Commit) -> bool:
        """For a change that has effects. False if another writer got to the game first."""
        assert commit.effects
        work = partial(commit_with_effects, self._database, commit=commit, effects=commit.effects)
        metrics.batch_size.observe(1)
        with metrics.commit_seconds.time():
            return await self._database.transact(work)

    async def commit_orders(self, commit: OrdersCommit) -> bool:
        return await self._database.transact(partial(commit_orders, commit=commit))

    async def commit_together(self, commits: Sequence[Commit]) -> list[Stored]:
        """For up to `MAX_BATCH` plain changes. Says what became of each."""
        if not commits:
            return []
        metrics.batch_size.observe(len(commits))
        try:
            with metrics.commit_seconds.time():
                found = await commit_batch(self._database, commits)
        except Refusal:
            return [Unavailable() for _ in commits]
        except Exception as error:
            if len(commits) == 1:
                return [error]
            # One bad change must not fail its neighbours.
            return [(await self.commit_together([commit]))[0] for commit in commits]
        return [found.get(commit.change.game_id) for commit in commits]

    def give_up_on_lock(self) -> NoReturn:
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
