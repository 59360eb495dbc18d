"""Life at one table: seats, the start, chat and a rematch."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.games.commands import play, seating
from app.http.body import body_of
from app.http.responses import answer
from app.http.routing import operation
from app.players.auth import Invite, Player, Server
from boardroom.wire.games import Game, NewBot, NewChat

router = APIRouter(prefix="/v1/games/{game_id}", tags=["table"])

_JOINING = (
    "game_not_found",
    "game_full",
    "game_not_playing",
    "account_required",
    "removed_from_game",
    "too_many_games",
)
_SEATED = ("game_not_found", "not_a_player")
_HOSTING = (*_SEATED, "not_the_host", "game_not_waiting")
_LEAVING = (*_SEATED, "game_not_playing", "game_not_waiting")

Resign = Annotated[
    bool, Query(description="If false, be refused rather than resign a game that has just started.")
]


@router.post("/join", **operation("joinGame", Game, problems=_JOINING))
async def join(game_id: str, server: Server, caller: Player, invite: Invite = None) -> Response:
    """Take the next free seat. Joining twice changes nothing."""
    update = await server.tables.join(caller, game_id, invite)
    return answer(update.game_json(caller.id))


@router.post("/leave", **operation("leaveGame", Game, problems=_LEAVING))
async def leave(
    game_id: str, server: Server, caller: Player, invite: Invite = None, resign: Resign = True
) -> Response:
    """Free a waiting seat or decline a held one. Once the game has started, this resigns."""
    decide = partial(seating.leave, player=caller.id, invite=invite, resign=resign)
    return answer((await server.pipeline.change(game_id, decide)).game_json(caller.id))


@router.post("/start", **operation("startGame", Game, problems=[*_HOSTING, "not_enough_players"]))
async def start(game_id: str, server: Server, caller: Player, invite: Invite = None) -> Response:
    """As the host, start with the two or more who are there."""
    decide = partial(seating.start_early, player=caller.id, invite=invite)
    return answer((await server.pipeline.change(game_id, decide)).game_json(caller.id))


@router.post("/cancel", **operation("cancelGame", Game, problems=_HOSTING))
async def cancel(game_id: str, server: Server, caller: Player, invite: Invite = None) -> Response:
    """As the host, abort a game that has not started."""
    decide = partial(seating.cancel, player=caller.id, invite=invite)
    return answer((await server.pipeline.change(game_id, decide)).game_json(caller.id))


@router.post(
    "/bots",
    **operation("addBot", Game, body=NewBot, problems=[*_HOSTING, "game_full", "rated_game"]),
)
async def add_a_house_bot(
    game_id: str, request: Request, server: Server, caller: Player, invite: Invite = None
) -> Response:
    """As the host, give the next free seat to a house bot."""
    bot = await body_of(request, NewBot)
    decide = partial(seating.add_bot, player=caller.id, name=bot.name, invite=invite)
    return answer((await server.pipeline.change(game_id, decide)).game_json(caller.id))


@router.delete(
    "/players/{player_id}",
    **operation("removePlayer", Game, problems=[*_HOSTING, "player_not_found"]),
)
async def remove_a_player(
    game_id: str, player_id: str, server: Server, caller: Player, invite: Invite = None
) -> Response:
    """As the host, remove a house bot or a player before the start. A player cannot come back."""
    decide = partial(seating.remove, player=caller.id, target=player_id, invite=invite)
    return answer((await server.pipeline.change(game_id, decide)).game_json(caller.id))


@router.post("/chat", **operation("chat", "Chat", status=201, body=NewChat, problems=_SEATED))
async def chat(
    game_id: str, request: Request, server: Server, caller: Player, invite: Invite = None
) -> Response:
    """Say something to the game's players, before, during or after it."""
    line = await body_of(request, NewChat)
    server.limits.player_chat.spend(caller.id)
    decide = partial(play.say, player=caller.id, text=line.text, invite=invite)
    return answer((await server.pipeline.change(game_id, decide)).events_json(caller.id), 201)


@router.post(
    "/rematch", **operation("rematch", Game, problems=[*_SEATED, *_JOINING, "game_not_finished"])
)
async def rematch(game_id: str, server: Server, caller: Player, invite: Invite = None) -> Response:
    """Take your seat in this game's rematch. The first to ask creates it, and is its host.

    It has the same settings, seats and house bots, and a new deck.
    """
    return answer((await server.tables.rematch(caller, game_id, invite)).game_json(caller.id))
