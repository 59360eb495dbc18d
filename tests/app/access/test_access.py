"""Every route and socket message, tried by everyone who may or may not use it."""

import socket

import pytest

from tests.app.access import rules
from tests.app.access.rules import MESSAGES, ROUTES, WHO, YES, Row, entries
from tests.app.access.scene import MOVE, Scene
from tests.support.callers import ok
from tests.support.operators import log_in
from tests.support.schemas import ASYNCAPI, OPERATIONS

SITES = pytest.mark.parametrize(
    ("kind", "visibility"), [("postgres", "public"), ("sqlite", "private")]
)


@pytest.fixture
def stage(visit):
    with socket.socket() as held:  # A port of our own, which refuses every delivery.
        held.bind(("127.0.0.1", 0))

        async def new_scene(server, visibility):
            scene = Scene(visit(server), visibility, f"http://127.0.0.1:{held.getsockname()[1]}/")
            await scene.cast()
            return scene

        yield new_scene


def expected(scene, row, status):
    private = scene.visibility == "private"
    return (rules.at_a_private_game(row, status) if private else row)._asdict()


def differences(name, outcomes, wanted):
    return [(name, who, got, wanted[who]) for who, got in outcomes.items() if got != wanted[who]]


async def outcome_on(socket):
    frame = await socket.until(lambda frame: frame["type"] in ("hello", "ack", "pong", "error"))
    return frame["problem"]["code"] if frame["type"] == "error" else YES


async def outcome_of_message(scene, caller, name):
    socket = await scene.visitor.connect()
    await socket.send({"type": "auth", "token": caller.token})
    if (outcome := await outcome_on(socket)) == YES and name != "auth":
        game = (
            {} if name in ("ping", "watch_lobby", "unwatch_lobby") else {"game": scene.game["id"]}
        )
        await socket.send({"type": name, **game, **(MOVE if name == "move" else {})})
        outcome = await outcome_on(socket)
    await socket.drop()
    return outcome


def test_the_tables_leave_nothing_out():
    assert {name for name, *_ in entries(ROUTES)} == OPERATIONS.keys()
    received = [each for each in ASYNCAPI["operations"].values() if each["action"] == "receive"]
    names = {
        message["$ref"].rpartition("/")[2] for each in received for message in each["messages"]
    }
    assert {name for name, *_ in entries(MESSAGES)} == names


@pytest.mark.own_server
@SITES
async def test_each_route_lets_in_whom_it_should(stage, server_on, kind, visibility):
    scene, wrong = await stage(server_on(kind), visibility), []
    for name, status, row in entries(ROUTES):
        if status or visibility == "public":
            outcomes = await scene.outcomes(name, status, Row._fields)
            wrong += differences(name, outcomes, expected(scene, row, status))
    assert wrong == []


@SITES
async def test_each_socket_message_lets_in_whom_it_should(stage, server_on, kind, visibility):
    scene, wrong = await stage(server_on(kind), visibility), []
    await scene.set("playing")
    for name, status, row in entries(MESSAGES):
        outcomes = {
            who: await outcome_of_message(scene, caller, name)
            for who, caller in scene.callers.items()
        }
        wrong += differences(name, outcomes, expected(scene, row, status))
    assert wrong == []


async def test_a_socket_is_closed_when_its_token_ends(visitor):
    player = await log_in(await visitor.new_account())
    socket = await player.socket()
    ok(await player.call("DELETE", "/v1/tokens/current"))
    assert (await outcome_on(socket), await socket.closed()) == (WHO, 1008)


async def test_without_anonymous_reads_only_the_open_routes_serve_a_stranger(stage, serve):
    scene, wrong = await stage(serve(anonymous_reads="off"), "public"), []
    for name, status, row in entries(ROUTES):
        readers = ("key", "guest") if row.spectator != WHO else ()
        outcomes = await scene.outcomes(name, status, ("spectator", *readers))
        wrong += differences(name, outcomes, rules.without_anonymous_reads(row)._asdict())
    assert wrong == []
    assert await outcome_of_message(scene, scene.visitor, "auth") == WHO
    assert await outcome_of_message(scene, scene.callers["guest"], "auth") == YES


async def test_a_private_game_is_refused_in_the_very_words_of_a_missing_one(stage, server):
    scene = await stage(server, "private")
    await scene.set("playing")
    guest, player = scene.callers["guest"], scene.mover.id
    for name, (method, path, _) in OPERATIONS.items():
        if "{game_id}" in path:
            body = scene.body(name)
            real, made_up = [
                await guest.call(method, path.format(game_id=game_id, player_id=player), body)
                for game_id in (scene.game["id"], "0" * 24)
            ]
            assert real.status_code == (403 if path.startswith("/v1/admin") else 404), name
            assert real.content == made_up.content, name
