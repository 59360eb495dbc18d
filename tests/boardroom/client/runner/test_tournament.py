"""Bots in a tournament."""

import re
import threading

import pytest

from boardroom.bots.house import HOUSE_BOTS
from boardroom.client import ClientError, play
from boardroom.client.runner import tournament
from tests.support.callers import eventually, ok
from tests.support.tournaments import Event, guests

STEADY = HOUSE_BOTS["steady"].choose


async def test_eight_bots_of_mixed_strengths_play_a_swiss_to_its_end(server, visit, run_bot):
    settings = {"pairing": "swiss", "break_seconds": 0, "open_to": "bots", "visibility": "private"}
    event = await Event.open(await visit(server).new_account(), **settings)
    link = f"{server.url}/#/tournaments/{event.id}?invite={event.invite}"
    bots = [await run_bot(name, link, "--tournament", link) for name in ["steady", "random"] * 4]
    for bot in bots:
        await bot.says("entered 'Club night'")
    ok(await event.do("start"))
    said = [await bot.succeeds() for bot in bots]

    standings, (first, second) = await event.standings(), await event.rounds()
    assert (await event.read())["status"] == "finished"
    for output in said:
        row = standings[re.search(r"\(player (\w+)\)", output)[1]]
        assert f"finished in place {row['rank']} with {row['points']:g} points" in output
        assert (row["games"], row["withdrawn"], "out of time" in output) == (2, False, False)
    assert sum(row["points"] for row in standings.values()) == 2 * 8 * 3
    earned = {p: n for t in first["tables"] for p, n in zip(t["players"], t["points"], strict=True)}
    upper, lower = ([earned[id] for id in table["players"]] for table in second["tables"])
    assert min(upper) >= max(lower)


async def test_a_bot_leaves_its_other_games_alone_and_stops_when_it_is_out(
    server, visit, guest, background
):
    event = await Event.open(await visit(server).new_account())
    removed, staying = await guest(server), await guest(server)
    other = await staying.create_game(2, bots=["random"], ruleset="too-big-to-fail", first_seat=0)
    runs = [background(play(each, STEADY, tournament=event.id)) for each in (removed, staying)]
    await event.until(entrant_count=2)
    ok(await event.remove(removed)), ok(await event.do("cancel"))
    assert await runs[1] == []
    assert (await staying.get_game(other.id)).state.move_number == 0
    with pytest.raises(ClientError, match="removed"):
        await runs[0]


async def test_a_bot_that_missed_a_game_enters_again(server, visit, guest, background, monkeypatch):
    monkeypatch.setattr(tournament, "RECHECK_SECONDS", 0.2)
    organiser, bot, may_move = (
        await visit(server).new_account(),
        await guest(server),
        threading.Event(),
    )
    event = await Event.open(organiser, await guests(organiser, 2))
    background(play(bot, lambda known: may_move.wait(60) and STEADY(known), tournament=event.id))
    await event.until(entrant_count=3)
    ok(await event.do("start"))
    (table,) = (await event.round(1))["tables"]
    begun = (await event.read())["version"]
    await bot.resign_game(table["game"])
    may_move.set()

    async def is_withdrawn_and_back():
        seen = await bot.get_tournament(event.id)
        return (seen.version, seen.you.status) == (begun + 2, "entered")

    await eventually(is_withdrawn_and_back)
