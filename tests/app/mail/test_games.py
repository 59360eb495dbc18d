"""Mail about games, from a real server to a real mail server."""

import asyncio

import pytest

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, run_sql
from tests.support.mail import SITE, code_in
from tests.support.mergers import HOLDER, MERGER, RECORD, before_a_merger
from tests.support.metrics import figure
from tests.support.tables import Table
from tests.support.tournaments import Event

DAILY = {"clock": {"move_seconds": 86_400}}
LEADS = {"ruleset": "too-big-to-fail", "first_seat": 0}
JOBS = "jobs WHERE kind = 'game_mail'"


async def until_count(url, rows, wanted):
    async def look():
        return count(url, rows) == wanted

    await eventually(look)


def subjects(smtp, player):
    """After the mail that confirmed their address."""
    return [mail["Subject"].partition(":")[0] for mail in smtp.to(player.address)[1:]]


async def end_turn(table):
    mover = table.mover
    while table.mover is mover:
        await table.step()


async def test_a_turn_gets_one_mail_from_two_replicas_and_one_click_stops_them(
    serve, visit, smtp, cluster
):
    url = cluster.new_database()
    here, there = (visit(serve(url, **smtp.settings)) for _ in range(2))
    ada, bob = await smtp.reader(here), await there.sign_up("bob.example")
    await Table.seat([ada, bob], clock={"move_seconds": 600}, **LEADS)
    table = await Table.seat([ada, bob], visibility="private", **LEADS)
    ok(await bob.do("chat", table.game, {"text": "psst"}))
    mail = await smtp.next_to(ada.address)
    assert f"with bob[.]example.\n\n{SITE}/#/games/{table.id}\n" in mail.get_content()
    assert "psst" not in mail.as_string()
    await end_turn(table)
    await end_turn(table)
    await smtp.next_to(ada.address)
    await until_count(url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your move"] * 2

    path = mail["List-Unsubscribe"].strip("<>").removeprefix(SITE)
    opened = await there.get(path)
    assert opened.headers["location"] == f"../../#/email/unsubscribe?code={code_in(mail)}"
    assert ok(await ada.get("/v1/me"))["turn_mails"]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for _ in range(2):
        ok(await there.post(path, content=b"List-Unsubscribe=One-Click", headers=form), 204)
    assert refusal(await there.post(path + "0")) == (422, "invalid_code")
    assert not ok(await ada.get("/v1/me"))["turn_mails"]
    await end_turn(table)
    await end_turn(table)
    assert (count(url, JOBS), len(subjects(smtp, ada))) == (0, 2)


async def test_a_turn_waits_for_its_mail_and_gets_none_once_it_is_taken(
    serve, visit, smtp, database_url
):
    server = serve(database_url, **smtp.settings | {"turn_mail_seconds": 600})
    ada, bob = await smtp.reader(visit(server)), await visit(server).sign_up()
    taken, waiting = [await Table.seat([ada, bob], **DAILY, **LEADS) for _ in range(2)]
    put_off = f"{JOBS} AND tries = 0 AND due_at > (SELECT max(at) FROM changes) + 500000"
    await until_count(database_url, put_off, 2)
    await end_turn(taken)
    assert subjects(smtp, ada) == []

    server.kill()  # Between a turn and its mail.
    run_sql(database_url, "UPDATE jobs SET due_at = 0;")
    server.settings["turn_mail_seconds"] = 0
    server.start()
    assert waiting.id in (await smtp.next_to(ada.address)).get_content()
    await until_count(database_url, f"{JOBS} AND key NOT LIKE 'reminder:%'", 0)
    assert (subjects(smtp, ada), count(database_url, JOBS)) == (["Your move"], 1)


async def test_a_reminder_comes_once_before_the_clock_runs_out(serve, visit, smtp):
    server = serve(**smtp.settings)
    ada, url = await smtp.reader(visit(server)), server.database_url
    table = await Table.seat([ada, await visit(server).sign_up()], **DAILY, **LEADS)
    assert "Your clock runs out on " in (await smtp.next_to(ada.address)).get_content()
    await until_count(url, f"{JOBS} AND key NOT LIKE 'reminder:%'", 0)
    assert count(url, JOBS) == 1

    server.kill()
    started = "(SELECT max(at) FROM changes)"
    deadline, sooner = (f"(',' || ({started} + {hours * 3_600_000}) || ']')" for hours in (24, 5))
    run_sql(url, f"UPDATE changes SET snapshot = replace(snapshot, {deadline}, {sooner});")
    run_sql(url, "UPDATE jobs SET due_at = 0;")
    server.start()
    assert table.id in (await smtp.next_to(ada.address)).get_content()
    await until_count(url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your move", "Your time is running out"]


async def test_a_turn_that_is_announced_twice_is_mailed_once(serve, visit, smtp):
    visitor = visit(server := serve(**smtp.settings | {"turn_mail_seconds": 600}))
    ada, bob = await smtp.reader(visitor), await visitor.sign_up()
    table = await Table.seat([ada, bob], **LEADS)
    for action, body in (("pause", {"seconds": 60}), ("resume", None)):
        for player in (ada, bob):
            ok(await player.do(action, table.game, body))
    assert count(server.database_url, JOBS) == 2
    server.kill()
    run_sql(server.database_url, "UPDATE jobs SET due_at = 0;")
    server.settings["turn_mail_seconds"] = 0
    await until_count(server.start().database_url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your move"]


async def test_no_mail_is_queued_for_a_decision_that_an_order_answers(serve, visit, smtp):
    visitor = visit(server := serve(**smtp.settings | {"turn_mail_seconds": 600}))
    players = [await visitor.sign_up() for _ in range(RECORD["players"])]
    players[HOLDER] = holder = await smtp.reader(visitor)
    table = await before_a_merger(players)
    orders = {"dispose": [{"chain": MERGER.defunct, "do": "keep"}]}
    ok(await holder.call("PUT", f"/v1/games/{table.id}/orders", orders))
    await table.step()
    await holder.wait_for(table.game, lambda game: game["seq"] > table.game["seq"])
    assert count(server.database_url, f"{JOBS} AND key LIKE '%:{table.game['seq']}'") == 0


@pytest.mark.parametrize("trouble", ["down", "450 try later", "hang"])
async def test_a_mail_server_in_trouble_holds_up_no_move_and_loses_no_mail(
    serve, visit, smtp, trouble
):
    visitor = visit(server := serve(**smtp.settings))
    ada, bob = await smtp.reader(visitor), await visitor.sign_up()
    if trouble == "down":
        await smtp.stop()
    smtp.answers["DATA"] = trouble
    table = await Table.seat([ada, bob], **LEADS)
    if trouble == "hang":
        await smtp.has_refused(1)
    await (await Table.open(visitor)).play(10)
    await smtp.stop()
    await eventually(lambda: figure(visitor, "mails_total", outcome="failed"))

    smtp.answers.clear()
    await smtp.start()
    assert table.id in (await smtp.next_to(ada.address)).get_content()
    await until_count(server.database_url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your move"]
    assert server.logged("the mail server did not take a mail")
    assert count(server.database_url, "mail_codes") == 1 + (trouble == "hang")


async def test_a_replica_that_is_stopped_finishes_the_mail_that_it_is_sending(serve, visit, smtp):
    visitor = visit(server := serve(**smtp.settings))
    ada = await smtp.reader(visitor)
    smtp.answers["DATA"] = "hang"
    await Table.seat([ada, await visitor.sign_up()], **LEADS)
    await smtp.has_refused(1)
    server.process.terminate()
    await asyncio.sleep(0.5)
    smtp.goes_on.set()
    await asyncio.to_thread(server.process.wait, 30)
    assert (subjects(smtp, ada), count(server.database_url, JOBS)) == (["Your move"], 0)


async def test_a_mail_that_a_dying_replica_was_sending_is_sent_by_another(
    serve, visit, smtp, cluster
):
    dying = serve(url := cluster.new_database(), **smtp.settings)
    ada = await smtp.reader(visit(dying))
    smtp.answers["DATA"] = "hang"
    table = await Table.seat([ada, await visit(dying).sign_up()], **LEADS)
    await smtp.has_refused(1)
    dying.kill()
    smtp.answers.clear()
    run_sql(url, "UPDATE jobs SET due_at = 0;")  # As its lease would run out.
    serve(url, **smtp.settings)
    assert table.id in (await smtp.next_to(ada.address)).get_content()
    await until_count(url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your move"]


async def test_a_mail_that_is_refused_for_good_is_tried_once_and_logged(serve, visit, smtp):
    visitor = visit(server := serve(**smtp.settings))
    ada = await smtp.reader(visitor)
    smtp.answers["RCPT"] = f"550 no {ada.address} here"
    await Table.seat([ada, await visitor.sign_up()], **DAILY, **LEADS)
    await until_count(server.database_url, JOBS, 0)
    (line,) = server.logged("a mail was given up")
    assert (smtp.refused, line["cause"]) == (["RCPT"], "it answered 550")
    assert ada.address not in server.log


async def test_invitations_and_rounds_are_mailed_within_a_limit(serve, visit, smtp, database_url):
    visitor = visit(serve(database_url, **smtp.settings))
    ada, host = await smtp.reader(visitor), await visitor.new_account("Grace")
    event = await Event.started(host, [ada, host], table={"clock": {"move_seconds": 600}})
    mail = await smtp.next_to(ada.address)
    assert ("You play Grace." in mail.get_content(), event.id in mail.get_content()) == (True, True)

    for _ in range(7):
        await host.create(2, invited=[ada.id])
    assert "Grace's table" in (await smtp.next_to(ada.address)).get_content()
    await (await visitor.sign_up("A friend")).create(2, invited=[ada.id])
    await until_count(database_url, JOBS, 0)
    assert subjects(smtp, ada) == ["Your round has begun", *["A seat is held for you"] * (5 + 1)]
    assert all(mail["List-Unsubscribe"] for mail in smtp.to(ada.address)[1:])
