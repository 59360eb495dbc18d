"""Guests, accounts, profiles and the leaderboard."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from app.http.body import Body
from app.http.compression import large_answer
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, secret
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.players import examples
from app.players.accounts import Accounts
from app.players.auth import Address, Player, Viewer
from app.players.profiles import Profiles
from boardroom.wire import players as wire
from engine.internal import tidy

routes = Routes("players", "Guests, accounts and ratings.", "/v1")

Kind = Annotated[
    wire.Kind, BeforeValidator(tidy), Query(description="Humans and bots are ranked apart.")
]

_ME = Answer(wire.Me, examples.me)


@routes.post(
    "/players",
    "signUp",
    Answer(wire.SignedUp, examples.signed_up, status=201),
    example={"name": "ada"},
)
async def sign_up(
    accounts: Service[Accounts], address: Address, guest: Body[wire.NewPlayer]
) -> Response:
    """Create a guest, and get its token."""
    return secret(await accounts.sign_up(guest, address), 201)


@routes.get(
    "/players/{player_id}",
    "getPlayer",
    Answer(wire.Profile, examples.profile),
    problems=["player_not_found"],
)
async def read_a_profile(player_id: str, profiles: Service[Profiles], _: Viewer) -> Response:
    """Anyone's name, kind, rating and record."""
    return answer(await profiles.profile(player_id))


@routes.get("/me", "getMe", _ME)
async def read_yourself(accounts: Service[Accounts], caller: Player) -> Response:
    """The caller's profile and username."""
    return answer(await accounts.me(caller))


@routes.patch("/me", "updateMe", _ME, problems=["username_taken"], example=examples.LOG_IN)
async def change_yourself(
    accounts: Service[Accounts], caller: Player, changes: Body[wire.MeUpdate]
) -> Response:
    """Change the name, username or password. A guest who sets the last two keeps their games."""
    return answer(await accounts.update(caller, changes))


@routes.delete("/me", "deleteMe", NO_CONTENT)
async def delete_yourself(accounts: Service[Accounts], caller: Player) -> Response:
    """Resign every game, end every token, and erase your names and chat. Games stay whole."""
    await accounts.delete(caller)
    return Response(status_code=204)


@routes.post(
    "/tokens",
    "logIn",
    Answer(wire.Token, examples.token, status=201),
    problems=["unauthenticated", "banned"],
    example=examples.LOG_IN,
)
async def log_in(
    accounts: Service[Accounts], address: Address, account: Body[wire.LogIn]
) -> Response:
    """Get another token for an account. An unknown username is refused like a wrong password."""
    return secret(await accounts.log_in(account, address), 201)


@routes.delete("/tokens/current", "logOut", NO_CONTENT)
async def log_out(accounts: Service[Accounts], caller: Player) -> Response:
    """End the token that this request carries, and close the sockets that use it."""
    await accounts.log_out(caller)
    return Response(status_code=204)


@routes.get("/leaderboard", "getLeaderboard", Answer(wire.Leaderboard, examples.leaderboard))
async def read_the_leaderboard(
    request: Request,
    profiles: Service[Profiles],
    _: Viewer,
    kind: Kind = "human",
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Rated accounts, best first."""
    return large_answer(request, await profiles.leaderboard(kind, cursor, limit))
