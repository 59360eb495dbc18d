"""Noting when guests were last seen, so that pruning spares them. It costs a request no query."""

from cachetools import TTLCache

from app.players.store import PlayerStore

SAVE_SECONDS = 2
_HOUR = 60 * 60
_AT_A_TIME = 500


class Visits:
    def __init__(self, store: PlayerStore) -> None:
        self._store = store
        self._saved: TTLCache[str, None] = TTLCache(100_000, _HOUR)
        self._unsaved: set[str] = set()

    def note(self, guest: str) -> None:
        if guest not in self._saved:
            self._unsaved.add(guest)

    async def save(self) -> None:
        while guests := sorted(self._unsaved)[:_AT_A_TIME]:
            await self._store.record_visits(guests)
            self._saved.update(dict.fromkeys(guests))
            self._unsaved.difference_update(guests)
