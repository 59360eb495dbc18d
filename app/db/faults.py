"""Telling a database's troubles from a faulty statement, and naming them."""

import os
import socket
import sqlite3
import ssl
from enum import Enum

import asyncpg
import sqlalchemy as sa


class Fault(Enum):
    """The name is a metric's label, and the value is for the log."""

    UNREACHABLE = "it cannot be reached"
    SILENT = "it gave no answer in time"
    READ_ONLY = "it is read-only, or a standby"
    FULL = "its disk is full, or failing"
    REFUSED = "it refuses the log-in, or has no such database"
    DENIED = "the role lacks a privilege on Boardroom's tables"
    DAMAGED = "its file is damaged"
    LOCKED = "another program holds its lock"
    NO_CONNECTIONS = "it allows no more connections; raise its limit, or lower BOARDROOM_POOL_SIZE"
    CONTENDED = "another transaction held a row for too long, or changed it"


class CannotConnect(Exception):
    """Its cause is what the driver raised."""


# By SQLSTATE, or by its class. The first that fits counts.
_POSTGRES = {
    "25006": Fault.READ_ONLY,
    "53300": Fault.NO_CONNECTIONS,
    "42501": Fault.DENIED,
    **dict.fromkeys(("53100", "58"), Fault.FULL),
    **dict.fromkeys(("40", "55P03"), Fault.CONTENDED),
    **dict.fromkeys(("28", "3D"), Fault.REFUSED),
    **dict.fromkeys(("08", "25", "53", "55", "57"), Fault.UNREACHABLE),
}
_SQLITE = {
    sqlite3.SQLITE_READONLY: Fault.READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: Fault.UNREACHABLE,
    **dict.fromkeys((sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR), Fault.FULL),
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), Fault.DAMAGED),
    **dict.fromkeys(
        (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL), Fault.LOCKED
    ),
}
_CONNECTION_ERRORS = (
    *(CannotConnect, OSError, sa.exc.InterfaceError),
    *(asyncpg.InterfaceError, asyncpg.InternalClientError),
)


def fault_of(error: BaseException) -> Fault | None:
    """None means that the database is well, and the statement is at fault."""
    cause = _root(error)
    if isinstance(cause, TimeoutError):
        return Fault.SILENT
    if isinstance(cause, asyncpg.TargetServerAttributeNotMatched):
        return Fault.READ_ONLY
    if code := getattr(cause, "sqlite_errorcode", None):
        return _SQLITE.get(code & 0xFF)
    state = str(getattr(cause, "sqlstate", ""))
    for start, fault in _POSTGRES.items():
        if state.startswith(start):
            return fault
    lost = getattr(error, "connection_invalidated", False) or isinstance(error, _CONNECTION_ERRORS)
    return Fault.UNREACHABLE if lost or isinstance(cause, _CONNECTION_ERRORS) else None


def in_words(error: BaseException) -> str:
    """For an operator's terminal. The log gets only the `Fault`, since this may quote a row."""
    cause = _root(error)
    if isinstance(cause, TimeoutError | asyncpg.TargetServerAttributeNotMatched):
        return (fault_of(cause) or Fault.UNREACHABLE).value
    if isinstance(cause, socket.gaierror):
        return "no such host"
    if isinstance(cause, OSError) and not isinstance(cause, ssl.SSLError) and cause.errno:
        return os.strerror(cause.errno).lower()
    return str(cause).partition("\n")[0] or type(cause).__name__


def _root(error: BaseException) -> BaseException:
    if isinstance(error, CannotConnect):
        return error.__cause__ or error
    return getattr(error, "orig", None) or error
