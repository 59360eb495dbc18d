"""The writer, against a real database."""

import asyncio
import random
import re
from contextlib import asynccontextmanager

import pytest
import sqlalchemy as sa

from app.db.database import Database, Unavailable
from app.db.migrate import prepare
from app.db.schema.games import changes, games
from app.db.url import parse_address
from app.games.store.batch import commit_batch
from app.games.store.rows import ChangeRow, Commit
from app.games.store.writer import MAX_BATCH, Writer


@asynccontextmanager
async def opened(url):
    await prepare(parse_address(url), migrate=True)
    database = Database(parse_address(url))
    database.writer = Writer(database)
    yield database
    await database.close()


def id_of(number):
    return f"{number:024}"


def commit(game, seen, decided_by="player"):
    row = ChangeRow(id_of(game), seen + 1, 0, decided_by, 1, 0, "{}", "[]", "[]")
    return Commit(seen, None, None, row, None)


async def store_games(database, count):
    blank = {"seq": 0, "status": "playing", "ruleset": "", "visibility": "public", "setup": ""}
    rows = [{"id": id_of(number), **blank} for number in range(count)]
    await database.transact(lambda connection: connection.execute(games.insert(), rows))


def many_games(count):
    return f"""INSERT INTO games (id, seq, status, ruleset, visibility, setup)
    SELECT lpad(n::text, 24, '0'), 0, 'playing', '', 'public', ''
    FROM generate_series(0, {count - 1}) AS n ORDER BY random()"""


async def test_a_stale_or_bad_change_fails_none_of_its_neighbours(database_url):
    async with opened(database_url) as database:
        await store_games(database, 4)
        batch = [commit(0, 0), commit(1, 5), commit(2, 0, decided_by=None), commit(3, 0)]
        stored = await database.writer.commit_together(batch)
        assert isinstance(stored.pop(2), Exception)
        assert stored == [True, False, True]
        assert sorted(await database.rows(sa.select(changes.c.game_id))) == [
            (id_of(0),),
            (id_of(3),),
        ]
        assert sorted(row.seq for row in await database.rows(games.select())) == [0, 0, 1, 1]


async def test_the_notice_of_the_largest_batch_fits(database_url):
    async with opened(database_url) as database:
        await store_games(database, MAX_BATCH)
        stored = await database.writer.commit_together([commit(n, 0) for n in range(MAX_BATCH)])
        assert stored == [True] * MAX_BATCH


@pytest.mark.parametrize(("stored", "then"), [(MAX_BATCH, ""), (10_000, "ANALYZE")])
async def test_a_batch_does_not_compare_each_change_with_every_other(cluster, stored, then):
    url = cluster.new_database()
    async with opened(url) as database:
        cluster.sql(url, f"{many_games(stored)}; {then}")
        explaining = "SET auto_explain.log_min_duration = 0", "SET auto_explain.log_analyze = on"
        for statement in ("LOAD 'auto_explain'", *explaining):
            await database.own.fetch(statement)
        log = cluster.folder / "log"
        start = log.stat().st_size
        await commit_batch(database, [commit(n, 0) for n in range(MAX_BATCH)])
        plan = log.read_bytes()[start:].decode()

    assert "Update on games" in plan
    assert sum(map(int, re.findall(r"Rows Removed by .*: (\d+)", plan))) <= 2 * MAX_BATCH


async def test_the_check_fails_while_no_move_can_be_stored_though_some_are_trying(cluster):
    url = cluster.new_database()
    async with opened(url) as database:
        await store_games(database, 1)
        admit = f"ALTER DATABASE {url.rpartition('/')[2]} ALLOW_CONNECTIONS"
        cluster.sql(cluster.url("postgres"), f"{admit} false")
        writer, batch = database.writer, [commit(0, 0)]
        (stored,), checked = await asyncio.gather(
            writer.commit_together(batch), writer.check(), return_exceptions=True
        )
        assert (type(stored), type(checked)) == (Unavailable, Unavailable)

        cluster.sql(cluster.url("postgres"), f"{admit} true")
        assert await asyncio.gather(writer.commit_together(batch), writer.check()) == [[True], None]


@pytest.mark.parametrize("stored", [60, 100_000])
async def test_overlapping_batches_of_two_replicas_never_deadlock(cluster, stored):
    """The size matters, since it picks the plan, and so the order in which rows are reached."""
    url, chance = cluster.new_database(), random.Random(stored)
    async with opened(url) as one, opened(url) as other:
        cluster.sql(url, f"{many_games(stored)}; ANALYZE")
        busy = chance.sample(range(stored), 60)
        for seen in range(100):
            batches = [[commit(game, seen) for game in chance.sample(busy, 60)] for _ in range(2)]
            won = await asyncio.gather(
                commit_batch(one, batches[0]), commit_batch(other, batches[1])
            )
            winners = [game for each in won for game, stored in each.items() if stored]
            assert sorted(winners) == sorted(map(id_of, busy))
