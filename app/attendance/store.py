"""The seats that wait for someone, and the bots that can be invited."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from app.db.database import Database, Row
from app.db.schema.games import games, invitations, seats
from app.db.schema.players import players

_LANE = "presence"

_MATCHMADE = (
    sa.select(seats.c.game_id, seats.c.player_id)
    .join(games)
    .where(games.c.pool.is_not(None), seats.c.status == "waiting")
)
_HELD_FOR_BOTS = (
    sa.select(invitations.c.game_id, invitations.c.player_id)
    .join(players, players.c.id == invitations.c.player_id)
    .where(invitations.c.sender.is_(None), players.c.kind == "bot")
)
_KEPT_WHILE_PRESENT = sa.union_all(_MATCHMADE, _HELD_FOR_BOTS)


class AttendanceStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._invitations = sa.select(
            invitations.c.player_id, invitations.c.game_id, invitations.c.seq
        ).where(database.among(invitations.c.player_id, "players"))

    async def seats_kept_while_present(self) -> set[tuple[str, str]]:
        """A game and a player, for each seat at a waiting matchmade table, and for each that a
        rematch holds for a bot."""
        rows = await self._database.rows(_KEPT_WHILE_PRESENT, _LANE)
        return {(game_id, player) for game_id, player in rows}

    async def invitations(self, invited: Collection[str]) -> dict[str, dict[str, int]]:
        """By player and then by game, the `seq` at which each seat was held for them."""
        found: dict[str, dict[str, int]] = {}
        for player, game_id, seq in await self._database.rows(
            self._invitations, _LANE, players=list(invited)
        ):
            found.setdefault(player, {})[game_id] = seq
        return found

    async def bots_among(self, ids: Collection[str], limit: int) -> Sequence[Row]:
        query = sa.select(players).where(
            self._database.among(players.c.id, ids),
            players.c.kind == "bot",
            players.c.standing == "active",
        )
        return await self._database.rows(query.order_by(players.c.id).limit(limit))
