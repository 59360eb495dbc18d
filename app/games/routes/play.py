"""Reading a game, moving in it, and following its events."""

from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response

import engine
from app.games.history import finished
from app.games.output.update import Update
from app.http.body import body_of
from app.http.responses import answer, unless_unchanged
from app.http.routing import operation
from app.players.auth import Invite, Player, Server, Viewer, id_of
from app.runtime.limits import MAX_WAIT_SECONDS
from boardroom.wire.events import EventPage
from boardroom.wire.games import MAX_COUNT, Game, MoveRequest, MoveResult, NetWorth
from engine import IllegalMoveCode

router = APIRouter(prefix="/v1/games/{game_id}", tags=["play"])

At = Annotated[
    int | None,
    Query(
        ge=0,
        le=MAX_COUNT,
        description="Show the game as it stood when it awaited this move: as the caller saw it"
        " then, or with every hand if the game has since finished.",
    ),
]
Previews = Annotated[bool, Query(description="Add what each legal move would cost or bring.")]
After = Annotated[int, Query(ge=0, le=MAX_COUNT, description="The last `seq` that you have.")]
Wait = Annotated[
    float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait if there is no news.")
]

_MOVING = ("game_not_found", "not_a_player", "game_not_playing", "stale_move", "not_your_turn")
_FINISHED = ("game_not_found", "game_not_finished")


@router.get(
    "",
    **operation("getGame", Game, token="optional", problems=["game_not_found"], headers=["ETag"]),
)
async def read_a_game(
    game_id: str,
    request: Request,
    server: Server,
    viewer: Viewer,
    invite: Invite = None,
    at: At = None,
    previews: Previews = False,
) -> Response:
    """The game as the caller may see it. Without a token, that is as a spectator."""
    game = await server.loader.load_visible(game_id, id_of(viewer), invite)
    update = Update(game) if at is None else await server.history.position(game, at)
    shown = update.shown_to(id_of(viewer), previews=previews)
    return unless_unchanged(request, engine.to_json(shown))


@router.post(
    "/moves",
    **operation(
        "makeMove", MoveResult, body=MoveRequest, problems=[*_MOVING, *get_args(IllegalMoveCode)]
    ),
)
async def make_a_move(
    game_id: str, request: Request, server: Server, caller: Player, invite: Invite = None
) -> Response:
    """An answer of 200 means that the move is committed.

    The same seat sending the same move with the same number gets 200 and the same events, however
    much later. So after a 503 or a lost connection, send it again.
    """
    sent = await body_of(request, MoveRequest)
    update = await server.tables.move(caller, game_id, sent.move_number, sent.move, invite)
    parts = (update.game_json(caller.id), update.events_json(caller.id))
    return answer(b'{"game":%s,"events":[%s]}' % parts)


@router.get(
    "/events", **operation("listEvents", EventPage, token="optional", problems=["game_not_found"])
)
async def read_events(
    game_id: str,
    server: Server,
    viewer: Viewer,
    invite: Invite = None,
    after: After = 0,
    wait: Wait = 0,
) -> Response:
    """The game's events in order. With `wait`, this is a long poll."""
    updates, has_more = await server.history.events(game_id, id_of(viewer), invite, after, wait)
    if viewer and updates:
        await server.tokens.confirm(viewer)  # It may have ended during the wait.
    events = b",".join(update.events_json(id_of(viewer)) for update in updates)
    return answer(b'{"events":[%s],"has_more":%s}' % (events, engine.to_json(has_more)))


@router.get("/record", **operation("getRecord", "Record", token="optional", problems=_FINISHED))
async def read_the_record(
    game_id: str, server: Server, viewer: Viewer, invite: Invite = None
) -> Response:
    """A finished game's deck and moves, which `boardroom replay` can check."""
    game = finished(await server.loader.load_visible(game_id, id_of(viewer), invite))
    return answer(engine.dump_record(await server.history.record(game)))


@router.get(
    "/net-worth", **operation("getNetWorth", NetWorth, token="optional", problems=_FINISHED)
)
async def read_net_worth(
    game_id: str, server: Server, viewer: Viewer, invite: Invite = None
) -> Response:
    """Each seat's net worth, turn by turn, in a finished game."""
    game = finished(await server.loader.load_visible(game_id, id_of(viewer), invite))
    return answer(await server.history.net_worth(game))
