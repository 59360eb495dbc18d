"""`play`: answering rematches and invitations."""

import asyncio
import json
import logging

import pytest

import engine
from boardroom.client import Clock, Refused, Terms, play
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


async def invite(host, bot, seats=2, **settings):
    """The game, once the bot has answered."""
    game = await host.create_game(seats, invited=[bot.id], **TIMED | settings)
    return await answered(host, game)


def reason_in(game):
    """None if the invitation was accepted."""
    return game.declined_seats[0].decline_reason or "unsaid" if game.declined_seats else None


@pytest.fixture
def gate():
    """Holds a bot at its first move, so that its games stay unfinished."""
    yield (held := Gate())
    held.open()


async def test_the_list_shows_a_bots_terms_and_a_host_learns_which_one_they_broke(
    server, guest, client_of, background, gate
):
    bot, host = client_of(server.url), await guest(server)
    bot.id = (await bot.sign_up("bot", "bot")).id
    terms = Terms(min_seats=3, rulesets=["Mergers"])
    playing = background(play(bot, Witness(gate), accept=True, terms=terms))
    assert reason_in(await invite(host, bot, 3, clock=Clock(14 * 24 * 3600))) == "too_slow"
    assert reason_in(await invite(host, bot, 2)) == "table_size"
    listed = {each.id: each.terms for each in (await host.list_online_bots(limit=100)).items}
    assert listed[bot.id] == Terms(min_seats=3, rulesets=("mergers",), games_per_host=4)

    table = await invite(host, bot, 3, visibility="private")
    with pytest.raises(Refused, match="needs 3 players"):
        await host.start_game(table.id)
    await invite(host, bot, 2)  # It answers in order, so by now it knows that it has that seat.
    playing.cancel()
    await asyncio.wait([playing])
    assert reason_in(await host.get_game(table.id)) == "stopping"


async def test_no_host_uses_it_up_and_tables_that_wait_count(server, guest, background, gate):
    bot, greedy, other, late = [await guest(server) for _ in range(4)]
    background(play(bot, Witness(gate), accept=True, at_once=3, terms=Terms(games_per_host=2)))
    asked = [(greedy, 2), (greedy, 3), (greedy, 2), (other, 3), (late, 2)]
    games = [await invite(host, bot, seats) for host, seats in asked]
    assert [*map(reason_in, games)] == [None, None, "too_many_with_host", None, "busy"]
    await greedy.start_game(games[1].id)
    await other.start_game(games[3].id)
    assert len((await bot.list_games(player="me", status="playing")).items) == 3


async def test_a_host_who_hands_their_table_on_gains_no_place(server, guest, background):
    bot, greedy = await guest(server), await guest(server)
    background(play(bot, Witness(), accept=True, at_once=2))
    table = await invite(greedy, bot, 3)
    assert (await greedy.leave_game(table.id)).host == bot.id
    assert reason_in(await invite(greedy, bot)) == "too_many_with_host"


@pytest.mark.parametrize("accept", [True, False])
async def test_rematches_of_old_games_do_not_use_it_up(server, guest, background, gate, accept):
    bot, greedy = await guest(server), await guest(server)
    old = [await bot.join_game((await greedy.create_game(2, **TIMED)).id) for _ in range(2)]
    for game in old:
        await greedy.resign_game(game.id)
    finding = {"accept": True} if accept else {"against": ["random"]}
    background(play(bot, Witness(gate), at_once=2, **finding))
    first, second = [await answered(greedy, await greedy.rematch(game.id)) for game in old]
    assert (first.status, second.status) == ("playing", "waiting")
    assert (await greedy.list_events(second.id)).events[-1].event.reason == "too_many_with_host"


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_table_that_does_not_start_is_left(
    server, guest, background, monkeypatch, restarted
):
    monkeypatch.setattr("boardroom.client.runner.invitations.WAIT_SECONDS", 0.05)
    bot, host = await guest(server), await guest(server)
    table = await host.create_game(3, invited=[bot.id], **TIMED)
    if restarted:
        await bot.join_game(table.id)
    playing = background(play(bot, Witness(), accept=True, games=1))
    assert reason_in(await once(host, table, lambda seen: seen.declined_seats)) == "not_started"
    assert not playing.done()


async def test_an_invitation_that_cannot_be_taken_is_declined(server, proxy, guest, background):
    bot, host = await guest(proxy), await guest(server)
    problem = json.dumps(engine.dump(Refusal("too_many_games", "finish one").problem)).encode()
    proxy.intercept = lambda request: request.path.endswith("/join") and page(409, problem)
    background(play(bot, Witness(), accept=True))
    game = await host.create_game(2, invited=[bot.id], **TIMED)
    assert reason_in(await answered(host, game)) == "busy"


async def test_without_accept_an_invitation_is_left_for_its_owner(server, guest, caplog):
    bot, host = await guest(server), await guest(server)
    game = await host.create_game(2, invited=[bot.id], **TIMED)
    await play(bot, Witness(), against=["random"], games=1)
    assert f"game {game.id}: a seat is held" in caplog.text
    assert (await host.get_game(game.id)).held_seats


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"against": ["random"], "accept": True}, "leave out join and against"),
        ({"against": ["random"], "rated": True}, "leave out against"),
        ({"against": ["random"], "opponents": "bots"}, "leave out against"),
        ({"terms": Terms()}, "give accept=True"),
        ({"accept": True, "terms": Terms(rulesets="classic")}, "must be a list"),
    ],
)
async def test_options_that_cannot_work_are_refused(client_of, options, cause):
    with pytest.raises(ValueError, match=cause):
        await play(client_of("localhost", "never sent"), Witness(), **options)
