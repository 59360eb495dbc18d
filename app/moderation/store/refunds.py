"""Undoing what a cheat did to ratings."""

from collections import Counter
from collections.abc import Mapping

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import players
from app.db.schema.players import rating_changes as changes
from app.games.store.ratings import ADD_CHANGE
from app.players.ratings import NEW_RATING, Rating, corrected
from app.players.store.acts import Act, log_act
from app.runtime.clock import now
from boardroom.wire.moderation import Refund

_AT_A_TIME = 100


class RefundStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def refund(self, act: Act) -> Refund:
        """The cheat is the act's `target`. It goes in steps, so asking again finishes the work."""

        async def take_back(connection: AsyncConnection) -> int:
            cheat = (await _lock(connection, [act.target]))[act.target]
            if gained := max(0, (cheat.rating or 0) - NEW_RATING):
                await _correct(connection, cheat, -gained)
            await log_act(connection, act)
            return gained

        taken, losses = await self._database.transact(take_back), list[int]()
        while some := await self._database.transact(lambda each: _give_some_back(each, act.target)):
            losses += some
        return Refund(len(losses), sum(losses), taken)


async def _give_some_back(connection: AsyncConnection, cheat: str) -> list[int]:
    """Gives the points of each loss. Someone who is banned themselves gets nothing back."""
    shared = sa.select(changes.c.game_id).where(changes.c.player_id == cheat).correlate(None)
    is_a_loss = (
        changes.c.game_id.in_(shared),
        changes.c.after < changes.c.before,
        ~changes.c.is_refunded,
    )
    owed = sa.select(changes.c.player_id).join(players, players.c.id == changes.c.player_id)
    owed = owed.where(*is_a_loss, players.c.standing == "active").distinct().limit(_AT_A_TIME)
    opponents = await _lock(connection, list(await connection.scalars(owed)))

    mark = (
        changes.update()
        .where(*is_a_loss, changes.c.player_id.in_(opponents))
        .values(is_refunded=True)
    )
    lost = (changes.c.player_id, changes.c.before - changes.c.after)
    losses, totals = (await connection.execute(mark.returning(*lost))).all(), Counter[str]()
    for player, points in losses:
        totals[player] += points
    for player, points in totals.items():
        await _correct(connection, opponents[player], points)
    return [points for _, points in losses]


async def _lock(connection: AsyncConnection, ids: list[str]) -> Mapping[str, Row]:
    query = sa.select(players).where(players.c.id.in_(ids)).order_by(players.c.id)
    return {row.id: row for row in await connection.execute(query.with_for_update(key_share=True))}


async def _correct(connection: AsyncConnection, player: Row, points: int) -> None:
    new = corrected(Rating(player.mu, player.sigma, player.rating), points)
    await connection.execute(players.update().where(players.c.id == player.id), new._asdict())
    change = {"at": now(), "before": player.rating, "after": new.rating, "is_correction": True}
    await connection.execute(ADD_CHANGE, {"player": player.id, **change})
