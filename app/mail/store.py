"""Who is to be mailed, the codes in their links, and how much mail they have had."""

import secrets
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.jobs import jobs
from app.db.schema.mail import mail_codes, mail_counts
from app.db.schema.players import players
from app.jobs.store import Claim, Job, add_jobs
from app.mail.limits import Limit
from app.players.store.mail import Purpose
from app.players.tokens import hashed
from app.runtime.clock import DAY, HOUR, Millis, now

CODES_LAST: Mapping[Purpose, Millis] = {"confirm": DAY, "reset": HOUR, "unsubscribe": 90 * DAY}

_LANE = "jobs"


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

    async def delete_codes(self, codes: Collection[str]) -> None:
        unsent = mail_codes.delete().where(mail_codes.c.hash.in_(list(map(hashed, codes))))
        await self._database.transact(lambda connection: connection.execute(unsent), _LANE)

    async def erase(self, claim: Claim) -> None:
        """End a job that holds an address which is no longer its player's."""
        it = jobs.delete().where(jobs.c.kind == claim.kind, jobs.c.key == claim.key)
        await self._database.transact(lambda connection: connection.execute(it), _LANE)
        await self._database.wipe_erased()

    async def is_within(self, job: str, at: Millis, *limits: Limit) -> bool:
        """If so, this job's mail is counted, once however often it is tried."""

        async def work(connection: AsyncConnection) -> bool:
            for about, most, since in limits:
                if self._database.is_postgres:  # SQLite has one writer anyway.
                    lock = sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(about, 0))
                    await connection.execute(sa.select(lock))
                counted = mail_counts.c.about == about, mail_counts.c.at >= since
                others = sa.select(sa.func.count()).where(*counted, mail_counts.c.job != job)
                if (await connection.execute(others)).scalar_one() >= most:
                    return False
            row = {"job": job, "at": at, "expires_at": at + DAY}
            rows = [{"about": limit.about, **row} for limit in limits]
            await connection.execute(self._database.upsert(mail_counts), rows)
            return True

        return await self._database.transact(work, _LANE)

    async def forget(self, limit: Limit) -> None:
        counted = mail_counts.delete().where(mail_counts.c.about == limit.about)
        await self._database.transact(lambda connection: connection.execute(counted))
