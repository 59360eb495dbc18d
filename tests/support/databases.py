"""Reaching a database of either kind from outside the server."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import asyncpg

from tests.support import postgres


def run_sql(url: str, script: str) -> None:
    if url.startswith("sqlite"):
        with _open(url) as connection:
            connection.executescript(script)
    else:
        postgres.client("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url, feed=script)


def dump(url: str) -> str:
    """The statements that make the same database again."""
    if url.startswith("sqlite"):
        with _open(url) as connection:
            return "\n".join(connection.iterdump())
    lines = postgres.client("pg_dump", "--no-owner", "--inserts", url).splitlines()
    return "\n".join(line for line in lines if line and not line.startswith(("--", "\\")))


def _open(url: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(url.removeprefix("sqlite:///")))


@asynccontextmanager
async def holding(url: str, query: str) -> AsyncIterator[None]:
    """Keep the locks that a query takes, as a replica would that froze in a transaction."""
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(f"BEGIN; {query}")
        yield
    finally:
        await connection.close()


def count(url: str, rows: str) -> int:
    """The number of rows that `SELECT ... FROM rows` gives."""
    query = f"SELECT count(*) FROM {rows}"
    if url.startswith("sqlite"):
        with _open(url) as connection:
            return int(connection.execute(query).fetchone()[0])
    return int(postgres.client("psql", "--no-psqlrc", "--tuples-only", url, feed=query))
