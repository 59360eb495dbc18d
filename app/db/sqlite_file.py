"""A SQLite database as a file: copying it, and telling whether it is in use.

In WAL mode, a connection that has read anything holds a shared lock on the file until it closes.
So a lock tells of a server that writes nothing, such as one that is frozen or has a full disk.
"""

import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

from app.db.url import Address, Sqlite
from boardroom.errors import CannotRun

SUFFIXES = ("", "-wal", "-shm", "-journal")
"""SQLite finds a database's other files by name, and would apply a stranger's to it."""


class InUse(CannotRun):
    def __init__(self, address: Sqlite) -> None:
        super().__init__(f"a server is using {address.label}, or another program is; stop it first")


def open_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


@contextmanager
def draft_copy(source: Path, folder: Path) -> Iterator[Path]:
    """A private copy of the database at one instant. It is deleted unless `put_in_place` moves it.

    It has no free pages, and so nothing that has been erased.
    """
    handle, name = tempfile.mkstemp(dir=folder, prefix=f".{source.name}.", suffix=".partial")
    os.close(handle)
    try:
        with closing(open_to_read(source)) as connection:
            # If the source is damaged, this says so, where VACUUM would blame the copy.
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            connection.execute("VACUUM INTO ?", [name])
        yield Path(name)
    finally:
        for suffix in SUFFIXES:
            Path(name + suffix).unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """After a crash, `path` is either whole or absent."""
    with draft.open("rb+") as file:
        os.fsync(file)
    draft.replace(path)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def unused_name(path: Path, ending: str) -> Path:
    """`NAME.ending`, or else `NAME.ending-2` and so on."""
    names = (f"{path}.{ending}{f'-{number}' if number > 1 else ''}" for number in count(1))
    return Path(next(n for n in names if not any(Path(n + end).exists() for end in SUFFIXES)))


@contextmanager
def marked_in_use(address: Address) -> Iterator[None]:
    """A server holds this, since its pools may be empty for a moment."""
    with ExitStack() as exits:
        if isinstance(address, Sqlite):
            connection = exits.enter_context(closing(sqlite3.connect(address.path)))
            connection.execute("PRAGMA schema_version").fetchall()
        yield


@contextmanager
def locked(address: Sqlite) -> Iterator[None]:
    """Keep every other process out, without reading the files, which may be damaged."""
    with ExitStack() as exits:
        if sys.platform != "win32":  # Windows itself refuses to move a file that is open.
            import fcntl

            for path in (Path(f"{address.path.resolve()}{end}") for end in SUFFIXES):
                if path.exists():
                    file = exits.enter_context(path.open("rb+"))
                    try:
                        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    except (BlockingIOError, PermissionError):
                        raise InUse(address) from None
        yield
