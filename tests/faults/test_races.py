"""Requests that collide, within one process and across two. One wins; the rest are told why."""

import asyncio
import random
from collections import Counter

import pytest

import engine
from tests.support.callers import ok
from tests.support.records import RECORDS
from tests.support.tables import Table, seqs, types


@pytest.fixture(params=["sqlite", "postgres", "two replicas"])
def servers(request, shared_server):
    if request.param == "two replicas":
        return request.getfixturevalue("replicas")
    return (shared_server(request.param),) * 2


def outcomes(replies):
    return Counter("ok" if reply.is_success else reply.json()["code"] for reply in replies)


async def test_twenty_joins_for_one_last_seat(visit, servers):
    host, *others = [await visit(servers[n % 2]).sign_up() for n in range(21)]
    game = await host.create()
    replies = await asyncio.gather(*(player.do("join", game) for player in others))
    assert outcomes(replies) == {"ok": 1, "game_full": 19}
    winner = next(p for p, reply in zip(others, replies, strict=True) if reply.is_success)
    seated = [seat["player"]["id"] for seat in (await host.read(game))["seats"]]
    assert seated == [host.id, winner.id]


async def test_different_moves_with_one_number(visit, servers):
    table = await Table.open(visit(servers[0]))
    for _ in range(10):
        number, seq, moves = table.number, table.game["seq"], (await table.choices())[:4]
        racing = (
            table.mover.on(servers[n % 2]).move(table.game, number, m) for n, m in enumerate(moves)
        )
        replies = await asyncio.gather(*racing)
        assert outcomes(replies) == Counter(ok=1, stale_move=len(moves) - 1)
        acknowledged = next(reply.json()["events"] for reply in replies if reply.is_success)
        assert await table.mover.events(table.game, seq) == acknowledged
        await table.refresh()


async def test_the_same_move_many_times(visit, servers):
    table = await Table.open(visit(servers[0]))
    for number in range(10):
        move = await table.next_move()
        racing = (table.mover.on(server).move(table.game, number, move) for server in servers * 2)
        first, *others = map(ok, await asyncio.gather(*racing))
        assert others == [first] * 3
        assert (await table.refresh())["state"]["move_number"] == number + 1


async def test_one_idempotency_key_and_one_rematch_make_one_game_each(visit, servers):
    ada, bob = [await visit(server).sign_up() for server in servers]
    key = {"Idempotency-Key": "once"}
    creating = (
        ada.on(server).post("/v1/games", {"seats": 2}, headers=key) for server in servers * 3
    )
    (old,) = {ok(reply)["id"] for reply in await asyncio.gather(*creating)}
    for action in ("join", "resign"):
        ok(await bob.do(action, {"id": old}))

    asking = (player.do("rematch", {"id": old}) for player in (ada, bob) * 3)
    (new,) = {ok(reply)["id"] for reply in await asyncio.gather(*asking)}
    assert (await ada.read({"id": new}))["status"] == "playing"
    assert types(await ada.events({"id": old})).count("rematch_offered") == 1


def seated_by(events):
    """The table that a client would build from the events alone."""
    seats = []
    for event in events:
        if event["type"] == "player_joined":
            assert event["seat"] == len(seats)
            seats.append(event["player"])
        elif event["type"] == "player_left":
            assert seats.pop(event["seat"]) == event["player"]
    return seats


@pytest.mark.parametrize("seed", range(2))
async def test_starting_leaving_and_joining_at_once_leave_a_sound_table(visit, servers, seed):
    chance = random.Random(seed)
    players = [await visit(servers[n % 2]).sign_up() for n in range(5)]
    for _ in range(12):
        game = await players[0].create(4)
        ok(await players[1].do("join", game))
        tries = [(player, action) for player in players for action in ("start", "leave", "join")]
        replies = await asyncio.gather(
            *(p.do(action, game) for p, action in chance.sample(tries, 9))
        )
        assert max(reply.status_code for reply in replies) < 500

        game = await players[0].read(game)
        events = (await players[0].events(game))[: game["seq"]]
        seated = [seat["player"]["id"] for seat in game["seats"]]
        assert seqs(events) == list(range(1, game["seq"] + 1))
        assert seated == seated_by(events)
        assert len(set(seated)) == len(seated) <= 4
        assert types(events).count("game_started") == (game["state"] is not None)
        assert game["state"] is None or len(game["state"]["players"]) == len(seated) >= 2
        assert game["host"] in seated or game["status"] == "aborted"
        for player in players:
            theirs = ok(await player.get("/v1/games", player="me"))["items"]
            assert (game["id"] in [each["id"] for each in theirs]) == (player.id in seated)


async def test_a_move_a_resignation_and_the_clock_never_make_one_move_twice(visit, servers):
    record = next(record for record in RECORDS if record["players"] == 3)

    async def race(delay):
        table = await Table.open(visit(servers[0]), record, clock={"move_seconds": 1})
        mover, move = table.mover, await table.next_move()
        await asyncio.sleep(delay)
        moved, _ = await asyncio.gather(
            mover.on(servers[1]).move(table.game, 0, move), mover.do("resign", table.game)
        )
        await mover.wait_for(table.game, lambda game: game["state"]["move_number"])
        for player in table.players:
            await player.do("resign", table.game)

        events = await mover.events(table.game)
        (first,) = [e for e in events if e["type"] == "tile_placed" and e["move_number"] == 0]
        assert (first["by"] == "player") == moved.is_success
        played = engine.load_record(ok(await mover.get(f"/v1/games/{table.id}/record")))
        assert len(played.moves) == (await table.refresh())["state"]["move_number"]
        return first["by"]

    deciders = await asyncio.gather(*(race(0.4 + step / 15) for step in range(18)))
    assert "clock" in deciders


async def test_replicas_start_together_on_an_empty_database(serve, visit, database_url):
    servers = [serve(database_url, wait=False) for _ in range(3)]
    players = [await visit(server.wait_until_ready()).sign_up() for server in servers]
    assert (await Table.seat(players)).game["status"] == "playing"
    assert [server.errors for server in servers] == [[]] * 3
