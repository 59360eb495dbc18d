"""Moving a site from SQLite to Postgres."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest

from app.db.copy import copy_database
from app.db.migrate import prepare
from app.db.url import parse_address
from boardroom.errors import CannotRun
from tests.support.callers import PASSWORD, ok
from tests.support.databases import count, dump, run_sql
from tests.support.servers import boardroom
from tests.support.tables import Table


async def test_a_site_plays_on_from_its_copy(serve, visit, cluster):
    old, url = serve(), cluster.new_database()
    ada, bob = [await visit(old).new_account(name) for name in ("Ada", "伊芙")]
    rated, playing = (
        await Table.seat([ada, bob], rated=True, clock={"move_seconds": 600}),
        await Table.seat([ada, bob]),
    )
    await rated.play(10), await playing.play(5)
    ok(await bob.do("chat", rated.game, {"text": "🎲"})), ok(await bob.do("resign", rated.game))
    boardroom("archive", "--all", database_url=old.database_url)
    paths = [
        "/v1/games",
        "/v1/leaderboard",
        f"/v1/games/{rated.id}/events",
        f"/v1/games/{playing.id}",
    ]
    before = [ok(await ada.get(path)) for path in paths]

    def copy():
        return boardroom("copy-database", old.database_url, url, database_url=url)

    old.process.send_signal(signal.SIGSTOP)  # As with a full disk, it writes no heartbeat.
    assert "a server is using" in copy().stderr
    old.kill()
    run_sql(
        old.database_url, "INSERT INTO kept_bans (hash, player_id) VALUES ('a hash', 'a player');"
    )
    assert "and checked them" in copy().stdout
    assert "copy into an empty database" in copy().stderr

    new = serve(url)
    playing.players = [player.on(new) for player in playing.players]
    assert [ok(await ada.on(new).get(path)) for path in paths] == before
    ok(await visit(new).post("/v1/tokens", {"username": ada.username, "password": PASSWORD}))
    await playing.play(3)
    assert (count(url, "archives"), count(url, "kept_bans"), new.errors) == (1, 1, [])


@pytest.fixture
async def source(tmp_path):
    await prepare(parse_address(url := f"sqlite:///{tmp_path}/old.db"), migrate=True)
    return url


@pytest.fixture
async def target(cluster):
    await prepare(parse_address(url := cluster.new_database()), migrate=True)
    return url


async def copy(source, target, progress=lambda done, total: None):
    return await copy_database(parse_address(source), parse_address(target), progress)


async def test_a_copy_that_comes_out_different_is_not_kept(source, target):
    run_sql(source, "INSERT INTO outages VALUES (2, 1);")
    run_sql(target, "ALTER TABLE outages ALTER started_at TYPE real")
    with pytest.raises(CannotRun, match="outages differs"):
        await copy(source, target)
    assert count(target, "outages") == 0


async def test_no_one_can_open_the_source_during_the_copy(source, target):
    tries = []

    def write(done, total):
        with closing(sqlite3.connect(parse_address(source).path, timeout=0)) as connection:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                connection.execute("INSERT INTO outages VALUES (2, 1)")
            tries.append(done)

    assert await copy(source, target, write) == tries[-1]


async def test_a_target_with_only_a_key_is_refused_untouched(source, target):
    run_sql(target, "INSERT INTO service_keys (name, hash, created_at) VALUES ('a', 'b', 0)")
    before = dump(target)
    with pytest.raises(CannotRun, match="has rows in service_keys"):
        await copy(source, target)
    assert dump(target) == before


async def test_an_empty_target_is_refused_while_it_is_served(source, target, serve):
    server = await asyncio.to_thread(serve, target)
    with pytest.raises(CannotRun, match="a server is using Postgres"):
        await copy(source, target)
    server.kill()
    run_sql(target, "UPDATE heartbeat SET at = at - 60000")  # To save waiting for its silence.
    assert await copy(source, target) > 0


def test_an_unknown_variable_stops_the_copy(source, cluster):
    url = cluster.url("postgres")
    done = boardroom("copy-database", source, url, database_url=url, databse_url=url)
    assert (done.returncode, "BOARDROOM_DATABSE_URL is not a setting" in done.stderr) == (1, True)
