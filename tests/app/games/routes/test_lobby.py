"""Listing games, and watching the lobby."""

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
