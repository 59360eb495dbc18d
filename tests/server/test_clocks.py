"""No game hangs: clocks, expiry, and time given back after an outage."""

import asyncio
from datetime import datetime, timedelta

from tests.support.callers import ok, refusal
from tests.support.tables import Table, types

ONE_SECOND = {"move_seconds": 1}


def moment(text):
    return datetime.fromisoformat(text)


def of_type(events, type):
    return [event for event in events if event["type"] == type]


async def test_each_decision_gets_the_whole_time(visitor):
    table = await Table.open(visitor, clock={"move_seconds": 600})
    for _ in range(3):
        answer = await table.step()
        allowed = moment(table.game["deadline"]) - moment(answer["events"][0]["at"])
        assert allowed == timedelta(seconds=600)
    ok(await table.mover.do("chat", table.game, {"text": "thinking"}))
    assert (await table.refresh())["deadline"] == answer["game"]["deadline"]
    assert ok(await table.mover.do("leave", table.game))["deadline"] is None


async def test_steady_decides_when_time_runs_out_and_three_in_a_row_resign(visitor):
    ada = await visitor.sign_up()
    game = await ada.create(2, bots=["random"], clock=ONE_SECOND)
    game = await ada.wait_for(game, lambda game: game["status"] == "finished")

    events = await ada.events(game)
    expiries = of_type(events, "clock_expired")
    assert [(event["seat"], event["in_a_row"]) for event in expiries] == [(0, 1), (0, 2), (0, 3)]
    assert {events[event["seq"]]["by"] for event in expiries} == {"clock"}
    assert of_type(events, "seat_resigned")[0]["by"] == "clock"
    assert game["state"]["result"]["reason"] == "resignation"


async def test_a_move_of_ones_own_starts_the_count_again(visitor):
    ada = await visitor.sign_up()
    socket, counts = await ada.socket(), []
    await ada.create(2, bots=["random"], clock=ONE_SECOND)
    moved = False
    while len(counts) < 2 or not moved or counts[-1] != 1:
        frame = await socket.receive()
        game = frame["game"]
        counts += [event["in_a_row"] for event in of_type(frame["events"], "clock_expired")]
        if counts and not moved and game["legal_moves"]:
            reply = await ada.move(game, game["state"]["move_number"], game["legal_moves"][0])
            moved = reply.is_success
        assert game["status"] == "playing"


async def test_the_clocks_move_is_not_the_players_to_retry(visitor):
    table = await Table.open(visitor, clock=ONE_SECOND)
    mover, seq = table.mover, table.game["seq"]
    placed = of_type(await mover.events(table.game, seq, wait=30), "tile_placed")[0]
    same = await mover.move(table.game, 0, {"type": "place", "tile": placed["tile"]})
    assert refusal(same) == (409, "stale_move")


async def test_idle_tables_and_abandoned_games_expire(serve, visit, database_url):
    visitor = visit(serve(database_url, waiting_expiry_seconds=2, abandoned_expiry_seconds=2))
    timed = await Table.open(visitor, clock={"move_seconds": 600})
    abandoned = await Table.open(visitor)
    waiting = await timed.players[0].create()
    for game, reason in ((abandoned.game, "abandoned"), (waiting, "expired")):
        await visitor.wait_for(game, lambda game: game["status"] == "aborted")
        assert (await visitor.events(game))[-1]["reason"] == reason
    assert (await timed.refresh())["status"] == "playing"


async def test_players_get_back_the_time_that_an_outage_took(serve, visit, database_url):
    server = serve(database_url, abandoned_expiry_seconds=4)
    untimed = await Table.open(visit(server))
    table = await Table.open(visit(server), clock={"move_seconds": 4})
    server.kill()
    await asyncio.sleep(4)
    server.start()

    events = await table.mover.events(table.game, table.game["seq"], wait=30)
    assert types(events)[0] == "clock_extended"
    await untimed.step()
    left = moment(events[0]["deadline"]) - moment(events[0]["at"])
    assert timedelta(seconds=1) < left < timedelta(seconds=6)
