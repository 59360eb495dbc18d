"""What each watcher of the lobby is sent."""

import json

import pytest

from app.games.live_lobby import LobbyWatch
from app.runtime.limits import LOBBY_BYTES_A_SECOND
from tests.support.callers import ok


async def test_a_long_list_is_not_sent_again_at_once_but_its_changes_are():
    long = {"b": json.dumps("b" * 60 * LOBBY_BYTES_A_SECOND).encode(), "a": b"1"}
    for changes, expected in (
        (False, []),
        (True, [{"type": "lobby_changes", "games": [3], "gone": ["b"]}]),
    ):
        queued = set()
        watch = LobbyWatch(queued.add, changes=changes)
        watch.show(long)
        assert json.loads(queued.pop()())["type"] == "lobby"
        watch.show({"d": b"4", "a": b"1"})
        watch.show({"c": b"3", "a": b"1"})
        assert [json.loads(message()) for message in queued] == expected
        watch.close()


@pytest.mark.own_server
async def test_the_changes_add_up_to_the_whole_list(visitor):
    ada, bob = [await visitor.sign_up() for _ in range(2)]
    games = [await ada.create(3) for _ in range(12)]
    whole, changing = await visitor.socket(), await visitor.socket()
    await whole.ask("watch_lobby"), await changing.ask("watch_lobby", changes=True)
    tables = {game["id"]: game for game in (await changing.receive())["games"]}

    ok(await bob.do("join", games[0])), ok(await ada.do("cancel", games[1])), await bob.create()
    listed = ok(await visitor.get("/v1/games", status="waiting"))["items"]
    while [tables[id] for id in sorted(tables, reverse=True)] != listed:
        news = await changing.receive()
        assert (news["type"], len(news["games"]) <= 2) == ("lobby_changes", True)
        tables = {id: game for id, game in tables.items() if id not in news["gone"]}
        tables |= {game["id"]: game for game in news["games"]}
    await whole.until(lambda frame: frame["games"] == listed)
