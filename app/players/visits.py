"""Noting who has been seen, in memory, and saving that in batches, so it costs a request no query.

A guest's last visit keeps them from being pruned, and a token's last use is shown to its owner.
"""

from collections.abc import Awaitable, Callable

from cachetools import TTLCache

from app.players.store import PlayerStore

SAVE_SECONDS = 2
_AT_A_TIME = 500


class Visits:
    def __init__(self, store: PlayerStore) -> None:
        self._guests = _Seen(store.record_visits, seconds=60 * 60)
        self._tokens = _Seen(store.record_uses, seconds=5 * 60)

    def note(self, token_hash: str, guest: str | None) -> None:
        self._tokens.note(token_hash)
        if guest:
            self._guests.note(guest)

    async def save(self) -> None:
        await self._guests.save()
        await self._tokens.save()


class _Seen:
    """Each id is saved at most once in so many seconds."""

    def __init__(self, record: Callable[[list[str]], Awaitable[None]], seconds: int) -> None:
        self._record = record
        self._saved: TTLCache[str, None] = TTLCache(100_000, seconds)
        self._unsaved: set[str] = set()

    def note(self, id: str) -> None:
        if id not in self._saved:
            self._unsaved.add(id)

    async def save(self) -> None:
        while ids := sorted(self._unsaved)[:_AT_A_TIME]:
            await self._record(ids)
            self._saved.update(dict.fromkeys(ids))
            self._unsaved.difference_update(ids)
