"""Service keys."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import service_keys as keys
from app.db.schema.players import tokens
from app.players.store.acts import Act, log_act
from app.players.store.tokens import end_tokens
from app.runtime.clock import Millis, now
from boardroom.wire.problems import Refusal

KEY_REVOKED = "key"
"""The notice that any number of tokens have ended with their key. It has no parts."""

DisableWebhooks: TypeAlias = Callable[[AsyncConnection, str], Awaitable[Sequence[str]]]
"""Takes a key's name, and gives the ids of the webhooks that it disabled."""

_BY_HASH = sa.select(keys).where(keys.c.hash == sa.bindparam("hash"))
_TOKENS_AT_A_TIME = 5000


class Revoked(NamedTuple):
    """What went with a key."""

    name: str
    tokens: int
    webhooks: Sequence[str]


class KeyStore:
    """The key that a change is about is its act's `target`."""

    def __init__(self, database: Database, disable_webhooks: DisableWebhooks) -> None:
        self._database, self._disable_webhooks = database, disable_webhooks

    async def by_hash(self, key_hash: str) -> Row | None:
        return await self._database.row(_BY_HASH, hash=key_hash)

    async def all(self) -> Sequence[Row]:
        return await self._database.rows(sa.select(keys).order_by(keys.c.name))

    async def add(self, act: Act, key_hash: str) -> bool:
        """False if the name is taken."""
        insert = self._database.insert_if_new(keys)
        return await self._store(
            act, insert.values(name=act.target, hash=key_hash, created_at=now())
        )

    async def replace_secret(self, act: Act, key_hash: str) -> bool:
        """False if there is no such key."""
        return await self._store(act, keys.update().where(_named(act.target)).values(hash=key_hash))

    async def revoke(self, act: Act, created_at: Millis) -> Revoked | None:
        """None if there is no such key.

        There may be more tokens than one transaction has time for. So all but the last few are
        ended first, and those go together with the key and its webhooks.
        """
        may_be_its = (tokens.c.key_name == "") & (tokens.c.created_at >= created_at)
        its = (tokens.c.key_name == act.target) | may_be_its
        some = sa.select(tokens.c.hash).where(its).limit(_TOKENS_AT_A_TIME).correlate(None)
        ended = 0

        async def end_some(connection: AsyncConnection) -> int:
            if await connection.scalar(some.offset(_TOKENS_AT_A_TIME).limit(1)) is None:
                return 0
            return await end_tokens(connection, tokens.c.hash.in_(some), "operator")

        async def end_all(connection: AsyncConnection) -> Revoked | None:
            if not (await connection.execute(keys.delete().where(_named(act.target)))).rowcount:
                return None
            last = await end_tokens(connection, its, "operator")
            webhooks = await self._disable_webhooks(connection, act.target)
            await log_act(connection, act)
            await self._database.notify(connection, (KEY_REVOKED,))
            return Revoked(act.target, ended + last, webhooks)

        while count := await self._database.transact(end_some):
            ended += count
        return await self._database.transact(end_all)

    async def _store(self, act: Act, statement: sa.Insert | sa.Update) -> bool:
        async def work(connection: AsyncConnection) -> bool:
            if stored := bool(await connection.scalar(statement.returning(keys.c.name))):
                await log_act(connection, act)
            return stored

        return await self._database.transact(work)


async def hold_key(connection: AsyncConnection, name: str | None) -> None:
    """Keep a key from being revoked until this transaction ends, so that revoking it finds
    whatever the transaction makes."""
    key = sa.select(keys.c.name).where(_named(name)).with_for_update(read=True, key_share=True)
    if await connection.scalar(key) is None:
        raise Refusal("unauthenticated", "this service key has just been revoked")


def _named(name: str | None) -> sa.ColumnElement[bool]:
    return keys.c.name == name
