"""A bot plays on through whatever happens between it and its server."""

import asyncio
import itertools
import logging
import shutil
import time
from collections import Counter

import pytest

from boardroom.client import play
from tests.boardroom.client.players import (
    Gate,
    Witness,
    against_the_house,
    decisions_in,
    own_turn,
    until,
)
from tests.boardroom.client.processes import PATIENCE
from tests.boardroom.client.proxies import Cut, cut, first, page


async def test_twenty_games_at_once_finish_through_a_kill_with_no_move_lost(
    serve, guest, background
):
    server = await asyncio.to_thread(serve, matchmaking_move_seconds=3600)
    gate, decided = Gate(), itertools.count()

    def before_deciding(known):
        if known.view.move_number >= 10:
            gate(known)
        if next(decided) == 500:
            server.kill()

    bot, players = Witness(before_deciding), [await guest(server), await guest(server)]
    playing = [background(play(each, bot, seats=2, games=20, at_once=20)) for each in players]
    await gate.holds(20)
    gate.open()
    await until(lambda: server.process.returncode is not None)
    await asyncio.to_thread(server.start)
    first_outcomes, second_outcomes = await asyncio.gather(*playing)

    games = {outcome.game_id for outcome in first_outcomes}
    assert len(games) == 20
    assert games == {outcome.game_id for outcome in second_outcomes}
    assert {(o.ending, o.faults) for o in first_outcomes + second_outcomes} == {("finished", 0)}
    # Each position was put to the bot once, and the game holds the move that it gave.
    stored = Counter()
    for game_id in games:
        stored += decisions_in(await players[0].get_record(game_id), [0, 1])
    assert Counter(bot.decisions) == stored


async def test_fifty_games_at_once_meet_none_of_the_default_limits(
    serve, guest, background, caplog, monkeypatch
):
    monkeypatch.setattr("boardroom.client.runner.seat_runner.SLOW_SECONDS", PATIENCE)
    ada, gate = await guest(await asyncio.to_thread(serve, rate_limits="on")), Gate()
    bot = Witness(lambda known: known.view.move_number >= 8 and gate(known))
    playing = background(play(ada, bot, against=["random"], games=50, at_once=50))
    await gate.holds(50)
    for game in (await ada.list_games(player="me", limit=50)).items:
        await ada.resign_game(game.id)
    assert [outcome.ending for outcome in await playing] == ["finished"] * 50
    assert caplog.messages == []
    gate.open()


async def test_cut_connections_lose_no_move_and_ask_the_bot_nothing_twice(proxy, guest):
    ada, bot, sent, heard = await guest(proxy), Witness(), itertools.count(1), itertools.count(1)

    def lose_some_requests(message):
        if next(sent) % 13 == 0:
            raise Cut

    def lose_some_news(message):
        if next(heard) % 41 == 0:
            raise Cut
        return [message]

    proxy.admit, proxy.edit_message = lose_some_requests, lose_some_news
    [outcome] = await play(ada, bot, against=["random"], games=1)
    assert len(proxy.asked("/v1/ws")) > 3
    assert Counter(bot.decisions) == decisions_in(await ada.get_record(outcome.game_id), [0])


async def test_a_game_that_ends_behind_a_proxys_error_pages_is_reported_as_it_ended(
    server, proxy, guest, background, caplog
):
    caplog.set_level(logging.INFO, "boardroom.client")
    ada, bob = await guest(proxy), await guest(server)
    table = await bob.create_game(2)
    playing = background(play(ada, Witness(), join=[table.id]))
    await until(lambda: "playing mergers" in caplog.text)

    statuses = itertools.cycle([502, 404, 200, 401])
    proxy.intercept = lambda _: page(next(statuses))
    proxy.cut()
    await bob.resign_game(table.id)
    await until(lambda: len(proxy.asked("/v1/ws")) > 5)
    assert not playing.done()

    proxy.intercept = lambda _: None
    [outcome] = await playing
    assert (outcome.ending, outcome.rank) == ("finished", 1)
    assert "answered HTTP 502" in caplog.text
    assert "page-from-the-proxy" not in caplog.text


async def test_retry_after_holds_for_connecting_and_for_moving(proxy, guest, background):
    ada, moved_at = await guest(proxy), []
    game_id = await against_the_house(ada)

    def refuse_the_first_move(message):
        if message["type"] == "move":
            moved_at.append(time.monotonic())
            if len(moved_at) == 1:
                problem = {"type": "about:blank", "title": "", "detail": "slow down"}
                problem |= {"status": 429, "code": "rate_limited", "retry_after": 1}
                return {"type": "error", "id": message["id"], "problem": problem}
        return None

    proxy.intercept = first(1, lambda _: page(503, retry_after=1))
    proxy.admit = refuse_the_first_move
    background(play(ada, Witness(), join=[game_id]))
    await until(lambda: len(moved_at) > 1)
    refused, repeated = proxy.asked("/v1/ws")
    assert repeated.at - refused.at >= 1
    assert moved_at[1] - moved_at[0] >= 1
    assert proxy.moves[0] | {"id": None} == proxy.moves[1] | {"id": None}


@pytest.mark.own_server
async def test_a_seat_whose_answer_is_lost_is_played_and_not_taken_twice(
    proxy, server, guest, background
):
    ada, bob = await guest(proxy, retries=0), await guest(server)
    table = await bob.find_match(2, "too-big-to-fail")
    proxy.edit_answer = first(1, cut, then=proxy.edit_answer)
    playing = background(play(ada, Witness(), seats=2, ruleset="too-big-to-fail", games=1))
    await until(lambda: len(proxy.asked("/matchmaking")) == 2)
    await bob.resign_game(table.id)
    assert [(outcome.game_id, outcome.rank) for outcome in await playing] == [(table.id, 1)]
    assert [game.id for game in (await ada.list_games(player="me")).items] == [table.id]


@pytest.mark.own_server
async def test_a_bot_that_has_played_enough_does_not_wait_at_one_more_table(server, guest):
    ada = await guest(server)
    table = await ada.find_match(6)
    assert await asyncio.wait_for(play(ada, Witness(), games=0), PATIENCE) == []
    assert (await ada.get_game(table.id)).you is None


async def test_a_server_restored_from_a_backup_is_played_from_where_it_stands(
    serve, guest, background, tmp_path
):
    (tmp_path / "live").mkdir()
    server = await asyncio.to_thread(serve, f"sqlite:///{tmp_path}/live/test.db")
    ada, gate = await guest(server), Gate()
    kept = (await own_turn(ada, await against_the_house(ada))).id
    shutil.copytree(tmp_path / "live", tmp_path / "backup")
    lost = await against_the_house(ada)
    bot = Witness(lambda known: known.view.move_number >= 10 and gate(known))
    playing = background(play(ada, bot, games=0))
    await gate.holds(2)

    server.database_url = f"sqlite:///{tmp_path}/backup/test.db"
    await asyncio.to_thread(server.restart)
    gate.open()
    await bot.has_moved(len(bot.decisions) + 8)
    await ada.resign_game(kept)
    endings = {outcome.game_id: outcome.ending for outcome in await playing}
    assert endings == {kept: "finished", lost: "unseated"}
