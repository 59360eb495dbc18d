"""The record of who used an operator's powers. It holds ids, so deletion has nothing to erase."""

from typing import Any

from app.db.database import Row
from app.http.paging import check_cursor, page_of
from app.moderation.store.log import LogStore
from app.players.store.acts import Act
from app.runtime.clock import as_datetime
from app.runtime.ids import ID
from boardroom.wire.moderation import LogEntry, LogPage


class AdminLog:
    def __init__(self, store: LogStore) -> None:
        self._store = store

    async def add(self, reading: Act) -> None:
        """For an act that changes nothing. Call it just before showing what was read."""
        await self._store.add(reading)

    async def page(self, cursor: str | None, limit: int) -> LogPage:
        check_cursor(cursor, ID)
        rows = await self._store.newest(cursor, limit + 1)
        return LogPage(*page_of(list(map(_entry, rows)), limit, lambda entry: entry.id))


def _entry(row: Row) -> LogEntry:
    fields: dict[str, Any] = row._asdict() | {"at": as_datetime(row.at)}
    return LogEntry(**fields)
