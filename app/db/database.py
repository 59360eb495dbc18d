"""Running queries and transactions, with a deadline and one error for every outage."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import Any, NoReturn, TypeAlias, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.condition import DatabaseStatus
from app.db.connector import Connector
from app.db.faults import Fault, fault_of
from app.db.notices import CHANNEL, Notice, to_payload
from app.db.own_connection import OwnConnection
from app.db.pools import PostgresPool, SqlitePool
from app.db.schema import REVISION
from app.db.url import Address, Postgres, Sqlite
from app.runtime.admission import Overloaded
from app.runtime.fair_queue import Busy, FairQueue
from boardroom.wire.problems import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]
Work: TypeAlias = Callable[[AsyncConnection], Awaitable[T]]
"""It may be run again, after an attempt that surely changed nothing."""

TIMEOUT_SECONDS = 3

_LEAST_SECONDS = 1.5
"""An attempt always gets this long, so that a wait in the queue is never taken for an outage."""
_PAUSE_SECONDS = 0.02
_TEXTS = postgresql.ARRAY(sa.Text)
_NOTIFY = sa.select(sa.func.pg_notify(CHANNEL, sa.bindparam("payload", type_=sa.Text)))
_HOLD_REVISION = sa.select(sa.table("alembic_version", sa.column("version_num"))).with_for_update(
    read=True, key_share=True
)
"""Every transaction begins with this. On Postgres the lock holds off a migration, and since taking
it is a write, the commit waits for a synchronous standby even if nothing else was written."""


class Unavailable(Refusal):
    def __init__(self, detail: str = "the database is unavailable; try again shortly") -> None:
        super().__init__("unavailable", detail, retry_after=1)


class Superseded(Unavailable):
    def __init__(self) -> None:
        super().__init__("this server's version no longer fits its database; ask another server")


class Database:
    """Each query names a `lane`. When connections are short, the lanes take turns at them."""

    def __init__(self, address: Address, pool_size: int = 5) -> None:
        self.address, self.condition = address, DatabaseStatus()
        self.is_postgres = isinstance(address, Postgres)
        self.origin = secrets.token_hex(4)
        """Marks this process's notices, so that it can ignore them."""
        self.direct: Connector | None = None
        """On Postgres, for connections that keep a session of their own."""
        self.own: OwnConnection | None = None
        self.is_superseded = False
        """Another version has migrated the database. From then on, this process may not use it."""
        self.on_superseded: Callable[[], None] = lambda: None
        self._has_erased_text = isinstance(address, Sqlite)  # The last process may have left some.
        self._pool: PostgresPool | SqlitePool
        self._connectors: list[Connector] = []
        if isinstance(address, Postgres):
            self._pool = PostgresPool(address, 2 * pool_size)
            self.direct = Connector(address.direct) if address.direct else self._pool.connector
            self.own = OwnConnection(self.direct)
            self._connectors = [self._pool.connector, self.direct]
        else:
            self._pool = SqlitePool(address, pool_size)

    def keep_to_the_primary(self) -> None:
        for connector in self._connectors:
            connector.primary_only = True

    async def rows(
        self, query: sa.Executable, lane: str = "reads", **values: object
    ) -> Sequence[Row]:
        use = partial(self._use, self._pool.statements.connect, partial(_rows, query, values))
        return await self.attempt(use, queue=self._pool.readers, lane=lane)

    async def row(self, query: sa.Executable, **values: Any) -> Row | None:
        """The first row, if there is one."""
        return next(iter(await self.rows(query, **values)), None)

    async def transact(self, work: Work[T], lane: str = "writes") -> T:
        """Run one transaction. When it returns, all that it wrote and all that it read are durable.

        After `Unavailable`, it may or may not have been committed.
        """

        async def checked(connection: AsyncConnection) -> T:
            if (revision := await connection.scalar(_HOLD_REVISION)) != REVISION:
                self._stand_down(revision)
            return await work(connection)

        use = partial(self._use, self._pool.transactions.begin, checked)
        answer: T = await self.attempt(use, queue=self._pool.writers, lane=lane)
        self.condition.wrote()
        return answer

    async def make_durable(self) -> None:
        """Call this before telling anyone that a change was made already.

        Postgres shows a commit whose wait for a synchronous standby was cut short, though a
        failover would lose it. Any later commit waits for the standby to have both.
        """
        if self.is_postgres:
            await self.transact(lambda _: asyncio.sleep(0))

    async def write(self, statement: sa.Executable, lane: str, **values: object) -> Sequence[Row]:
        """Commit one statement that no caller is told of, such as a lease. On Postgres it holds no
        lock while this process might freeze."""
        if self.is_postgres:
            return await self.rows(statement, lane, **values)
        return await self.transact(partial(_rows, statement, values), lane)

    async def attempt(
        self,
        work: Callable[[], Coroutine[Any, Any, T]],
        queue: FairQueue | None = None,
        lane: str = "",
    ) -> T:
        """Do work on the database, again if that is safe and may help, or raise `Unavailable`."""
        began, reconnected = time.monotonic(), False
        while True:
            if self.is_superseded:
                raise Superseded
            try:
                since = await queue.enter(lane) if queue else began
            except Busy:
                raise Unavailable() if self.condition.fault else Overloaded("database") from None
            tried_at = time.monotonic()
            seconds = max(_LEAST_SECONDS, began + TIMEOUT_SECONDS - tried_at)
            try:
                return await self._confirmed(work(), seconds)
            except Exception as error:
                if (fault := fault_of(error)) is None:
                    raise
                self._recover_from(fault, tried_at)
                if fault is Fault.READ_ONLY and not reconnected:
                    reconnected = True
                    continue
                self.condition.failed(fault)
                has_time = time.monotonic() - began < TIMEOUT_SECONDS - _LEAST_SECONDS
                if not (has_time and fault in (Fault.CONTENDED, Fault.NO_CONNECTIONS)):
                    raise Unavailable from error
            finally:
                if queue:
                    queue.leave(since)
            await asyncio.sleep(_PAUSE_SECONDS)

    async def notify(self, connection: AsyncConnection, *notices: Notice) -> None:
        """Tell the other replicas, when the transaction commits."""
        if self.is_postgres:
            await connection.execute(_NOTIFY, {"payload": to_payload(self.origin, notices)})

    def among(
        self, column: sa.ColumnElement[str], ids: Collection[str] | str
    ) -> sa.ColumnElement[bool]:
        """`column IN ids` with one parameter, so that one statement serves any number of them.

        Give the parameter's name for `ids` to build the statement once, and pass them at each run.
        """
        kind = _TEXTS if self.is_postgres else sa.JSON()
        given = (
            sa.bindparam(ids, type_=kind) if isinstance(ids, str) else sa.literal(list(ids), kind)
        )
        if self.is_postgres:
            return column == sa.any_(given)
        return column.in_(sa.select(sa.func.json_each(given).table_valued("value").c.value))

    def insert_if_new(self, table: sa.Table) -> sa.Insert:
        """An insert that does nothing if it would break a unique index."""
        return _insert_if_new(table, self.is_postgres)

    def upsert(self, table: sa.Table) -> sa.Insert:
        """An insert that replaces the row with the same primary key."""
        insert = postgresql.insert(table) if self.is_postgres else sqlite.insert(table)
        rest = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
        return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)

    async def ping(self) -> None:
        await self.rows(sa.select(1), "health")

    async def tidy(self) -> None:
        if isinstance(self._pool, PostgresPool):
            self._pool.tidy()
        elif self._has_erased_text:
            await self._wipe(self._pool)

    async def wipe_erased(self) -> None:
        """SQLite's `-wal` file keeps old copies of pages, and so text that has just been erased.
        Empty it now or, if a reader is in the way, at a later `tidy`."""
        if isinstance(self._pool, SqlitePool):
            self._has_erased_text = True
            with suppress(Refusal):
                await self._wipe(self._pool)

    async def close(self) -> None:
        """Close the pools, without waiting long for a database that has frozen."""
        if self.own:
            self.own.close()
        pools = {engine.pool: engine for engine in (self._pool.transactions, self._pool.statements)}
        await asyncio.wait(
            [asyncio.create_task(each.dispose()) for each in pools.values()], timeout=1
        )

    async def _wipe(self, pool: SqlitePool) -> None:
        self._has_erased_text = not await self.attempt(pool.empty_the_wal, pool.writers, "jobs")

    async def _confirmed(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        """If someone cancels a commit's wait for a standby, Postgres still reports success."""
        before = [connector.unconfirmed_commits for connector in self._connectors]
        answer = await _in_time(work, seconds)
        if before != [connector.unconfirmed_commits for connector in self._connectors]:
            raise Unavailable("the database's standby has not confirmed a commit; try again")
        return answer

    def _stand_down(self, revision: str | None) -> NoReturn:
        if not self.is_superseded:
            self.is_superseded = True
            facts = {"revision": revision, "expected": REVISION}
            log.warning("the database has been migrated; standing down", extra={"facts": facts})
            self.on_superseded()
        raise Superseded

    def _recover_from(self, fault: Fault, tried_at: float) -> None:
        if fault in (Fault.READ_ONLY, Fault.SILENT):
            for connector in self._connectors:
                connector.distrust_sessions(tried_at)
        elif fault is Fault.NO_CONNECTIONS and isinstance(self._pool, PostgresPool):
            self._pool.shrink()

    async def _use(self, opened: Callable[[], Any], work: Work[T]) -> T:
        with ExitStack() as exits:
            async with opened() as connection:
                if self.is_postgres:
                    # Cut the connection rather than cancel, which would wait for a silent server.
                    cut = connection.sync_connection.connection.driver_connection.terminate
                    timer = asyncio.get_running_loop().call_later(TIMEOUT_SECONDS + 0.1, cut)
                    exits.callback(timer.cancel)
                return await work(connection)


def any_row(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """`EXISTS`, for a query that asks it of a few rows at a time. Postgres may answer a real
    `EXISTS` by reading the whole table, and would then do so again for each few."""
    return (
        sa.select(sa.literal_column("1")).where(*conditions).limit(1).scalar_subquery().is_not(None)
    )


@cache
def _insert_if_new(table: sa.Table, on_postgres: bool) -> sa.Insert:
    insert = postgresql.insert(table) if on_postgres else sqlite.insert(table)
    return insert.on_conflict_do_nothing()


async def _rows(
    statement: sa.Executable, values: dict[str, object], connection: AsyncConnection
) -> Sequence[Row]:
    return (await connection.execute(statement, values)).all()


async def _in_time(work: Coroutine[Any, Any, T], seconds: float) -> T:
    """The work runs in its own task, so that its caller need not wait for it to wind up."""
    task = asyncio.create_task(work)
    try:
        async with asyncio.timeout(seconds):
            return await asyncio.shield(task)
    finally:
        if task.cancel():
            task.add_done_callback(lambda late: late.cancelled() or late.exception())
