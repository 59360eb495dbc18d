"""Guests, accounts, profiles and the leaderboard."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BeforeValidator

from app.db.database import Unavailable
from app.http.body import body_of
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, secret
from app.http.routing import operation
from app.players.auth import Address, Player, Server, Viewer
from boardroom.wire import players as wire
from engine.internal import tidy

router = APIRouter(prefix="/v1", tags=["players"])

Kind = Annotated[
    wire.Kind, BeforeValidator(tidy), Query(description="Humans and bots are ranked apart.")
]


@router.post(
    "/players", **operation("signUp", wire.SignedUp, status=201, body=wire.NewPlayer, token="none")
)
async def sign_up(request: Request, server: Server, address: Address) -> Response:
    """Create a guest, and get its token."""
    player = await server.accounts.sign_up(await body_of(request, wire.NewPlayer), address)
    return secret(player, 201)


@router.get(
    "/players/{player_id}",
    **operation("getPlayer", wire.Profile, token="optional", problems=["player_not_found"]),
)
async def read_a_profile(player_id: str, server: Server, _: Viewer) -> Response:
    """Anyone's name, kind, rating and record."""
    return answer(await server.profiles.profile(player_id))


@router.get("/me", **operation("getMe", wire.Me))
async def read_yourself(server: Server, caller: Player) -> Response:
    """The caller's profile and username."""
    return answer(await server.accounts.me(caller))


@router.patch(
    "/me", **operation("updateMe", wire.Me, body=wire.MeUpdate, problems=["username_taken"])
)
async def change_yourself(request: Request, server: Server, caller: Player) -> Response:
    """Change the name, username or password. A guest who sets the last two keeps their games."""
    return answer(await server.accounts.update(caller, await body_of(request, wire.MeUpdate)))


@router.delete("/me", **operation("deleteMe", None, status=204))
async def delete_yourself(server: Server, caller: Player) -> Response:
    """Resign every game, end every token, and erase your names and chat. Games stay whole."""
    await server.accounts.delete(caller)
    with suppress(Unavailable):  # The deletion is committed, and the timers see to the rest.
        await server.timekeeper.unseat(caller.id)
    return Response(status_code=204)


@router.post(
    "/tokens",
    **operation(
        "logIn",
        wire.Token,
        status=201,
        body=wire.LogIn,
        token="none",
        problems=["unauthenticated", "banned"],
    ),
)
async def log_in(request: Request, server: Server, address: Address) -> Response:
    """Get another token for an account. An unknown username is refused like a wrong password."""
    return secret(await server.accounts.log_in(await body_of(request, wire.LogIn), address), 201)


@router.delete("/tokens/current", **operation("logOut", None, status=204))
async def log_out(server: Server, caller: Player) -> Response:
    """End the token that this request carries, and close the sockets that use it."""
    await server.accounts.log_out(caller)
    return Response(status_code=204)


@router.get("/leaderboard", **operation("getLeaderboard", wire.Leaderboard, token="optional"))
async def read_the_leaderboard(
    server: Server,
    _: Viewer,
    kind: Kind = "human",
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Rated accounts, best first."""
    return answer(await server.profiles.leaderboard(kind, cursor, limit))
