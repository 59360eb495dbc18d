"""Who has blocked whom."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import blocks, players
from app.runtime.clock import now


class BlockStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, player_id: str, blocked_id: str, most: int) -> bool:
        """False if the player has blocked `most` others already."""
        others = (blocks.c.player_id == player_id, blocks.c.blocked_id != blocked_id)
        count = sa.select(sa.func.count()).select_from(blocks).where(*others)
        block = {"player_id": player_id, "blocked_id": blocked_id, "at": now()}

        async def work(connection: AsyncConnection) -> bool:
            if (await connection.execute(count)).scalar_one() >= most:
                return False
            await connection.execute(self._database.insert_if_new(blocks), block)
            return True

        return await self._database.transact(work)

    async def remove(self, player_id: str, blocked_id: str) -> None:
        pair = (blocks.c.player_id == player_id, blocks.c.blocked_id == blocked_id)
        await self._database.transact(
            lambda connection: connection.execute(blocks.delete().where(*pair))
        )

    async def blocked_by(self, player_id: str) -> Sequence[Row]:
        query = sa.select(players.c.id, players.c.name, players.c.kind).join(
            blocks, blocks.c.blocked_id == players.c.id
        )
        latest = query.where(blocks.c.player_id == player_id).order_by(blocks.c.at.desc())
        return await self._database.rows(latest)
