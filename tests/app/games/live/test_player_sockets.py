from tests.support.callers import ok
from tests.support.tables import Table


def shows(name):
    return lambda frame: frame["game"]["seats"][0]["player"]["name"] == name


async def test_followers_on_any_replica_are_shown_a_new_or_erased_name(visit, replicas):
    here, there = map(visit, replicas)
    table = await Table.open(here)
    ada, bob = table.players
    sockets = [await bob.socket(), await there.socket()]
    await sockets[1].watch(table.game)
    for socket in sockets:
        await socket.reach(table.game)

    ok(await ada.call("PATCH", "/v1/me", {"name": "Countess"}))
    for socket in sockets:
        assert (await socket.until(shows("Countess")))["events"] == []

    over = ok(await bob.do("resign", table.game))
    for socket in sockets:
        await socket.reach(over)
    ok(await ada.call("DELETE", "/v1/me"))
    for socket in sockets:
        assert (await socket.until(shows("Deleted player")))["game"]["seq"] == over["seq"]
