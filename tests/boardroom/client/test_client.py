"""The client against the API's own description, and against a real server."""

import inspect
import json
import logging
import re
import uuid

import pytest

import engine
from boardroom import client as sdk
from boardroom.client import Client, ClientError, Clock, Refused, Socket, play
from tests.boardroom.client.players import Witness, against_the_house, own_turn
from tests.support.schemas import ASYNCAPI, OPENAPI

OPERATIONS = [
    (method.upper(), path, operation)
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
]


def inputs_of(operation):
    """The names of an operation's query parameters and body fields."""
    names = {each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"}
    if body := operation.get("requestBody"):
        shape = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        names |= {*OPENAPI["components"]["schemas"][shape]["properties"]}
    return names


def message_types(action):
    [operation] = (each for each in ASYNCAPI["operations"].values() if each["action"] == action)
    return {message["$ref"].rpartition("/")[2] for message in operation["messages"]}


@pytest.mark.parametrize("operation", [o for *_, o in OPERATIONS], ids=lambda o: o["operationId"])
def test_each_operation_is_a_method_that_takes_all_its_inputs(operation):
    name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", operation["operationId"])
    assert inputs_of(operation) <= {*inspect.signature(getattr(Client, name)).parameters}


@pytest.mark.parametrize("name", sorted(message_types("receive") - {"auth"}))
def test_each_socket_request_is_a_method_that_takes_all_its_fields(name):
    shape = ASYNCAPI["components"]["messages"][name]["payload"]["$ref"].rpartition("/")[2]
    fields = {*ASYNCAPI["components"]["schemas"][shape]["properties"]} - {"type", "id"}
    parameters = inspect.signature(getattr(Socket, name)).parameters
    assert fields == {parameter.removesuffix("_id") for parameter in parameters} - {"self"}


@pytest.mark.own_server
async def test_every_operation_works_and_sends_every_input(proxy, guest, client_of):
    ada, bob = await guest(proxy, "ada"), await guest(proxy, "bob")
    await accounts(ada, client_of(proxy.url))
    await catalogue(ada)
    await seating(ada, bob)
    await a_whole_game(ada)
    await bob.delete_me()
    with pytest.raises(Refused, match="token"):
        await bob.get_me()

    for method, path, operation in OPERATIONS:
        route = re.compile(re.sub(r"\{\w+\}", "[^/]+", path))
        made = [r for r in proxy.requests if r.method == method and route.fullmatch(r.path)]
        assert made, f"{operation['operationId']} was never called"
        sent = {name for r in made for name in (*r.query, *json.loads(r.body or "{}"))}
        assert sent == inputs_of(operation), operation["operationId"]


async def accounts(ada, elsewhere):
    login = {"username": uuid.uuid4().hex, "password": "correct horse"}
    assert (await ada.update_me(name="Ada", **login)).username == login["username"]
    granted = await elsewhere.log_in(**login)
    assert elsewhere.token == granted.token != ada.token
    assert (await elsewhere.get_me()).id == ada.id
    await elsewhere.log_out()
    assert elsewhere.token is None
    assert (await elsewhere.get_player(ada.id)).name == "Ada"
    assert (await ada.get_leaderboard("bot", limit=1)).items == ()
    with pytest.raises(Refused, match="cursor"):
        await ada.get_leaderboard(cursor="nonsense")


async def catalogue(ada):
    assert [ruleset.id for ruleset in await ada.list_rulesets()] == [*engine.RULESETS]
    assert (await ada.get_ruleset("classic")).options == engine.RULESETS["classic"].options
    assert "steady" in [bot.name for bot in await ada.list_bots()]
    await ada.check_health()
    await ada.check_readiness()
    assert "# TYPE" in await ada.get_metrics()


async def seating(ada, bob):
    table = await ada.create_game(4, visibility="private", clock=Clock(600), rated=False)
    key = {"invite": table.invite}
    assert (await bob.join_game(table.id, **key)).you == 1
    assert (await bob.chat(table.id, "héllo\n<b>", **key)).event.text == "héllo\n<b>"
    assert len((await ada.add_bot(table.id, "random", **key)).seats) == 3
    assert len((await ada.remove_player(table.id, bob.id, **key)).seats) == 2
    assert (await ada.start_game(table.id, **key)).status == "playing"
    assert (await ada.leave_game(table.id, **key)).status == "finished"
    rematch = await ada.rematch(table.id, **key)
    assert rematch.id == (await ada.get_game(table.id)).rematch
    await ada.leave_game(rematch.id)

    spare = await ada.create_game(3, idempotency_key="clé")
    assert (await ada.create_game(3, idempotency_key="clé")).id == spare.id
    assert (await ada.cancel_game(spare.id, **key)).status == "aborted"
    assert (await ada.list_games(player="me", status="aborted")).items[0].id == spare.id
    first = await ada.list_games(player="me", ruleset="mergers", limit=1)
    second = await ada.list_games(player="me", cursor=first.next_cursor, limit=1)
    assert [game.id for game in first.items + second.items] == [spare.id, rematch.id]

    match = await bob.find_match(6, "classic")
    assert (match.matchmade, match.seat_count, match.ruleset) == (True, 6, "classic")
    await bob.leave_game(match.id, resign=False)


async def a_whole_game(ada):
    game_id = await against_the_house(
        ada,
        ruleset="mergers",
        options={"holdings": "hidden"},
        deck=engine.TILES,
        first_seat=0,
        visibility="private",
    )
    game = await own_turn(ada, game_id)
    key = {"invite": game.invite}
    assert [mine.id for mine in (await ada.list_games(my_turn=True)).items] == [game_id]
    assert len((await ada.get_game(game_id, previews=True, **key)).previews) == 6
    made = await ada.make_move(game_id, game.state.move_number, game.legal_moves[0], **key)
    assert made.events[0].event.tile == game.legal_moves[0].tile
    assert (await ada.list_events(game_id, game.seq, **key)).events[0] == made.events[0]

    bot = Witness()
    [outcome] = await play(ada, bot, join=[game_id])
    assert (await ada.get_record(game_id, **key)).deck == engine.TILES
    assert (await ada.get_net_worth(game_id, **key)).turns[-1].net_worth[0] == outcome.cash
    assert b"Move 1 " in await ada.get_board_svg(game_id, at=1, **key)
    assert (await ada.get_board_png(game_id, at=1, **key)).startswith(b"\x89PNG")
    stream = [entry.stamp.seq async for entry in ada.all_events(game_id)]
    assert stream == [*range(1, (await ada.get_game(game_id)).seq + 1)]
    for known, _ in bot.decisions[0], bot.decisions[-1]:
        assert await ada.knowledge(game_id, at=known.view.move_number) == known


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
        while isinstance(news := await anext(spectator), sdk.LobbyMessage):
            pass
        assert news.events[0].stamp.seq == 3
        await spectator.unwatch(game.id)
        assert await spectator.ping() >= game.created_at

    assert {message["type"] for message in proxy.sent} == message_types("receive")
    assert {message["type"] for message in proxy.received} == message_types("send")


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
