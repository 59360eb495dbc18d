"""Moving a game's changes into its archive."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row, any_row
from app.db.schema.games import OPEN, archives, changes, games
from app.db.schema.jobs import jobs
from app.games.store.changes import NO_EVENTS
from app.games.store.rows import ARCHIVE, ChangeRow

_LANE = "jobs"
_IS_DUE = sa.and_(games.c.status.not_in(OPEN), ~any_row(archives.c.game_id == games.c.id))
_MOST_CHANGES = 2000
"""An archive is unpacked whole to read any of it, so endless chat must not make it grow."""


class ArchiveStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def survey(self, after: str, most: int) -> Sequence[Row]:
        """The next games by `id`, each with whether it `is_due` to be archived."""
        query = sa.select(games.c.id, _IS_DUE.label("is_due"))
        query = query.where(games.c.id > after).order_by(games.c.id)
        return await self._database.rows(query.limit(most), _LANE)

    async def unarchived(self, game_id: str) -> list[ChangeRow]:
        """The changes to archive. Nothing, if the game is open, is archived already, or is gone."""
        query = sa.select(changes).join(games, games.c.id == changes.c.game_id)
        query = query.where(games.c.id == game_id, _IS_DUE).order_by(changes.c.seq)
        query = query.limit(_MOST_CHANGES)
        return list(map(ChangeRow._make, await self._database.rows(query, _LANE)))

    async def replace(self, game_id: str, upto: int, data: bytes) -> bool:
        """Put an archive in the place of the changes up to a `seq`, unless there is one by now."""

        async def work(connection: AsyncConnection) -> bool:
            game = (
                sa.select(games.c.id).where(games.c.id == game_id).with_for_update(key_share=True)
            )
            insert = self._database.insert_if_new(archives).values(game_id=game_id, data=data)
            if not (
                await connection.scalar(game)
                and await connection.scalar(insert.returning(archives.c.game_id))
            ):
                return False
            its = changes.c.game_id == game_id
            await connection.execute(changes.delete().where(its, changes.c.seq < upto))
            last = changes.update().where(its, changes.c.seq == upto)
            await connection.execute(last.values(move=None, events=NO_EVENTS))
            job = (jobs.c.kind == ARCHIVE, jobs.c.key == game_id)  # A command may have come first.
            await connection.execute(jobs.delete().where(*job))
            return True

        return await self._database.transact(work, _LANE)
