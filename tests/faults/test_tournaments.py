"""A tournament through killed replicas and damaged rows."""

import asyncio
import signal
from collections import Counter

import pytest

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, holding, run_sql
from tests.support.operators import every_item, new_key
from tests.support.tournaments import Event, guests


def move_to(server, event):
    event.organiser = event.reader = event.organiser.on(server)
    event.players = {id: player.on(server) for id, player in event.players.items()}


async def until_there_are(url, rows):
    await eventually(lambda: asyncio.to_thread(count, url, rows))


def end_the_waits(url):
    """Spares the test the seconds for which a dead replica's work is left to it."""
    run_sql(url, "UPDATE jobs SET due_at = 0 WHERE kind != 'archive'")


async def test_thirteen_play_to_a_final_though_a_replica_is_killed_twice(serve, visit, cluster):
    url = cluster.new_database()
    dying, living = serve(url, wait=False), serve(url)
    players = await guests(visitor := visit(dying.wait_until_ready()), 13)
    settings = {"rounds": 3, "final": True, "break_seconds": 0}
    event = await Event.open(await visitor.new_account(), players, **settings)

    # A game cannot be stored while one of its players is locked, so it dies after the pairing.
    async with holding(url, f"SELECT FROM players WHERE id = '{players[0].id}' FOR UPDATE"):
        starting = asyncio.create_task(event.do("start"))
        await until_there_are(url, "round_seats")
        dying.kill()
        await asyncio.gather(starting, return_exceptions=True)
        move_to(living, event)
        assert (count(url, "games"), await event.rounds()) == (0, [])
    dying.launch()
    winners = await event.end_round(1) + await event.end_round(2)
    move_to(await asyncio.to_thread(dying.wait_until_ready), event)
    winners += await event.end_round(3)

    # The last game's job is claimed by the replica that then dies, before it can be counted.
    (final,) = (await event.round(4))["tables"]
    qualified = [*await event.standings()][:4]
    await event.have_all_move(final)
    for id in qualified[:2]:
        await event.resign(final, id)
    async with holding(url, "SELECT FROM tournaments FOR UPDATE"):
        living.process.send_signal(signal.SIGSTOP)
        last = f"{final['game']}:{(await event.resign(final, qualified[2]))['seq']}"
        await until_there_are(url, f"jobs WHERE key = '{last}' AND tries > 0")
        dying.kill()
        assert count(url, "tournaments WHERE status = 'playing'") == 1
    living.process.send_signal(signal.SIGCONT)
    move_to(living, event)
    end_the_waits(url)
    await event.until(status="finished")

    rounds, standings = await event.rounds(), await event.standings()
    sizes = [sorted(len(table["players"]) for table in each["tables"]) for each in rounds]
    assert sizes == [[3, 3, 3, 4]] * 3 + [[4]]
    games = await every_item(event.reader, "/v1/games")
    assert sorted(g["id"] for g in games) == sorted(t["game"] for r in rounds for t in r["tables"])
    assert (set(final["players"]), next(iter(standings))) == (set(qualified), qualified[3])
    wins = Counter(winners)
    assert {id: (row["games"], row["wins"], row["points"]) for id, row in standings.items()} == {
        player.id: (3, wins[player.id], 6 * wins[player.id]) for player in players
    }
    assert dying.errors + living.errors == []


async def test_a_round_that_is_half_made_is_hidden_and_then_finished(serve, visit, cluster):
    visitor = visit(server := serve(url := cluster.new_database()))
    players, key = await guests(visitor, 26), await new_key(visitor)
    event = await Event.open(await visitor.new_account(), players, table={"seats": 2})
    tables = [[players[n].id, players[n + 1].id] for n in range(0, 26, 2)]
    async with holding(url, f"SELECT FROM players WHERE id = '{players[-1].id}' FOR UPDATE"):
        ok(await event.do("rounds", {"number": 1, "tables": tables}))
        await until_there_are(url, "games")
        assert (count(url, "games"), await event.rounds()) == (12, [])
        ok(await key.post(f"/v1/admin/players/{players[-2].id}/ban"))
        server.kill()
    end_the_waits(url)
    await asyncio.to_thread(server.start)

    assert [table["players"] for table in (await event.round(1))["tables"]] == tables
    await event.until(games_left=12)  # The one who was banned before their game existed has lost.
    assert (count(url, "games"), (await event.points())[players[-1].id]) == (13, 6)


@pytest.mark.logs_errors("is damaged")
async def test_damage_stops_nothing_else_and_an_operator_can_end_it(serve, visit):
    visitor = visit(server := serve())
    players, organiser = await guests(visitor, 2), await visitor.new_account()
    event, broken = await Event.started(organiser, players, rounds=1), await Event.open(organiser)
    damage = f"UPDATE tournaments SET setup = '{{' WHERE id = '{broken.id}';"
    run_sql(server.database_url, f"{damage} UPDATE games SET setup = '{{';")
    await asyncio.to_thread(server.restart)

    assert refusal(await visitor.get(broken.path)) == (500, "internal_error")
    assert [each["id"] for each in await every_item(visitor, "/v1/tournaments")] == [event.id]
    key, game = await new_key(visitor), (await event.round(1))["tables"][0]["game"]
    ok(await key.post(f"/v1/admin/games/{game}/abort"))
    ok(await key.post(f"/v1/admin/tournaments/{broken.id}/abort"))
    await event.until(status="finished")
    assert count(server.database_url, "tournaments WHERE status = 'cancelled'") == 1
