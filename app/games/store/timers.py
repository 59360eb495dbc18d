"""Finding the games that are due, and noticing that the server was away."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.schema.games import games
from app.db.schema.timers import heartbeat, outages
from app.games.commands.deadlines import Outage
from app.runtime.clock import Millis

OUTAGE: Millis = 2500
"""A silence this long from every replica counts as an outage."""
LEASE: Millis = 2000
MAX_CLAIMS = 100
_MAX_WOKEN = 10_000
"""Clocks put right as soon as an outage ends. Any others are put right when they run out."""
_REMEMBER_OUTAGES: Millis = 30 * 24 * 60 * 60 * 1000

_POSTGRES_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
_SQLITE_NOW = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"


@dataclass(frozen=True, slots=True)
class Claim:
    games: tuple[str, ...]
    at: Millis
    outages: tuple[Outage, ...]
    """Every recent outage up to `at`."""


class TimerStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._now = sa.select(sa.text(_POSTGRES_NOW if database.is_postgres else _SQLITE_NOW))

    async def claim(self) -> Claim:
        """Lease the games that are due, so that no other replica takes them for a while."""

        async def work(connection: AsyncConnection) -> Claim:
            now = await self._heartbeat(connection)
            due = sa.select(games.c.id).where(games.c.due_at <= now).order_by(games.c.due_at)
            claimed = await self._set_due(connection, due.limit(MAX_CLAIMS), now + LEASE)
            known = sa.select(outages.c.started_at, outages.c.ended_at)
            rows = await connection.execute(known) if claimed else ()
            return Claim(claimed, now, tuple(Outage(*row) for row in rows))

        return await self._database.transact(work)

    async def put_off(self, game_id: str, seq: int, due_at: Millis | None) -> None:
        """Set a game's timer exactly, unless the game has changed since `seq`."""
        update = games.update().where(games.c.id == game_id, games.c.seq == seq)
        await self._database.transact(lambda c: c.execute(update.values(due_at=due_at)))

    async def _heartbeat(self, connection: AsyncConnection) -> Millis:
        """Record that a replica reached the database. A long gap since the last was an outage."""
        last = await connection.scalar(sa.select(heartbeat.c.at).with_for_update())
        now: Millis = (await connection.execute(self._now)).scalar_one()
        await connection.execute(heartbeat.update().values(at=now))
        if last is not None and now - last > OUTAGE:
            forgotten = outages.c.ended_at < now - _REMEMBER_OUTAGES
            await connection.execute(outages.delete().where(forgotten))
            await connection.execute(outages.insert().values(started_at=last, ended_at=now))
            timed = (games.c.due_at > now, games.c.move_seconds.is_not(None))
            running = sa.select(games.c.id).where(*timed, games.c.status == "playing")
            await self._set_due(connection, running.limit(_MAX_WOKEN), now)
        return now

    async def _set_due(
        self, connection: AsyncConnection, which: sa.Select[str], due_at: Millis
    ) -> tuple[str, ...]:
        """Rows that another transaction holds are skipped, so this never waits or deadlocks."""
        found = await connection.scalars(which.with_for_update(key_share=True, skip_locked=True))
        if ids := tuple(found):
            chosen = self._database.among(games.c.id, ids)
            await connection.execute(games.update().where(chosen).values(due_at=due_at))
        return ids
