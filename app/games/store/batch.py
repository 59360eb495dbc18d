"""Committing plain changes to many games at once."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.notices import CHANNEL
from app.db.pools import open_session
from app.db.schema.games import changes, games
from app.db.url import Postgres
from app.games.store.rows import Commit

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
       pg_notify('{CHANNEL}', $13::text || string_agg(' game:' || game_id || ':' || seq, ''))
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


class PostgresBatches:
    """The writer's own connection. Going through the pool would cost more than the statement."""

    def __init__(self, address: Postgres, origin: str) -> None:
        self._address, self._origin = address, origin
        self._idle: Any = None

    async def commit(self, batch: Sequence[Commit]) -> Collection[str]:
        """One statement, so one round trip. Returns the games whose change was stored."""
        connection, self._idle = self._idle, None
        if connection is None or connection.is_closed():
            connection = await open_session(self._address, _ONE_PLAN)
        rows = [(commit.seen, commit.to_act, commit.due_at, *commit.change) for commit in batch]
        try:
            stored = await connection.fetchval(_ON_POSTGRES, *zip(*rows, strict=True), self._origin)
        except BaseException:
            connection.terminate()
            raise
        self._idle = connection
        return set(stored or ())

    def close(self) -> None:
        if self._idle:
            self._idle.terminate()


async def commit_on_sqlite(connection: AsyncConnection, batch: Sequence[Commit]) -> Collection[str]:
    stored = []
    for seen, to_act, due_at, change, _ in batch:
        values = {"game": change.game_id, "seen": seen, "due": due_at}
        new = {"seq": change.seq, "to_act": to_act}
        if (await connection.execute(_ADVANCE, values | new)).rowcount:
            stored.append(change)
    if stored:
        await connection.execute(changes.insert(), [change._asdict() for change in stored])
    return {change.game_id for change in stored}
