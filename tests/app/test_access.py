"""Every route and socket message, tried by everyone who may or may not use it."""

import pytest

from tests.support.callers import PASSWORD, ok
from tests.support.schemas import ASYNCAPI, OPERATIONS
from tests.support.tables import Table

YES, WHO, SEAT, HOST = "ok", "unauthenticated", "not_a_player", "not_the_host"
HIDDEN, TURN = "game_not_found", "not_your_turn"

# A spectator has no token. An outsider has one, and no seat. The other seat is neither the host
# nor to act. The revoked token was the host's.
CALLERS = ("spectator", "outsider", "other seat", "revoked")
# fmt: off
ROUTES = {
    #                  the game    spectator, outsider, other seat, revoked
    "checkHealth":    (None,       YES, YES,  YES,  YES),
    "checkReadiness": (None,       YES, YES,  YES,  YES),
    "getMetrics":     (None,       YES, YES,  YES,  YES),
    "listRulesets":   (None,       YES, YES,  YES,  YES),
    "getRuleset":     (None,       YES, YES,  YES,  YES),
    "listBots":       (None,       YES, YES,  YES,  YES),
    "signUp":         (None,       YES, YES,  YES,  YES),
    "logIn":          (None,       YES, YES,  YES,  YES),
    "getPlayer":      (None,       YES, YES,  YES,  WHO),
    "getLeaderboard": (None,       YES, YES,  YES,  WHO),
    "listGames":      (None,       YES, YES,  YES,  WHO),
    "getMe":          (None,       WHO, YES,  YES,  WHO),
    "updateMe":       (None,       WHO, YES,  YES,  WHO),
    "deleteMe":       (None,       WHO, YES,  YES,  WHO),
    "logOut":         (None,       WHO, YES,  YES,  WHO),
    "createGame":     (None,       WHO, YES,  YES,  WHO),
    "findMatch":      (None,       WHO, YES,  YES,  WHO),
    "getGame":        ("playing",  YES, YES,  YES,  WHO),
    "listEvents":     ("playing",  YES, YES,  YES,  WHO),
    "getBoardSvg":    ("playing",  YES, YES,  YES,  WHO),
    "getBoardPng":    ("playing",  YES, YES,  YES,  WHO),
    "makeMove":       ("playing",  WHO, SEAT, TURN, WHO),
    "chat":           ("playing",  WHO, SEAT, YES,  WHO),
    "leaveGame":      ("playing",  WHO, SEAT, YES,  WHO),
    "joinGame":       ("waiting",  WHO, YES,  YES,  WHO),
    "startGame":      ("waiting",  WHO, SEAT, HOST, WHO),
    "cancelGame":     ("waiting",  WHO, SEAT, HOST, WHO),
    "addBot":         ("waiting",  WHO, SEAT, HOST, WHO),
    "removePlayer":   ("waiting",  WHO, SEAT, HOST, WHO),
    "getRecord":      ("finished", YES, YES,  YES,  WHO),
    "getNetWorth":    ("finished", YES, YES,  YES,  WHO),
    "rematch":        ("finished", WHO, SEAT, YES,  WHO),
}
MESSAGES = {
    "auth":           (None,       YES, YES,  YES,  WHO),
    "ping":           (None,       YES, YES,  YES,  WHO),
    "watch_lobby":    (None,       YES, YES,  YES,  WHO),
    "unwatch_lobby":  (None,       YES, YES,  YES,  WHO),
    "unwatch":        (None,       YES, YES,  YES,  WHO),
    "watch":          ("playing",  YES, YES,  YES,  WHO),
    "move":           ("playing",  WHO, SEAT, TURN, WHO),
}
# fmt: on
MOVE = {"move_number": 0, "move": {"type": "place", "tile": "1A"}}


def test_the_tables_leave_nothing_out():
    assert ROUTES.keys() == OPERATIONS.keys()
    received = [each for each in ASYNCAPI["operations"].values() if each["action"] == "receive"]
    names = {
        message["$ref"].rpartition("/")[2] for each in received for message in each["messages"]
    }
    assert MESSAGES.keys() == names


class Scene:
    def __init__(self, visitor, host, visibility):
        self.visitor, self.host, self.visibility = visitor, host, visibility

    async def set(self, status):
        """A fresh game, and the four callers."""
        other, outsider = await self.visitor.sign_up(), await self.visitor.sign_up()
        seats = 3 if status == "waiting" else 2
        settings = {"ruleset": "too-big-to-fail", "first_seat": 0, "visibility": self.visibility}
        self.game = (await Table.seat([self.host, other], seats=seats, **settings)).game
        if status == "finished":
            self.game = ok(await other.do("leave", self.game))
        return self.visitor, outsider, other

    def expected(self, status, *outcomes):
        """To anyone without a seat, a private game is one that does not exist."""
        hides = status and self.visibility == "private"
        strangers = [HIDDEN if hides and outcome != WHO else outcome for outcome in outcomes[:2]]
        return dict(zip(CALLERS, [*strangers, *outcomes[2:]], strict=True))

    async def log_in(self):
        login = {"username": self.host.username, "password": PASSWORD}
        return self.host.with_token(ok(await self.host.post("/v1/tokens", login))["token"])

    async def request(self, caller, name):
        method, path, _ = OPERATIONS[name]
        body = {
            "signUp": {"name": "new"},
            "logIn": {"username": self.host.username, "password": PASSWORD},
            "updateMe": {"name": "new"},
            "createGame": {"seats": 2},
            "findMatch": {"seats": 2},
            "makeMove": MOVE,
            "chat": {"text": "hello"},
            "addBot": {"name": "random"},
        }.get(name)
        path = path.format(game_id=self.game["id"], player_id=self.host.id, ruleset_id="mergers")
        reply = await caller.call(method, path, body)
        return YES if reply.is_success else reply.json()["code"]

    async def message(self, socket, name):
        game = {"game": self.game["id"]}
        fields = {"move": game | MOVE, "watch": game, "unwatch": game}.get(name, {})
        await socket.send({"type": name, **fields})
        return await outcome_on(socket)


async def outcome_on(socket):
    frame = await socket.until(lambda frame: frame["type"] not in ("game", "lobby"))
    return frame["problem"]["code"] if frame["type"] == "error" else YES


@pytest.fixture(params=["public", "private"])
async def scene(request, visitor):
    return Scene(visitor, await visitor.new_account(), request.param)


@pytest.mark.own_server
async def test_each_route_lets_in_whom_it_should(scene):
    revoked = await scene.log_in()
    ok(await revoked.call("DELETE", "/v1/tokens/current"))
    for name, row in ROUTES.items():
        outcomes = {}
        for who, caller in zip(CALLERS, [*await scene.set(row[0]), revoked], strict=True):
            before = await scene.host.read(scene.game)
            outcomes[who] = await scene.request(caller, name)
            assert outcomes[who] == YES or await scene.host.read(scene.game) == before
        assert outcomes == scene.expected(*row), name


async def test_each_socket_message_lets_in_whom_it_should(scene):
    for name, row in MESSAGES.items():
        outcomes, revoked = {}, await scene.log_in()
        callers = [*await scene.set(row[0]), revoked]
        opened_before = await revoked.socket()
        ok(await revoked.call("DELETE", "/v1/tokens/current"))
        assert (await outcome_on(opened_before), await opened_before.closed()) == (WHO, 1008)

        for who, caller in zip(CALLERS, callers, strict=True):
            socket = await scene.visitor.connect()
            await socket.send({"type": "auth", "token": caller.token})
            outcomes[who] = await outcome_on(socket)
            if outcomes[who] == YES and name != "auth":
                outcomes[who] = await scene.message(socket, name)
        assert outcomes == scene.expected(*row), name


async def test_a_private_game_is_refused_in_the_very_words_of_a_missing_one(visitor):
    ada, eve = await visitor.sign_up(), await visitor.sign_up()
    game = await ada.create(visibility="private")
    for method, path, _ in OPERATIONS.values():
        if "{game_id}" in path:
            real, made_up = [
                await eve.call(method, path.format(game_id=game_id, player_id=ada.id), {})
                for game_id in (game["id"], "0" * 24)
            ]
            assert (real.status_code, real.content) == (made_up.status_code, made_up.content)
