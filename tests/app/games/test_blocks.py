"""What a block does at a table. The list of blocks is tested with the players."""

import asyncio

import pytest

from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql
from tests.support.tables import Table


async def block(player, other):
    ok(await player.call("PUT", f"/v1/me/blocks/{other.id}"))


async def match(player, seats=3):
    return ok(await player.post("/v1/matchmaking", {"seats": seats}))


def texts(events):
    return [event["text"] for event in events if "text" in event]


@pytest.mark.own_server
async def test_matchmaking_never_seats_them_together_whoever_asks_first(visitor):
    ada, troll, eve = [await visitor.sign_up() for _ in range(3)]
    rows = ", ".join(f"('{ada.id}', '{number}', 0)" for number in range(999))
    run_sql(visitor.server.database_url, f"INSERT INTO blocks VALUES {rows};")
    await block(ada, troll)
    for seats, first, second in ((3, troll, ada), (4, ada, troll)):
        await match(eve, seats)  # So that neither is the host.
        table, other = await match(first, seats), await match(second, seats)
        assert (len(table["seats"]), len(other["seats"])) == (2, 1)
        assert refusal(await second.do("join", table)) == (403, "blocked")


async def test_the_blocker_gets_no_text_on_any_replica_by_any_route(visit, replicas):
    here, there = map(visit, replicas)
    ada, troll, eve = [await here.sign_up() for _ in range(3)]
    table = await Table.seat([ada, troll, eve])
    devices = [ada, ada.on(there.server)]
    sockets = [await each.socket() for each in (*devices, eve.on(there.server))]
    await block(devices[1], troll)
    polling = asyncio.create_task(ada.events(table.game, table.game["seq"], wait=30))
    for author, text in ((troll, "insult"), (eve, "hello")):
        assert ok(await author.do("chat", table.game, {"text": text}))["text"] == text
    await table.step()

    heard = [texts(await socket.reach(table.game)) for socket in sockets]
    assert heard == [[None, "hello"], [None, "hello"], ["insult", "hello"]]
    assert texts(await polling)[0] is None
    assert [texts(await each.events(table.game)) for each in devices] == [[None, "hello"]] * 2


async def test_a_blocker_who_joins_later_gets_none_of_what_was_said(visitor):
    ada, troll = await visitor.sign_up(), await visitor.sign_up()
    await block(ada, troll)
    game, socket = await troll.create(3), await ada.socket()
    ok(await troll.do("chat", game, {"text": "insult"}))
    assert texts(await socket.reach(ok(await ada.do("join", game)))) == [None]


async def test_an_invitation_that_races_a_block_is_refused_or_declined(visit, replicas):
    async def race():
        ada, troll = [await visit(replica).sign_up() for replica in replicas]
        game = await troll.create()
        await asyncio.gather(troll.do("invitations", game, {"player": ada.id}), block(ada, troll))
        return (await troll.read(game))["held_seats"]

    assert [await race() for _ in range(40)] == [[]] * 40


async def test_a_block_that_races_a_deletion_leaves_no_row(visit, replicas):
    ada, gone = await visit(replicas[0]).sign_up(), []
    for _ in range(20):
        gone.append(troll := await visit(replicas[1]).sign_up())
        blocking = ada.call("PUT", f"/v1/me/blocks/{troll.id}")
        await asyncio.gather(blocking, troll.call("DELETE", "/v1/me"))
    assert count(replicas[0].database_url, f"blocks WHERE player_id = '{ada.id}'") == 0


async def test_a_move_never_reads_the_blocks(serve, visit):
    visitor = visit(server := serve(cached_games=1))
    tables = [await Table.open(visitor) for _ in range(2)]
    await block(*tables[0].players)
    socket = await tables[0].players[0].socket()
    run_sql(server.database_url, "DROP TABLE blocks;")
    for table in tables * 3:
        await table.step()
    assert await socket.reach(tables[0].game)
    assert server.errors == []
