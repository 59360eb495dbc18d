"""More is asked than can be done. `benchmarks.overload` measures it; these hold the behaviour."""

import asyncio

import pytest

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import holding, run_sql
from tests.support.metrics import figure
from tests.support.tables import Table


@pytest.mark.impatient
async def test_reads_that_cannot_be_served_are_refused_and_moves_go_on(cluster, serve, visit):
    server = serve(url := cluster.new_database(), pool_size=2)
    visitor = visit(server)
    table = await Table.open(visitor)
    move = await table.next_move()
    async with holding(url, "LOCK chat"):  # Every read of events now sticks.
        flood = asyncio.gather(*(visitor.get(f"/v1/games/{table.id}/events") for _ in range(60)))
        await asyncio.sleep(0.3)
        await table.step(move)
        ok(await visitor.get("/readyz"))
        replies = await flood
    assert {(refusal(r), r.headers["retry-after"]) for r in replies} == {
        ((503, "unavailable"), "1")
    }
    assert await figure(visitor, "shed_total", lane="reads") >= 40
    assert await visitor.events(table.game)
    assert (server.logged("the database is unavailable"), server.errors) == ([], [])


@pytest.mark.impatient
async def test_a_flood_that_goes_on_is_refused_unparsed_and_only_while_it_must_be(
    cluster, serve, visit
):
    visitor = visit(serve(url := cluster.new_database(), pool_size=2))
    table = await Table.open(visitor)
    events, unparsed = f"/v1/games/{table.id}/events", []
    async with holding(url, "LOCK chat"), asyncio.timeout(60):
        while not unparsed:  # The lane must first learn how slow these reads are.
            replies = await asyncio.gather(*(visitor.get(events) for _ in range(60)))
            assert set(map(refusal, replies)) == {(503, "unavailable")}
            unparsed = [reply for reply in replies if "x-request-id" not in reply.headers]
    assert await visitor.events(table.game)
    assert visitor.server.errors == []


@pytest.mark.impatient
async def test_those_who_only_wait_keep_no_one_out(serve, visit):
    server = serve(pool_size=1)
    visitor = visit(server)
    table = await Table.open(visitor)
    polls = asyncio.gather(
        *(visitor.events(table.game, table.game["seq"], wait=60) for _ in range(12))
    )
    silent = [await visitor.connect() for _ in range(12)]
    slow = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(12)]
    for _, writer in slow:
        writer.write(b'POST /v1/players HTTP/1.1\r\nhost: x\r\ncontent-length: 12\r\n\r\n{"name"')

    await (await visitor.sign_up()).socket()
    await table.step()
    assert all(await polls)
    for reader, writer in slow:
        writer.write(b':"a"}')
        assert await reader.readline() == b"HTTP/1.1 201 Created\r\n"
        writer.close()
    assert (len(silent), await figure(visitor, "shed_total")) == (12, 0)


async def test_a_crowd_of_sockets_is_let_in_a_few_at_a_time(serve, visit, database_url):
    table = await Table.open(visit(serve(database_url, pool_size=1)))
    sockets = await asyncio.gather(*(table.mover.socket() for _ in range(150)))
    assert {tuple(socket.hello["games"]) for socket in sockets} == {(table.id,)}


async def test_large_answers_use_up_only_their_readers_rate(serve, visit):
    visitor = visit(serve(rate_limits="on"))
    ada = await visitor.sign_up()
    for _ in range(100):
        await ada.create(6, bots=["steady"] * 4)
    sizes = []
    while (reply := await visitor.get("/v1/games", limit=100)).is_success and len(sizes) < 500:
        sizes.append(len(reply.content))
    assert (refusal(reply), "large answers" in reply.text) == ((429, "rate_limited"), True)
    assert sum(sizes) > 4 * 2**20
    ok(await ada.get("/v1/games", limit=100))


async def test_a_new_clock_does_not_wait_for_a_backlog(serve, visit, database_url):
    visitor = visit(serve(database_url))
    await Table.open(visitor)
    run_sql(database_url, BACKLOG)
    table = await Table.open(visitor, clock={"move_seconds": 1})
    await visitor.wait_for(table.game, lambda game: game["state"]["move_number"])
    assert await figure(visitor, "games_cached") < 5000
    # The lateness is counted only after the move has been published.
    await eventually(lambda: figure(visitor, "clock_lateness_seconds_count"))


# 5,000 copies of the one game, each long overdue for a look.
BACKLOG = """
CREATE TEMP TABLE copy AS
    WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 5000)
    SELECT n, '00000000000000000000' || substr(CAST(10000 + n AS text), 2) AS id FROM n;
INSERT INTO changes SELECT copy.id, changes.seq, at, decided_by, moves_played, seat, move, events,
    snapshot FROM copy, changes JOIN games ON games.seq = changes.seq;
INSERT INTO games (id, seq, due_at, status, ruleset, visibility, setup)
    SELECT copy.id, seq, n, status, ruleset, visibility, setup FROM copy, games;
"""
