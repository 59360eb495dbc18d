"""What organisers, entrants, outsiders and operators can do to a tournament."""

import asyncio
import csv
import io

from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql
from tests.support.operators import command, every_item, new_key, new_moderator
from tests.support.servers import boardroom
from tests.support.tournaments import SETTINGS, Event, guests, settings

PATH = "/v1/tournaments"


async def ids_at(caller, path, **query):
    return [each["id"] for each in await every_item(caller, path, **query)]


async def test_a_repeated_request_makes_and_adjusts_once(visitor):
    ada, key = await visitor.new_account(), {"headers": {"Idempotency-Key": "one"}}
    made = await asyncio.gather(*(ada.post(PATH, SETTINGS, **key) for _ in range(3)))
    event = Event(ada, ok(made[0], 201))
    assert {reply.headers["location"] for reply in made} == {event.path}
    assert refusal(await ada.post(PATH, settings(rounds=9), **key))[1] == "idempotency_key_reused"
    assert ok(await event.enter(ada)) == ok(await event.enter(ada))
    bonus = {"player": ada.id.upper(), "points": 1.1, "reason": "Set the tables"}
    for _ in range(2):
        ok(await event.do("adjustments", bonus, **key))
    (shown,) = ok(await visitor.get(event.path))["adjustments"]
    assert (shown["points"], shown["reason"]) == (1.1, "Set the tables")
    assert await event.points() == {ada.id: 1.1}


async def test_the_last_place_goes_to_one_of_those_who_race_for_it(visitor):
    first, *racers = await guests(visitor, 5)
    event = await Event.open(await visitor.new_account(), [first], max_entrants=2)
    replies = await asyncio.gather(*map(event.enter, racers))
    assert [refusal(r) for r in replies if not r.is_success] == [(409, "tournament_full")] * 3
    ok(await event.withdraw(first))
    ok(await event.enter(event.organiser))
    assert refusal(await event.enter(first)) == (409, "tournament_full")


async def test_the_organiser_seats_a_round_and_the_final_by_hand(visitor):
    players = await guests(visitor, 3)
    a, b, c = (player.id for player in players)
    settings = {"table": {"seats": 2}, "rounds": 1, "final": True}
    event = await Event.open(await visitor.new_account(), players, **settings)
    before = await event.read()
    for wrong in ([[a, b]], [[a, b], [c, a]]):
        reply = await event.do("rounds", {"number": 1, "tables": wrong})
        assert (refusal(reply), await event.read()) == ((422, "invalid_request"), before)

    ok(await event.do("rounds", {"number": 1, "tables": [[c, a], [b]]}))
    (table,) = (first := await event.round(1))["tables"]
    game = await visitor.read({"id": table["game"]})
    assert ([seat["player"]["id"] for seat in game["seats"]], first["byes"]) == ([c, a], [b])
    assert refusal(await event.do("start")) == (409, "tournament_started")
    await event.end(table, winner=a)
    assert refusal(await event.do("rounds", {"number": 2, "tables": [[a, c]]}))[0] == 422
    ok(await event.do("rounds", {"number": 2, "tables": [[b, a]]}))
    assert (await event.round(2))["tables"][0]["players"] == [b, a]

    sheet = await visitor.get(f"{event.path}/standings.csv")
    rows = csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig")))
    assert [(row["id"], row["points"]) for row in rows] == [(a, "6"), (b, "6"), (c, "0")]
    paged = await every_item(visitor, f"{event.path}/standings", limit=2)
    assert paged == [*(await event.standings()).values()]
    ok(await event.do("cancel")), ok(await event.do("cancel"))
    assert (await visitor.read({"id": (await event.round(2))["tables"][0]["game"]}))["deadline"]


async def test_a_private_tournament_and_its_games_show_nowhere_for_outsiders(visitor):
    players, organiser = await guests(visitor, 4), await visitor.new_account()
    event = await Event.started(organiser, players, visibility="private", table={"seats": 2})
    games = [table["game"] for table in (await event.round(1))["tables"]]
    outsider, watch = await visitor.new_account(), (await event.read())["watch_invite"]

    reads = [("GET", rest) for rest in ("", "/rounds", "/standings", "/standings.csv")]
    writes = [("POST", f"/{action}") for action in ("enter", "withdraw", "start", "cancel")]
    for method, rest in (*reads, *writes, ("DELETE", f"/entrants/{players[0].id}")):
        real, made_up = [
            await outsider.call(method, path + rest, invite="wrong")
            for path in (event.path, f"{PATH}/{'0' * 24}")
        ]
        assert (real.status_code, real.content) == (404, made_up.content)
    for query in ({}, {"player": organiser.id}, {"player": players[0].id}):
        assert event.id not in await ids_at(outsider, PATH, limit=100, **query)
    for query in ({"tournament": event.id}, {"player": players[0].id}):
        assert ok(await outsider.get("/v1/games", **query)) == {"items": [], "next_cursor": None}
    assert refusal(await outsider.get(f"/v1/games/{games[0]}")) == (404, "game_not_found")

    for member in (organiser, players[0]):
        assert await ids_at(member, PATH, player="me") == [event.id]
        assert sorted(await ids_at(member, "/v1/games", tournament=event.id)) == sorted(games)
    assert (await organiser.read({"id": games[0]}))["state"]["hand"] is None
    assert ok(await outsider.get(event.path, invite=watch))["invite"] is None
    assert (await outsider.read({"id": games[0]}, invite=watch))["invite"] is None
    assert len(await ids_at(visitor, "/v1/games", tournament=event.id, invite=watch)) == 2
    assert refusal(await outsider.post(f"{event.path}/enter", invite=watch))[1] == "not_an_entrant"
    ok(await event.remove(players[0]))
    assert (await players[0].get(event.path)).status_code == 404
    assert await ids_at(players[0], PATH, player="me") == []


async def test_a_muted_organiser_runs_it_but_writes_nothing(on_sqlite):
    ada = await on_sqlite.new_account()
    event = await Event.open(ada, [ada, await on_sqlite.sign_up()], description="Words")
    ok(await (await new_key(on_sqlite)).post(f"/v1/admin/players/{ada.id}/mute"))
    for reply in (
        await ada.post(PATH, SETTINGS),
        await ada.call("PATCH", event.path, {"name": "New"}),
        await ada.call("PATCH", event.path, {"description": "New"}),
        await event.do("adjustments", {"player": ada.id, "points": 1, "reason": "New"}),
    ):
        assert refusal(reply) == (403, "muted")
    assert ok(await ada.call("PATCH", event.path, {"description": None}))["description"] is None
    ok(await event.do("start"))


async def test_staff_can_export_abort_and_erase(on_postgres):
    ada, moderator = await on_postgres.new_account(), await new_moderator(on_postgres)
    entered = await Event.open(ada, [moderator], name="Rude", visibility="private")
    other, key = await Event.open(ada, name="Rude"), await new_key(on_postgres)
    assert ok(await moderator.get("/v1/me/export"))["tournaments"] == [
        ok(await moderator.get(entered.path))
    ]
    export = await key.get(f"/v1/admin/players/{ada.id}/export")
    assert [each["id"] for each in ok(export)["tournaments"]] == [other.id, entered.id]
    assert entered.invite not in export.text

    abort = "/v1/admin/tournaments/{}/abort".format
    assert refusal(await moderator.post(abort(entered.id))) == (403, "forbidden")
    ok(await moderator.post(abort(other.id), {"erase": True}))
    await other.until(status="cancelled", cancel_reason="operator", name="Unnamed tournament")
    assert refusal(await ada.call("PATCH", other.path, {"name": "Rude"}))[1] == "tournament_over"
    assert count(ada.server.database_url, f"admin_log WHERE target = '{other.id}'") == 1
    ok(await key.post(f"/v1/admin/players/{ada.id}/ban", {"erase": True}))
    assert ok(await moderator.get(entered.path))["name"] == "Unnamed tournament"


async def test_an_operator_aborts_one_by_a_command(visitor, server):
    event = await Event.open(await visitor.new_account(), name="Rude")
    await command(server, "tournaments", "abort", event.id)
    await event.until(status="cancelled", cancel_reason="operator", name="Rude")
    assert "cancelled" in await command(server, "tournaments", "abort", event.id, status=1)
    await command(server, "tournaments", "abort", event.id, "--erase")
    await event.until(name="Unnamed tournament")
    assert "no tournament" in await command(server, "tournaments", "abort", "1", status=1)


async def test_limits_bound_tournaments_but_nothing_keeps_an_entrant_from_their_seat(serve, visit):
    visitor = visit(server := serve(rate_limits="on"))
    ada, bob = await visitor.new_account(), await visitor.new_account()
    event = await Event.open(ada, [ada, bob], table={"rated": True, "clock": {"move_seconds": 600}})
    for _ in range(19):
        await Event.open(ada)
    replies = [refusal(await ada.post(PATH, SETTINGS))[1] for _ in range(15)]
    assert (replies[0], replies[-1]) == ("too_many_tournaments", "rate_limited")

    ok(await ada.call("PUT", f"/v1/me/blocks/{bob.id}"))
    seats = ", ".join(f"('{n}', '{bob.id}', 'playing', false, true)" for n in range(200))
    absences = ", ".join(f"('{ada.id}', '{n}', {2**50}, {2**50})" for n in range(9))
    rows = f"INSERT INTO seats VALUES {seats}; INSERT INTO no_shows VALUES {absences};"
    run_sql(server.database_url, rows)
    rated = {"seats": 2, "rated": True, "clock": {"move_seconds": 60}}
    assert refusal(await bob.post("/v1/games", rated))[1] == "too_many_games"
    assert refusal(await ada.post("/v1/games", rated))[1] == "must_wait"

    ok(await event.do("start"))
    game = await ada.read({"id": (await event.round(1))["tables"][0]["game"]})
    assert (game["status"], game["rated"], len(game["seats"])) == ("playing", True, 2)
    ok(await bob.do("chat", game, {"text": "hello"}))
    assert (await ada.events(game))[-1]["text"] is None


async def test_standings_outlast_a_prune_and_a_copy(serve, visit, cluster):
    visitor = visit(old := serve())
    players, organiser = await guests(visitor, 2), await visitor.new_account()
    event, cancelled = await Event.started(organiser, players), await Event.open(organiser)
    ok(await cancelled.do("cancel"))
    await event.end_round(1)
    await event.until(games_left=0)
    before = await event.standings()
    old.kill()
    run_sql(old.database_url, "UPDATE visits SET at = 1; UPDATE round_seats SET is_over = false;")
    assert "games deleted: 0" in await command(old, "prune", "--older-than", "0.001s")
    run_sql(old.database_url, "UPDATE round_seats SET is_over = true;")
    said = await command(old, "prune", "--older-than", "0.001s")
    assert said == "games deleted: 1\nguests deleted: 0\n"
    url = cluster.new_database()
    assert boardroom("copy-database", old.database_url, url, database_url=url).returncode == 0

    event.organiser = event.reader = organiser.on(new := serve(url))
    event.players = {player.id: player.on(new) for player in players}
    assert (await event.standings(), await ids_at(event.reader, PATH)) == (before, [event.id])
    ok(await event.do("rounds", {"number": 2}))
    await event.end_round(2)
    await event.until(status="finished")
    await command(new, "prune", "--older-than", "0.001s")
    assert sum((await event.points()).values()) == 12
    said = await command(new, "prune", "--older-than", "0.001s", "--tournaments")
    assert ("tournaments deleted: 1" in said, count(url, "round_seats")) == (True, 0)
