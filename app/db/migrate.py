"""Bringing a database to this version's schema."""

import asyncio
import os
import socket
import ssl
from importlib import resources

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from app.db.pools import CONNECT_SECONDS, open_engine
from app.db.url import Address, Sqlite
from boardroom.errors import CannotRun

_LOCK = int.from_bytes(b"boardrm")


def alembic_config() -> Config:
    config = Config()
    folder = str(resources.files("app.migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


async def prepare(address: Address, *, migrate: bool) -> str:
    """Check the schema, and migrate it if asked to. Returns its revision."""
    if isinstance(address, Sqlite):
        _make_file(address, migrate=migrate)
    # A migration may pause between statements for longer than a request's transaction is let.
    patient = "SET idle_in_transaction_session_timeout = 0;"
    engine = open_engine(address, 1, transactions=True, session=patient)
    try:
        async with engine.begin() as connection:
            revision = await connection.run_sync(_prepare, address, migrate)
        if isinstance(address, Sqlite):
            await _use_wal(address)
    except CannotRun:
        raise
    except Exception as error:
        raise CannotRun(f"cannot use {address.label}: {_cause(error)}") from None
    finally:
        await engine.dispose()
    return revision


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
        raise CannotRun(f"cannot create {address.label}: {_cause(error)}") from None


def _prepare(connection: sa.Connection, address: Address, migrate: bool) -> str:
    if not isinstance(address, Sqlite):
        # Replicas start together, and Alembic takes no lock of its own.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
        if (encoding := connection.scalar(sa.text("SHOW server_encoding"))) != "UTF8":
            raise CannotRun(f"{address.label} is in {encoding}; create the database as UTF8")
    config = alembic_config()
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = MigrationContext.configure(connection).get_current_revision()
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
    engine = open_engine(address, 1, transactions=False)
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


def _cause(error: BaseException) -> str:
    error = getattr(error, "orig", None) or error
    if isinstance(error, TimeoutError):
        return f"no answer in {CONNECT_SECONDS} seconds"
    if isinstance(error, socket.gaierror):
        return "no such host"
    if isinstance(error, OSError) and not isinstance(error, ssl.SSLError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error).partition("\n")[0] or type(error).__name__
