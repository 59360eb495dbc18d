"""Who is online."""

from fastapi import Response

from app.games import examples
from app.games.routes.parameters import Invite
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service
from app.players.auth import Viewer
from app.players.examples import BOT
from app.players.tokens import id_of
from app.presence.service import PresenceService
from boardroom.wire.presence import OnlineBot, OnlineBots, Presence, Terms

routes = Routes("presence", "Who is connected.", "/v1")


def _one_bot() -> OnlineBots:
    terms = Terms(max_seats=4, rulesets=("mergers", "classic"), games_per_host=4)
    bot = OnlineBot(BOT.id, BOT.name, BOT.kind, 1310, 40, 52, 27, 21, terms=terms)
    return OnlineBots((bot,), None)


@routes.get(
    "/games/{game_id}/presence",
    "getPresence",
    Answer(Presence, examples.presence),
    problems=["game_not_found"],
)
async def see_who_is_at_the_table(
    game_id: str, online: Service[PresenceService], viewer: Viewer, invite: Invite = None
) -> Response:
    """Which seats' players are online. A socket can follow this with `watch_presence`."""
    return answer(await online.at_table(game_id, id_of(viewer), invite))


@routes.get("/bots/online", "listOnlineBots", Answer(OnlineBots, _one_bot))
async def list_the_bots_online(
    online: Service[PresenceService], _: Viewer, cursor: Cursor = None, limit: Limit = DEFAULT_PAGE
) -> Response:
    """Players of kind `bot` with a socket open at `/v1/ws?accepting=true`, and the `terms` on which
    each takes invitations."""
    return answer(await online.bots(cursor, limit))
