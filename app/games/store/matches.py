"""The tables that wait for matchmaking, and the requests that led to them."""

from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.games import games, match_requests
from app.db.schema.players import players
from app.games.store.arrivals import blocks_between
from app.games.store.rows import Receipt
from app.players.ratings import NEW_RATING
from app.runtime.clock import DAY, Millis, now
from boardroom.wire.problems import Refusal

_RECEIPTS_KEPT: Millis = DAY


class MatchStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def waiting(self, pool: str) -> dict[str, str]:
        """Games' ids, by their names in the pool: its own, then `NAME#1`, `NAME#2` and so on."""
        in_pool = (games.c.pool >= pool, games.c.pool < pool + "$")
        rows = await self._database.rows(sa.select(games.c.pool, games.c.id).where(*in_pool))
        return {row.pool: row.id for row in rows}

    async def ratings(self, ids: Collection[str]) -> dict[str, int]:
        rating = sa.func.coalesce(players.c.rating, NEW_RATING)
        query = sa.select(players.c.id, rating).where(self._database.among(players.c.id, ids))
        return {row[0]: row[1] for row in await self._database.rows(query)}

    async def shunned(self, player: str, others: Collection[str]) -> set[str]:
        """Those of the others who have blocked this player, or whom this player has blocked."""
        return {
            row[0]
            for row in await self._database.rows(blocks_between(self._database, player, others))
        }

    async def receipt(self, key: str) -> Row | None:
        return await self._database.row(
            sa.select(match_requests).where(match_requests.c.key == key)
        )

    async def keep(self, receipt: Receipt, game_id: str) -> None:
        """For a request that changed no game."""
        await self._database.transact(
            lambda connection: write_receipt(self._database, connection, receipt, game_id, now())
        )


async def write_receipt(
    database: Database, connection: AsyncConnection, receipt: Receipt, game_id: str, at: Millis
) -> None:
    insert = database.insert_if_new(match_requests).returning(match_requests.c.key)
    row = {**receipt._asdict(), "game_id": game_id, "expires_at": at + _RECEIPTS_KEPT}
    if await connection.scalar(insert, row) is None:
        raise Refusal("idempotency_key_reused", "another request has just used this key")
