"""Reading a game, moving in it, and following its events."""

from dataclasses import replace
from typing import Annotated, get_args

from fastapi import Query, Request, Response

import engine
from app.games import examples
from app.games.history import History
from app.games.output.update import GameTags, Update
from app.games.routes.parameters import GAME, SEATED, Invite
from app.games.service import GameService
from app.http.body import Body
from app.http.responses import answer, etag_of, large_answer, tagged
from app.http.routing import Answer, Routes, Service
from app.players.auth import Player, Viewer
from app.players.tokens import id_of
from app.runtime.limits import MAX_WAIT_SECONDS
from boardroom.wire.events import EventPage
from boardroom.wire.game_requests import MoveRequest, WhatIfRequest
from boardroom.wire.games import MAX_COUNT, MoveResult, NetWorth, WhatIf
from engine import IllegalMoveCode

routes = Routes("play", "Reading a game and moving in it.", "/v1/games/{game_id}")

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

_MOVING = (*SEATED, "game_not_playing", "game_paused", "stale_move", "not_your_turn")
_FINISHED = ("game_not_found", "game_not_finished")


@routes.get("", "getGame", replace(GAME, headers=("ETag",)), problems=["game_not_found"])
async def read_a_game(
    game_id: str,
    request: Request,
    history: Service[History],
    tags: Service[GameTags],
    viewer: Viewer,
    invite: Invite = None,
    at: At = None,
    previews: Previews = False,
) -> Response:
    """The game as the caller may see it. Without a token, that is as a spectator."""
    update = await history.game(game_id, viewer, invite, at)
    player = id_of(viewer)
    if at is None and not previews:
        etag = tags.tag_of(update, player, etag_of)
        return tagged(request, etag, lambda: update.game_json(player))
    body = update.game_json(player, previews=previews)
    return tagged(request, etag_of(body), lambda: body)


@routes.post(
    "/moves",
    "makeMove",
    Answer(MoveResult, examples.move_result),
    problems=[*_MOVING, *get_args(IllegalMoveCode)],
    example=examples.MOVE,
)
async def make_a_move(
    game_id: str,
    games: Service[GameService],
    caller: Player,
    sent: Body[MoveRequest],
    invite: Invite = None,
) -> Response:
    """An answer of 200 means that the move is committed.

    The same seat sending the same move with the same number gets 200 and the same events, however
    much later. So after a 503 or a lost connection, send it again.
    """
    update = await games.move(caller, game_id, sent.move_number, sent.move, invite)
    return answer(update.move_result(caller.id))


@routes.post(
    "/what-if",
    "whatIf",
    Answer(WhatIf, examples.move_result),
    problems=[*_MOVING, *get_args(IllegalMoveCode)],
    example={"move_number": 12, "moves": [examples.MOVE["move"]]},
)
async def try_moves(
    game_id: str,
    games: Service[GameService],
    caller: Player,
    trial: Body[WhatIfRequest],
    invite: Invite = None,
    previews: Previews = False,
) -> Response:
    """The game as if the caller had made these moves. Nothing is stored, and the clock runs on.

    `game` is null as soon as a move would end the turn, pay a bonus or end the game. That move
    is legal, and any after it are not looked at.
    """
    if (update := await games.what_if(caller, game_id, trial, invite)) is None:
        return answer(WhatIf(None, ()))
    return answer(update.move_result(caller.id, previews=previews))


@routes.get(
    "/events", "listEvents", Answer(EventPage, examples.event_page), problems=["game_not_found"]
)
async def read_events(
    game_id: str,
    request: Request,
    history: Service[History],
    viewer: Viewer,
    invite: Invite = None,
    after: After = 0,
    wait: Wait = 0,
) -> Response:
    """The game's events in order. With `wait`, this is a long poll."""
    updates, has_more = await history.events(game_id, viewer, invite, after, wait)
    return large_answer(request, Update.event_page(updates, id_of(viewer), has_more))


@routes.get("/record", "getRecord", Answer(engine.Record, examples.record), problems=_FINISHED)
async def read_the_record(
    game_id: str, request: Request, history: Service[History], viewer: Viewer, invite: Invite = None
) -> Response:
    """A finished game's deck and moves, which `boardroom replay` can check."""
    return large_answer(request, engine.dump_record(await history.record(game_id, viewer, invite)))


@routes.get("/net-worth", "getNetWorth", Answer(NetWorth, examples.net_worth), problems=_FINISHED)
async def read_net_worth(
    game_id: str, request: Request, history: Service[History], viewer: Viewer, invite: Invite = None
) -> Response:
    """Each seat's net worth, turn by turn, in a finished game."""
    return large_answer(request, await history.net_worth(game_id, viewer, invite))
