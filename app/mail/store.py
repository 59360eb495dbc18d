"""Who is to be mailed, the codes in their links, and how much mail they have had."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.mail import mail_codes, mail_counts
from app.db.schema.players import players
from app.jobs.store import Job, add_jobs
from app.players.store.mail import Purpose
from app.players.tokens import hashed
from app.runtime.clock import DAY, HOUR, Millis, now

CODES_LAST: Mapping[Purpose, Millis] = {"confirm": DAY, "reset": HOUR, "unsubscribe": 90 * DAY}

_LANE = "jobs"


class Limit(NamedTuple):
    """So many mails `about` one thing may have gone `since` then. They are remembered for a day."""

    about: str
    most: int
    since: Millis


class MailStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def players(self, ids: Collection[str]) -> dict[str, Row]:
        query = sa.select(players).where(self._database.among(players.c.id, ids))
        return {row.id: row for row in await self._database.rows(query, _LANE)}

    async def accounts_with(self, address_key: str) -> Sequence[Row]:
        theirs = players.c.email_key == address_key, players.c.standing == "active"
        query = sa.select(players).where(*theirs).order_by(players.c.created_at)
        return await self._database.rows(query, _LANE)

    async def queue(self, job: Job) -> None:
        await self._database.transact(
            lambda connection: add_jobs(self._database, connection, [job])
        )

    async def new_code(self, player_id: str, purpose: Purpose, address: str) -> str | None:
        """A code to mail to this address. None if it is no longer the player's."""
        code = secrets.token_hex(20)
        column = players.c.pending_email if purpose == "confirm" else players.c.email
        theirs = sa.select(players.c.id).where(players.c.id == player_id, column == address)

        async def work(connection: AsyncConnection) -> str | None:
            if not await connection.scalar(theirs.with_for_update(read=True)):
                return None
            row = {"hash": hashed(code), "player_id": player_id, "purpose": purpose}
            expiry = {"expires_at": now() + CODES_LAST[purpose]}
            await connection.execute(mail_codes.insert(), row | expiry)
            return code

        return await self._database.transact(work, _LANE)

    async def is_within(self, limit: Limit, job: str, at: Millis) -> bool:
        """If so, this job's mail is counted, once however often it is tried."""
        counted = mail_counts.c.about == limit.about, mail_counts.c.at >= limit.since
        others = sa.select(sa.func.count()).where(*counted, mail_counts.c.job != job)
        row = {"about": limit.about, "job": job, "at": at, "expires_at": at + DAY}

        async def work(connection: AsyncConnection) -> bool:
            if self._database.is_postgres:  # SQLite has one writer anyway.
                lock = sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(limit.about, 0))
                await connection.execute(sa.select(lock))
            if (await connection.execute(others)).scalar_one() >= limit.most:
                return False
            await connection.execute(self._database.upsert(mail_counts), row)
            return True

        return await self._database.transact(work, _LANE)
