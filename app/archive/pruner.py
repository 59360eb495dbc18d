"""Deleting what an operator no longer wants, a little at a time, beside live play."""

from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from app.archive.store.pruning import PruneStore
from app.runtime.clock import Millis

_BATCH = 50


class Step(NamedTuple):
    what: str
    """`games`, `tournaments` or `guests`."""
    seen: int
    deleted: int


class Pruner:
    def __init__(self, store: PruneStore) -> None:
        self._store = store

    async def prune(
        self, before: Millis, *, dry_run: bool, results: bool = False
    ) -> AsyncIterator[Step]:
        """Games that are over and last changed before a time; then tournaments that were cancelled
        by then, and with `results` finished ones too; then guests with no game left, who have not
        been seen since. Each step is whole in itself, so it may be stopped at any moment."""
        store = self._store
        old_tournaments = partial(store.old_tournaments, finished=results)
        for what, find, delete in (
            ("games", store.old_games, store.delete_games),
            ("tournaments", old_tournaments, store.delete_tournaments),
            ("guests", store.idle_guests, store.delete_guests),
        ):
            after = ""
            while (batch := await find(before, after, _BATCH)).seen:
                after, count = batch.seen[-1], len(batch.chosen)
                if count and not dry_run:
                    count = await delete(batch.chosen, before)
                yield Step(what, len(batch.seen), count)
        if not dry_run:
            await store.wipe_erased()

    async def size(self) -> int:
        """The games, tournaments and players that `prune` will look at."""
        return await self._store.count()
