"""`play`: answering rematches and invitations."""

import asyncio
import json
import logging

import pytest

import engine
from boardroom.client import Clock, play
from boardroom.wire.problems import Refusal
from tests.boardroom.client.players import Gate, Witness, against_the_house, until
from tests.boardroom.client.processes import PATIENCE
from tests.boardroom.client.proxies import page

TIMED = {"clock": Clock(600)}


@pytest.fixture(autouse=True)
def _told(caplog):
    caplog.set_level(logging.INFO, "boardroom.client")


async def once(client, game, holds):
    """The game, once something holds of it."""
    async with asyncio.timeout(PATIENCE):
        while not holds(game := await client.get_game(game.id)):
            await client.list_events(game.id, game.seq, wait=30)
    return game


async def answered(client, game):
    return await once(client, game, lambda seen: not seen.held_seats)


async def a_short_game(person, caplog, seats=2):
    """Matched with the bot, the person resigns."""
    await until(lambda: "waiting, 1 of" in caplog.text)
    game = await person.find_match(seats)
    await person.resign_game(game.id)
    await until(lambda: f"game {game.id}: won" in caplog.text)
    return game


@pytest.mark.own_server
async def test_a_rematch_takes_the_place_of_the_next_match(server, guest, background, caplog):
    bot, person = await guest(server), await guest(server)
    playing = background(play(bot, Witness(), seats=2, games=2))
    first = await a_short_game(person, caplog)
    await until(lambda: caplog.text.count("waiting, 1 of") == 2)

    second = await answered(person, await person.rematch(first.id))
    assert second.status == "playing"
    await until(lambda: "the seat is gone" in caplog.text or "aborted" in caplog.text)
    assert (await bot.list_games(player="me", status="waiting")).items == ()
    await person.resign_game(second.id)
    finished = [outcome.game_id for outcome in await playing if outcome.ending == "finished"]
    assert finished == [first.id, second.id]


@pytest.mark.parametrize("named", [False, True])
async def test_a_bot_that_has_had_its_games_declines_a_rematch(
    server, guest, background, caplog, named
):
    bot, person, gate = await guest(server), await guest(server), Gate()
    game = await bot.join_game((await person.create_game(2)).id)
    slow = await against_the_house(bot)
    background(play(bot, Witness(gate), **{"join": [game.id, slow]} if named else {"games": 2}))
    await until(lambda: caplog.text.count(": playing") == 2)
    await person.resign_game(game.id)
    await until(lambda: f"game {game.id}: won" in caplog.text)

    rematch = await answered(person, await person.rematch(game.id))
    assert (rematch.status, len(rematch.seats)) == ("waiting", 1)
    gate.open()


async def test_a_rematch_that_the_others_ignore_is_left(server, guest, background, monkeypatch):
    monkeypatch.setattr("boardroom.client.runner.invitations.REMATCH_SECONDS", 0.2)
    bot, asker, silent = [await guest(server) for _ in range(3)]
    game = await asker.create_game(3)
    for player in (bot, silent):
        await player.join_game(game.id)
    for player in (asker, silent):
        await player.resign_game(game.id)
    rematch = await asker.rematch(game.id)
    playing = background(play(bot, Witness(), accept=True, games=1))
    await once(asker, rematch, lambda seen: len(seen.seats) == len(seen.held_seats) == 1)
    assert "player_joined" in [
        e.event.type async for e in asker.all_events(rematch.id, rematch.seq)
    ]
    assert not playing.done()


async def test_accept_takes_timed_games_while_there_is_room(server, guest, client_of, background):
    bot, host, gate = client_of(server.url), await guest(server), Gate()
    bot_id = (await bot.sign_up("bot", "bot")).id

    async def invite(**settings):
        return await answered(host, await host.create_game(2, invited=[bot_id], **settings))

    early = await host.create_game(3, invited=[bot_id], visibility="private", **TIMED)
    playing = background(play(bot, Witness(gate), accept=True, at_once=1))
    assert len((await answered(host, early)).seats) == 2
    assert bot_id in [each.id for each in (await host.list_online_bots(limit=100)).items]
    assert (await invite()).declined_seats
    assert (timed := await invite(**TIMED)).status == "playing"
    assert (await invite(**TIMED)).declined_seats

    playing.cancel()
    await asyncio.wait([playing])
    assert [game.id for game in (await bot.list_games(player="me")).items] == [timed.id]
    gate.open()


async def test_one_host_cannot_keep_it_waiting_everywhere(server, guest, background, monkeypatch):
    monkeypatch.setattr("boardroom.client.runner.invitations.WAITING_PER_HOST", 1)
    bot, greedy, other = [await guest(server) for _ in range(3)]
    background(play(bot, Witness(), accept=True))
    declined = []
    for host in (greedy, greedy, other):
        game = await answered(host, await host.create_game(3, invited=[bot.id], **TIMED))
        declined.append(bool(game.declined_seats))
    assert declined == [False, True, False]


async def test_an_invitation_that_cannot_be_taken_is_declined(server, proxy, guest, background):
    bot, host = await guest(proxy), await guest(server)
    problem = json.dumps(engine.dump(Refusal("too_many_games", "finish one").problem)).encode()
    proxy.intercept = lambda request: request.path.endswith("/join") and page(409, problem)
    background(play(bot, Witness(), accept=True))
    game = await host.create_game(2, invited=[bot.id], **TIMED)
    assert (await answered(host, game)).declined_seats


async def test_without_accept_an_invitation_is_left_for_its_owner(server, guest, caplog):
    bot, host = await guest(server), await guest(server)
    game = await host.create_game(2, invited=[bot.id], **TIMED)
    await play(bot, Witness(), against=["random"], games=1)
    assert f"game {game.id}: a seat is held" in caplog.text
    assert (await host.get_game(game.id)).held_seats


@pytest.mark.parametrize("wishes", [{"accept": True}, {"rated": True}, {"opponents": "bots"}])
async def test_wishes_that_contradict_each_other_are_refused(server, guest, wishes):
    with pytest.raises(ValueError, match="against"):
        await play(await guest(server), Witness(), against=["random"], **wishes)
