"""Jobs as rows, claimed by lease."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.schema.jobs import jobs, subscriptions
from app.runtime.clock import Millis
from engine import to_json

LEASE: Millis = 10_000
"""For the first try. The second has four times as long, the third nine, and so on."""


class Job(NamedTuple):
    kind: str
    key: str
    due_at: Millis


async def add_jobs(database: Database, connection: AsyncConnection, new: Sequence[Job]) -> None:
    """In the transaction of the change that causes them. One that exists is left as it is."""
    if new:
        rows = [{**job._asdict(), "tries": 0} for job in new]
        await connection.execute(database.insert_if_new(jobs), rows)


class Notification(NamedTuple):
    """Something that happened. It becomes a job for each subscription to its topic."""

    topic: str
    key: str
    """Tells it from the topic's other notifications."""
    at: Millis
    data: Mapping[str, object]


_PUBLISH = jobs.insert().from_select(
    ["kind", "key", "due_at", "tries", "data"],
    sa.select(
        subscriptions.c.kind,
        sa.bindparam("occurrence", type_=sa.Text),
        subscriptions.c.delay + sa.bindparam("at", type_=sa.BigInteger),
        sa.literal_column("0"),
        sa.bindparam("json", type_=sa.Text),
    ).where(subscriptions.c.topic == sa.bindparam("topic")),
)


def as_row(notification: Notification) -> dict[str, Any]:
    topic, key, at, data = notification
    text = to_json({"type": topic, "at": at, **data}).decode()
    return {"topic": topic, "occurrence": f"{topic}:{key}", "at": at, "json": text}


async def publish(connection: AsyncConnection, *notifications: Notification) -> None:
    """In the transaction of the change that causes them."""
    if notifications:
        await connection.execute(_PUBLISH, list(map(as_row, notifications)))


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def schedule(self, job: Job) -> None:
        """Add a job, or bring it forward."""

        async def work(connection: AsyncConnection) -> None:
            later = jobs.update().where(_same(job), jobs.c.due_at > job.due_at, jobs.c.tries == 0)
            await connection.execute(later.values(due_at=job.due_at))
            await add_jobs(self._database, connection, [job])

        await self._database.transact(work, "jobs")

    async def claim(self, kinds: Collection[str], now: Millis) -> Job | None:
        """Kinds that only a newer replica knows are left to it."""
        due = sa.select(jobs.c.kind, jobs.c.key).where(
            jobs.c.due_at <= now, jobs.c.kind.concat("").in_(kinds)
        )
        found = due.order_by(jobs.c.due_at).limit(1).with_for_update(skip_locked=True).cte("found")
        tries = sa.cast(jobs.c.tries + 1, sa.BigInteger)
        lease = jobs.update().where(sa.tuple_(jobs.c.kind, jobs.c.key).in_(sa.select(found)))
        lease = lease.values(due_at=tries * tries * LEASE + now, tries=tries)
        rows = await self._database.write(
            lease.returning(jobs.c.kind, jobs.c.key, jobs.c.due_at), "jobs"
        )
        return Job(*rows[0]) if rows else None

    async def finish(self, job: Job, following: Sequence[Job]) -> None:
        async def work(connection: AsyncConnection) -> None:
            await connection.execute(jobs.delete().where(_same(job)))
            await add_jobs(self._database, connection, following)

        await self._database.transact(work, "jobs")


def _same(job: Job) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.kind == job.kind, jobs.c.key == job.key)
