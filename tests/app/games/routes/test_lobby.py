"""Listing games, watching the lobby, and matchmaking."""

import asyncio

import pytest

from tests.support.callers import ok, refusal
from tests.support.tables import Table


def ids(games):
    return [game["id"] for game in games]


async def listed(caller, **filters):
    return ids(ok(await caller.get("/v1/games", **filters))["items"])


@pytest.mark.own_server
async def test_games_are_listed_newest_first_by_every_filter(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    waiting, classic = (await ada.create())["id"], (await bob.create(ruleset="classic"))["id"]
    playing = await Table.seat([ada, bob])
    private = await Table.seat([ada, bob], visibility="private")

    assert await listed(visitor) == await listed(ada) == [playing.id, classic, waiting]
    assert await listed(visitor, status="waiting") == [classic, waiting]
    assert await listed(visitor, status="waiting", ruleset="mergers") == [waiting]
    assert await listed(eve, player=ada.id) == [playing.id, waiting]
    assert await listed(visitor, player=ada.id, status="playing") == [playing.id]
    assert await listed(ada, player="me") == [private.id, playing.id, waiting]
    assert await listed(bob, player=ada.id) == [private.id, playing.id, waiting]
    assert await listed(visitor, player="nobody") == []

    for _ in range(4):
        for player in (ada, bob):
            theirs = [table.id for table in (private, playing) if table.mover is player]
            assert await listed(player, my_turn="true") == theirs
        await playing.step()
    assert refusal(await visitor.get("/v1/games", my_turn="true"))[0] == 401


async def test_a_cursor_holds_while_games_come_and_go(visitor):
    ada = await visitor.sign_up()
    made = [await ada.create() for _ in range(5)]
    seen, cursor = [], {}
    while cursor is not None:
        page = ok(
            await visitor.get("/v1/games", player=ada.id, status="waiting", limit=2, **cursor)
        )
        seen += page["items"]
        cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        ok(await ada.do("cancel", seen[-1]))
        await ada.create()
    assert ids(seen) == ids(reversed(made))


@pytest.mark.own_server
async def test_a_socket_watches_the_public_tables_that_wait(visitor):
    ada, bob, socket = await visitor.sign_up(), await visitor.sign_up(), await visitor.socket()

    async def shows(*seated):
        await socket.until(lambda frame: [len(g["seats"]) for g in frame["games"]] == list(seated))

    await socket.ask("watch_lobby")
    await shows()
    private = await ada.create(visibility="private")
    game = await ada.create(3)
    await shows(1)
    ok(await bob.do("join", game))
    await shows(2)
    ok(await ada.do("start", game))
    await shows()
    assert private["id"] not in str(socket.frames)

    await socket.ask("unwatch_lobby")
    other = await visitor.socket()
    await other.ask("watch_lobby")
    await ada.create()
    await other.until(lambda frame: frame["games"])
    assert await socket.drain() == []


@pytest.mark.own_server
async def test_matchmaking_fills_only_its_own_tables(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    by_hand = await eve.create(2, clock={"move_seconds": 60})

    async def match(player, **kind):
        return ok(await player.post("/v1/matchmaking", {"seats": 2, **kind}))

    table = await match(ada)
    assert (table["matchmade"], table["clock"]) == (True, {"move_seconds": 60})
    assert await match(ada) == table
    assert refusal(await ada.do("bots", table, {"name": "random"})) == (403, "not_the_host")
    others = [by_hand, await match(eve, ruleset="classic"), await match(eve, seats=3)]
    assert table["id"] not in ids(others)

    full = await match(bob)
    assert (full["id"], full["status"]) == (table["id"], "playing")
    abandoned = ok(await ada.do("leave", await match(ada)))
    assert (await match(bob))["id"] not in (table["id"], abandoned["id"])


async def test_eight_callers_at_once_for_four_seats_make_two_full_tables(visit, serve, cluster):
    url = cluster.new_database()
    replicas = serve(url), serve(url)
    players = [await visit(replicas[n % 2]).sign_up() for n in range(8)]
    for _ in range(3):
        asking = (player.post("/v1/matchmaking", {"seats": 4}) for player in players)
        tables = set(ids(map(ok, await asyncio.gather(*asking))))
        games = [await players[0].read({"id": table}) for table in tables]
        assert [game["status"] for game in games] == ["playing"] * 2
        seated = [seat["player"]["id"] for game in games for seat in game["seats"]]
        assert sorted(seated) == sorted(player.id for player in players)
