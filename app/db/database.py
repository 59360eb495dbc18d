"""Running queries and transactions, with a deadline and one error for every outage."""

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

from app.db.notices import CHANNEL, Notice, to_payload
from app.db.pools import open_engine
from app.db.url import Address, Postgres
from boardroom.wire.problems import Refusal

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 3

_TEXTS = ARRAY(sa.Text)

# Classes of SQLSTATE that tell of the server's condition, rather than of a faulty statement.
_OUTAGE_STATES = ("08", "25", "28", "3D", "40", "53", "55", "57", "58")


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

    async def read(self, work: Callable[[AsyncConnection], Awaitable[T]]) -> T:
        return await self.in_time(_use(self._reads.connect(), work))

    async def rows(self, query: sa.Executable, **values: object) -> Sequence[Row]:
        return (await self.read(lambda connection: connection.execute(query, values))).all()

    async def row(self, query: sa.Executable, **values: object) -> Row | None:
        """The first row, if there is one."""
        return next(iter(await self.rows(query, **values)), None)

    async def transact(self, work: Callable[[AsyncConnection], Awaitable[T]]) -> T:
        """Run one transaction. After `Unavailable`, it may or may not have been committed."""
        return await self.in_time(_use(self._writes.begin(), work))

    async def in_time(self, work: Coroutine[Any, Any, T]) -> T:
        """Do some work on the database, or raise `Unavailable`.

        It runs in its own task, because cancelling a query hangs too when Postgres is frozen.
        """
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

    async def notify(self, connection: AsyncConnection, *notices: Notice) -> None:
        """Tell the other replicas, when the transaction commits."""
        if self.is_postgres:
            await connection.execute(
                sa.select(sa.func.pg_notify(CHANNEL, to_payload(self.origin, notices)))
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
        engines = (self._reads, self._writes)
        await asyncio.wait([asyncio.create_task(engine.dispose()) for engine in engines], timeout=1)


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
    return isinstance(error, connecting) or str(getattr(error, "sqlstate", "")).startswith(
        _OUTAGE_STATES
    )
