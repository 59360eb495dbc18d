"""Waiting for a connection."""

import asyncio

from app.db.database import Database
from app.db.migrate import prepare
from app.db.pools import WAIT_SECONDS
from app.db.url import Sqlite


async def test_a_burst_at_sqlites_one_writer_waits_longer_than_for_a_pool(tmp_path):
    await prepare(address := Sqlite(tmp_path / "test.db"), migrate=True)
    database = Database(address)

    async def slowly(_):
        return await asyncio.sleep(WAIT_SECONDS / 4, "done")

    try:
        assert await asyncio.gather(*(database.transact(slowly) for _ in range(6))) == ["done"] * 6
    finally:
        await database.close()
