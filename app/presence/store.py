"""What each replica has said about its players, and the seats that depend on their presence."""

from collections.abc import Collection, Sequence
from secrets import token_hex
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row, Unavailable
from app.db.schema.games import games, invitations, seats
from app.db.schema.players import players
from app.db.schema.presence import presence, replicas
from app.games.store.rows import DAILY_POOLS
from app.presence.sightings import Sighting
from app.runtime.clock import Millis

LEASE: Millis = 10_000
"""A replica that has been silent for this long is taken to have lost its sockets."""

_KEPT: Millis = 60 * 60 * 1000
_LANE = "presence"
_WITH_LEASES = presence.outerjoin(replicas, replicas.c.id == presence.c.replica)
_MATCHMADE = (
    sa.select(seats.c.game_id, seats.c.player_id)
    .join(games)
    .where(games.c.pool.is_not(None), seats.c.status == "waiting")
    .where(~games.c.pool.startswith(DAILY_POOLS))
)
_HELD_FOR_BOTS = (
    sa.select(invitations.c.game_id, invitations.c.player_id)
    .join(players, players.c.id == invitations.c.player_id)
    .where(invitations.c.sender.is_(None), players.c.kind == "bot")
)
_KEPT_WHILE_PRESENT = sa.union_all(_MATCHMADE, _HELD_FOR_BOTS)


class PresenceRow(NamedTuple):
    """What this replica knows of one player."""

    player_id: str
    connected: bool
    accepting: bool
    asked_at: Millis
    closed_at: Millis
    terms: str | None = None


class PresenceStore:
    """A replica writes only its own rows, so it never waits for another."""

    def __init__(self, database: Database) -> None:
        self._database, self._replica = database, token_hex(8)
        self._put_row, self._put_lease = database.upsert(presence), database.upsert(replicas)
        # An open socket was last seen when its replica was.
        socket = sa.case((presence.c.connected, replicas.c.seen_at), else_=presence.c.closed_at)
        self._sightings = (
            sa.select(presence.c.player_id, presence.c.replica, presence.c.asked_at, socket)
            .select_from(_WITH_LEASES)
            .where(database.among(presence.c.player_id, "players"))
        )

    async def save(self, rows: Sequence[PresenceRow], now: Millis) -> None:
        """Also renew this replica's lease."""
        if self._database.condition.is_full:
            raise Unavailable  # This small write may fit, and would hide that the disk is full.
        values = [
            row._asdict()
            | {"replica": self._replica, "expires_at": None if row.connected else now + _KEPT}
            for row in rows
        ]

        async def work(connection: AsyncConnection) -> None:
            await connection.execute(self._put_lease, {"id": self._replica, "seen_at": now})
            if values:
                await connection.execute(self._put_row, values)

        await self._database.transact(work, _LANE)

    async def sightings(
        self, ids: Collection[str], *, known_here: Collection[str]
    ) -> dict[str, Sighting]:
        """Over all replicas, but without this one's rows about the players `known_here`."""
        found = dict.fromkeys(ids, Sighting())
        rows = await self._database.rows(self._sightings, _LANE, players=list(found))
        for player, replica, request, socket in rows:
            if replica != self._replica or player not in known_here:
                found[player] = found[player].and_also(Sighting(request, socket or 0))
        return found

    async def accepting_elsewhere(self, now: Millis) -> dict[str, str | None]:
        live = (replicas.c.id != self._replica, replicas.c.seen_at > now - LEASE)
        query = sa.select(presence.c.player_id, presence.c.terms).select_from(_WITH_LEASES)
        rows = await self._database.rows(query.where(sa.text("accepting"), *live), _LANE)
        return {row.player_id: row.terms for row in rows}

    async def forget_dead_replicas(self, now: Millis) -> None:
        """With the rows of their sockets, which have no expiry of their own."""
        dead = sa.select(replicas.c.id).where(replicas.c.seen_at < now - _KEPT)
        if not (ids := [row.id for row in await self._database.rows(dead, _LANE)]):
            return
        among = self._database.among

        async def work(connection: AsyncConnection) -> None:
            await connection.execute(replicas.delete().where(among(replicas.c.id, ids)))
            await connection.execute(presence.delete().where(among(presence.c.replica, ids)))

        await self._database.transact(work, _LANE)

    async def seats_kept_while_present(self) -> set[tuple[str, str]]:
        """A game and a player, for each seat at a live matchmade table that waits, and for each
        that a rematch holds for a bot."""
        rows = await self._database.rows(_KEPT_WHILE_PRESENT, _LANE)
        return {(game_id, player) for game_id, player in rows}

    async def bots_among(self, ids: Collection[str], limit: int) -> Sequence[Row]:
        query = sa.select(players).where(
            self._database.among(players.c.id, ids),
            players.c.kind == "bot",
            players.c.standing == "active",
        )
        return await self._database.rows(query.order_by(players.c.id).limit(limit))
