"""Copying a whole site from one database to another that is empty."""

import asyncio
from collections.abc import Callable
from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.connector import LIMITS, set_all
from app.db.faults import in_words
from app.db.migrate import migration_engine, prepare
from app.db.schema import metadata
from app.db.schema.games import games
from app.db.schema.players import players
from app.db.schema.timers import heartbeat
from app.db.url import Postgres, Sqlite
from app.runtime import clock
from boardroom.errors import CannotRun

_ROWS_AT_A_TIME = 1000
_QUIET: clock.Millis = 2000
"""A running server's heartbeat is never so long silent."""


async def copy_database(
    source: Sqlite, target: Postgres, progress: Callable[[int, int], None]
) -> int:
    """Returns the rows copied. It is one transaction, so a copy that fails leaves nothing."""
    await prepare(source, migrate=False)
    await prepare(target, migrate=True)
    reading, writing = migration_engine(source), migration_engine(target.direct or target)
    try:
        async with reading.connect() as old:
            await _check_unused(old, source.label)
        # This takes SQLite's write lock, so nothing can change there until the copy is done.
        async with reading.begin() as old, writing.begin() as new:
            await new.exec_driver_sql(set_all(dict.fromkeys(LIMITS, "0"), local=True))
            await _check_empty(new, target.label)
            return await _copy(old, new, progress)
    except (OSError, sa.exc.DBAPIError) as error:
        raise CannotRun(f"the copy failed, and nothing was kept: {in_words(error)}") from None
    finally:
        await reading.dispose()
        await writing.dispose()


async def _check_unused(connection: AsyncConnection, label: str) -> None:
    last_beat = sa.select(sa.func.max(heartbeat.c.at))
    before = await connection.scalar(last_beat)
    await connection.rollback()
    if before and clock.now() - before < _QUIET:
        await asyncio.sleep(_QUIET / 1000)
        if await connection.scalar(last_beat) != before:
            raise CannotRun(f"a server is using {label}; stop it, or its next moves would be lost")


async def _check_empty(connection: AsyncConnection, label: str) -> None:
    await connection.exec_driver_sql(f"LOCK {', '.join(metadata.tables)} IN EXCLUSIVE MODE")
    for table in (players, games):
        if await connection.scalar(sa.select(table.c.id).limit(1)):
            raise CannotRun(f"{label} has {table.name} already; copy into an empty database")


async def _copy(
    old: AsyncConnection, new: AsyncConnection, progress: Callable[[int, int], None]
) -> int:
    tables, done = metadata.sorted_tables, 0
    total = sum([await old.scalar(sa.select(sa.func.count()).select_from(t)) or 0 for t in tables])
    for table in tables:
        await new.execute(table.delete())  # A migration leaves a few rows.
        async for rows in (await old.stream(table.select())).partitions(_ROWS_AT_A_TIME):
            await new.execute(table.insert(), [row._asdict() for row in rows])
            progress(done := done + len(rows), total)
        if await _digest(old, table) != await _digest(new, table):
            raise CannotRun(
                f"the copy of {table.name} differs from its source, so nothing was kept"
            )
    await new.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")
    return total


async def _digest(connection: AsyncConnection, table: sa.Table) -> int:
    """Of every value in every row, in whatever order they come."""
    digest = 0
    async for rows in (await connection.stream(table.select())).partitions(_ROWS_AT_A_TIME):
        digest += sum(int.from_bytes(blake2b(repr(tuple(row)).encode()).digest()) for row in rows)
    return digest
