"""The callers that `rules.Row` names, and the game and other things that they try to reach."""

import re

from tests.support.callers import PASSWORD, ok
from tests.support.databases import run_sql
from tests.support.operators import log_in, new_identity, new_key, new_moderator
from tests.support.schemas import OPERATIONS
from tests.support.tournaments import SETTINGS, Event

MOVE = {"move_number": 0, "move": {"type": "place", "tile": "1A"}}

_ENDS_ITS_CALLER = ("logOut", "endToken", "narrowToken", "deleteMe")


class Scene:
    def __init__(self, visitor, visibility, receiver):
        """`receiver` is a URL of the test's own, for webhooks."""
        self.visitor, self.visibility, self.receiver = visitor, visibility, receiver
        self.callers = self.game = self.status = None

    async def cast(self):
        visitor = self.visitor
        key, revoked, seated = (
            await new_key(visitor),
            await new_key(visitor),
            await visitor.new_account(),
        )
        run_sql(
            visitor.server.database_url, f"DELETE FROM service_keys WHERE name = '{revoked.id}';"
        )
        ended = await log_in(seated)
        ok(await ended.call("DELETE", "/v1/tokens/current"))
        self.mover, self.stranger, self.game = (
            await visitor.sign_up(),
            await visitor.new_account(),
            None,
        )
        self.callers = {
            "spectator": visitor,
            "key": key,
            "guest": await visitor.sign_up(),
            "moderator": await new_moderator(visitor),
            "seated": seated,
            "play_token": await new_identity(key),
            "organiser": await visitor.sign_up(),
            "invited": await visitor.sign_up(),
            "ended_token": ended,
            "revoked_key": revoked,
        }

    async def set(self, status):
        """Have a game of this status that no one has changed."""
        if status is None or (self.game and self.status == status):
            return
        host, seated = self.callers["organiser"], self.callers["seated"]
        settings = {"ruleset": "too-big-to-fail", "first_seat": 0, "visibility": self.visibility}
        game = await host.create(5, host_plays=False, **settings)
        for player in (self.mover, seated, self.callers["play_token"]):
            ok(await player.do("join", game, invite=game["invite"]))
        ok(await host.do("invitations", game, {"player": self.callers["invited"].id}))
        if status != "waiting":
            ok(await host.do("start", game))
        for player in (self.mover, seated) if status == "finished" else ():
            ok(await player.do("resign", game))
        self.game, self.status = await host.read(game), status
        assert self.game["status"] == status

    async def outcomes(self, name, status, whom):
        """What each caller gets from a route. A refusal must leave the game as it was."""
        method, path, _ = OPERATIONS[name]
        outcomes, self._things = {}, {}
        for who in whom:
            await self.set(status)
            caller = self.callers[who]
            parts = {
                each: await self._part(each, name, who) for each in re.findall(r"{(\w+)}", path)
            }
            reply = await caller.call(method, path.format(**parts), self.body(name))
            outcomes[who] = "ok" if not reply.is_error else reply.json()["code"]
            if method == "GET":
                continue
            if reply.is_success:
                self.game, self._things = None if status else self.game, {}
            elif status:
                assert await self.callers["organiser"].read(self.game) == self.game, (name, who)
        if name in _ENDS_ITS_CALLER:
            await self.cast()
        return outcomes

    async def _part(self, parameter, name, who):
        """The value of a parameter in a route's path."""
        if parameter == "game_id":
            return self.game["id"]
        if parameter == "token_id":
            own = (await self.callers[who].get("/v1/tokens")).json().get("items", [{"id": "none"}])
            return own[0]["id"]
        if name in ("removePlayer", "removeEntrant") and parameter == "player_id":
            return self.mover.id
        if parameter not in self._things:
            self._things[parameter] = await self._new(parameter, name)
        return self._things[parameter]

    async def _new(self, parameter, name):
        match parameter:
            case "ruleset_id":
                return "mergers"
            case "player_id" if name == "resetPassword":
                return (await self.visitor.new_account()).id
            case "player_id":
                return (await self.visitor.sign_up()).id
            case "report_id":
                return ok(await self.mover.post("/v1/reports", self.body("reportPlayer")))["id"]
            case "tournament_id":
                return (await Event.open(self.callers["seated"], [self.mover, self.stranger])).id
            case "webhook_id":
                made = self.callers["key"].post("/v1/admin/webhooks", self.body("createWebhook"))
                return ok(await made)["id"]
        raise AssertionError(f"say here how to get a {parameter}")

    def body(self, name):
        if name == "arrangeSeats":
            seats = self.game["held_seats"] + self.game["seats"]
            return {"players": [seat["player"]["id"] for seat in seats]}
        return {
            "signUp": {"name": "new"},
            "logIn": {"username": self.stranger.username, "password": PASSWORD},
            "updateMe": {"name": "new"},
            "narrowToken": {"scope": "play"},
            "reportPlayer": {"player": self.stranger.id, "reason": "rude"},
            "renamePlayer": {"name": "new"},
            "signInIdentity": {"subject": "chat:1", "name": "new"},
            "createWebhook": {"url": self.receiver, "events": ["report.created"]},
            "createGame": {"seats": 2},
            "findMatch": {"seats": 2},
            "makeMove": MOVE,
            "whatIf": {"move_number": 0, "moves": [MOVE["move"]]},
            "pauseGame": {"seconds": 60},
            "setOrders": {"buy": {"shares": []}},
            "confirmEmail": {"code": "guess"},
            "requestPasswordReset": {"email": "ada@example.com"},
            "confirmPasswordReset": {"code": "guess", "password": PASSWORD},
            "chat": {"text": "hello"},
            "addBot": {"name": "random"},
            "invitePlayer": {"player": self.stranger.id},
            "createTournament": SETTINGS,
            "updateTournament": {"name": "new"},
            "startRound": {"number": 1},
            "adjustPoints": {"player": self.mover.id, "points": 1, "reason": "helped"},
        }.get(name)
