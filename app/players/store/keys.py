"""Service keys."""

from collections.abc import Sequence

import sqlalchemy as sa

from app.db.database import Database, Row
from app.db.schema.players import service_keys as keys
from app.runtime.clock import now

_BY_HASH = sa.select(keys).where(keys.c.hash == sa.bindparam("hash"))


class KeyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def by_hash(self, key_hash: str) -> Row | None:
        return await self._database.row(_BY_HASH, hash=key_hash)

    async def all(self) -> Sequence[Row]:
        return await self._database.rows(sa.select(keys).order_by(keys.c.name))

    async def add(self, name: str, key_hash: str) -> bool:
        """False if the name is taken."""
        insert = self._database.insert_if_new(keys)
        insert = insert.values(name=name, hash=key_hash, created_at=now())
        return bool(await self._database.write(insert.returning(keys.c.name), "writes"))

    async def remove(self, name: str) -> None:
        delete = keys.delete().where(keys.c.name == name)
        await self._database.write(delete.returning(keys.c.name), "writes")
