"""The way in to the database, which answers in time or not at all."""

import asyncio
import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from typing import Any, TypeVar

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.notices import CHANNEL, Notice
from app.db.pools import open_engine
from app.db.url import Address, Postgres
from app.games.store.batch import PostgresBatches, commit_on_sqlite
from app.games.store.rows import Commit
from boardroom.wire.problems import Refusal

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 3

_TEXTS = ARRAY(sa.Text)

# Classes of SQLSTATE that tell of the server's condition, rather than of a faulty statement.
_PASSING = ("08", "25", "28", "3D", "40", "53", "55", "57", "58")


class Unavailable(Refusal):
    def __init__(self, detail: str = "the database is not answering; try again shortly") -> None:
        super().__init__("unavailable", detail, retry_after=1)


class Database:
    def __init__(self, address: Address, pool_size: int = 5) -> None:
        self.address = address
        self.is_postgres = isinstance(address, Postgres)
        self.origin = secrets.token_hex(4)
        """Marks this process's notices, so that it can ignore them."""
        self._answering = True
        self._reads = open_engine(address, pool_size, transactions=False)
        self._writes = open_engine(address, pool_size if self.is_postgres else 1, transactions=True)
        self._batches = (
            PostgresBatches(address, self.origin) if isinstance(address, Postgres) else None
        )

    async def read(self, work: Callable[[AsyncConnection], Awaitable[T]]) -> T:
        return await self._in_time(_use(self._reads.connect(), work))

    async def rows(self, query: sa.Executable, **values: object) -> Sequence[Row]:
        return (await self.read(lambda connection: connection.execute(query, values))).all()

    async def transact(self, work: Callable[[AsyncConnection], Awaitable[T]]) -> T:
        """Run one transaction. After `Unavailable`, it may or may not have been committed."""
        return await self._in_time(_use(self._writes.begin(), work))

    async def commit_batch(self, batch: Sequence[Commit]) -> Collection[str]:
        """Commit plain changes together, and return the games whose change was stored."""
        if self._batches:
            return await self._in_time(self._batches.commit(batch))
        return await self.transact(lambda connection: commit_on_sqlite(connection, batch))

    async def notify(self, connection: AsyncConnection, notice: Notice) -> None:
        """Tell the other replicas, when the transaction commits."""
        if self.is_postgres:
            await connection.execute(
                sa.select(sa.func.pg_notify(CHANNEL, notice.text(self.origin)))
            )

    def among(self, column: sa.ColumnElement[str], ids: Collection[str]) -> sa.ColumnElement[bool]:
        """`column IN ids` with one parameter, so that one statement serves any number of them."""
        if self.is_postgres:
            return column == sa.any_(sa.literal(list(ids), _TEXTS))
        listed = sa.func.json_each(json.dumps(list(ids))).table_valued("value")
        return column.in_(sa.select(listed.c.value))

    async def ping(self) -> None:
        await self.rows(sa.select(1))

    async def close(self) -> None:
        """Close the pools, without waiting long for a database that has frozen."""
        if self._batches:
            self._batches.close()
        engines = (self._reads, self._writes)
        await asyncio.wait([asyncio.create_task(engine.dispose()) for engine in engines], timeout=1)

    async def _in_time(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait on a separate task, because cancelling a query hangs too when Postgres is frozen."""
        task = asyncio.create_task(work)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                answer = await asyncio.shield(task)
        except Exception as error:
            if not is_outage(error):
                raise
            if self._answering:
                facts = {"cause": type(getattr(error, "orig", error)).__name__}
                log.warning("the database is not answering", extra={"facts": facts})
            self._answering = False
            raise Unavailable from error
        finally:
            if task.cancel():
                task.add_done_callback(lambda late: late.cancelled() or late.exception())
        if not self._answering:
            self._answering = True
            log.warning("the database is answering again")
        return answer


async def _use(opened: Any, work: Callable[[AsyncConnection], Awaitable[T]]) -> T:
    async with opened as connection:
        return await work(connection)


def is_outage(error: BaseException) -> bool:
    if isinstance(error, sa.exc.DBAPIError):
        lost = error.connection_invalidated
        if lost or isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
            return True
        error = error.orig or error
    connecting = (OSError, sa.exc.TimeoutError, asyncpg.InterfaceError, asyncpg.InternalClientError)
    return isinstance(error, connecting) or str(getattr(error, "sqlstate", "")).startswith(_PASSING)
