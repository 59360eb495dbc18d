"""No answer of success comes before its change is as durable as the operator has asked."""

import asyncio

import pytest
import sqlalchemy as sa

from app.db.database import Database
from app.db.migrate import prepare
from app.db.url import Sqlite, parse_address
from tests.support.callers import eventually, ok, refusal, until_ready
from tests.support.databases import count
from tests.support.postgres import scratch_cluster
from tests.support.tables import Table

pytestmark = pytest.mark.impatient

UNAVAILABLE = (503, "unavailable")


async def test_nothing_succeeds_while_the_synchronous_standby_is_away(own_cluster, serve, visit):
    url = own_cluster.new_database()
    with scratch_cluster(standby_of=own_cluster) as standby:
        wait_for_it = "ALTER SYSTEM SET synchronous_standby_names = '*'; SELECT pg_reload_conf()"
        own_cluster.sql(url, wait_for_it)
        visitor = visit(server := serve(url.replace("@", f"@127.0.0.1:{standby.port},")))
        moving, ending = await Table.open(visitor), await Table.open(visitor)
        ada, bob, eve, dan = [await visitor.sign_up() for _ in range(4)]
        move, waiting, key = await moving.next_move(), await ada.create(3), {"Idempotency-Key": "k"}

        def every_write():
            return asyncio.gather(
                moving.mover.move(moving.game, 0, move),
                ending.mover.do("resign", ending.game),
                bob.do("join", waiting),
                eve.post("/v1/games", {"seats": 2}, headers=key),
                dan.post("/v1/matchmaking", {"seats": 2}, headers=key),
            )

        async def all_are_visible():
            """Postgres reports success for a commit whose wait is cancelled, and shows it."""
            writes = every_write()
            while not writes.done():
                cancel = "pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
                await asyncio.to_thread(own_cluster.sql, url, f"SELECT {cancel}")
            assert set(map(refusal, await writes)) == {UNAVAILABLE}
            return count(url, "changes") == before + 5

        before = count(url, "changes")
        standby.crash()
        await eventually(all_are_visible)
        assert set(map(refusal, await every_write())) == {UNAVAILABLE}

        standby.start()
        await until_ready(visitor)
        games = [answer.get("game", answer) for answer in map(ok, await every_write())]
        own_cluster.crash()
        await asyncio.to_thread(standby.promote)
        await until_ready(visitor.on(server.restart()))
        for game in games:
            assert (await visitor.read(game))["seq"] == game["seq"]
        assert server.errors == []


async def setting_in_a_transaction(address, query):
    await prepare(address, migrate=True)
    database = Database(address)
    try:
        found = {await database.transact(lambda connection: connection.scalar(sa.text(query)))}
        if database.own:
            found.add((await database.own.fetch(query))[0][0])
        return found
    finally:
        await database.close()


@pytest.mark.parametrize(
    ("default", "ours"), [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")]
)
async def test_our_commits_are_synchronous_whatever_the_default(cluster, default, ours):
    url = cluster.new_database()
    cluster.sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = {default}")
    for address in (parse_address(url), parse_address(url, url)):  # The second is as if pooled.
        assert await setting_in_a_transaction(address, "SHOW synchronous_commit") == {ours}


@pytest.mark.parametrize(("pragma", "value"), [("fullfsync", 1), ("synchronous", 2)])
async def test_sqlite_flushes_the_drives_cache(tmp_path, pragma, value):
    address = Sqlite(tmp_path / "test.db")
    assert await setting_in_a_transaction(address, f"PRAGMA {pragma}") == {value}


async def test_erased_chat_is_left_in_no_file(serve, visit, tmp_path):
    table = await Table.open(visit(serve()))
    ok(await table.mover.do("chat", table.game, {"text": "my address is"}))

    def is_stored():
        return any(b"my address is" in file.read_bytes() for file in tmp_path.glob("test.db*"))

    assert is_stored()
    ok(await table.mover.call("DELETE", "/v1/me"))
    await eventually(lambda: asyncio.to_thread(lambda: not is_stored()))
