"""The routes of a table, end to end. `commands/test_seating.py` has the decisions behind them."""

import pytest

from tests.support.callers import ok, refusal
from tests.support.records import RECORDS
from tests.support.tables import Table, types


@pytest.fixture
async def players(visitor):
    return [await visitor.sign_up(name) for name in ("ada", "bob", "eve")]


def names(game, seats="seats"):
    return [seat["player"]["name"] for seat in game[seats]]


async def test_seats_go_to_the_creator_then_bots_then_joiners(visitor, players):
    ada, bob, eve = players
    game = await ada.create(4, bots=["random"])
    joined = ok(await bob.do("join", game))
    assert (joined["status"], joined["state"], joined["you"]) == ("waiting", None, 2)
    assert ok(await bob.do("join", game)) == joined

    full = ok(await eve.do("join", game))
    assert (full["status"], names(full)) == ("playing", ["ada", "random", "bob", "eve"])
    assert refusal(await (await visitor.sign_up()).do("join", game)) == (409, "game_full")


async def test_the_host_starts_early_with_two_or_more(players):
    ada, bob, _ = players
    game = await ada.create(6)
    assert refusal(await ada.do("start", game)) == (409, "not_enough_players")
    ok(await bob.do("join", game))
    started = ok(await ada.do("start", game))
    assert (started["seat_count"], len(started["state"]["players"])) == (2, 2)
    assert refusal(await ada.do("cancel", game)) == (409, "game_not_waiting")


async def test_the_host_adds_and_removes_bots_and_players(players):
    ada, bob, eve = players
    game = await ada.create(5)

    async def remove(player_id):
        return await ada.call("DELETE", f"/v1/games/{game['id']}/players/{player_id}")

    ok(await ada.do("bots", game, {"name": "steady"}))
    for player in (bob, eve):
        ok(await player.do("join", game))
    assert names(ok(await remove("house:steady"))) == ["ada", "bob", "eve"]
    assert names(ok(await remove(bob.id))) == ["ada", "eve"]
    assert (await eve.read(game))["you"] == 1
    assert refusal(await remove(bob.id)) == (404, "player_not_found")
    assert refusal(await bob.do("join", game)) == (403, "removed_from_game")


async def test_a_link_for_watching_gives_no_seat(players):
    ada, bob, eve = players
    game = await ada.create(visibility="private")
    link = {"invite": game["watch_invite"]}
    seen = await bob.read(game, **link)
    assert (seen["invite"], seen["watch_invite"]) == (None, None)
    assert (await bob.get(f"/v1/games/{game['id']}/board.svg", **link)).is_success
    assert refusal(await bob.do("join", game, **link)) == (403, "not_a_player")
    assert ok(await eve.do("join", game, invite=game["invite"]))["you"] == 1


async def test_leaving_never_resigns_and_resigning_never_leaves(players):
    waiting = await players[0].create()
    assert refusal(await players[0].do("resign", waiting)) == (409, "game_not_playing")
    table = await Table.seat(players)
    late = await players[1].do("leave", table.game, resing="false")
    assert (refusal(late), "`resign`" in late.text) == ((409, "game_not_waiting"), True)
    assert not (await table.refresh())["seats"][1]["resigned"]


async def test_an_invite_opens_a_private_game(visitor, players):
    ada, bob, _ = players
    game = await ada.create(visibility="private")
    invite = game["invite"]
    assert (await visitor.read(game, invite=invite))["invite"] is None
    assert refusal(await bob.do("join", game, invite=invite[::-1])) == (404, "game_not_found")
    assert ok(await bob.do("join", game, invite=f" {invite}\n"))["invite"] == invite

    socket = await visitor.socket()
    await socket.watch(game, invite=invite)
    assert await socket.reach(await bob.read(game)) == await visitor.events(game, invite=invite)


async def test_a_player_who_is_removed_from_a_private_game_hears_no_more(players):
    ada, bob, _ = players
    game = await ada.create(3, visibility="private")
    ok(await bob.do("join", game, invite=game["invite"]))
    socket = await bob.socket()
    removed = ok(await ada.call("DELETE", f"/v1/games/{game['id']}/players/{bob.id}"))
    assert types(await socket.reach(removed))[-1] == "player_left"

    ok(await ada.do("chat", game, {"text": "alone at last"}))
    assert await socket.drain() == []
    assert refusal(await bob.get(f"/v1/games/{game['id']}")) == (404, "game_not_found")


async def test_steady_plays_a_resigned_seat_for_good(players):
    table = await Table.seat(players)
    quitter, seat, number = table.mover, table.game["state"]["to_act"], table.number
    resigned = ok(await quitter.do("resign", table.game))
    assert (resigned["seats"][seat]["resigned"], resigned["legal_moves"]) == (True, [])

    game = await quitter.wait_for(table.game, lambda game: game["state"]["to_act"] != seat)
    assert (await quitter.events(game, resigned["seq"]))[0]["by"] == "bot"
    assert game["state"]["move_number"] > number
    again = await quitter.move(game, game["state"]["move_number"], {"type": "buy"})
    assert refusal(again) == (409, "not_your_turn")
    assert ok(await quitter.do("resign", game))["seq"] == game["seq"]


async def test_a_rematch_keeps_the_table_and_holds_each_seat(players):
    ada, bob, eve = players
    settings = {"ruleset": "classic", "options": {"split": "exact"}, "clock": {"move_seconds": 900}}
    old = await ada.create(3, bots=["random"], first_seat=0, **settings)
    ok(await bob.do("join", old))
    assert refusal(await bob.do("rematch", old)) == (409, "game_not_finished")
    for player in (ada, bob):
        ok(await player.do("resign", old))

    new = ok(await bob.do("rematch", old))
    assert (names(new), names(new, "held_seats")) == (["random", "bob"], ["ada"])
    assert [new[key] for key in settings] == [old[key] for key in settings]
    assert (new["fixed_deck"], new["deck_hash"] == old["deck_hash"]) == (False, False)
    assert (await ada.read(old))["rematch"] == (await ada.events(old))[-1]["game"] == new["id"]
    assert refusal(await eve.do("join", new)) == (409, "game_full")

    started = ok(await ada.do("rematch", old))
    assert (started["id"], started["status"]) == (new["id"], "playing")
    assert names(started) == ["ada", "random", "bob"]


async def test_a_rematch_can_be_declined_or_withdrawn_and_then_had_after_all(players):
    ada, bob, _ = players
    old = ok(await bob.do("resign", (await Table.seat([ada, bob], visibility="private")).game))
    withdrawn = ok(await ada.do("leave", ok(await ada.do("rematch", old))))

    new = ok(await bob.do("rematch", old))
    assert (await ada.read(old))["rematch"] == new["id"] != withdrawn["id"]
    ok(await ada.do("leave", new))
    accepted = ok(await ada.do("rematch", old))
    assert (accepted["id"], accepted["status"]) == (new["id"], "playing")


async def test_a_seat_held_for_someone_who_is_deleted_is_free(players):
    ada, bob, eve = players
    old = ok(await bob.do("resign", (await Table.seat([ada, bob])).game))
    new = ok(await ada.do("rematch", old))
    ok(await bob.call("DELETE", "/v1/me"))
    assert names(ok(await eve.do("join", new))) == ["ada", "eve"]


async def test_a_game_says_what_its_creator_chose_and_who_cannot_sit_at_it(players):
    ada, bob, eve = players
    game = await ada.create(3, ruleset="too-big-to-fail", first_seat=1)
    dealt = await ada.create(deck=RECORDS[0]["deck"])
    chosen = [(each["fixed_deck"], each["own_deck"], each["first_seat"]) for each in (game, dealt)]
    assert chosen == [(True, False, 1), (True, True, None)]

    joined = ok(await bob.do("join", game, {"min_seats": 3}))
    assert (game["min_seats"], joined["min_seats"]) == (2, 3)
    assert ok(await ada.call("DELETE", f"/v1/games/{game['id']}/players/{bob.id}"))["removed"] == [
        bob.id
    ]
    assert ok(await ada.do("invitations", game, {"player": bob.id}))["removed"] == []

    ok(await eve.do("join", dealt))
    ok(await eve.call("DELETE", "/v1/me"))
    assert [seat["gone"] for seat in (await ada.read(dealt))["seats"]] == [False, True]
