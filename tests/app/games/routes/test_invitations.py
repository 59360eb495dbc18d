"""Invitations, organisers and labels, through the API."""

import asyncio

from app.runtime.clock import now
from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql
from tests.support.tables import Table, types


async def waiting_for(player):
    return [game["id"] for game in ok(await player.get("/v1/games", invited=True))["items"]]


def holders(game, seats):
    return [seat["player"]["id"] for seat in game[seats]]


async def test_an_invited_player_finds_a_private_game_and_the_host_learns_the_answer(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    game = await ada.create(3, invited=[bob.id, f" {eve.id}\n"], visibility="private")
    assert (holders(game, "held_seats"), game["invited"]) == ([bob.id, eve.id],) * 2
    assert [await waiting_for(player) for player in (ada, bob)] == [[], [game["id"]]]
    assert (await bob.read(game))["invite"] is None

    assert holders(ok(await bob.do("leave", game)), "declined_seats") == [bob.id]
    assert ok(await eve.do("join", game))["you"] == 2
    assert [await waiting_for(player) for player in (bob, eve)] == [[], []]
    assert types(await ada.events(game))[-2:] == ["invitation_declined", "player_joined"]

    ok(await ada.do("invitations", game, {"player": bob.id}))
    assert await waiting_for(bob) == [game["id"]]
    ok(await ada.do("cancel", game))
    assert await waiting_for(bob) == []
    assert refusal(await visitor.get("/v1/games", invited=True)) == (401, "unauthenticated")


async def test_an_invitation_names_the_player_who_cannot_be_invited(visitor):
    ada, bob, gone = await visitor.new_account(), await visitor.sign_up(), await visitor.sign_up()
    ok(await gone.call("DELETE", "/v1/me"))
    rated = {"seats": 2, "rated": True, "clock": {"move_seconds": 60}}
    for player, code in {
        "nobody": "player_not_found",
        gone.id: "player_not_found",
        "house:steady": "invalid_request",
        ada.id: "invalid_request",
        bob.id: "account_required",
    }.items():
        problem = (await ada.post("/v1/games", rated | {"invited": [player]})).json()
        assert (problem["code"], problem["field"]) == (code, "invited[0]")


async def test_no_one_can_fill_anothers_list_but_a_rematch_is_outside_the_limit(
    serve, visit, database_url
):
    visitor = visit(serve(database_url, rate_limits="on"))
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    wanted = {"seats": 2, "invited": [bob.id]}
    replies = await asyncio.gather(*(ada.post("/v1/games", wanted) for _ in range(8)))
    assert sorted(reply.status_code for reply in replies) == [201] * 3 + [409] * 5
    ok(await eve.post("/v1/games", wanted))

    played = ok(await ada.do("resign", (await Table.seat([ada, bob])).game))
    assert ok(await ada.do("rematch", played))["id"] == (await waiting_for(bob))[0]
    assert len(await waiting_for(bob)) == 5

    unplayed = ok(await ada.do("cancel", next(r.json() for r in replies if r.is_success)))
    again = ok(await ada.post("/v1/games", wanted))
    assert refusal(await ada.do("rematch", unplayed)) == (409, "too_many_invitations")
    while True:  # Withdrawing and inviting again has a rate of its own.
        ok(await ada.call("DELETE", f"/v1/games/{again['id']}/players/{bob.id}"))
        if not (reply := await ada.do("invitations", again, {"player": bob.id})).is_success:
            break
    assert refusal(reply) == (429, "rate_limited")


async def test_a_blocked_player_can_neither_invite_the_blocker_nor_join_them(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    played = ok(await ada.do("resign", (await Table.seat([ada, bob])).game))
    ok(await ada.call("PUT", f"/v1/me/blocks/{bob.id}"))
    hers, his = await ada.create(), await bob.create()
    for reply in (
        await bob.post("/v1/games", {"seats": 2, "invited": [ada.id]}),
        await bob.do("invitations", his, {"player": ada.id}),
        await bob.do("rematch", played),
        await bob.do("join", hers),
    ):
        assert refusal(reply) == (403, "blocked")
    assert (await waiting_for(ada), await bob.read(his)) == ([], his)
    ok(await ada.call("DELETE", f"/v1/me/blocks/{bob.id}"))
    ok(await bob.do("join", hers))


async def test_a_block_declines_what_that_player_has_asked_and_nothing_else(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    played = ok(await ada.do("resign", (await Table.seat([ada, bob])).game))
    rematch, invitation = ok(await bob.do("rematch", played)), await bob.create(invited=[ada.id])
    accepted, from_eve = await bob.create(3, invited=[ada.id]), await eve.create(invited=[ada.id])
    ok(await ada.do("join", accepted))

    for _ in range(2):
        ok(await ada.call("PUT", f"/v1/me/blocks/{bob.id}"))
        assert await waiting_for(ada) == [from_eve["id"]]
    assert (await bob.read(rematch))["held_seats"] == []
    assert (await bob.events(invitation))[-1]["type"] == "invitation_declined"
    assert (await ada.read(accepted))["you"] == 1


async def test_a_player_who_is_deleted_gives_up_the_seats_that_are_held_for_them(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    rematch = ok(
        await ada.do("rematch", ok(await ada.do("resign", (await Table.seat([ada, bob])).game)))
    )
    invitation = await ada.create(invited=[bob.id])
    ok(await bob.call("DELETE", "/v1/me"))
    for game in (rematch, invitation):
        assert (await ada.read(game))["held_seats"] == []
        assert ok(await ada.do("bots", game, {"name": "steady"}))["status"] == "playing"
    assert count(visitor.server.database_url, f"invitations WHERE player_id = '{bob.id}'") == 0


async def test_a_line_of_chat_does_not_overwrite_a_wake_up(visitor):
    table, url = await Table.open(visitor, players=3), visitor.server.database_url
    ada, bob, _ = table.players
    # A ban whose process dies leaves a wake-up. This one is too far off to come before the chat.
    game, wake_up = f"id = '{table.id}'", now() + 3_600_000
    run_sql(url, f"UPDATE players SET standing = 'banned' WHERE id = '{bob.id}'")
    run_sql(url, f"UPDATE games SET due_at = {wake_up} WHERE {game}")
    ok(await ada.do("chat", table.game, {"text": "hello"}))
    assert count(url, f"games WHERE {game} AND due_at = {wake_up}") == 1
    run_sql(url, f"UPDATE games SET due_at = {now()} WHERE {game}")
    await ada.wait_for(table.game, lambda game: game["seats"][1]["resigned"])


async def test_an_organiser_sees_what_a_spectator_sees_and_has_the_invite(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    socket = await ada.socket()
    game = await ada.create(host_plays=False, visibility="private", label=" <b>Friday</b> ")
    assert (game["you"], game["organiser"]["id"], game["label"]) == (None, ada.id, "<b>Friday</b>")
    for player in (bob, eve):
        ok(await player.do("join", game, invite=game["invite"]))

    watched = await visitor.read(game, invite=game["invite"])
    assert await ada.read(game) == watched | {
        code: game[code] for code in ("invite", "watch_invite")
    }
    assert (await visitor.read(game, invite=game["invite"]))["invite"] is None
    assert await socket.reach(watched) == await visitor.events(game, invite=game["invite"])
    assert [each["label"] for each in ok(await ada.get("/v1/games", player="me"))["items"]] == [
        game["label"]
    ]
    assert ok(await bob.get("/v1/games", player=ada.id))["items"] == []


async def test_a_label_is_erased_with_its_author_on_every_replica(visit, replicas):
    ada, bob = [await visit(replica).sign_up() for replica in replicas]
    game = await ada.create(3, label="Ada's")
    ok(await bob.do("join", game))
    ok(await ada.do("leave", game))
    assert (await bob.read(game))["label"] == "Ada's"
    ok(await ada.call("DELETE", "/v1/me"))
    assert (await bob.read(game))["label"] is None


async def test_racing_answers_never_overfill_a_table_or_seat_anyone_twice(visit, replicas):
    ada, bob, eve, dan = [await visit(replicas[n % 2]).sign_up() for n in range(4)]
    for round in range(12):
        game = await ada.create(3, invited=[bob.id, eve.id][: 1 + round % 2])
        acts = [
            *(p.on(r).do("join", game) for p in (bob, eve, dan) for r in replicas),
            bob.do("leave", game),
            ada.do("invitations", game, {"player": dan.id}),
            ada.do(
                "bots" if round % 3 else "cancel", game, {"name": "random"} if round % 3 else None
            ),
        ]
        replies = await asyncio.gather(*acts[round % 9 :], *acts[: round % 9])
        assert all(reply.status_code in (200, 403, 409) for reply in replies)
        game = await ada.read(game)
        everyone = [
            *holders(game, "seats"),
            *holders(game, "held_seats"),
            *holders(game, "declined_seats"),
        ]
        assert len(set(everyone)) == len(everyone) <= 3
        assert types(await ada.events(game)).count("game_started") == (game["state"] is not None)
        held = holders(game, "held_seats") if game["status"] == "waiting" else []
        for player in (bob, eve, dan):
            assert (game["id"] in await waiting_for(player)) == (player.id in held)
