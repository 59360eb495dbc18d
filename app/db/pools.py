"""Connection pools, set up for each database."""

from functools import partial
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from app.db.url import Address, Postgres, Sqlite

CONNECT_SECONDS = 3

# A replica that freezes inside a transaction must not keep its locks.
_POSTGRES_SESSION = "SET idle_in_transaction_session_timeout = '10s'; SET jit = off;"


def open_engine(
    address: Address, size: int, *, transactions: bool, session: str = ""
) -> AsyncEngine:
    """A pool that connects on first use. Without `transactions`, each statement stands alone."""
    pool = {"pool_size": size, "max_overflow": 0, "hide_parameters": True}
    if isinstance(address, Sqlite):
        return _sqlite(address, pool, transactions=transactions)

    connect = partial(open_session, address, session)
    isolation = "READ COMMITTED" if transactions else "AUTOCOMMIT"
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=connect, isolation_level=isolation, **pool
    )

    @sa.event.listens_for(engine.sync_engine, "checkout")
    def replace_if_closed(connection: Any, *_: object) -> None:
        """Spares the first requests after a restart of Postgres, without the cost of a ping."""
        if connection.driver_connection.is_closed():
            raise sa.exc.DisconnectionError

    return engine


async def open_session(address: Postgres, settings: str) -> Any:
    connection = await connect_to_postgres(address)
    try:
        await connection.execute(_POSTGRES_SESSION + settings)
    except BaseException:
        connection.terminate()
        raise
    return connection


async def connect_to_postgres(address: Postgres, name: str = "boardroom") -> Any:
    settings = {"application_name": name}
    return await asyncpg.connect(address.dsn, timeout=CONNECT_SECONDS, server_settings=settings)


def _sqlite(address: Sqlite, pool: dict[str, Any], *, transactions: bool) -> AsyncEngine:
    engine = create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(address.path)),
        connect_args={"timeout": CONNECT_SECONDS, "isolation_level": None},
        **pool,
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    if transactions:

        @sa.event.listens_for(engine.sync_engine, "begin")
        def take_the_write_lock(connection: sa.Connection) -> None:
            """A transaction that reads first and locks later can fail, however long it waits."""
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine
