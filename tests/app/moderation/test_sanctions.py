"""Bans, mutes and refunds, and what a player is told of them."""

import uuid
from datetime import UTC, datetime, timedelta

from tests.app.games.routes.test_ratings import RATED, beat, profile
from tests.support.callers import PASSWORD, ok, refusal
from tests.support.databases import run_sql
from tests.support.operators import command, every_item, new_identity, new_key, new_moderator
from tests.support.tables import Table

PLAYERS = "/v1/admin/players"


def let_it_run_out(player, column):
    run_sql(
        player.server.database_url, f"UPDATE players SET {column} = 1 WHERE id = '{player.id}';"
    )


async def test_a_ban_tells_its_reason_its_end_and_the_contact(serve, visit, database_url):
    visitor = visit(server := serve(database_url, contact="club@example.com"))
    troll, guest = await visitor.new_account(), await visitor.sign_up()
    socket = await troll.socket()
    await command(server, "players", "ban", troll.username, "--reason", "Spam", "--for", "2h")
    await command(server, "players", "ban", troll.username, "--erase")

    assert await socket.closed() == 1008
    login = {"username": troll.username, "password": PASSWORD}
    replies = await troll.get("/v1/games"), await visitor.post("/v1/tokens", login)
    for problem in (socket.frames[-1]["problem"], *(reply.json() for reply in replies)):
        assert (problem["status"], problem["code"], problem["reason"]) == (403, "banned", "Spam")
        left = datetime.fromisoformat(problem["until"]) - datetime.now(UTC)
        assert timedelta(hours=1) < left <= timedelta(hours=2)
        assert all(part in problem["detail"] for part in ("Spam", "until", "club@example.com"))

    key = await new_key(visitor)
    banned = ok(await key.post(f"{PLAYERS}/{guest.id}/ban", {"seconds": 60}))
    assert (banned["ban"]["reason"], refusal(await guest.get("/v1/me"))) == (None, (403, "banned"))
    for player in (troll, guest):
        let_it_run_out(player, "banned_until")
        await player.create()
    assert ok(await key.get(f"{PLAYERS}/{guest.id}"))["ban"] is None


async def test_a_mute_stops_only_chat_labels_and_new_names(visit, replicas):
    here, there = map(visit, replicas)
    moderator, troll, ada = await new_moderator(here), await there.sign_up(), await there.sign_up()
    table, path = await Table.seat([troll, ada]), f"{PLAYERS}/{troll.id}"

    async def speak():
        return [
            await troll.do("chat", table.game, {"text": "insult"}),
            await troll.post("/v1/games", {"seats": 2, "label": "insult"}),
            await troll.call("PATCH", "/v1/me", {"name": uuid.uuid4().hex}),
        ]

    for lift in (lambda: moderator.post(f"{path}/unmute"), None):
        mute = ok(await moderator.post(f"{path}/mute", {"reason": "Rude", "seconds": 60}))["mute"]
        assert ok(await troll.get("/v1/me"))["mute"] == mute
        for reply in await speak():
            assert (refusal(reply), reply.json()["reason"]) == ((403, "muted"), "Rude")
        await table.play(2)
        await troll.create()
        ok(await lift()) if lift else let_it_run_out(troll, "muted_until")
        assert all(reply.is_success for reply in await speak())


async def test_a_cheats_opponents_get_their_losses_back_once(visitor):
    key = await new_key(visitor)
    cheat, ada, bob = [await new_identity(key) for _ in range(3)]
    await beat(cheat, ada, 40, **RATED)
    await beat(cheat, ada, **RATED)
    lost = 1000 - (await profile(ada))["rating"]
    await beat(bob, ada, **RATED)
    before, refund = (await profile(ada))["rating"], f"{PLAYERS}/{cheat.id}/refund"

    assert refusal(await key.post(refund)) == (409, "not_banned")
    ok(await key.post(f"{PLAYERS}/{cheat.id}/ban"))
    assert ok(await key.post(refund)) == {"games": 2, "points": lost, "taken": 138}
    assert "back: 0" in await command(visitor.server, "players", "refund", cheat.id)
    assert ok(await key.get(f"{PLAYERS}/{cheat.id}"))["rating"] == 1000

    await beat(bob, ada, **RATED)
    latest, correction, *_ = await every_item(ada, f"/v1/players/{ada.id}/ratings")
    assert (
        correction.items() >= {"before": before, "after": before + lost, "correction": True}.items()
    )
    assert latest["after"] < latest["before"] == before + lost
