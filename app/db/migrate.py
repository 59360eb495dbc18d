"""Bringing a database to this version's schema."""

import asyncio
import logging
import sqlite3
from functools import cache
from importlib import resources
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.ext.asyncio import AsyncEngine

from app.db import sqlite_file
from app.db.connector import CONNECT_SECONDS, LIMITS, Connector, set_all
from app.db.faults import in_words
from app.db.pooler_check import check_pooler
from app.db.pools import postgres_engine, sqlite_engine
from app.db.schema import REVISION
from app.db.schema.timers import heartbeat
from app.db.url import Address, Sqlite
from app.runtime import clock
from boardroom.errors import CannotRun

log = logging.getLogger(__name__)

_LOCK = int.from_bytes(b"boardrm")
_OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING`."""
_OUR_TABLES = ("games", "changes", "heartbeat")
_NEVER_STAND_DOWN = ("0001", "0002")
"""The replicas of these revisions would go on serving a newer schema by their old rules."""
_LONGEST_SILENCE: clock.Millis = 3000
"""A replica writes its heartbeat four times a second."""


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
        await _bring_up_to_date(engine, address, migrate=migrate)
        if isinstance(address, Sqlite):
            await _use_wal(address)
    except CannotRun:
        raise
    except Exception as error:
        raise CannotRun(f"cannot use {address.label}: {in_words(error)}") from None
    finally:
        await engine.dispose()
    return REVISION


def revision_of(connection: sa.Connection, label: str) -> str | None:
    """None for a new database. One that this version cannot bring up to date is refused."""
    found = next(iter(MigrationContext.configure(connection).get_current_heads()), None)
    if found is not None and not all(map(sa.inspect(connection).has_table, _OUR_TABLES)):
        raise CannotRun(
            f"{label} has another application's alembic_version table;"
            " give Boardroom a database or a schema of its own"
        )
    if found is not None and found not in _revisions():
        raise CannotRun(
            f"{label} is at revision {found}, which is newer than this version of"
            f" Boardroom knows ({REVISION}); upgrade Boardroom"
        )
    return found


async def is_served(engine: AsyncEngine) -> bool:
    """Whether any replica's heartbeat advances. Between looks, it holds no lock to stop one."""

    async def last_beat() -> clock.Millis | None:
        async with engine.connect() as connection:
            at: clock.Millis | None = await connection.scalar(sa.func.max(heartbeat.c.at))
            return at

    if (first := await last_beat()) is None:
        return False
    give_up = min(first, clock.now()) + _LONGEST_SILENCE
    while clock.now() < give_up:
        await asyncio.sleep(0.2)
        if await last_beat() != first:
            return True
    return False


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


async def _bring_up_to_date(engine: AsyncEngine, address: Address, *, migrate: bool) -> None:
    async def revision() -> str | None:
        async with engine.begin() as connection:
            return await connection.run_sync(_take_turn, address)

    if (found := await revision()) == REVISION:
        return
    if not migrate:
        raise CannotRun(f"{address.label} needs migrating; run `boardroom migrate`")
    # The second look is for a replica of this version, which may have migrated and begun to serve.
    if found in _NEVER_STAND_DOWN and await is_served(engine) and await revision() == found:
        raise CannotRun(
            f"an older Boardroom is still serving {address.label}; stop all its replicas, and then"
            " migrate"
        )
    async with engine.begin() as connection:
        await connection.run_sync(_migrate, address)


def _take_turn(connection: sa.Connection, address: Address) -> str | None:
    """Wait for any other process that is migrating, and return the revision."""
    if not isinstance(address, Sqlite):
        # A migration may wait, or pause, for longer than a request's transaction is let.
        connection.exec_driver_sql(set_all(dict.fromkeys(LIMITS, "0"), local=True))
        # Replicas start together, and Alembic takes no lock of its own.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
        if (encoding := connection.scalar(sa.text("SHOW server_encoding"))) != "UTF8":
            raise CannotRun(f"{address.label} is in {encoding}; create the database as UTF8")
    return revision_of(connection, address.label)


def _migrate(connection: sa.Connection, address: Address) -> None:
    if (found := _take_turn(connection, address)) == REVISION:
        return
    copy = None
    if found and isinstance(address, Sqlite):
        copy = _keep_a_copy(address, found)
    elif found:
        # Each transaction of a running replica begins by reading this table. So those under way
        # end first, and later ones find the new revision and stand down.
        connection.exec_driver_sql("LOCK alembic_version IN ACCESS EXCLUSIVE MODE")
    config, known = alembic_config(), _revisions()
    config.attributes["connection"] = connection
    try:
        for revision in known[known.index(found) + 1 if found else 0 :]:
            log.info("migrating the database", extra={"facts": {"revision": revision}})
            command.upgrade(config, revision)
    except BaseException:
        if copy:  # Nothing has changed, and a server that keeps restarting must not fill the disk.
            copy.unlink()
        raise


def _keep_a_copy(address: Sqlite, revision: str) -> Path:
    """The caller holds the write lock, so the copy has everything up to the migration."""
    path = sqlite_file.unused_name(address.path, f"revision-{revision}")
    try:
        with sqlite_file.draft_copy(address.path, path.parent) as draft:
            sqlite_file.put_in_place(draft, path)
    except (OSError, sqlite3.Error) as error:
        raise CannotRun(
            f"cannot keep a copy of {address.label}, so it was not migrated: {in_words(error)}"
        ) from None
    log.info("kept a copy of the database before migrating", extra={"facts": {"file": str(path)}})
    return path


@cache
def _revisions() -> list[str]:
    """The oldest first."""
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    return [script.revision for script in scripts][::-1]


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
