"""Finding the games that are due, and noticing that the server was away.

Nothing here waits for a row, so a replica that freezes cannot stop the others' clocks.
"""

import time
from secrets import randbelow
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.connector import POSTGRES_NOW
from app.db.database import Database, Unavailable
from app.db.schema.games import games
from app.db.schema.timers import heartbeat, outages
from app.games.commands.outages import OUTAGE, Outage, without_overlaps
from app.games.game import Game
from app.runtime import clock
from app.runtime.clock import DAY, Millis

LEASE: Millis = 2000
_REMEMBER_OUTAGES: Millis = 30 * DAY
_LANE = "clocks"

_SQLITE_NOW = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"

_FREE_ROW = (
    sa.select(heartbeat.c.id).order_by(heartbeat.c.id).limit(1).with_for_update(skip_locked=True)
)
_BEAT = heartbeat.update().where(heartbeat.c.id == sa.bindparam("row"))


def _set_due(which: sa.Select[str]) -> sa.Executable:
    found = which.with_for_update(key_share=True, skip_locked=True).cte("found")
    update = games.update().where(games.c.id.in_(sa.select(found.c.id)))
    return update.values(due_at=sa.bindparam("due")).returning(games.c.id)


_DUE = (
    sa.select(games.c.id).where(games.c.due_at <= sa.bindparam("now")).limit(sa.bindparam("most"))
)
_CLAIM_OLDEST = _set_due(_DUE.order_by(games.c.due_at))
_CLAIM_NEWEST = _set_due(_DUE.order_by(games.c.due_at.desc()))


class Beat(NamedTuple):
    at: Millis
    """Every outage up to this time is on record."""
    ended_an_outage: bool


class TimerStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        now = sa.literal_column(
            POSTGRES_NOW if database.is_postgres else _SQLITE_NOW, sa.BigInteger
        )
        self._last_beat = sa.select(
            now, sa.func.max(heartbeat.c.at), _FREE_ROW.correlate(None).scalar_subquery()
        )

    async def beat(self) -> Beat:
        """Record that a replica can write. A long gap since the last such record was an outage."""
        if self._database.condition.is_full:
            raise Unavailable
        return await self._database.transact(self._beat, "heartbeat")

    async def claim(self, now: Millis, most: int, *, newest: bool = False) -> list[str]:
        """Lease some of the games that are due, so that no other replica takes them for a while."""
        claim = _CLAIM_NEWEST if newest else _CLAIM_OLDEST
        rows = await self._database.write(claim, _LANE, now=now, most=most, due=now + LEASE)
        return [row.id for row in rows]

    async def put_off(self, game: Game, due_at: Millis | None) -> None:
        """Set a game's timer exactly, unless the game or its orders have changed, or are changing.

        A `due_at` of 0 is left alone: a ban or a deletion has made the game due again.
        """
        unchanged = (
            *(games.c.id == game.id, games.c.seq == game.seq),
            *(games.c.orders_version == game.orders.version, games.c.due_at.is_distinct_from(0)),
        )
        await self._database.write(
            _set_due(sa.select(games.c.id).where(*unchanged)), _LANE, due=due_at
        )

    async def outages(self) -> list[Outage]:
        rows = await self._database.rows(sa.select(outages.c.started_at, outages.c.ended_at), _LANE)
        return without_overlaps(Outage(*row) for row in rows)

    async def running_clocks(self, now: Millis, most: int) -> list[str]:
        """Timed games that are not due yet, the nearest first."""
        timed = (games.c.move_seconds.is_not(None), games.c.status == "playing")
        query = sa.select(games.c.id).where(games.c.due_at > now, *timed).order_by(games.c.due_at)
        return [row.id for row in await self._database.rows(query.limit(most))]

    async def forget_old_outages(self, now: Millis) -> None:
        forget = outages.delete().where(outages.c.ended_at < now - _REMEMBER_OUTAGES)
        await self._database.transact(lambda connection: connection.execute(forget))

    async def _beat(self, connection: AsyncConnection) -> Beat:
        asked_at = time.monotonic()
        now, last, free_row = (await connection.execute(self._last_beat)).one()
        clock.follow(now, asked_at)
        if free_row is not None:
            await connection.execute(_BEAT, {"row": free_row, "at": now})
        else:
            await connection.execute(heartbeat.insert(), {"id": 2 + randbelow(2**30), "at": now})
        if was_away := last is not None and now - last > OUTAGE:
            await connection.execute(
                self._database.insert_if_new(outages), {"started_at": last, "ended_at": now}
            )
        return Beat(now, was_away)
