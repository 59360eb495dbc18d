"""The socket's protocol: greeting, streams and refusals."""

import asyncio

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.callers import ok
from tests.support.sockets import Socket
from tests.support.tables import Table, seqs, types


async def test_hello_names_the_unfinished_games_and_each_follows(visitor):
    ada = await visitor.sign_up("ada")
    first, cancelled, second = [await ada.create() for _ in range(3)]
    ok(await ada.do("cancel", cancelled))

    socket = await ada.socket()
    assert socket.hello["player"] == {"id": ada.id, "name": "ada", "kind": "human"}
    assert socket.hello["games"] == [first["id"], second["id"]]
    assert [(frame["game"], frame["events"]) for frame in await socket.drain()] == [
        (first, []),
        (second, []),
    ]


async def test_a_browser_sends_its_token_in_the_first_message(visitor):
    ada, socket = await visitor.sign_up(), await visitor.connect()
    await socket.send({"type": "auth", "token": ada.token})
    assert (await socket.receive())["player"]["id"] == ada.id


@pytest.mark.parametrize("first", [{"type": "auth", "token": "wrong"}, {"type": "ping"}])
async def test_a_socket_that_does_not_authenticate_is_told_why_and_closed(visitor, first):
    socket = await visitor.connect()
    await socket.send(first)
    assert (await socket.receive())["problem"]["code"] == "unauthenticated"
    assert await socket.closed() == 1008


async def test_a_wrong_header_fails_the_handshake(visitor):
    with pytest.raises(InvalidStatus) as refused:
        await visitor.with_token("wrong").connect()
    assert refused.value.response.status_code == 401


async def test_a_token_in_the_url_is_not_used(visitor):
    ada = await visitor.sign_up()
    socket = await Socket.open(f"{visitor.server.socket_url}?token={ada.token}")
    await socket.send({"type": "auth"})
    assert (await socket.receive())["player"] is None
    await socket.drop()


async def test_a_game_that_is_joined_later_arrives_by_itself(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    socket = await bob.socket()
    game = ok(await bob.do("join", await ada.create()))
    assert await socket.reach(game) == await bob.events(game)


async def test_a_watch_is_acknowledged_first_and_starts_after_its_seq(visitor):
    table = await Table.open(visitor)
    game, socket = await table.play(3), await visitor.socket()
    await socket.watch(game, after=5)
    assert types(socket.frames) == ["hello", "ack"]
    assert await socket.reach(game) == await visitor.events(game, 5)


async def test_a_watch_after_a_reconnect_brings_an_ending(visitor):
    table = await Table.open(visitor)
    ada, bob = table.players
    over = ok(await bob.do("resign", table.game))

    socket = await ada.socket()
    assert socket.hello["games"] == []
    await socket.watch(over, after=table.game["seq"])
    assert types(await socket.reach(over))[-1] == "game_ended"


async def test_unwatch_stops_a_stream_even_for_a_seat(visitor):
    table = await Table.open(visitor)
    socket = await table.players[0].socket()
    assert (await socket.ask("unwatch", game=table.id))["type"] == "ack"
    await table.play(2)
    assert await socket.drain() == []


async def test_a_bad_message_is_refused_and_the_socket_stays_open(visitor):
    table, socket = await Table.open(visitor), await visitor.socket()
    for text in ("", "[1]", "{", '{"type": "dance"}', '{"type": "ping", "id": {}}', b"\xff"):
        await socket.connection.send(text)
        assert (await socket.receive())["problem"]["code"] == "invalid_request"
    too_far = await socket.ask("watch", game=table.id, after=table.game["seq"] + 1)
    assert too_far["problem"]["field"] == "after"
    assert (await socket.ask("watch", game="none"))["problem"]["code"] == "game_not_found"
    assert await socket.drain() == []


async def test_a_frame_over_the_limit_closes_the_socket_before_it_is_read(visitor):
    socket = await visitor.socket()
    await socket.connection.send('{"type": "ping"}'.ljust(64 * 1024))
    assert (await socket.receive())["type"] == "pong"

    text_frame, masked_and_long = b"\x81", b"\xff"
    head = text_frame + masked_and_long + (64 * 1024 + 1).to_bytes(8) + b"mask"
    socket.connection.transport.write(head)
    assert await socket.closed() == 1009


async def test_requests_sent_without_waiting_are_each_answered_once(visitor):
    ada = await visitor.sign_up()
    game, socket = await ada.create(), await ada.socket()
    move = {"type": "move", "game": game["id"], "move_number": 0, "move": {"type": "buy"}}
    await asyncio.gather(*(socket.send(move | {"id": number}) for number in range(250)))
    answers = [await socket.until(lambda frame: "id" in frame) for _ in range(250)]
    assert sorted(answer["id"] for answer in answers) == list(range(250))


async def test_watching_while_moves_land_gives_no_gap_and_no_repeat(visitor):
    table = await Table.open(visitor)
    socket, playing = await visitor.socket(), asyncio.create_task(table.play(40))
    heard = []
    while not playing.done():
        # Frames up to the `ack` belong to the old stream, which a client may ignore.
        await socket.watch(table.game, after=len(heard))
        heard += (await socket.until(lambda frame: frame["type"] == "game"))["events"]
    game = await playing
    await socket.watch(game, after=len(heard))
    while len(heard) < game["seq"]:
        heard += (await socket.receive())["events"]
    assert seqs(heard) == list(range(1, game["seq"] + 1))


async def test_a_table_with_pages_of_history_arrives_whole_when_it_is_joined(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    game, socket = await ada.create(visibility="private"), await bob.socket()
    for _ in range(100):
        ok(await ada.do("chat", game, {"text": "x" * 500}))
    game = ok(await bob.do("join", game, invite=game["invite"]))
    assert await socket.reach(game) == await bob.events(game)


async def test_leaving_and_joining_again_repeats_no_event(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    game, socket = await ada.create(3), await bob.socket()
    for action in ("join", "leave", "join"):
        game = ok(await bob.do(action, game))
        heard = await socket.reach(game)
    assert heard == await bob.events(game)


async def test_a_retry_in_a_game_that_has_ended_gets_only_the_ack(visitor):
    table = await Table.open(visitor)
    mover, move = table.mover, await table.next_move()
    await table.step(move)
    ok(await mover.do("resign", table.game))
    socket = await mover.socket()
    await socket.ask("move", game=table.id, move_number=0, move=move)
    await socket.drain()
    assert types(socket.frames) == ["hello", "ack", "pong"]
