"""Postgres behind a real PgBouncer."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.callers import ok
from tests.support.ports import own_port, wait_for_port
from tests.support.records import RECORDS
from tests.support.servers import boardroom
from tests.support.tables import Table

PGBOUNCER = shutil.which("pgbouncer", path=os.environ["PATH"] + ":/usr/sbin")


@pytest.fixture
def urls(cluster):
    """A new database: directly, and through a pooler in each mode."""
    if PGBOUNCER is None:
        pytest.skip("PgBouncer is not installed")
    direct, port = cluster.new_database(), own_port()
    target = f"host=127.0.0.1 port={cluster.port} user=postgres dbname={direct.rpartition('/')[2]}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "pooler.ini").write_text(
            f"[databases]\ntransaction = {target} pool_mode=transaction pool_size=3\n"
            f"session = {target} pool_mode=session\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\nserver_round_robin = 1\n"
        )
        user = "postgres" if os.geteuid() == 0 else None
        with subprocess.Popen(
            [PGBOUNCER, "--quiet", "pooler.ini"], cwd=folder, user=user
        ) as pooler:
            wait_for_port(port)
            pooled = {
                m: f"postgres://postgres@127.0.0.1:{port}/{m}" for m in ("transaction", "session")
            }
            yield {"direct": direct, **pooled}
            pooler.kill()


def test_transaction_mode_needs_a_direct_url_to_the_same_database(urls, cluster):
    def complaint(**settings):
        done = boardroom("serve", port=0, database_url=urls["transaction"], **settings)
        assert done.returncode == 1
        return done.stderr

    assert "also set BOARDROOM_DATABASE_DIRECT_URL" in complaint()
    assert "or to a pooler in transaction mode" in complaint(
        database_direct_url=urls["transaction"]
    )
    assert "another database" in complaint(database_direct_url=cluster.new_database())
    assert "another schema" in complaint(database_direct_url=f"{urls['direct']}?schema=pg_catalog")


async def test_two_replicas_play_through_transaction_mode_and_leave_nothing_in_it(
    urls, cluster, serve, visit
):
    servers = [
        serve(f"{urls['transaction']}?pgbouncer=true", database_direct_url=urls[way])
        for way in ("direct", "session")
    ]
    here, there = map(visit, servers)
    tables = await asyncio.gather(*(Table.open(here, record) for record in RECORDS[:4]))
    socket = await there.socket()
    await socket.watch(tables[0].game)
    await asyncio.gather(*(table.play(20) for table in tables))
    assert await socket.reach(tables[0].game) == await there.events(tables[0].game)
    for reply in await asyncio.gather(*(each.get("/v1/games") for each in [here, there] * 10)):
        assert len(ok(reply)["items"]) == 4
    timed = await Table.open(there, clock={"move_seconds": 1})
    await here.wait_for(timed.game, lambda game: game["state"]["move_number"])

    left = "SELECT count(*) FROM pg_prepared_statements; SHOW lock_timeout; SHOW enable_seqscan;"
    assert cluster.sql(urls["transaction"], left * 3) == ["0", "0", "on"] * 3
    assert [server.errors for server in servers] == [[], []]
    assert "`pgbouncer=` is not supported" in servers[0].log


async def test_session_mode_needs_nothing(urls, serve, visit):
    table = await Table.open(visit(serve(urls["session"])))
    assert (await table.play(3))["state"]["move_number"] == 3
