"""What a server delivers, and what it does when it cannot."""

import asyncio
import os
import signal
import sys
from collections import Counter
from datetime import datetime
from random import Random
from typing import get_args

import pytest
from aiohttp import web

from app.runtime import clock
from app.webhooks.courier import REQUESTS_AT_ONCE
from boardroom.wire.webhooks import Topic
from tests.app.webhooks.receivers import WEBHOOKS, accept, hang
from tests.support.callers import eventually, ok
from tests.support.databases import count, run_sql
from tests.support.metrics import figure
from tests.support.operators import command, new_identity, new_key
from tests.support.servers import Server
from tests.support.tables import Table

JOBS = "jobs WHERE kind LIKE 'webhook:%'"
THREE_DAYS = 3 * 86_400_000


async def until_no_jobs(url):
    await eventually(lambda: asyncio.to_thread(lambda: count(url, JOBS) == 0))


async def abort_games(player, number):
    return [ok(await player.do("cancel", await player.create()))["id"] for _ in range(number)]


async def attempts(key, receiver, wanted):
    async def look():
        found = ok(await key.get(f"{receiver.path}/deliveries"))["items"]
        return wanted(found) and found

    return await eventually(look)


async def listed(key, receiver, wanted=lambda webhook: True):
    async def look():
        webhooks = ok(await key.get(WEBHOOKS))["items"]
        (found,) = (each for each in webhooks if each["id"] == receiver.webhook["id"])
        return wanted(found) and found

    return await eventually(look)


async def refuse(_):
    return 500


async def age_deliveries(url):
    """Make them three days old. One that is in hand is put back as it was, hence the loop."""
    aged = f"json_set(data, '$.at', {clock.now() - THREE_DAYS})"

    async def look():
        run_sql(url, f"UPDATE jobs SET data = {aged} WHERE kind LIKE 'webhook:%'")
        return count(url, JOBS) == 0

    await eventually(look)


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


async def test_a_failure_is_listed_tried_again_and_given_up_after_three_days(serve, visit, listen):
    key = await new_key(visitor := visit(server := serve()))
    receiver = await (await listen(refuse)).subscribe(key, "game.aborted")
    await abort_games(await visitor.sign_up(), 1)
    await receiver.is_asked(2)
    await age_deliveries(server.database_url)

    made = await attempts(key, receiver, lambda found: found and found[0]["outcome"] == "given_up")
    assert [each["attempt"] for each in made] == list(range(len(receiver.requests), 0, -1))
    assert {(each["id"], each["status"]) for each in made} == {(receiver.requests[0].id, 500)}
    assert await figure(visitor, "webhook_attempts_total", outcome="failed") == len(made) - 1
    (line,) = server.logged("a delivery was given up")
    assert (line["webhook"], line["cause"]) == (receiver.webhook["id"], "it answered 500")
    assert (await listed(key, receiver))["disabled"] is None  # It has failed only for seconds.


async def test_a_webhook_that_fails_for_three_days_is_disabled_until_enabled(serve, visit, listen):
    key = await new_key(visitor := visit(server := serve()))
    receiver = await (await listen(refuse)).subscribe(key, "game.aborted")
    await abort_games(ada := await visitor.sign_up(), 1)
    await listed(key, receiver, lambda webhook: webhook["failing_since"])
    receiver.answer = accept
    await listed(key, receiver, lambda webhook: not webhook["failing_since"])

    receiver.answer = refuse
    await abort_games(ada, 1)
    await listed(key, receiver, lambda webhook: webhook["failing_since"])
    run_sql(
        server.database_url, f"UPDATE webhooks SET failing_since = failing_since - {THREE_DAYS}"
    )
    await age_deliveries(server.database_url)
    assert (await listed(key, receiver))["disabled"] == "failing"
    (line,) = server.logged("a webhook was disabled")
    assert (line["webhook"], line["cause"]) == (receiver.webhook["id"], "failing")

    receiver.answer = accept
    enabled = ok(await key.post(f"{receiver.path}/enable"))
    assert (enabled["disabled"], enabled["failing_since"]) == (None, None)
    (game,) = await abort_games(ada, 1)
    assert (await receiver.hears(2))[-1]["data"] == {"game": game}


async def test_410_disables_a_webhook_and_retry_after_pauses_one(
    serve, visit, listen, database_url
):
    key = await new_key(visitor := visit(server := serve(database_url)))
    answering, backlog = asyncio.Event(), REQUESTS_AT_ONCE + 5

    async def start(status, **headers):
        async def answer(_):
            await answering.wait()
            return web.Response(status=status, headers=headers)

        return await (await listen(answer)).subscribe(key, "game.aborted")

    gone, busy = await start(410), await start(429, **{"Retry-After": "3600"})
    games = await abort_games(ada := await visitor.sign_up(), backlog)
    await gone.is_asked(REQUESTS_AT_ONCE), await busy.is_asked(REQUESTS_AT_ONCE)
    an_hour_on = clock.now() + 3_600_000
    answering.set()
    await listed(key, gone, lambda webhook: webhook["disabled"] == "gone")
    await listed(key, busy, lambda webhook: webhook["paused_until"])

    async def until_only_these_are_put_off():
        def figures():
            return count(database_url, JOBS), count(
                database_url, f"{JOBS} AND due_at > {an_hour_on}"
            )

        await eventually(lambda: asyncio.to_thread(lambda: figures() == (len(games), len(games))))

    await until_only_these_are_put_off()
    await asyncio.to_thread(server.restart)  # The pause is stored, so any process heeds it.
    games += await abort_games(ada, 1)
    await until_only_these_are_put_off()
    assert len(gone.requests) == len(busy.requests) == REQUESTS_AT_ONCE
    assert count(database_url, f"(SELECT DISTINCT due_at FROM {JOBS}) AS jittered") > backlog // 2

    busy.answer = accept
    run_sql(database_url, "UPDATE webhooks SET paused_until = 1; UPDATE jobs SET due_at = 1;")
    assert {news["data"]["game"] for news in await busy.hears(len(games))} == set(games)

    def accepted(found):
        return [each["attempt"] for each in found if each["outcome"] == "delivered"]

    made = accepted(await attempts(key, busy, lambda found: len(accepted(found)) == len(games)))
    assert (Counter(made), server.errors) == ({2: REQUESTS_AT_ONCE, 1: 6}, [])


async def test_rotating_a_key_keeps_its_webhooks_and_revoking_disables_them(serve, visit, listen):
    visitor = visit(server := serve())
    key, other = await new_key(visitor), await new_key(visitor)
    its = await (await listen()).subscribe(key, "game.aborted")
    others = await (await listen()).subscribe(other, "game.aborted")
    await command(server, "keys", "rotate", key.id)
    (first,) = await abort_games(ada := await visitor.sign_up(), 1)
    await its.hears(1)

    assert f"disabled: {its.webhook['id']}\n" in await command(server, "keys", "revoke", key.id)
    causes = [(await listed(other, each))["disabled"] for each in (its, others)]
    assert causes == ["key_revoked", None]
    await abort_games(ada, 1)
    await others.hears(2)

    ok(await other.post(f"{its.path}/enable"))
    (third,) = await abort_games(ada, 1)
    await until_no_jobs(server.database_url)
    assert [news["data"]["game"] for news in its.news()] == [first, third]


@pytest.mark.logs_errors("is damaged")
async def test_a_damaged_game_or_job_stops_no_other_delivery(serve, visit, listen, database_url):
    key = await new_key(visitor := visit(server := serve(database_url)))
    receiver = await (await listen()).subscribe(key, "turn.started", turn_delay_seconds=3600)
    broken, *healthy = [await Table.open(visitor) for _ in range(4)]
    turn = f'"type": "turn.started", "game": "{healthy[0].id}", "player": "{healthy[0].mover.id}"'
    unreadable = [
        "NULL",
        f"'{{{turn[:30]}'",
        "'[]'",
        f"""'{{{turn}, "at": 1}}'""",
        f"""'{{{turn}, "at": 1, "move_number": "0"}}'""",
        """'{"type": "game.begun", "at": 1, "game": "a"}'""",
        "CAST(x'7bff7d' AS TEXT)" if database_url.startswith("sqlite") else "''",
    ]
    kind = f"webhook:{receiver.webhook['id']}"
    rows = ", ".join(f"('{kind}', 'bad {n}', 1, 0, {data})" for n, data in enumerate(unreadable))
    run_sql(
        database_url,
        "BEGIN;"
        f"UPDATE changes SET snapshot = substr(snapshot, 1, 40) WHERE game_id = '{broken.id}';"
        f"INSERT INTO jobs (kind, key, due_at, tries, data) VALUES {rows};"
        f"UPDATE jobs SET due_at = 1 WHERE kind = '{kind}'; COMMIT;",
    )
    await until_no_jobs(database_url)
    assert sorted(news["data"]["game"] for news in receiver.news()) == [t.id for t in healthy]
    assert server.logged(f"game {broken.id} is damaged")
    assert all(server.logged(f"job {kind} bad {n} is damaged") for n in range(len(unreadable)))
    assert len(server.errors) == 1 + len(unreadable)


# A lookup of any port below 100 hangs. No name but localhost is used, so no resolver is asked.
WITH_HANGING_LOOKUPS = """
import os, socket, threading
from boardroom.cli.main import main

def look_up(host, port, *more, real=socket.getaddrinfo, **named):
    if port in range(1, 100):
        os.mkdir(f"lookup-{port}")
        threading.Event().wait()
    return real(host, port, *more, **named)

socket.getaddrinfo = look_up
main()
"""


async def test_names_that_hang_delay_no_other_webhook_and_no_exit(visit, listen, tmp_path):
    program = [sys.executable, "-c", WITH_HANGING_LOOKUPS]
    server = Server(tmp_path, f"sqlite:///{tmp_path}/test.db", program)
    try:
        key = await new_key(visitor := visit(await asyncio.to_thread(server.start)))
        for port in range(1, 20):
            webhook = {"url": f"http://localhost:{port}/", "events": ["game.aborted"]}
            ok(await key.post(WEBHOOKS, webhook), 201)
        await abort_games(ada := await visitor.sign_up(), 2)
        await eventually(lambda: asyncio.sleep(0, len(list(tmp_path.glob("lookup-*"))) == 19))

        well = await listen()
        well.url = well.url.replace("127.0.0.1", "localhost")
        await well.subscribe(key, "game.aborted")
        await abort_games(ada, 1)
        await well.hears(1)
        server.process.terminate()
        await asyncio.to_thread(server.process.wait, 30)
        assert (count(server.database_url, JOBS) >= 3 * 19, server.errors) == (True, [])
    finally:
        server.kill()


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

    await stuck.is_asked(REQUESTS_AT_ONCE)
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
