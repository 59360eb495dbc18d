"""A tournament runs by itself, whoever leaves or never comes."""

import asyncio
from datetime import UTC, datetime, timedelta

from tests.app.webhooks.receivers import Receiver, accept
from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, run_sql
from tests.support.operators import new_key
from tests.support.tournaments import Event, guests

TWO = {"seats": 2}


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def bring_forward(event):
    """Make its start due now, however long its entrants took to enter."""
    run_sql(
        event.organiser.server.database_url,
        f"UPDATE tournaments SET starts_at = changed_at WHERE id = '{event.id}';"
        f"UPDATE jobs SET due_at = 0 WHERE key LIKE '{event.id}:%';",
    )


async def test_it_starts_pairs_scores_and_finishes_with_no_one_asking(visitor):
    players, organiser = await guests(visitor, 3), await visitor.new_account()
    settings = {"table": TWO, "break_seconds": 0, "starts_at": soon(3600), "final": True}
    event = await Event.open(organiser, players, **settings)
    bring_forward(event)

    (first,) = await event.end_round(1)
    second_round = await event.round(2)
    rested = [each["byes"][0] for each in await event.rounds()]
    assert rested[0] != rested[1]
    await event.end(second_round["tables"][0], winner=rested[0])
    (final,) = (await event.round(3))["tables"]
    before = await event.standings()
    assert set(final["players"]) == set([*before][:2])
    await event.end(final, winner=[*before][1])

    await event.until(status="finished", round=3, games_left=0)
    after = await event.standings()
    assert [*after] == [[*before][place] for place in (1, 0, 2)]
    assert await event.points() == {
        each.id: 6 * [first, rested[0], *rested].count(each.id) for each in players
    }
    assert [each["final"] for each in await event.rounds()] == [False, False, True]


async def test_the_timer_follows_the_start_and_too_few_entrants_cancel_it(on_sqlite):
    organiser = await on_sqlite.new_account()
    event = await Event.open(organiser, [organiser], starts_at=soon(3600))
    assert refusal(await event.do("start")) == (409, "not_enough_players")

    async def is_moved():  # On a machine that stalls, a time so near may pass before it arrives.
        return (await organiser.call("PATCH", event.path, {"starts_at": soon(1)})).is_success

    await eventually(is_moved)
    await event.until(status="cancelled", cancel_reason="too_few_entrants")


async def test_everyone_is_told_that_a_round_has_begun(visit, replicas):
    here, there = map(visit, replicas)
    key, receiver = await new_key(here), await Receiver(accept).start()
    await receiver.subscribe(key, "game.started", "tournament.round_started", "tournament.finished")
    try:
        players = await guests(there, 3)
        sockets = {player.id: await player.socket(query="?news=turns") for player in players}
        event = await Event.started(await here.new_account(), players, table=TWO, rounds=1)
        (table,) = (await event.round(1))["tables"]
        for id, socket in sockets.items():
            told = await socket.until(lambda frame: frame["type"] == "tournament")
            game = table["game"] if id in table["players"] else None
            assert (told["round"], told["you"]["game"], told["you"]["bye"]) == (1, game, not game)
            if game:
                await socket.reach({"id": game, "seq": 1})
                assert socket.games[game]["tournament"] == event.id
        await event.end(table)
        for socket in sockets.values():
            await socket.until(lambda frame: frame.get("status") == "finished")

        async def heard():
            ours = [n for n in receiver.news() if {event.id, table["game"]} & {*n["data"].values()}]
            return len(ours) == 3 and {news["type"]: news["data"] for news in ours}

        about = {"tournament": event.id, "round": 1}
        assert await eventually(heard) == {
            "game.started": {"game": table["game"]},
            "tournament.round_started": about,
            "tournament.finished": about,
        }
    finally:
        ok(await key.call("DELETE", receiver.path))
        await receiver.stop()


async def test_only_the_one_whose_clock_ran_out_is_a_no_show(on_sqlite):
    players, quick = await guests(on_sqlite, 2), {"seats": 2, "clock": {"move_seconds": 1}}
    event = await Event.started(await on_sqlite.new_account(), players, table=quick)
    await event.until(status="finished")
    game = await on_sqlite.read({"id": (await event.round(1))["tables"][0]["game"]})
    (expired,) = (each for each in await on_sqlite.events(game) if each["type"] == "clock_expired")
    standings = await event.standings()
    for seat in game["seats"]:
        row, was_absent = standings[seat["player"]["id"]], seat["seat"] == expired["seat"]
        assert (row["withdrawn"], row["points"]) == (was_absent, 0 if was_absent else 6)


async def test_a_no_show_leaves_the_game_unrated_and_may_enter_again_at_once(on_postgres):
    late, absent, *others = players = [await on_postgres.new_account() for _ in range(4)]
    event = await Event.started(late, players, table={"rated": True})
    (table,) = (await event.round(1))["tables"]
    game = await event.resign(table, late.id)
    assert (game["status"], game["rated"]) == ("playing", False)
    ok(await event.enter(late))
    await event.resign(table, absent.id), await event.resign(table, others[0].id)
    ok(await event.enter(others[0]))
    ok(await event.do("rounds", {"number": 2}))

    (second,) = (await event.round(2))["tables"]
    assert set(second["players"]) == {late.id, *(each.id for each in others)}
    assert ok(await absent.get(event.path))["you"]["status"] == "no_show"
    assert ok(await others[1].get("/v1/me"))["rated_games"] == 0
    assert count(late.server.database_url, f"no_shows WHERE game_id = '{game['id']}'") == 0
    winner = event.players[await event.end(second)]
    assert ok(await winner.get(f"/v1/games/{second['game']}/ratings"))["seats"]


async def test_it_finishes_when_everyone_withdraws_and_their_last_game_still_counts(on_sqlite):
    players = await guests(on_sqlite, 2)
    event = await Event.started(await on_sqlite.new_account(), players, rounds=5)
    for player in players:
        assert ok(await event.withdraw(player))["status"] == "playing"
    (winner,) = await event.end_round(1)
    await event.until(status="finished", round=1)
    assert (await event.points())[winner] == 6


async def test_no_removed_banned_or_deleted_entrant_holds_up_a_round_or_ranks_first(visitor):
    removed, banned, deleted, *honest = players = await guests(visitor, 5)
    event = await Event.started(await visitor.new_account(), players, table={"seats": 5})
    (table,) = (await event.round(1))["tables"]
    await event.have_all_move(table)
    for each in (removed, banned, deleted):
        ok(await event.do("adjustments", {"player": each.id, "points": 50, "reason": "Bonus"}))
    ok(await event.remove(removed)), ok(await event.remove(removed))
    ok(await (await new_key(visitor)).post(f"/v1/admin/players/{banned.id}/ban"))
    ok(await deleted.call("DELETE", "/v1/me"))
    await event.resign(table, honest[1].id)

    await event.until(games_left=0, entrant_count=2)
    standings = await event.standings()
    assert [*standings][:2] == [each.id for each in honest]
    assert [row["removed"] for row in standings.values()] == [False] * 2 + [True] * 3
    assert refusal(await event.enter(removed)) == (403, "removed_from_tournament")
    ok(await honest[1].call("DELETE", "/v1/me"))
    await event.until(status="finished")


async def test_an_aborted_game_gives_no_points_and_ends_its_part_of_the_round(on_postgres):
    players = await guests(on_postgres, 2)
    event = await Event.started(await on_postgres.new_account(), players, visibility="private")
    (table,) = (await event.round(1))["tables"]
    assert refusal(await event.do("rounds", {"number": 2})) == (409, "round_not_over")
    ok(await (await new_key(on_postgres)).post(f"/v1/admin/games/{table['game']}/abort"))
    await event.until(games_left=0)
    assert (await event.round(1))["tables"][0]["status"] == "aborted"
    assert set((await event.points()).values()) == {0}
    assert ok(await event.do("rounds", {"number": 2}))["status"] == "playing"


async def test_without_its_organiser_it_goes_on_and_their_text_is_erased(visitor):
    players, organiser = await guests(visitor, 2), await visitor.new_account()
    event = await Event.started(organiser, players, name="Rude name", description="Rude words")
    unstarted = await Event.open(organiser, players, name="Rude too")
    ok(await event.do("adjustments", {"player": players[0].id, "points": 1, "reason": "Rude why"}))
    await event.end_round(1)
    await event.until(games_left=0)
    event.reader = unstarted.reader = visitor
    ok(await organiser.call("DELETE", "/v1/me"))

    going = await event.until(round=2, break_seconds=60)
    ended = await unstarted.until(status="cancelled", cancel_reason="organiser_gone")
    assert "Rude" not in str([going, ended])


async def test_a_round_that_is_asked_for_many_times_at_once_is_made_once(visit, replicas):
    organiser = await visit(replicas[0]).new_account()
    event = await Event.open(organiser, await guests(organiser, 5), table=TWO)
    askers = [organiser.on(server) for server in replicas] * 3
    replies = await asyncio.gather(*(a.post(f"{event.path}/rounds", {"number": 1}) for a in askers))
    refused = [refusal(reply) for reply in replies if not reply.is_success]
    assert refused == [(409, "round_already_begun")] * 5
    listed = {table["game"] for table in (await event.round(1))["tables"]}
    games = ok(await organiser.get("/v1/games", tournament=event.id))["items"]
    assert ({game["id"] for game in games}, len(games)) == (listed, 2)
