"""The record of who used an operator's powers. It holds ids, so deletion has nothing to erase."""

from typing import Any

from app.db.database import Row
from app.http.paging import check_cursor, page_of
from app.moderation.ids import ID, new_id
from app.moderation.store.log import LogStore
from app.players.auth import Admin
from app.runtime.clock import as_datetime, now
from boardroom.wire.moderation import LogEntry, LogPage


class AdminLog:
    def __init__(self, store: LogStore) -> None:
        self._store = store

    async def add(self, admin: Admin, act: str, target: str | None) -> None:
        """Call it once an act has passed its checks and before it is done, so none is missed."""
        await self._store.add(
            id=new_id(), at=now(), role=admin.role, actor=admin.id, act=act, target=target
        )

    async def page(self, cursor: str | None, limit: int) -> LogPage:
        check_cursor(cursor, ID)
        rows = await self._store.newest(cursor, limit + 1)
        return LogPage(*page_of(list(map(_entry, rows)), limit, lambda entry: entry.id))


def _entry(row: Row) -> LogEntry:
    fields: dict[str, Any] = row._asdict() | {"at": as_datetime(row.at)}
    return LogEntry(**fields)
