"""Bringing a database to this version's schema."""

import asyncio
import sqlite3
from importlib import resources

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.ext.asyncio import AsyncEngine

from app.db.connector import CONNECT_SECONDS, LIMITS, Connector, set_all
from app.db.faults import in_words
from app.db.pooler_check import check_pooler
from app.db.pools import postgres_engine, sqlite_engine
from app.db.url import Address, Sqlite
from boardroom.errors import CannotRun

_LOCK = int.from_bytes(b"boardrm")
_OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING`."""
_OUR_TABLES = ("games", "changes", "heartbeat")


def alembic_config() -> Config:
    config = Config()
    folder = str(resources.files("app.migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


async def prepare(address: Address, *, migrate: bool) -> str:
    """Check the database and its schema, and migrate it if asked to. Returns its revision."""
    if isinstance(address, Sqlite):
        _check_version()
        _make_file(address, migrate=migrate)
    else:
        await check_pooler(address)
        address = address.direct or address
    engine = migration_engine(address)
    try:
        async with engine.begin() as connection:
            revision = await connection.run_sync(_prepare, address, migrate)
        if isinstance(address, Sqlite):
            await _use_wal(address)
    except CannotRun:
        raise
    except Exception as error:
        raise CannotRun(f"cannot use {address.label}: {in_words(error)}") from None
    finally:
        await engine.dispose()
    return revision


def migration_engine(address: Address) -> AsyncEngine:
    if isinstance(address, Sqlite):
        return sqlite_engine(address, 1, transactions=True)
    engine = postgres_engine(Connector(address), 1, pooled=False)
    return engine.execution_options(isolation_level="READ COMMITTED")


def _check_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (
            ".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, _OLDEST_SQLITE)
        )
        raise CannotRun(
            f"this Python has SQLite {found}, and Boardroom needs {needed} or later;"
            " use a newer Python, or Postgres"
        )


def _make_file(address: Sqlite, *, migrate: bool) -> None:
    if address.path.exists():
        return
    if not migrate:
        raise CannotRun(
            f"{address.label} does not exist; check the URL, or run `boardroom migrate`"
        )
    try:
        address.path.touch(mode=0o600)  # It holds hands and password hashes.
    except OSError as error:
        raise CannotRun(f"cannot create {address.label}: {in_words(error)}") from None


def _prepare(connection: sa.Connection, address: Address, migrate: bool) -> str:
    if not isinstance(address, Sqlite):
        # A migration may wait, or pause, for longer than a request's transaction is let.
        connection.exec_driver_sql(set_all(dict.fromkeys(LIMITS, "0"), local=True))
        # Replicas start together, and Alembic takes no lock of its own.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
        if (encoding := connection.scalar(sa.text("SHOW server_encoding"))) != "UTF8":
            raise CannotRun(f"{address.label} is in {encoding}; create the database as UTF8")
    config = alembic_config()
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = next(iter(MigrationContext.configure(connection).get_current_heads()), None)
    if found is not None and not all(map(sa.inspect(connection).has_table, _OUR_TABLES)):
        raise CannotRun(
            f"{address.label} has another application's alembic_version table;"
            " give Boardroom a database or a schema of its own"
        )
    if found is not None and found not in known:
        raise CannotRun(
            f"{address.label} is at revision {found}, which is newer than this version of"
            f" Boardroom knows ({known[0]}); upgrade Boardroom"
        )
    if found != known[0]:
        if not migrate:
            raise CannotRun(f"{address.label} needs migrating; run `boardroom migrate`")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return known[0]


async def _use_wal(address: Sqlite) -> None:
    """The mode is kept in the file. SQLite does not wait for a lock to change it, so we retry."""
    engine = sqlite_engine(address, 1, transactions=False)
    try:
        for tries_left in reversed(range(10 * CONNECT_SECONDS)):
            try:
                async with engine.connect() as connection:
                    await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except sa.exc.OperationalError:
                if not tries_left:
                    raise
                await asyncio.sleep(0.1)
    finally:
        await engine.dispose()
