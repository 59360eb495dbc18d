"""Backing up a SQLite database, and restoring it."""

import os
import sqlite3
import sys
from pathlib import Path

import sqlalchemy as sa

from app.db import sqlite_file
from app.db.faults import in_words
from app.db.migrate import revision_of
from app.db.url import Sqlite
from boardroom.errors import CannotRun

_ERRORS = (OSError, sqlite3.Error, sa.exc.DBAPIError)


def back_up(address: Sqlite, file: Path) -> None:
    """Servers may go on writing meanwhile."""
    if not address.path.exists():
        raise CannotRun(f"{address.label} does not exist; check the URL")
    try:
        for taken in (Path(f"{file}{end}") for end in sqlite_file.SUFFIXES):
            if taken.exists():
                raise CannotRun(f"{taken} exists already; give the backup a new name")
        with sqlite_file.draft_copy(address.path, file.parent) as draft:
            _check(draft, address.label)
            sqlite_file.put_in_place(draft, file)
    except _ERRORS as error:
        raise CannotRun(f"cannot back up {address.label} to {file}: {in_words(error)}") from None


def restore(address: Sqlite, file: Path) -> Path | None:
    """Returns where the database that was there has been set aside, if there was one."""
    path = address.path.resolve()
    try:
        if not file.is_file():
            raise CannotRun(f"there is no file {file}")
        with sqlite_file.draft_copy(file, path.parent) as draft:
            _check(draft, str(file))
            _give_to_owner(draft, path if path.exists() else path.parent)
            with sqlite_file.locked(address):
                aside = _set_aside(path)
                sqlite_file.put_in_place(draft, path)
    except _ERRORS as error:
        raise CannotRun(f"cannot restore {file} as {address.label}: {in_words(error)}") from None
    return aside


def _check(path: Path, label: str) -> None:
    engine = sa.create_engine(
        "sqlite://", creator=lambda: sqlite_file.open_to_read(path), poolclass=sa.NullPool
    )
    with engine.connect() as connection:
        if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
            raise CannotRun(f"{label} is damaged: it fails SQLite's integrity check")
        if revision_of(connection, label) is None:
            raise CannotRun(f"{label} is not a Boardroom database")


def _give_to_owner(draft: Path, model: Path) -> None:
    """Otherwise the server could not open a file that root has restored."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(draft, model.stat().st_uid, model.stat().st_gid)


def _set_aside(path: Path) -> Path | None:
    """The `-wal` file keeps its place beside the database, whose latest moves it may hold."""
    aside = sqlite_file.unused_name(path, "replaced")
    present = [end for end in sqlite_file.SUFFIXES if Path(f"{path}{end}").exists()]
    for end in present:
        Path(f"{path}{end}").rename(f"{aside}{end}")
    return aside if "" in present else None
