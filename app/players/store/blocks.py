"""Who has blocked whom."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import blocks, players
from app.runtime.clock import now
from boardroom.wire.problems import Refusal


class BlockStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, player_id: str, blocked_id: str, most: int) -> None:
        """Both players are locked. So an invitation, a seat or a line of chat that races this
        either comes before it or finds it, and so does the deletion of either player."""
        pair = sa.select(players.c.standing).where(players.c.id.in_([player_id, blocked_id]))
        others = (blocks.c.player_id == player_id, blocks.c.blocked_id != blocked_id)
        count = sa.select(sa.func.count()).select_from(blocks).where(*others)
        block = {"player_id": player_id, "blocked_id": blocked_id, "at": now()}

        async def work(connection: AsyncConnection) -> None:
            locked = pair.order_by(players.c.id).with_for_update(key_share=True)
            if sum(each != "deleted" for each in await connection.scalars(locked)) < 2:
                raise Refusal("player_not_found", "one of you has just been deleted")
            if (await connection.execute(count)).scalar_one() >= most:
                detail = f"you have blocked {most:,} players; unblock one first"
                raise Refusal("too_many_blocks", detail)
            await connection.execute(self._database.insert_if_new(blocks), block)

        await self._database.transact(work)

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
