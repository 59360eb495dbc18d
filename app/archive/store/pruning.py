"""Deleting old games, old tournaments and idle guests, with all that belongs to them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, any_row
from app.db.schema.analyses import analyses
from app.db.schema.games import (
    OPEN,
    archives,
    changes,
    chat,
    former_seats,
    games,
    invitations,
    match_requests,
    no_shows,
    seats,
)
from app.db.schema.jobs import jobs
from app.db.schema.players import blocks, kept_bans, players, rating_changes, tokens, visits
from app.db.schema.presence import presence
from app.db.schema.tournaments import UNFINISHED, adjustments, entrants, round_seats, tournaments
from app.games.store.rows import ARCHIVE
from app.players.store import PLAYER_CHANGED
from app.runtime.clock import Millis

_LANE = "jobs"
_COUNTED_AT_ONCE = 20_000
_OF_A_GAME = (
    *(analyses, archives, changes, chat, former_seats),
    *(invitations, match_requests, no_shows, seats),
)
_OF_A_GUEST = (blocks, chat, former_seats, presence, tokens, visits)


class Batch(NamedTuple):
    """One step through a table, in order of id."""

    seen: Sequence[str]
    chosen: Sequence[str]


def _is_old(before: Millis) -> sa.ColumnElement[bool]:
    last = (changes.c.game_id == games.c.id, changes.c.seq == games.c.seq, changes.c.at < before)
    uncounted = any_row(round_seats.c.game_id == games.c.id, ~round_seats.c.is_over)
    return sa.and_(games.c.status.not_in(OPEN), any_row(*last), ~uncounted)


def _is_old_tournament(before: Millis) -> sa.ColumnElement[bool]:
    return sa.and_(tournaments.c.status.not_in(UNFINISHED), tournaments.c.changed_at < before)


def _is_idle(before: Millis) -> sa.ColumnElement[bool]:
    """A guest whose every game is old. A banned one is kept, as a record of the ban, and so is one
    who is in a tournament's standings."""
    visited = (visits.c.player_id.in_([players.c.id, ""]), visits.c.at >= before)
    seated = (seats.c.player_id == players.c.id, seats.c.game_id == games.c.id, ~_is_old(before))
    return sa.and_(
        *(
            players.c.username.is_(None),
            players.c.subject.is_(None),
            players.c.standing != "banned",
            players.c.created_at < before,
        ),
        ~any_row(*visited),
        ~any_row(*seated),
        ~any_row(invitations.c.player_id == players.c.id),
        ~any_row(entrants.c.player_id == players.c.id),
        ~any_row(kept_bans.c.player_id == players.c.id),
    )


class PruneStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count(self) -> int:
        """Games, tournaments and players, a page at a time, since each query has a deadline."""
        total = 0
        for id in (games.c.id, tournaments.c.id, players.c.id):
            after: str | None = ""
            while after is not None:
                page = (
                    sa.select(id).where(id > after).order_by(id).limit(_COUNTED_AT_ONCE).subquery()
                )
                query = sa.select(sa.func.count(), sa.func.max(page.c.id))
                ((found, after),) = await self._database.rows(query, _LANE)
                total += found
        return total

    async def old_games(self, before: Millis, after: str, most: int) -> Batch:
        return await self._batch(games.c.id, _is_old(before), after, most)

    async def old_tournaments(
        self, before: Millis, after: str, most: int, *, finished: bool
    ) -> Batch:
        """Those that were cancelled, and with `finished` those that have a result too."""
        wanted = sa.true() if finished else tournaments.c.status == "cancelled"
        return await self._batch(tournaments.c.id, _is_old_tournament(before) & wanted, after, most)

    async def idle_guests(self, before: Millis, after: str, most: int) -> Batch:
        return await self._batch(players.c.id, _is_idle(before), after, most)

    async def delete_games(self, ids: Sequence[str], before: Millis) -> int:
        async def work(connection: AsyncConnection) -> int:
            doomed = await self._lock(connection, games.c.id, ids, _is_old(before))
            job = sa.and_(jobs.c.kind == ARCHIVE, self._database.among(jobs.c.key, doomed))
            await connection.execute(jobs.delete().where(job))
            rated = rating_changes.update().where(
                self._database.among(rating_changes.c.game_id, doomed)
            )
            await connection.execute(rated.values(game_id=None))
            parts = (table.c.game_id for table in _OF_A_GAME)
            await self._delete(connection, doomed, *parts, games.c.id)
            return len(doomed)

        return await self._database.transact(work, _LANE)

    async def delete_tournaments(self, ids: Sequence[str], before: Millis) -> int:
        """Each has a transaction of its own, since it may have tens of thousands of rows."""

        async def work(id: str, connection: AsyncConnection) -> int:
            doomed = await self._lock(
                connection, tournaments.c.id, [id], _is_old_tournament(before)
            )
            parts = (table.c.tournament_id for table in (adjustments, entrants, round_seats))
            await self._delete(connection, doomed, *parts, tournaments.c.id)
            return len(doomed)

        return sum([await self._database.transact(partial(work, id), _LANE) for id in ids])

    async def delete_guests(self, ids: Sequence[str], before: Millis) -> int:
        async def work(connection: AsyncConnection) -> int:
            seatless = ~any_row(seats.c.player_id == players.c.id)
            doomed = await self._lock(connection, players.c.id, ids, _is_idle(before) & seatless)
            parts = (table.c.player_id for table in _OF_A_GUEST)
            await self._delete(connection, doomed, *parts, blocks.c.blocked_id, players.c.id)
            await self._database.notify(connection, *((PLAYER_CHANGED, id) for id in doomed))
            return len(doomed)

        return await self._database.transact(work, _LANE)

    async def wipe_erased(self) -> None:
        await self._database.wipe_erased()

    async def _batch(
        self, id: sa.Column[str], wanted: sa.ColumnElement[bool], after: str, most: int
    ) -> Batch:
        query = sa.select(id, wanted.label("wanted")).where(id > after).order_by(id).limit(most)
        rows = await self._database.rows(query, _LANE)
        return Batch([row.id for row in rows], [row.id for row in rows if row.wanted])

    async def _lock(
        self,
        connection: AsyncConnection,
        id: sa.Column[str],
        ids: Sequence[str],
        still: sa.ColumnElement[bool],
    ) -> Sequence[str]:
        """Those of which something still holds once they are locked. One in use is spared."""
        chosen = sa.select(id).where(self._database.among(id, ids))
        locked = (await connection.scalars(chosen.with_for_update(skip_locked=True))).all()
        return (
            await connection.scalars(sa.select(id).where(self._database.among(id, locked), still))
        ).all()

    async def _delete(
        self, connection: AsyncConnection, ids: Sequence[str], *columns: sa.Column[str]
    ) -> None:
        for column in columns:
            await connection.execute(
                sa.delete(column.table).where(self._database.among(column, ids))
            )
