"""What a server delivers, and what it does when it cannot."""

import asyncio
import os
import signal
from collections import Counter
from datetime import datetime
from random import Random
from typing import get_args

from boardroom.wire.webhooks import Topic
from tests.app.webhooks.receivers import hang
from tests.support.callers import eventually, ok
from tests.support.databases import count, run_sql
from tests.support.metrics import figure
from tests.support.operators import new_identity, new_key
from tests.support.tables import Table

JOBS = "jobs WHERE kind LIKE 'webhook:%'"


async def until_no_jobs(url):
    await eventually(lambda: asyncio.to_thread(lambda: count(url, JOBS) == 0))


async def abort_games(player, number):
    return [ok(await player.do("cancel", await player.create()))["id"] for _ in range(number)]


async def attempts(key, receiver, wanted):
    async def look():
        found = ok(await key.get(f"{receiver.path}/deliveries"))["items"]
        return wanted(found) and found

    return await eventually(look)


async def refuse(_):
    return 500


async def test_each_event_is_told_with_ids_and_nothing_else(serve, visit, listen, database_url):
    key = await new_key(visitor := visit(server := serve(database_url)))
    everything = await (await listen()).subscribe(key, *get_args(Topic))
    endings = await (await listen()).subscribe(key, "game.finished")
    ada, bob = await visitor.sign_up(), await new_identity(key, "Bob", "chat:é")

    settings = {"ruleset": "too-big-to-fail", "first_seat": 0, "visibility": "private"}
    table = await Table.seat([ada, bob], invited=[bob.id], **settings)
    await table.play(until=lambda game: game["state"]["to_act"] == 1)
    report = ok(await ada.post("/v1/reports", {"player": bob.id, "reason": "slow"}))
    ok(await bob.do("resign", table.game))
    (aborted,) = await abort_games(ada, 1)

    game, to_bob = {"game": table.id}, {"game": table.id, "player": bob.id, "subject": "chat:é"}
    expected = [
        ("invitation.created", to_bob),
        ("game.started", game),
        ("turn.started", game | {"player": ada.id, "subject": None, "move_number": 0}),
        ("turn.started", to_bob | {"move_number": table.number}),
        ("report.created", {"report": report["id"], "player": bob.id, "game": None}),
        ("game.finished", game),
        ("game.aborted", {"game": aborted}),
    ]
    await until_no_jobs(database_url)
    news = sorted(
        everything.news(), key=lambda n: (datetime.fromisoformat(n["timestamp"]), n["type"])
    )
    assert [(each["type"], each["data"]) for each in news] == expected
    assert (endings.news(), server.errors) == ([news[5]], [])


async def test_a_delayed_turn_is_told_only_if_it_still_waits(serve, visit, listen, database_url):
    key = await new_key(visitor := visit(serve(database_url)))
    receiver = await (await listen()).subscribe(key, "turn.started", turn_delay_seconds=3600)
    slow, over = await Table.open(visitor), await Table.open(visitor)
    await slow.play(until=lambda game: slow.number > 12 and game["state"]["phase"] == "buy")
    ok(await over.mover.do("resign", over.game))
    await asyncio.sleep(1.5)
    assert (receiver.requests, count(database_url, JOBS) > 4) == ([], True)

    run_sql(database_url, "UPDATE jobs SET due_at = due_at - 3600000 WHERE kind LIKE 'webhook:%'")
    await until_no_jobs(database_url)
    waiting = {"game": slow.id, "player": slow.mover.id, "subject": None}
    assert [news["data"] for news in receiver.news()] == [waiting | {"move_number": slow.number}]


async def test_a_failure_is_listed_tried_again_and_given_up_after_a_day(serve, visit, listen):
    key = await new_key(visitor := visit(server := serve()))
    receiver = await (await listen(refuse)).subscribe(key, "game.aborted")
    await abort_games(await visitor.sign_up(), 1)
    await receiver.is_asked(2)
    aged = "json_set(data, '$.at', json_extract(data, '$.at') - 86400000)"
    run_sql(server.database_url, f"UPDATE jobs SET data = {aged} WHERE kind LIKE 'webhook:%'")
    await until_no_jobs(server.database_url)

    made = await attempts(key, receiver, lambda found: found and found[0]["outcome"] == "given_up")
    assert [each["attempt"] for each in made] == list(range(len(receiver.requests), 0, -1))
    assert {(each["id"], each["status"]) for each in made} == {(receiver.requests[0].id, 500)}
    assert await figure(visitor, "webhook_attempts_total", outcome="failed") == len(made) - 1
    (line,) = server.logged("a delivery was given up")
    assert (line["webhook"], line["cause"]) == (receiver.webhook["id"], "it answered 500")


async def test_a_receiver_that_hangs_holds_up_nothing_and_can_be_deleted(serve, visit, listen):
    key = await new_key(visitor := visit(server := serve()))
    stuck = await (await listen(hang)).subscribe(key, "game.aborted")
    well = await (await listen()).subscribe(key, "game.aborted")
    games = await abort_games(await visitor.sign_up(), 110)
    assert {news["data"]["game"] for news in await well.hears(110)} == set(games)
    assert len(await attempts(key, well, lambda found: len(found) == 100)) == 100
    assert (
        count(server.database_url, f"deliveries WHERE webhook_id = '{well.webhook['id']}'") == 100
    )

    await stuck.is_asked(50)
    ok(await key.call("DELETE", stuck.path))
    await until_no_jobs(server.database_url)
    assert (stuck.accepted, server.errors) == ([], [])


async def test_a_server_that_is_stopped_mid_delivery_exits_cleanly_and_keeps_it(
    serve, visit, listen
):
    key = await new_key(visitor := visit(server := serve()))
    stuck = await (await listen(hang)).subscribe(key, "game.aborted")
    await abort_games(await visitor.sign_up(), 3)
    await stuck.is_asked(3)
    os.kill(server.process.pid, signal.SIGTERM)
    await asyncio.to_thread(server.process.wait, 30)
    assert (count(server.database_url, JOBS), server.errors) == (3, [])


async def test_no_delivery_is_lost_to_kills_and_a_receiver_that_fails_half_the_time(
    serve, visit, listen, cluster
):
    url = cluster.new_database()
    replicas = [serve(url), serve(url)]
    chance, flowing, owed = Random(1), asyncio.Event(), {}

    async def half_the_time(request):
        """Each delivery fails 0, 1 or 2 times, so that no run of bad luck makes the test long."""
        if not flowing.is_set():
            await hang(request)
        owed[request.id] = owed.get(request.id, chance.randrange(3)) - 1
        return 500 if owed[request.id] >= 0 else 204

    key = await new_key(visit(replicas[0]))
    receiver = await (await listen(half_the_time)).subscribe(key, "game.aborted")
    ada, games = await visit(replicas[0]).sign_up(), []
    for doomed, other in (replicas, replicas[::-1]):
        # With the other away, every request that hangs is one that the doomed replica has leased.
        other.kill()
        flowing.clear()
        asked = len(receiver.requests)
        games += await abort_games(ada.on(doomed), 50)
        await receiver.is_asked(asked + 50)
        await asyncio.to_thread(other.start)
        doomed.kill()
        flowing.set()
        games += await abort_games(ada.on(other), 50)
        await asyncio.to_thread(doomed.start)

    news = await receiver.hears(200, seconds=120)
    await until_no_jobs(url)
    assert Counter(each["data"]["game"] for each in news) == Counter(games)
    assert len({request.id for request in receiver.requests}) == len(games) == 200
    assert len(receiver.requests) > 400
    assert [line for replica in replicas for line in replica.errors] == []
