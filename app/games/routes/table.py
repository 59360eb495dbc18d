"""Life at one table: seats, the start, chat and a rematch."""

from fastapi import Response

from app.games import examples
from app.games.routes.parameters import GAME, INVITING, SEATED, Invite
from app.games.service import GameService
from app.http.body import Body, OptionalBody
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service
from app.players.auth import Player
from app.players.examples import ADA, BOT
from boardroom.wire.game_requests import (
    JoinRequest,
    LeaveRequest,
    NewBot,
    NewChat,
    NewInvitation,
    SeatOrder,
)
from boardroom.wire.table_events import AnyChat

routes = Routes("table", "Seats, chat and rematches.", "/v1/games/{game_id}")

_JOINING = (
    "game_not_found",
    "game_full",
    "game_not_playing",
    "account_required",
    "removed_from_game",
    "too_many_games",
    "not_a_player",
    "blocked",
    "wrong_kind",
    "must_wait",
)
_HOSTING = (*SEATED, "not_the_host", "game_not_waiting")

Games = Service[GameService]


@routes.post("/join", "joinGame", GAME, problems=_JOINING, example={"min_seats": 2})
async def join(
    game_id: str,
    games: Games,
    caller: Player,
    body: OptionalBody[JoinRequest],
    invite: Invite = None,
) -> Response:
    """Accept a held seat, or take the next free one. Joining twice changes nothing."""
    return answer((await games.join(caller, game_id, invite, body.min_seats)).game_json(caller.id))


@routes.post(
    "/leave", "leaveGame", GAME, problems=[*SEATED, "game_not_waiting"], example={"reason": "busy"}
)
async def leave(
    game_id: str,
    games: Games,
    caller: Player,
    body: OptionalBody[LeaveRequest],
    invite: Invite = None,
) -> Response:
    """Free a waiting seat, or decline a held one. If the game has started, you keep your seat."""
    return answer((await games.leave(caller, game_id, invite, body.reason)).game_json(caller.id))


@routes.post("/resign", "resignGame", GAME, problems=[*SEATED, "game_not_playing"])
async def resign(game_id: str, games: Games, caller: Player, invite: Invite = None) -> Response:
    """Give up a game in play, for good. Resigning twice changes nothing."""
    return answer((await games.resign(caller, game_id, invite)).game_json(caller.id))


@routes.post("/start", "startGame", GAME, problems=[*_HOSTING, "not_enough_players"])
async def start(game_id: str, games: Games, caller: Player, invite: Invite = None) -> Response:
    """As the host, start with the two or more who are there. Any teams must be of one size."""
    return answer((await games.start(caller, game_id, invite)).game_json(caller.id))


@routes.put(
    "/seats",
    "arrangeSeats",
    GAME,
    problems=[*_HOSTING, "rated_game"],
    example={"players": [ADA.id, None, BOT.id]},
)
async def arrange_the_seats(
    game_id: str, games: Games, caller: Player, order: Body[SeatOrder], invite: Invite = None
) -> Response:
    """As the host, put the seats of a waiting table in a new order, and so choose any teams."""
    update = await games.arrange(caller, game_id, order.players, invite)
    return answer(update.game_json(caller.id))


@routes.post("/cancel", "cancelGame", GAME, problems=_HOSTING)
async def cancel(game_id: str, games: Games, caller: Player, invite: Invite = None) -> Response:
    """As the host, abort a game that has not started."""
    return answer((await games.cancel(caller, game_id, invite)).game_json(caller.id))


@routes.post(
    "/bots",
    "addBot",
    GAME,
    problems=[*_HOSTING, "game_full", "rated_game"],
    example={"name": "steady"},
)
async def add_a_house_bot(
    game_id: str, games: Games, caller: Player, bot: Body[NewBot], invite: Invite = None
) -> Response:
    """As the host, give a declined seat, or else the next free one, to a house bot."""
    return answer((await games.add_bot(caller, game_id, bot.name, invite)).game_json(caller.id))


@routes.post(
    "/invitations",
    "invitePlayer",
    GAME,
    problems=[*_HOSTING, *INVITING, "game_full"],
    example={"player": BOT.id},
)
async def invite_a_player(
    game_id: str, games: Games, caller: Player, wanted: Body[NewInvitation], invite: Invite = None
) -> Response:
    """As the host, hold a declined or free seat for a player. Inviting twice changes nothing."""
    return answer((await games.invite(caller, game_id, wanted.player, invite)).game_json(caller.id))


@routes.post(
    "/fill",
    "fillWithBots",
    GAME,
    problems=[*SEATED, "not_matchmade", "rated_game", "game_not_waiting"],
)
async def ask_for_house_bots(
    game_id: str, games: Games, caller: Player, invite: Invite = None
) -> Response:
    """At an unrated matchmade table, have house bots take the free seats.

    They come at the Game's `fill_at`, or once all have asked. That is 30 seconds after the first
    request, or a day at a daily table.
    """
    return answer((await games.fill(caller, game_id, invite)).game_json(caller.id))


@routes.delete(
    "/players/{player_id}",
    "removePlayer",
    GAME,
    problems=[*_HOSTING, "player_not_found", "too_many_removals"],
)
async def remove_a_player(
    game_id: str, player_id: str, games: Games, caller: Player, invite: Invite = None
) -> Response:
    """As the host, remove a house bot or a player before the start, or withdraw an invitation.

    A player cannot come back unless invited. A seat that they were invited to stays closed, as one
    of `declined_seats`. Removing such a seat's player opens it to anyone.
    """
    return answer((await games.remove(caller, game_id, player_id, invite)).game_json(caller.id))


@routes.post(
    "/chat",
    "chat",
    Answer(AnyChat, examples.chat, status=201),
    problems=[*SEATED, "muted"],
    example={"text": "Good luck!"},
)
async def chat(
    game_id: str, games: Games, caller: Player, line: Body[NewChat], invite: Invite = None
) -> Response:
    """As a player or the organiser, say something to the table, before, during or after a game."""
    update = await games.chat(caller, game_id, line.text, invite)
    return answer(update.only_event(caller.id), 201)


@routes.post(
    "/rematch",
    "rematch",
    GAME,
    problems=[*SEATED, *_JOINING, *INVITING, "game_not_finished", "rematch_declined"],
)
async def rematch(game_id: str, games: Games, caller: Player, invite: Invite = None) -> Response:
    """Take your seat in this game's rematch. The first to ask creates it, and is its host.

    It has the same settings, seats and house bots, and a new deck. Whoever has declined it is not
    asked again, and one player may withdraw and renew an offer only once.
    """
    return answer((await games.rematch(caller, game_id, invite)).game_json(caller.id))
