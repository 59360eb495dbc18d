"""Finding a game: creating, listing and matchmaking."""

from dataclasses import replace
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from app.games import examples
from app.games.lobby import Lobby
from app.games.matchmaking import Matchmaking
from app.games.routes.parameters import GAME, INVITING, IdempotencyKey
from app.games.service import GameService
from app.games.store.queries import Search
from app.http.body import Body
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, created, large_answer
from app.http.routing import Answer, Routes, Service
from app.players.auth import Player, Viewer
from app.players.profiles import PLAYER_ID
from app.players.tokens import id_of
from boardroom.wire.game_requests import MatchRequest, NewGame
from boardroom.wire.games import GamePage, Status
from boardroom.wire.problems import Refusal
from engine.internal import RulesetId, tidy

routes = Routes("lobby", "Creating and finding games.", "/v1")


@routes.post(
    "/games",
    "createGame",
    replace(GAME, status=201, headers=("Location",)),
    problems=[*INVITING, "too_many_games", "must_wait", "muted", "idempotency_key_reused"],
    example={"seats": 3, "ruleset": "classic", "bots": ["steady", "random"]},
)
async def create_a_game(
    request: Request,
    games: Service[GameService],
    caller: Player,
    wanted: Body[NewGame],
    key: IdempotencyKey = None,
) -> Response:
    """The caller takes seat 0. House bots, those invited, and joiners take the rest in order."""
    update = await games.create(caller, wanted, key or None)
    return created(request, update.game_json(caller.id), f"/v1/games/{update.game.id}")


@routes.get("/games", "listGames", Answer(GamePage, examples.game_page))
async def list_games(
    request: Request,
    lobby: Service[Lobby],
    viewer: Viewer,
    status: Annotated[Status | None, BeforeValidator(tidy), Query()] = None,
    ruleset: Annotated[RulesetId | None, Query()] = None,
    player: Annotated[str | None, Query(description="A player's id, or `me`.")] = None,
    my_turn: Annotated[
        bool, Query(description="Only games in which the caller must move.")
    ] = False,
    invited: Annotated[
        bool, Query(description="Only games that hold a seat for the caller, private ones too.")
    ] = False,
    tournament: Annotated[str | None, Query(description="Only this tournament's games.")] = None,
    invite: Annotated[str | None, Query(description="That tournament's, if it is private.")] = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Public games, newest first. By `player`, also private ones in which the caller sits."""
    player = tidy(player)
    if viewer is None and (my_turn or invited or player == "me"):
        raise Refusal("unauthenticated", "listing your own games needs your token")
    if invited and (my_turn or player):
        raise Refusal.invalid("invited", "cannot go with player or my_turn")
    if viewer and (my_turn or player == "me"):
        if player not in (None, "me", viewer.id):
            raise Refusal.invalid("player", "must be yourself, or left out, with my_turn")
        player = viewer.id
    if player is not None and not PLAYER_ID.fullmatch(player):
        return answer(GamePage((), None))
    search = Search(limit, status, ruleset, player, my_turn, cursor, id_of(viewer), invited=invited)
    search = replace(search, tournament=tidy(tournament))
    return large_answer(request, await lobby.page(search, invite))


@routes.post(
    "/matchmaking",
    "findMatch",
    GAME,
    problems=["account_required", "too_many_games", "must_wait", "idempotency_key_reused"],
    example={"seats": 4},
)
async def find_a_match(
    matchmaking: Service[Matchmaking],
    caller: Player,
    wanted: Body[MatchRequest],
    key: IdempotencyKey = None,
) -> Response:
    """Take a seat at a waiting table that suits, or at a new one. These tables have a clock.

    Asking again while the table waits gives the same seat. With an `Idempotency-Key`, it gives
    the same table for a day, even once that has started.
    """
    return answer((await matchmaking.match(caller, wanted, key or None)).game_json(caller.id))
