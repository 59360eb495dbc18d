"""Copying a whole site from SQLite to an empty Postgres database."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from app.db.connector import LIMITS, set_all
from app.db.faults import CannotConnect, Fault, fault_of, in_words
from app.db.migrate import is_served, migration_engine, prepare, revision_of
from app.db.schema import REVISION, metadata
from app.db.sqlite_file import InUse
from app.db.url import Postgres, Sqlite
from boardroom.errors import CannotRun

_ROWS_AT_A_TIME = 1000
_BOOKKEEPING = ("heartbeat", "outages", "replicas", "visits")
"""These tables may have rows on a site that has never had a player."""


async def copy_database(
    source: Sqlite, target: Postgres, progress: Callable[[int, int], None]
) -> int:
    """Returns the rows copied. It is one transaction, so a copy that fails leaves nothing."""
    engine = migration_engine(target)
    try:
        async with _alone_with(source) as old:
            async with engine.connect() as new:  # A site that is refused must not be migrated.
                is_new = await new.run_sync(revision_of, target.label) is None
                await _check_empty(new, target.label)
            if not is_new and await is_served(engine):
                raise CannotRun(f"a server is using {target.label}; stop it first")
            await prepare(target, migrate=True)
            async with engine.begin() as new:
                await new.exec_driver_sql(set_all(dict.fromkeys(LIMITS, "0"), local=True))
                await new.exec_driver_sql(f"LOCK {', '.join(metadata.tables)} IN EXCLUSIVE MODE")
                await _check_empty(new, target.label)
                return await _copy(old, new, progress)
    except CannotConnect as error:
        raise CannotRun(f"cannot use {target.label}: {in_words(error)}") from None
    except (OSError, sa.exc.DBAPIError) as error:
        raise CannotRun(f"the copy failed, and nothing was kept: {in_words(error)}") from None
    finally:
        await engine.dispose()


@asynccontextmanager
async def _alone_with(source: Sqlite) -> AsyncIterator[AsyncConnection]:
    """SQLite gives this lock only if no one else has the file open, and then lets no one in."""
    if not source.path.exists():
        raise CannotRun(f"{source.label} does not exist; check the URL")
    url = sa.URL.create("sqlite+aiosqlite", database=str(source.path))
    engine = create_async_engine(
        url, connect_args={"timeout": 0, "isolation_level": None}, poolclass=sa.NullPool
    )
    async with AsyncExitStack() as exits:
        try:
            connection = await exits.enter_async_context(engine.connect())
            await connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
            await connection.exec_driver_sql("BEGIN EXCLUSIVE")
        except sa.exc.DBAPIError as error:
            if fault_of(error) is Fault.LOCKED:
                raise InUse(source) from None
            raise CannotRun(f"cannot use {source.label}: {in_words(error)}") from None
        if await connection.run_sync(revision_of, source.label) != REVISION:
            raise CannotRun(f"{source.label} needs migrating; run `boardroom migrate`")
        yield connection


async def _check_empty(connection: AsyncConnection, label: str) -> None:
    present = await connection.run_sync(lambda plain: sa.inspect(plain).get_table_names())
    held = [
        name
        for name, table in metadata.tables.items()
        if name in present
        and name not in _BOOKKEEPING
        and await connection.scalar(sa.select(1).select_from(table).limit(1))
    ]
    if held:
        raise CannotRun(f"{label} has rows in {', '.join(held)}; copy into an empty database")


async def _copy(
    old: AsyncConnection, new: AsyncConnection, progress: Callable[[int, int], None]
) -> int:
    tables, done = metadata.sorted_tables, 0
    total = sum([await old.scalar(sa.select(sa.func.count()).select_from(t)) or 0 for t in tables])
    for table in tables:
        await new.execute(table.delete())  # Only bookkeeping can be there.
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
