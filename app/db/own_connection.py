"""A connection outside the pool, which costs more than the statements that every move needs."""

import asyncio
from collections.abc import Sequence
from typing import Any

from app.db.connector import Connection, Connector

# A statement is planned once, and must stay right as an empty table grows to millions.
_ONE_PLAN = {"plan_cache_mode": "force_generic_plan", "enable_seqscan": "off"}


class OwnConnection:
    """Its statements take turns, so none may wait for a row's lock. Give each to
    `Database.attempt`. `docs/performance.md` has the gain."""

    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._connection: Connection = None
        self._turn = asyncio.Lock()

    @property
    def is_open(self) -> bool:
        return self._connection is not None and self._connector.is_usable(self._connection)

    async def fetch(self, statement: str, *values: object) -> Sequence[Sequence[Any]]:
        async with self._turn:
            if not self.is_open:
                self.close()
                self._connection = await self._connector.open(**_ONE_PLAN)
            try:
                rows: Sequence[Sequence[Any]] = await self._connection.fetch(statement, *values)
            except BaseException:
                self.close()
                raise
            return rows

    def close(self) -> None:
        if self._connection:
            self._connection.terminate()
        self._connection = None
