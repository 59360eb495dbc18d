"""Timers really fire. `commands/test_deadlines.py` has what they then decide."""

import asyncio
from datetime import datetime, timedelta

from tests.support.callers import refusal
from tests.support.tables import Table, types

ONE_SECOND = {"move_seconds": 1}


def moment(text):
    return datetime.fromisoformat(text)


def of_type(events, type):
    return [event for event in events if event["type"] == type]


async def test_a_clock_runs_out_and_its_move_is_not_the_players_to_retry(visitor):
    table = await Table.open(visitor, clock=ONE_SECOND)
    mover, seq = table.mover, table.game["seq"]
    placed = of_type(await mover.events(table.game, seq, wait=30), "tile_placed")[0]
    assert placed["by"] == "clock"
    same = await mover.move(table.game, 0, {"type": "place", "tile": placed["tile"]})
    assert refusal(same) == (409, "stale_move")


async def test_the_settings_say_when_idle_games_expire(serve, visit):
    visitor = visit(serve(waiting_expiry_seconds=1, abandoned_expiry_seconds=1))
    ada = await visitor.sign_up()
    abandoned, waiting = await ada.create(bots=["steady"]), await ada.create()
    for game, reason in ((abandoned, "abandoned"), (waiting, "expired")):
        await visitor.wait_for(game, lambda game: game["status"] == "aborted")
        assert (await visitor.events(game))[-1]["reason"] == reason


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
