"""Jobs as rows, claimed by lease."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.jobs import jobs, subscriptions
from app.runtime.clock import Millis
from engine import to_json

LEASE: Millis = 10_000
"""How long the jobs of a replica that has died wait for another. A living one renews it."""

_LANE = "jobs"
_DROPPED_AT_ONCE = 1000


class Job(NamedTuple):
    kind: str
    key: str
    due_at: Millis
    data: str | None = None


class Claim(NamedTuple):
    """A job that this replica has leased."""

    kind: str
    key: str
    tries: int
    """This one included."""
    data: str | None
    """Its own, or the JSON of the notification that it came from. None if it is not text."""


@dataclass(frozen=True, slots=True)
class Retry:
    at: Millis
    counts: bool = True
    """False for a job that was put off without being tried."""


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
    addressee: str | None = None
    """The player who is wanted at a table. They may have a subscription of their own."""


def addressed_to(player: str) -> str:
    """The topic of every notification that has this addressee."""
    return f"to:{player}"


_PUBLISH = jobs.insert().from_select(
    ["kind", "key", "due_at", "tries", "data"],
    sa.select(
        subscriptions.c.kind,
        sa.bindparam("occurrence", type_=sa.Text),
        subscriptions.c.delay + sa.bindparam("at", type_=sa.BigInteger),
        sa.literal_column("0"),
        sa.bindparam("json", type_=sa.Text),
    ).where(subscriptions.c.topic.in_([sa.bindparam("topic"), sa.bindparam("to")])),
)


def as_row(notification: Notification) -> dict[str, Any]:
    topic, key, at, data, addressee = notification
    text = to_json({"type": topic, "at": at, **data}).decode()
    to = addressed_to(addressee) if addressee else topic
    return {"topic": topic, "to": to, "occurrence": f"{topic}:{key}", "at": at, "json": text}


async def publish(connection: AsyncConnection, *notifications: Notification) -> None:
    """In the transaction of the change that causes them."""
    if notifications:
        await connection.execute(_PUBLISH, list(map(as_row, notifications)))


async def subscribe(connection: AsyncConnection, kind: str, delays: Mapping[str, Millis]) -> None:
    """From now on, make a job of this kind for each notification on these topics."""
    rows = [{"topic": topic, "kind": kind, "delay": delay} for topic, delay in delays.items()]
    await connection.execute(subscriptions.insert(), rows)


async def unsubscribe(connection: AsyncConnection, kind: str, topic: str | None = None) -> None:
    """From one topic, or from all."""
    ended = subscriptions.delete().where(subscriptions.c.kind == kind)
    await connection.execute(ended.where(subscriptions.c.topic == topic) if topic else ended)


def _text(stored: str | bytes | None) -> str | None:
    try:
        return stored.decode() if isinstance(stored, bytes) else stored
    except UnicodeDecodeError:
        return None


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def kinds_due(self, now: Millis, but: Collection[str]) -> list[str]:
        others = ~self._database.among(jobs.c.kind, but)
        query = sa.select(jobs.c.kind).where(jobs.c.due_at <= now, others).distinct()
        return [row.kind for row in await self._database.rows(query, _LANE)]

    async def claim(self, kind: str, most: int, now: Millis) -> list[Claim]:
        """Lease the jobs that have been due longest. They come in no order."""
        lease = jobs.update().where(self._first(kind, most, jobs.c.due_at <= now))
        lease = lease.values(due_at=now + LEASE, tries=jobs.c.tries + 1)
        # SQLite's driver fails the whole statement if one row's text is not UTF-8.
        data = jobs.c.data if self._database.is_postgres else sa.cast(jobs.c.data, sa.LargeBinary)
        rows = await self._database.write(lease.returning(jobs.c.key, jobs.c.tries, data), _LANE)
        return [Claim(kind, key, tries, _text(stored)) for key, tries, stored in rows]

    async def renew(self, kind: str, claims: Collection[Claim], now: Millis) -> set[Claim]:
        """Give those that are still ours: not deleted, nor claimed again after a stall."""
        lease = jobs.update().where(self._are(kind, claims)).values(due_at=now + LEASE)
        rows = await self._database.write(lease.returning(jobs.c.key, jobs.c.tries), _LANE)
        tries = {row.key: row.tries for row in rows}
        return {claim for claim in claims if tries.get(claim.key) == claim.tries}

    async def settle(self, kind: str, outcomes: Mapping[Claim, Retry | None]) -> None:
        """Delete the jobs that are done, and put off the rest. Those are deleted too and then put
        back, since one statement can then find them all."""
        retries = {c.key: (c, o) for c, o in outcomes.items() if o}

        def put_back(row: Row) -> dict[str, Any]:
            claim, retry = retries[row.key]
            job = {**row._asdict(), "kind": kind, "data": claim.data}
            if row.tries == claim.tries:  # Otherwise another replica has claimed it since.
                job |= {"due_at": retry.at, "tries": row.tries if retry.counts else row.tries - 1}
            return job

        async def work(connection: AsyncConnection) -> None:
            columns = jobs.c.key, jobs.c.due_at, jobs.c.tries
            delete = jobs.delete().where(self._are(kind, outcomes)).returning(*columns)
            if again := [put_back(r) for r in await connection.execute(delete) if r.key in retries]:
                await connection.execute(jobs.insert(), again)

        await self._database.transact(work, _LANE)

    async def drop(self, kind: str, due_before: Millis | None = None) -> None:
        """Delete the jobs of a kind, a few at a time, since there may be millions."""
        only = [] if due_before is None else [jobs.c.due_at < due_before]
        delete = (
            jobs.delete().where(self._first(kind, _DROPPED_AT_ONCE, *only)).returning(jobs.c.key)
        )
        while len(await self._database.write(delete, _LANE)) == _DROPPED_AT_ONCE:
            pass

    def _are(self, kind: str, claims: Collection[Claim]) -> sa.ColumnElement[bool]:
        keys = [claim.key for claim in claims]
        return sa.and_(jobs.c.kind == kind, self._database.among(jobs.c.key, keys))

    def _first(self, kind: str, most: int, *only: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
        """By `due_at`, passing over the rows that another replica has locked."""
        first = sa.select(jobs.c.key).where(jobs.c.kind == kind, *only).order_by(jobs.c.due_at)
        keys = first.limit(most).with_for_update(skip_locked=True).correlate(None).scalar_subquery()
        # Not a join on Postgres: one planned while the table was empty is too slow for a backlog.
        postgres = self._database.is_postgres
        among = jobs.c.key == sa.any_(sa.func.array(keys)) if postgres else jobs.c.key.in_(keys)
        return sa.and_(jobs.c.kind == kind, among)
