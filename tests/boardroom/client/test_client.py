"""The client's socket, errors and care for its token, against a real server."""

import asyncio
import inspect
import logging
import uuid

import pytest

import engine
from boardroom import client as sdk
from boardroom.client import ClientError, Refused, Socket
from tests.boardroom.client import proxies
from tests.boardroom.client.players import against_the_house, own_turn
from tests.boardroom.client.processes import PATIENCE
from tests.support.schemas import ASYNCAPI


def message_types(action):
    [operation] = (each for each in ASYNCAPI["operations"].values() if each["action"] == action)
    return {message["$ref"].rpartition("/")[2] for message in operation["messages"]}


@pytest.mark.parametrize("name", sorted(message_types("receive") - {"auth"}))
def test_each_socket_request_is_a_method_that_takes_all_its_fields(name):
    shape = ASYNCAPI["components"]["messages"][name]["payload"]["$ref"].rpartition("/")[2]
    fields = {*ASYNCAPI["components"]["schemas"][shape]["properties"]} - {"type", "id"}
    parameters = inspect.signature(getattr(Socket, name)).parameters
    assert fields == {parameter.removesuffix("_id") for parameter in parameters} - {"self"}


async def first(kind, socket):
    async with asyncio.timeout(PATIENCE):
        return await anext(news async for news in socket if isinstance(news, kind))


@pytest.mark.own_server
async def test_every_socket_message_is_sent_and_read(proxy, guest, client_of):
    ada = await guest(proxy)
    game = await own_turn(ada, await against_the_house(ada, visibility="private"))
    async with ada.socket() as own, client_of(proxy.url).socket() as spectator:
        assert (own.hello.player.id, own.hello.games) == (ada.id, (game.id,))
        assert (await anext(own)).game == game
        await own.move(game.id, game.state.move_number, game.legal_moves[0])
        assert (await anext(own)).events[0].event.tile == game.legal_moves[0].tile

        assert spectator.hello.player is None
        with pytest.raises(Refused) as refusal:
            await spectator.watch(game.id)
        assert refusal.value.code == "game_not_found"
        await spectator.watch_lobby()
        assert isinstance(await anext(spectator), sdk.LobbyMessage)
        await spectator.unwatch_lobby()
        await spectator.watch(game.id, 2, invite=game.invite)
        assert (await first(sdk.GameMessage, spectator)).events[0].stamp.seq == 3
        await spectator.unwatch(game.id)
        await spectator.watch_presence(game.id, invite=game.invite)
        assert [seat.online for seat in (await first(sdk.PresenceMessage, spectator)).seats] == [
            True,
            True,
        ]
        await spectator.unwatch_presence(game.id)
        assert await spectator.ping() >= game.created_at

        host = await guest(proxy)
        table = await host.create_game(2, invited=[ada.id])
        await spectator.watch_lobby(changes=True)
        await first(sdk.LobbyMessage, spectator)
        assert (await first(sdk.InvitationMessage, own)).game.id == table.id
        await host.cancel_game(table.id)
        assert (await first(sdk.InvitationEndedMessage, own)).game == table.id
        assert (await first(sdk.LobbyChangesMessage, spectator)).gone == (table.id,)

        await host.update_me(username=f"host-{uuid.uuid4().hex[:8]}", password="a long password")
        tables = sdk.NewTournamentTable(seats=2, clock=sdk.Clock(60))
        tournament = await host.create_tournament("Cup", 1, tables)
        for entrant in (ada, host):
            await entrant.enter_tournament(tournament.id)
        await host.start_tournament(tournament.id)
        assert (await first(sdk.TournamentMessage, own)).tournament == tournament.id

    assert {message["type"] for message in proxy.sent} == message_types("receive")
    assert {message["type"] for message in proxy.received} == message_types("send")


@pytest.mark.own_server
async def test_a_match_whose_answer_is_lost_is_found_again(server, proxy, guest):
    ada, bob = await guest(proxy), await guest(server)
    table = await bob.find_match(2)
    proxy.edit_answer = proxies.first(1, proxies.cut, then=lambda _, body: body)
    assert (await ada.find_match(2)).id == table.id
    assert len(proxy.asked("/matchmaking")) == 2


async def test_a_password_change_whose_answer_is_lost_succeeds(proxy, guest, client_of):
    ada, username = await guest(proxy), uuid.uuid4().hex
    changes = [
        {"username": username, "password": "the first one"},
        {"password": "the second one", "current_password": "the first one"},
    ]
    for change in changes:
        proxy.edit_answer = proxies.first(1, proxies.cut, then=lambda _, body: body)
        assert (await ada.update_me(**change)).username == username
    elsewhere = client_of(proxy.url)
    await elsewhere.log_in(username, "the second one")
    assert (await elsewhere.get_me()).id == ada.id


async def test_a_wrong_current_password_is_tried_only_once(proxy, guest):
    ada = await guest(proxy)
    await ada.update_me(username=uuid.uuid4().hex, password="the first one")
    with pytest.raises(Refused) as refusal:
        await ada.update_me(password="the second one", current_password="a guess")
    assert (refusal.value.code, len(proxy.asked("/v1/me"))) == ("wrong_password", 2)


async def test_a_watch_invite_shows_a_private_game_and_gives_no_seat(server, guest):
    host, friend = await guest(server), await guest(server)
    table = await host.create_game(2, visibility="private")
    assert b"<svg" in await friend.get_board_svg(table.id, invite=table.watch_invite)
    assert (await friend.get_game(table.id, invite=table.watch_invite)).invite is None
    with pytest.raises(Refused, match="a seat needs its own invite"):
        await friend.join_game(table.id, invite=table.watch_invite)


async def test_a_problem_is_raised_with_its_code_status_and_field(server, guest):
    ada = await guest(server)
    with pytest.raises(Refused, match="seats") as refusal:
        await ada.create_game(7)
    error = refusal.value
    assert (error.code, error.status, error.field) == ("invalid_request", 422, "seats")
    assert not error.transient

    game = await own_turn(ada, await against_the_house(ada))
    with pytest.raises(Refused) as refusal:
        await ada.make_move(game.id, game.state.move_number, engine.Buy())
    assert refusal.value.code == "wrong_phase"


@pytest.mark.parametrize("game_id", ["", "..", "../me", "a\nb"])
async def test_no_id_leads_to_another_route(proxy, client_of, game_id):
    with pytest.raises(ClientError, match="is not an id"):
        await client_of(proxy.url).get_game(game_id)
    assert proxy.requests == []


async def test_signs_in_an_id_stay_in_the_id(proxy, client_of):
    with pytest.raises(Refused):
        await client_of(proxy.url).get_game("a?at=1#b")
    assert [request.path for request in proxy.requests] == ["/v1/games/a%3Fat%3D1%23b"]


async def test_a_token_is_in_no_log_or_repr(server, client_of, caplog):
    caplog.set_level(logging.DEBUG)
    client = client_of(server.url)
    signed_up = await client.sign_up("ada")
    await client.get_me()
    async with client.socket() as socket:
        await socket.ping()
    assert "/v1/me" in caplog.text
    assert client.token not in f"{caplog.text} {signed_up!r} {client!r} {socket!r}"


async def test_a_token_may_be_pasted_but_not_smuggle_a_header(server, guest, client_of):
    ada = await guest(server)
    assert (await client_of(server.url, f" Bearer {ada.token}\r\n").get_me()).id == ada.id
    with pytest.raises(ClientError) as refusal:
        await client_of(server.url, f"{ada.token}\r\nX-More: 1").get_me()
    assert refusal.value.code == "unauthenticated"
    assert ada.token not in str(refusal.value)
