"""Postgres crashes, or stops answering."""

import asyncio
from contextlib import contextmanager

import pytest

from app.db.database import TIMEOUT_SECONDS
from app.games.pipeline import DEADLINE_SECONDS
from app.runtime.admission import LONGEST_WAIT_SECONDS
from tests.support.callers import ok, refusal, until_ready
from tests.support.crowd import Crowd
from tests.support.tables import Table

pytestmark = pytest.mark.impatient

UNAVAILABLE = (503, "unavailable")


@contextmanager
def crashed(cluster):
    cluster.crash()
    yield
    cluster.start()


def frozen(cluster):
    return cluster.frozen()


@pytest.fixture
def server(own_cluster, serve):
    server = serve(own_cluster.new_database())
    yield server
    assert server.errors == []


def test_every_deadline_is_within_the_five_seconds_that_are_promised():
    assert TIMEOUT_SECONDS < DEADLINE_SECONDS < 5
    assert LONGEST_WAIT_SECONDS + TIMEOUT_SECONDS < 5


@pytest.mark.parametrize("outage", [crashed, frozen])
async def test_requests_get_503_and_then_all_resumes(own_cluster, visitor, outage):
    table = await Table.open(visitor)
    mover, move, began = table.mover, await table.next_move(), table.game["seq"]
    socket, newcomer = await mover.socket(), await visitor.new_account()
    with outage(own_cluster):
        *replies, over_the_socket = await asyncio.gather(
            visitor.get("/readyz"),
            visitor.get(f"/v1/games/{table.id}"),
            visitor.get(f"/v1/games/{table.id}/events", wait=60),
            visitor.post("/v1/players", {"name": "late"}),
            newcomer.post("/v1/games", {"seats": 2}),
            newcomer.post("/v1/matchmaking", {"seats": 2}),
            *(mover.move(table.game, 0, move) for _ in range(20)),
            socket.ask("move", game=table.id, move_number=0, move=move),
        )
        assert {refusal(reply) for reply in replies} == {UNAVAILABLE}
        assert all(reply.headers["retry-after"] for reply in replies)
        assert over_the_socket["problem"]["code"] == "unavailable"
        ok(await visitor.get("/healthz"))
        assert await socket.drain() == []

    await until_ready(visitor)
    await table.step(move)
    game = await table.play(3)
    assert await socket.reach(game) == await mover.events(game, began)


async def test_a_crash_in_the_middle_of_many_games_loses_no_move(own_cluster, visitor):
    crowd = await Crowd.gather(visitor, 12)
    socket = await visitor.socket()
    for table in crowd.tables:
        await socket.watch(table.game)
    playing = crowd.play(25)
    await crowd.make_progress(80)
    await asyncio.to_thread(own_cluster.crash)
    await asyncio.to_thread(own_cluster.start)
    await playing

    assert crowd.failures > 0
    await crowd.check()
    for table in crowd.tables:
        assert await socket.reach(table.game) == await visitor.events(table.game)


@pytest.mark.parametrize("thaw", ["while the second waits", "after both have timed out"])
async def test_of_two_moves_sent_into_a_freeze_any_200_is_for_the_one_stored(
    own_cluster, visitor, thaw
):
    table = await Table.open(visitor, ruleset="too-big-to-fail")
    await table.step()  # So that the writer's connection is open, and takes the first move in.
    mover, number, seq = table.mover, table.number, table.game["seq"]
    moves, socket = (await table.choices())[:2], await visitor.socket()
    await socket.watch(table.game, after=seq)
    with own_cluster.frozen():
        assert refusal(await mover.move(table.game, number, moves[0])) == UNAVAILABLE
        second = asyncio.create_task(mover.move(table.game, number, moves[1]))
        await asyncio.wait([second], timeout=0.3 if thaw == "while the second waits" else None)
    await until_ready(visitor)

    answers = [(moves[1], await second)]
    answers += [(move, await mover.move(table.game, number, move)) for move in moves * 2]
    (accepted,) = {move["tile"] for move, reply in answers if reply.is_success}
    heard = await socket.reach(await table.refresh())
    assert [event["tile"] for event in heard if event["type"] == "tile_placed"] == [accepted]
    assert heard == await visitor.events(table.game, seq)


async def test_a_move_that_landed_after_its_503_reaches_its_viewers_unasked(own_cluster, visitor):
    table = await Table.open(visitor)
    await table.step()
    socket, move, seq = await visitor.socket(), await table.next_move(), table.game["seq"]
    await socket.watch(table.game, after=seq)
    with own_cluster.frozen():
        assert refusal(await table.mover.move(table.game, 1, move)) == UNAVAILABLE

    # The statement was already in Postgres's buffer, so the thaw commits it.
    heard = (await socket.until(lambda frame: frame["events"]))["events"]
    assert heard == await visitor.events(table.game, seq)
    assert (await table.mover.move(table.game, 1, move)).json()["game"]["seq"] == heard[-1]["seq"]
