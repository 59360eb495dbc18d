"""Presence, invitations and absences, through real servers."""

import asyncio
import json
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import run_sql
from tests.support.tables import Table

PRIVATE = {"visibility": "private"}


async def who_is_online(caller, game, **query):
    seats = ok(await caller.get(f"/v1/games/{game['id']}/presence", **query))["seats"]
    return {seat["seat"]: seat["online"] for seat in seats}


async def bots_online(caller, **query):
    page = ok(await caller.get("/v1/bots/online", **query))
    ids = [bot["id"] for bot in page["items"]]
    if page["next_cursor"]:
        return ids + await bots_online(caller, **query | {"cursor": page["next_cursor"]})
    return ids


async def next_of(socket, kind):
    return await socket.until(lambda frame: frame["type"] == kind)


def flags(frame):
    return [seat["online"] for seat in frame["seats"]]


async def test_a_watch_follows_the_seats_until_it_is_ended(visitor):
    ada, bob = await visitor.sign_up("ada"), await visitor.sign_up("bob")
    game = await ada.create(4, bots=["steady"])
    assert await who_is_online(visitor, game) == {0: True, 1: True}

    socket, leaver = await visitor.socket(), await visitor.socket()
    for each in (socket, leaver):
        assert (await each.ask("watch_presence", game=game["id"]))["type"] == "ack"
        assert len((await each.receive())["seats"]) == 2
    assert (await leaver.ask("unwatch_presence", game=game["id"]))["type"] == "ack"
    ok(await bob.do("join", game))
    assert len((await next_of(socket, "presence"))["seats"]) == 3
    assert await leaver.drain() == []
    assert await socket.drain() == []


async def test_a_private_table_is_shown_only_to_those_who_may_see_it(visitor):
    ada, bob = await visitor.sign_up("ada"), await visitor.sign_up("bob")
    game = await ada.create(4, visibility="private")
    invite = {"invite": game["invite"]}
    assert refusal(await bob.get(f"/v1/games/{game['id']}/presence")) == (404, "game_not_found")
    assert await who_is_online(visitor, game, **invite) == {0: True}

    bobs, spectators = await bob.socket(), await visitor.socket()
    answer = await bobs.ask("watch_presence", game=game["id"])
    assert answer["problem"]["code"] == "game_not_found"
    ok(await bob.do("join", game, **invite))
    assert (await bobs.ask("watch_presence", game=game["id"]))["type"] == "ack"
    await spectators.ask("watch_presence", game=game["id"], **invite)
    await next_of(bobs, "presence")

    ok(await bob.do("leave", game))
    await spectators.until(lambda frame: len(frame["seats"]) == 1)
    assert "presence" not in [frame["type"] for frame in await bobs.drain()]


async def test_a_closed_site_shows_no_one_to_a_stranger(visit, serve):
    stranger = visit(serve(anonymous_reads="off"))
    game = await (await stranger.sign_up()).create()
    for path in ("/v1/bots/online", f"/v1/games/{game['id']}/presence"):
        assert refusal(await stranger.get(path)) == (401, "unauthenticated")
    socket = await stranger.connect()
    await socket.send({"type": "auth"})
    assert await socket.closed() == 1008


async def test_the_bots_online_are_those_with_an_accepting_socket(visit, replicas):
    here, there = map(visit, replicas)
    bots = [await each.sign_up(kind="bot") for each in (here, here, there)]
    busy, person = await here.sign_up(kind="bot"), await here.sign_up()
    sockets = [await each.socket(query="?accepting=True") for each in (*bots, person)]
    await busy.socket()
    ours = {each.id for each in (*bots, busy, person)}

    async def lists(caller, wanted):
        listed = [id for id in await bots_online(caller, limit=2) if id in ours]
        return listed == sorted(bot.id for bot in wanted)

    for caller in (here, there):
        await eventually(lambda caller=caller: lists(caller, bots))
    await sockets[0].drop()
    await eventually(lambda: lists(there, bots[1:]))

    assert ok(await here.get("/v1/bots/online", cursor=""))["items"]
    assert refusal(await here.get("/v1/bots/online", cursor="x")) == (422, "invalid_request")
    with pytest.raises(InvalidStatus, match="422"):
        await busy.connect("?accepting=perhaps")


def accepting(terms):
    return f"?{urlencode({'accepting': 'true', 'terms': json.dumps(terms)})}"


async def test_the_list_shows_each_bots_terms_with_the_defaults_filled_in(visitor):
    choosy, silent = [await visitor.sign_up(kind="bot") for _ in range(2)]
    await choosy.socket(query=accepting({"max_seats": 3, "rulesets": ["Classic", "classic"]}))
    await silent.socket(query="?accepting=true")
    listed = ok(await visitor.get("/v1/bots/online", limit=100))["items"]
    terms = {bot["id"]: bot["terms"] for bot in listed}
    assert terms[silent.id] is None
    assert terms[choosy.id] == {
        "min_move_seconds": 5,
        "max_move_seconds": 3600,
        "max_bank_seconds": 3600,
        "min_seats": 2,
        "max_seats": 3,
        "rulesets": ["classic"],
        "games_per_host": None,
    }


async def test_bad_terms_are_refused_with_their_cause(visit, shared_server):
    bot = await visit(shared_server("sqlite")).sign_up(kind="bot")
    causes = {
        accepting({"max_seat": 3}): "terms.max_seat: is not a known field",
        accepting({"max_seats": 7}): "terms.max_seats: must be 6 or less",
        accepting({"min_seats": 4, "max_seats": 3}): "terms.min_seats: is 4, which is over",
        accepting({"rulesets": ["chess"]}): "'chess' is not a ruleset",
        accepting({"rulesets": []}): "terms.rulesets: must be a list of one",
        "?accepting=true&terms=fast": "terms: not valid JSON",
        "?terms={}": "terms: are for a socket with accepting=true",
    }
    for query, cause in causes.items():
        with pytest.raises(InvalidStatus, match="422") as refused:
            await bot.connect(query)
        assert cause in json.loads(refused.value.response.body)["detail"]


async def test_those_who_go_lose_their_seats_and_those_who_stay_do_not(visit, serve, cluster):
    """One test, since it has to wait out the 15 seconds."""
    url = cluster.new_database()
    doomed, survivor = visit(serve(url)), visit(serve(url))
    closes, is_cut_off, stays, polls = players = [await doomed.sign_up() for _ in range(4)]
    stays, polls = stays.on(survivor.server), polls.on(survivor.server)
    bot = await doomed.sign_up(kind="bot")
    old = await Table.seat([stays, bot])
    ok(await bot.do("resign", old.game))
    rematch = ok(await stays.do("rematch", old.game))
    for player in players:
        game = ok(await player.post("/v1/matchmaking", {"seats": 6}))
    other = await Table.seat([closes, is_cut_off, stays, polls])

    fast, slow = ({"clock": {"move_seconds": seconds}} for seconds in (3599, 3600))
    waiting = [await closes.create(**each) for each in (fast, fast | PRIVATE, slow)]
    sockets = [await each.socket() for each in (closes, is_cut_off, stays)]
    await bot.socket(query="?accepting=true")
    path = f"/v1/games/{other.id}/events"
    polling = asyncio.create_task(polls.get(path, after=other.game["seq"], wait=55))
    await sockets[0].drop()
    await sockets[2].ask("watch_presence", game=other.id)
    await sockets[2].until(lambda frame: frame["type"] == "presence" and all(flags(frame)))
    await eventually(lambda: bots_online(survivor))
    doomed.server.kill()

    left = await survivor.wait_for(game, lambda seen: len(seen["seats"]) == 2, seconds=50)
    assert [seat["player"]["id"] for seat in left["seats"]] == [stays.id, polls.id]
    await survivor.wait_for(rematch, lambda seen: not seen["held_seats"])
    wanted = [False, False, True, True]
    await sockets[2].until(lambda frame: frame["type"] == "presence" and flags(frame) == wanted)
    assert await bots_online(survivor) == []
    public, private, unhurried = [
        await stays.do("join", each, invite=each["invite"]) for each in waiting
    ]
    assert (refusal(public), ok(unhurried)["status"]) == ((409, "game_not_playing"), "playing")
    assert [seat["player"]["id"] for seat in ok(private)["held_seats"]] == [closes.id]
    assert ok(await closes.on(survivor.server).do("join", waiting[1]))["status"] == "playing"
    assert (await survivor.read(other.game))["seq"] == other.game["seq"]
    assert survivor.server.errors == []
    polling.cancel()


async def test_invitations_reach_every_socket_after_hello_and_as_they_come(visit, replicas):
    here, there = map(visit, replicas)
    host, guest = await here.sign_up("host"), await here.sign_up("guest")
    early = await host.create(3, invited=[guest.id], visibility="private")
    sockets = [await guest.socket(), await guest.on(there.server).socket()]
    for socket in sockets:
        [told] = await socket.drain()
        assert (told["type"], told["game"]) == ("invitation", await guest.read(early))

    late = await host.create(3, invited=[guest.id])
    for socket in sockets:
        assert (await next_of(socket, "invitation"))["game"]["id"] == late["id"]
    for answer, game in ((guest.do("join", early), early), (host.do("cancel", late), late)):
        ok(await answer)
        for socket in sockets:
            assert (await next_of(socket, "invitation_ended"))["game"] == game["id"]


async def test_a_change_whose_notice_was_missed_is_found(visitor):
    host, guest = await visitor.sign_up("host"), await visitor.sign_up("guest")
    socket = await guest.socket()
    game = await host.create(invited=[guest.id])
    await next_of(socket, "invitation")
    url, ours = visitor.server.database_url, f"WHERE game_id = '{game['id']}'"
    run_sql(url, f"UPDATE invitations SET seq = seq + 1 {ours}")
    assert [(await socket.receive())["type"] for _ in "ab"] == ["invitation_ended", "invitation"]


async def test_an_organisers_socket_follows_their_table(visitor):
    organiser, ada = await visitor.sign_up("organiser"), await visitor.sign_up("ada")
    socket = await organiser.socket()
    game = await organiser.create(host_plays=False, visibility="private", invited=[ada.id])
    await socket.reach(ok(await ada.do("join", game)))
    assert (await organiser.socket()).hello["games"] == [game["id"]]
