"""Compacting games that are over."""

import asyncio
from collections.abc import AsyncIterator

from pydantic_core import from_json

from app.archive.store.archives import ArchiveStore
from app.games.store.packing import pack, unpack
from app.games.store.rows import ChangeRow
from app.runtime.damage import Damaged, reading

_PAGE = 500


class Archiver:
    def __init__(self, store: ArchiveStore) -> None:
        self._store = store

    async def archive(self, game_id: str) -> bool:
        """False if the game is not over, is archived already, does not exist or is damaged."""
        if not (rows := await self._store.unarchived(game_id)):
            return False
        try:
            with reading("game", game_id):
                data = await asyncio.to_thread(_pack_and_check, rows)
        except Damaged:
            return False
        return await self._store.replace(game_id, rows[-1].seq, data)

    async def unarchived(self) -> AsyncIterator[str]:
        after = ""
        while page := await self._store.survey(after, _PAGE):
            after = page[-1].id
            for game in page:
                if game.is_due:
                    yield game.id


def _pack_and_check(rows: list[ChangeRow]) -> bytes:
    """A damaged row stays where it is, so that it can still be mended by hand."""
    for row in rows:
        from_json(row.snapshot)
        from_json(row.events)
    if unpack(rows[0].game_id, data := pack(rows)) != rows:
        raise ValueError("a game would not come back from its archive as it is")
    return data
