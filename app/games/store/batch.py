"""Committing plain changes to many games at once."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.notices import CHANNEL
from app.db.schema import REVISION
from app.db.schema.games import changes, games
from app.games.store.rows import GAME_CHANGED, TURN_STARTED, Commit
from app.jobs.store import addressed_to, publish

_TO = addressed_to("")

# A row that another transaction holds is skipped, since waiting would hold up every game.
# Once the database has been migrated, every row is skipped. The next heartbeat finds out why.
# `locked` is no part of the join, or Postgres would compare each of its rows with every other.
_ON_POSTGRES = f"""
WITH locked AS MATERIALIZED (
    SELECT id FROM games
    WHERE id = ANY($4::text[]) AND (SELECT version_num FROM alembic_version) = '{REVISION}'
    FOR NO KEY UPDATE SKIP LOCKED
), advanced AS (
    UPDATE games
    SET seq = batch.seq, to_act = batch.to_act, due_at = least(games.due_at, batch.due_at)
    FROM unnest(
        $1::int[], $2::text[], $3::bigint[], $4::text[], $5::int[], $6::bigint[],
        $7::text[], $8::int[], $9::int[], $10::text[], $11::text[], $12::text[], $13::bool[],
        $14::int[]
    ) AS batch (
        seen, to_act, due_at, game_id, seq, at,
        decided_by, moves_played, seat, move, events, snapshot, turn_passes, orders_seen
    )
    WHERE games.id = ANY(ARRAY(SELECT id FROM locked)) AND games.id = batch.game_id
        AND games.seq = batch.seen AND games.orders_version = batch.orders_seen
    RETURNING batch.*
), appended AS (
    INSERT INTO changes (game_id, seq, at, decided_by, moves_played, seat, move, events, snapshot)
    SELECT game_id, seq, at, decided_by, moves_played, seat, move, events, snapshot FROM advanced
), subscribed AS MATERIALIZED (  -- one look-up for the batch, which mostly finds nothing
    SELECT * FROM subscriptions WHERE topic = ANY(
        ARRAY(SELECT '{_TO}' || to_act FROM advanced WHERE turn_passes) || '{TURN_STARTED}'::text
    )
), published AS (  -- as `Commit.turn_started` and `publish` do
    INSERT INTO jobs (kind, key, due_at, tries, data)
    SELECT kind, '{TURN_STARTED}:' || game_id || ':' || seq, at + delay, 0, json_build_object(
        'type', '{TURN_STARTED}', 'at', at, 'game', game_id, 'player', to_act,
        'move_number', moves_played
    )::text
    FROM subscribed, advanced
    WHERE turn_passes AND topic IN ('{TURN_STARTED}', '{_TO}' || to_act)
)
SELECT array_agg(game_id), ARRAY(SELECT id FROM locked), CASE WHEN count(*) > 0 THEN pg_notify(
    '{CHANNEL}', $15::text || string_agg(' {GAME_CHANGED}:' || game_id || ':' || seq, '')
) END
FROM advanced
"""

_due = sa.bindparam("due", type_=sa.BigInteger)
_ADVANCE = (
    games.update()
    .where(games.c.id == sa.bindparam("game"), games.c.seq == sa.bindparam("seen"))
    .where(games.c.orders_version == sa.bindparam("orders_seen"))
    .values(due_at=sa.func.coalesce(sa.func.min(games.c.due_at, _due), games.c.due_at, _due))
)


_VALUES = attrgetter(
    *("seen", "to_act", "due_at", "change.game_id", "change.seq", "change.at"),
    *("change.decided_by", "change.moves_played", "change.seat", "change.move"),
    *("change.events", "change.snapshot", "turn_passes", "orders_seen"),
)
"""A commit's values, in the order of the parameters of `_ON_POSTGRES`."""


async def commit_batch(database: Database, batch: Sequence[Commit]) -> dict[str, bool]:
    """By game: True if its change was stored, and False if it changed since being read.

    A game that is locked elsewhere is left out. On Postgres it is one statement.
    """
    if database.own is None:
        return await database.transact(partial(_on_sqlite, batch), "moves")
    columns = list(zip(*map(_VALUES, batch), strict=True)) or [()] * 14
    work = partial(database.own.fetch, _ON_POSTGRES, *columns, database.origin)
    [(stored, locked, _)] = await database.attempt(work)
    return dict.fromkeys(locked, False) | dict.fromkeys(stored or (), True)


async def _on_sqlite(batch: Sequence[Commit], connection: AsyncConnection) -> dict[str, bool]:
    stored = []
    for commit in batch:
        values = {"game": commit.change.game_id, "seen": commit.seen, "due": commit.due_at}
        new = {"seq": commit.change.seq, "to_act": commit.to_act, "orders_seen": commit.orders_seen}
        if (await connection.execute(_ADVANCE, values | new)).rowcount:
            stored.append(commit)
    if stored:
        await connection.execute(changes.insert(), [commit.change._asdict() for commit in stored])
        await publish(connection, *(each for commit in stored for each in commit.turn_started()))
    return {c.change.game_id: False for c in batch} | {c.change.game_id: True for c in stored}
