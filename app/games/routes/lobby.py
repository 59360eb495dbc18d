"""Finding a game: creating, listing and matchmaking."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BeforeValidator

from app.games.store.queries import Search
from app.http.body import body_of
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, created
from app.http.routing import operation
from app.players.auth import Player, Server, Viewer, id_of
from app.players.profiles import PLAYER_ID
from boardroom.wire.games import Game, GamePage, MatchRequest, NewGame, Status
from boardroom.wire.problems import Refusal
from engine.internal import RulesetId, tidy

router = APIRouter(prefix="/v1", tags=["lobby"])

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=200,
        description="Any text. A player who repeats it, with the same body, gets the same game.",
    ),
]


@router.post(
    "/games",
    **operation(
        "createGame",
        Game,
        status=201,
        body=NewGame,
        problems=["account_required", "too_many_games", "idempotency_key_reused"],
        headers=["Location"],
    ),
)
async def create_a_game(
    request: Request, server: Server, caller: Player, key: Key = None
) -> Response:
    """The caller takes seat 0, house bots the next seats, and joiners the rest in order."""
    update = await server.tables.create(caller, await body_of(request, NewGame), key or None)
    return created(update.game_json(caller.id), f"/v1/games/{update.game.id}")


@router.get("/games", **operation("listGames", GamePage, token="optional"))
async def list_games(
    server: Server,
    viewer: Viewer,
    status: Annotated[Status | None, BeforeValidator(tidy), Query()] = None,
    ruleset: Annotated[RulesetId | None, Query()] = None,
    player: Annotated[str | None, Query(description="A player's id, or `me`.")] = None,
    my_turn: Annotated[
        bool, Query(description="Only games in which the caller must move.")
    ] = False,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Public games, newest first. By `player`, also private ones in which the caller sits."""
    player = tidy(player)
    if my_turn or player == "me":
        if viewer is None:
            raise Refusal("unauthenticated", "listing your own games needs your token")
        if player not in (None, "me", viewer.id):
            raise Refusal.invalid("player", "must be yourself, or left out, with my_turn")
        player = viewer.id
    if player is not None and not PLAYER_ID.fullmatch(player):
        return answer(GamePage((), None))
    search = Search(limit, status, ruleset, player, my_turn, cursor, id_of(viewer))
    return answer(await server.lobby.page(search))


@router.post(
    "/matchmaking", **operation("findMatch", Game, body=MatchRequest, problems=["too_many_games"])
)
async def find_a_match(request: Request, server: Server, caller: Player) -> Response:
    """Take a seat at the waiting table of this kind, or at a new one. These tables have a clock.

    Asking again while the table waits gives the same seat.
    """
    update = await server.tables.match(caller, await body_of(request, MatchRequest))
    return answer(update.game_json(caller.id))
