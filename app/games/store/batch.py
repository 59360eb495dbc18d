"""Committing plain changes to many games at once."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.notices import CHANNEL
from app.db.pools import open_session
from app.db.schema.games import changes, games
from app.db.url import Postgres
from app.games.store.rows import GAME_CHANGED, Commit

# Rows are locked in id order before any is changed. Left to itself, the update would take them
# in the order of its plan, and two replicas with overlapping batches could deadlock.
_ON_POSTGRES = f"""
WITH locked AS MATERIALIZED (
    SELECT id FROM games WHERE id = ANY($4::text[]) ORDER BY id FOR NO KEY UPDATE
), advanced AS (
    UPDATE games
    SET seq = batch.seq, to_act = batch.to_act, due_at = least(games.due_at, batch.due_at)
    FROM locked JOIN unnest(
        $1::int[], $2::text[], $3::bigint[], $4::text[], $5::int[], $6::bigint[],
        $7::text[], $8::int[], $9::int[], $10::text[], $11::text[], $12::text[]
    ) AS batch (
        seen, to_act, due_at, game_id, seq, at,
        decided_by, moves_played, seat, move, events, snapshot
    ) ON batch.game_id = locked.id
    WHERE games.id = locked.id AND games.id = ANY($4::text[]) AND games.seq = batch.seen
    RETURNING batch.*
), appended AS (
    INSERT INTO changes (game_id, seq, at, decided_by, moves_played, seat, move, events, snapshot)
    SELECT game_id, seq, at, decided_by, moves_played, seat, move, events, snapshot FROM advanced
)
SELECT array_agg(game_id),
       pg_notify('{CHANNEL}', $13::text || string_agg(
           ' {GAME_CHANGED}:' || game_id || ':' || seq, ''
       ))
FROM advanced HAVING count(*) > 0
"""

# The statement is planned once, and must stay right as an empty table grows to millions.
_ONE_PLAN = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;"

_due = sa.bindparam("due", type_=sa.BigInteger)
_ADVANCE = (
    games.update()
    .where(games.c.id == sa.bindparam("game"), games.c.seq == sa.bindparam("seen"))
    .values(due_at=sa.func.coalesce(sa.func.min(games.c.due_at, _due), games.c.due_at, _due))
)


_VALUES = attrgetter(
    *("seen", "to_act", "due_at", "change.game_id", "change.seq", "change.at"),
    *("change.decided_by", "change.moves_played", "change.seat", "change.move"),
    *("change.events", "change.snapshot"),
)
"""A commit's values, in the order of the parameters of `_ON_POSTGRES`."""


class Batches:
    """On Postgres it keeps its own connection, since the pool costs more than the statement."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._idle: Any = None

    async def commit(self, batch: Sequence[Commit]) -> Collection[str]:
        """Returns the games whose change was stored. The others changed since being read."""
        if isinstance(address := self._database.address, Postgres):
            return await self._database.in_time(self._on_postgres(address, batch))
        return await self._database.transact(lambda connection: _on_sqlite(connection, batch))

    def close(self) -> None:
        if self._idle:
            self._idle.terminate()

    async def _on_postgres(self, address: Postgres, batch: Sequence[Commit]) -> Collection[str]:
        """One statement, so one round trip."""
        connection, self._idle = self._idle, None
        if connection is None or connection.is_closed():
            connection = await open_session(address, _ONE_PLAN)
        columns = zip(*map(_VALUES, batch), strict=True)
        try:
            stored = await connection.fetchval(_ON_POSTGRES, *columns, self._database.origin)
        except BaseException:
            connection.terminate()
            raise
        self._idle = connection
        return set(stored or ())


async def _on_sqlite(connection: AsyncConnection, batch: Sequence[Commit]) -> Collection[str]:
    stored = []
    for commit in batch:
        values = {"game": commit.change.game_id, "seen": commit.seen, "due": commit.due_at}
        new = {"seq": commit.change.seq, "to_act": commit.to_act}
        if (await connection.execute(_ADVANCE, values | new)).rowcount:
            stored.append(commit.change)
    if stored:
        await connection.execute(changes.insert(), [change._asdict() for change in stored])
    return {change.game_id for change in stored}
