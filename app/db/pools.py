"""Connection pools, set up for each database."""

import time
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from app.db.connector import CONNECT_SECONDS, LIMITS, Connection, Connector, set_all
from app.db.url import Postgres, Sqlite
from app.runtime.fair_queue import FairQueue

WAIT_SECONDS = 1.5
"""For a free connection."""
_WAIT_FOR_SQLITES_WRITER = 6
"""Every admitted write queues for its one connection, and on a slow machine each takes 0.1 s."""
_WAIT_FOR_A_LOCK_MILLIS = 1000 * CONNECT_SECONDS - 500
"""SQLite gives up before its caller does, so that the log names the cause."""
_WAIT_FOR_READERS_MILLIS = 200

_IDLE_SECONDS = 10
_SECONDS_TO_REGROW = 30
# Callers wait in a `FairQueue`, so an engine never has to make one wait.
_POOL = {"max_overflow": -1, "pool_use_lifo": True, "hide_parameters": True}
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS, a plain fsync leaves the data in the drive's cache.
    "foreign_keys = ON",
    "secure_delete = ON",
)


class SqlitePool:
    def __init__(self, address: Sqlite, size: int) -> None:
        self.statements = sqlite_engine(address, size, transactions=False)
        self.transactions = sqlite_engine(address, 1, transactions=True)
        self.readers = FairQueue(size, WAIT_SECONDS)
        self.writers = FairQueue(1, _WAIT_FOR_SQLITES_WRITER)

    async def empty_the_wal(self) -> bool:
        """False if a reader is in the way. Writers must wait meanwhile, so it gives up soon."""
        async with self.statements.connect() as connection:
            await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MILLIS}")
            try:
                return not await connection.scalar(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))
            finally:
                await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_FOR_A_LOCK_MILLIS}")


class PostgresPool:
    """Readers and writers share it, and take turns, so neither can leave the other with none."""

    def __init__(self, address: Postgres, size: int) -> None:
        pooled = address.direct is not None
        self.connector = Connector(address, pooled=pooled)
        self.statements = postgres_engine(self.connector, size, pooled=pooled)
        self.transactions = self.statements.execution_options(isolation_level="READ COMMITTED")
        self.readers = self.writers = FairQueue(size, WAIT_SECONDS)
        self._size, self._shrunk_at = size, 0.0
        self._idle_since: dict[Connection, float] = {}
        self._in_use: set[object] = set()
        sa.event.listen(self.statements.sync_engine, "checkout", self._checked_out)
        sa.event.listen(self.statements.sync_engine, "checkin", self._checked_in)
        if pooled:
            sa.event.listen(self.transactions.sync_engine, "begin", _limit_the_transaction)

    def shrink(self) -> None:
        """Postgres has refused a connection. Make do with fewer for a while."""
        self._shrunk_at = time.monotonic()
        self.readers.resize(max(1, min(self.readers.slots, len(self._in_use)) - 1))
        self._close_idle(self._shrunk_at)

    def tidy(self) -> None:
        """Give up connections that a burst has left idle, since another replica may need them."""
        now = time.monotonic()
        self._close_idle(now - _IDLE_SECONDS)
        if now - self._shrunk_at > _SECONDS_TO_REGROW:
            self.readers.resize(self._size)

    def _close_idle(self, before: float) -> None:
        for connection in [each for each, since in self._idle_since.items() if since <= before]:
            del self._idle_since[connection]
            connection.terminate()

    def _checked_out(self, adapted: Any, entry: object, _: object) -> None:
        """Replace a connection that is known to be dead or retired, without the cost of a ping."""
        self._idle_since.pop(connection := adapted.driver_connection, None)
        if not self.connector.is_usable(connection):
            connection.terminate()
            raise sa.exc.DisconnectionError
        self._in_use.add(entry)

    def _checked_in(self, adapted: Any, entry: object) -> None:
        self._in_use.discard(entry)
        if adapted:
            self._idle_since[adapted.driver_connection] = time.monotonic()


def postgres_engine(connector: Connector, size: int, *, pooled: bool) -> AsyncEngine:
    """Each of its statements stands alone, unless it is given another isolation level."""
    unnamed = {"prepared_statement_cache_size": 0, "prepared_statement_name_func": lambda: ""}
    return create_async_engine(
        "postgresql+asyncpg://",
        connect_args={"async_creator_fn": connector.open, **(unnamed if pooled else {})},
        isolation_level="AUTOCOMMIT",
        pool_size=size,
        **_POOL,
    )


def _limit_the_transaction(connection: sa.Connection) -> None:
    connection.exec_driver_sql(set_all(LIMITS, local=True))


def sqlite_engine(address: Sqlite, size: int, *, transactions: bool) -> AsyncEngine:
    """Without `transactions`, each statement stands alone."""
    engine = create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(address.path)),
        connect_args={"timeout": _WAIT_FOR_A_LOCK_MILLIS / 1000, "isolation_level": None},
        pool_size=size,
        **_POOL,
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # By default, one damaged text fails the whole query, with all of its sound rows.
        connection.driver_connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    if transactions:

        @sa.event.listens_for(engine.sync_engine, "begin")
        def take_the_write_lock(connection: sa.Connection) -> None:
            """A transaction that reads first and locks later can fail, however long it waits."""
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine
