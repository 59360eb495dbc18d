"""Webhooks as rows, with their subscriptions and their latest attempts."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import players
from app.db.schema.webhooks import deliveries, webhooks
from app.jobs.store import JobStore, subscribe, unsubscribe
from app.players.store.acts import Act, log_act
from app.players.store.keys import hold_key
from app.runtime.clock import Millis
from boardroom.wire.webhooks import DeliveryOutcome, Topic

DELIVER = "webhook"
"""A webhook's jobs are of the kind `webhook:ID`, so that each has its own turn in the runner."""
ATTEMPTS_KEPT = 100

_LANE = "jobs"
_COUNT = sa.select(sa.func.count()).select_from(webhooks)
_ONE_ADDER_AT_A_TIME = sa.select(sa.func.pg_advisory_xact_lock(int.from_bytes(b"webhook")))


@dataclass(frozen=True, slots=True)
class Receiver:
    """A webhook, with its secrets."""

    id: str
    url: str = field(repr=False)
    secret: str = field(repr=False)
    events: tuple[Topic, ...]
    turn_delay: Millis
    created_at: Millis
    disabled: str | None = None
    failing_since: Millis | None = None
    paused_until: Millis | None = None

    def delay_of(self, topic: Topic) -> Millis:
        return self.turn_delay if topic == "turn.started" else 0


class Attempt(NamedTuple):
    at: Millis
    id: str
    type: Topic
    attempt: int
    outcome: DeliveryOutcome
    status: int | None
    error: str | None


class WebhookStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Receiver]:
        query = sa.select(webhooks).order_by(webhooks.c.created_at, webhooks.c.id)
        return list(map(_receiver, await self._database.rows(query)))

    async def find(self, webhook_id: str) -> Receiver | None:
        query = sa.select(webhooks).where(webhooks.c.id == webhook_id)
        return next(map(_receiver, await self._database.rows(query, _LANE)), None)

    async def add(self, new: Receiver, most: int, act: Act) -> bool:
        """False if there are `most` already."""

        async def work(connection: AsyncConnection) -> bool:
            await hold_key(connection, act.actor)
            if self._database.is_postgres:  # SQLite has one writer anyway.
                await connection.execute(_ONE_ADDER_AT_A_TIME)
            if (await connection.execute(_COUNT)).scalar_one() >= most:
                return False
            row = asdict(new) | {"events": " ".join(new.events), "key_name": act.actor}
            await connection.execute(webhooks.insert(), row)
            await _subscribe(connection, new)
            await log_act(connection, act)
            return True

        return await self._database.transact(work)

    async def enable(self, act: Act) -> Receiver | None:
        """Put the act's `target` in use, as a webhook of the acting key's. None if it is gone."""

        async def work(connection: AsyncConnection) -> Receiver | None:
            await hold_key(connection, act.actor)
            update = webhooks.update().where(webhooks.c.id == act.target)
            update = update.values(
                key_name=act.actor, disabled=None, failing_since=None, paused_until=None
            )
            if (row := (await connection.execute(update.returning(webhooks))).first()) is None:
                return None
            await unsubscribe(connection, _kind(row.id))
            await _subscribe(connection, _receiver(row))
            await log_act(connection, act)
            return _receiver(row)

        return await self._database.transact(work)

    async def disable(self, webhook_id: str, cause: str) -> bool:
        """False if it is disabled already, or gone."""
        in_use = webhooks.c.id == webhook_id, webhooks.c.disabled.is_(None)
        update = webhooks.update().where(*in_use).values(disabled=cause)
        return bool(await self._database.transact(partial(_disable, update), _LANE))

    async def pause(self, webhook_id: str, until: Millis) -> None:
        """A longer pause stands."""
        shorter = sa.func.coalesce(webhooks.c.paused_until, 0) < until
        update = webhooks.update().where(webhooks.c.id == webhook_id, shorter)
        update = update.values(paused_until=until)
        await self._database.transact(lambda connection: connection.execute(update), _LANE)

    async def remove(self, act: Act) -> bool:
        """Delete the act's `target`, if it is there. A job that slips through is dropped when it
        falls due."""

        async def work(connection: AsyncConnection) -> bool:
            delete = webhooks.delete().where(webhooks.c.id == act.target)
            if not (await connection.execute(delete)).rowcount:
                return False
            await connection.execute(deliveries.delete().where(_to(act.target)))
            await unsubscribe(connection, _kind(act.target))
            await log_act(connection, act)
            return True

        if removed := await self._database.transact(work):
            await JobStore(self._database).drop(_kind(act.target))
        return removed

    async def subjects(self, ids: Collection[str]) -> dict[str | None, str]:
        """By player, for those who have an outside identity."""
        query = sa.select(players.c.id, players.c.subject).where(
            self._database.among(players.c.id, ids), players.c.subject.is_not(None)
        )
        rows = await self._database.rows(query, _LANE) if ids else ()
        return {row.id: row.subject for row in rows}

    async def attempts(self, webhook_id: str) -> list[Attempt]:
        query = _latest(webhook_id, *(deliveries.c[name] for name in Attempt._fields))
        return list(map(Attempt._make, await self._database.rows(query)))

    async def add_attempts(self, webhook_id: str, attempts: Sequence[Attempt]) -> None:
        """Keep the latest, and note since when the webhook has failed, unless it is deleted."""
        its_row, key = webhooks.c.id == webhook_id, (deliveries.c.at, deliveries.c.id)

        async def work(connection: AsyncConnection) -> None:
            query = sa.select(webhooks.c.failing_since).where(its_row).with_for_update()
            if (webhook := (await connection.execute(query)).first()) is None:
                return
            since = webhook.failing_since
            for attempt in attempts:
                since = None if attempt.outcome == "delivered" else since or attempt.at
            if since != webhook.failing_since:
                await connection.execute(webhooks.update().where(its_row), {"failing_since": since})
            rows = [{"webhook_id": webhook_id, **a._asdict()} for a in attempts[-ATTEMPTS_KEPT:]]
            await connection.execute(self._database.insert_if_new(deliveries), rows)
            old = sa.tuple_(*key).not_in(_latest(webhook_id, *key).correlate(None))
            await connection.execute(deliveries.delete().where(_to(webhook_id), old))

        await self._database.transact(work, _LANE)


async def disable_webhooks_of(connection: AsyncConnection, key_name: str) -> Sequence[str]:
    """Gives their ids."""
    its = webhooks.update().where(webhooks.c.key_name == key_name)
    return await _disable(its.values(key_name=None, disabled="key_revoked"), connection)


async def _disable(update: sa.Update, connection: AsyncConnection) -> Sequence[str]:
    """What the updated webhooks have yet to be sent is dropped when it falls due."""
    ids = sorted(await connection.scalars(update.returning(webhooks.c.id)))
    for webhook_id in ids:
        await unsubscribe(connection, _kind(webhook_id))
    return ids


async def _subscribe(connection: AsyncConnection, receiver: Receiver) -> None:
    delays: dict[str, Millis] = {topic: receiver.delay_of(topic) for topic in receiver.events}
    await subscribe(connection, _kind(receiver.id), delays)


def _kind(webhook_id: str) -> str:
    return f"{DELIVER}:{webhook_id}"


def _to(webhook_id: str) -> sa.ColumnElement[bool]:
    return deliveries.c.webhook_id == webhook_id


def _latest(webhook_id: str, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    newest_first = deliveries.c.at.desc(), deliveries.c.id.desc()
    return sa.select(*columns).where(_to(webhook_id)).order_by(*newest_first).limit(ATTEMPTS_KEPT)


def _receiver(row: Row) -> Receiver:
    values = {each.name: getattr(row, each.name) for each in fields(Receiver)}
    values["events"] = tuple(row.events.split())
    return Receiver(**values)
