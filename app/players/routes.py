"""Guests, accounts, profiles and the leaderboard."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from app.http.body import Body
from app.http.client_address import address_of
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, large_answer, secret
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.players import examples
from app.players.accounts import Accounts
from app.players.auth import Address, Owner, Player, Viewer
from app.players.blocks import Blocking
from app.players.profiles import Profiles
from app.players.site_policy import SitePolicy
from boardroom.wire import players as wire
from engine.internal import tidy

routes = Routes("players", "Guests, accounts and ratings.", "/v1")

Kind = Annotated[
    wire.Kind, BeforeValidator(tidy), Query(description="Humans and bots are ranked apart.")
]

_ME = Answer(wire.Me, examples.me)


@routes.get("/site", "getSite", Answer(wire.Site, examples.site))
async def read_the_ways_in(policy: Service[SitePolicy], _: Address) -> Response:
    """Whether sign-up is open, reading needs a token and mail can be sent, and the version."""
    return answer(policy.site)


@routes.post(
    "/players",
    "signUp",
    Answer(wire.SignedUp, examples.signed_up, status=201),
    problems=["sign_up_closed"],
    example={"name": "ada"},
)
async def sign_up(
    request: Request, accounts: Service[Accounts], address: Address, guest: Body[wire.NewPlayer]
) -> Response:
    """Create a guest, and get its token."""
    return secret(await accounts.sign_up(guest, address, request.headers.get("user-agent")), 201)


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


@routes.patch(
    "/me",
    "updateMe",
    _ME,
    problems=[
        "username_taken",
        "scope_too_narrow",
        "wrong_password",
        "muted",
        "account_required",
        "no_mail",
    ],
    example=examples.LOG_IN,
)
async def change_yourself(
    request: Request, accounts: Service[Accounts], caller: Player, changes: Body[wire.MeUpdate]
) -> Response:
    """Change the name, username, password or address. A guest who sets a username and a password
    keeps their games.

    After that, changing either, or the address, needs `current_password`. A wrong one counts as a
    failed log-in.
    """
    return answer(await accounts.update(caller, changes, address_of(request)))


@routes.delete("/me", "deleteMe", NO_CONTENT)
async def delete_yourself(accounts: Service[Accounts], caller: Owner) -> Response:
    """Resign every game, end every token, and erase your names, address and chat."""
    await accounts.delete_own(caller)
    return Response(status_code=204)


@routes.get("/me/blocks", "listBlocks", Answer(wire.Blocks, examples.blocks))
async def list_your_blocks(blocking: Service[Blocking], caller: Player) -> Response:
    """The players whom the caller has blocked."""
    return answer(wire.Blocks(await blocking.blocked_by(caller.id)))


@routes.put(
    "/me/blocks/{player_id}",
    "blockPlayer",
    NO_CONTENT,
    problems=["player_not_found", "too_many_blocks", "invalid_request"],
)
async def block_a_player(player_id: str, blocking: Service[Blocking], caller: Player) -> Response:
    """They can no longer invite the caller, join a table that the caller hosts or be matched with
    them, and the caller is not given the text of their chat.

    Their invitations that wait for the caller are declined.
    """
    await blocking.block(caller, player_id)
    return Response(status_code=204)


@routes.delete("/me/blocks/{player_id}", "unblockPlayer", NO_CONTENT)
async def unblock_a_player(player_id: str, blocking: Service[Blocking], caller: Player) -> Response:
    """Lift a block, if there is one."""
    await blocking.unblock(caller, player_id)
    return Response(status_code=204)


@routes.post(
    "/tokens",
    "logIn",
    Answer(wire.Token, examples.token, status=201),
    problems=["unauthenticated", "banned"],
    example=examples.LOG_IN,
)
async def log_in(
    request: Request, accounts: Service[Accounts], address: Address, account: Body[wire.LogIn]
) -> Response:
    """Get another token for an account. An unknown username is refused like a wrong password."""
    return secret(await accounts.log_in(account, address, request.headers.get("user-agent")), 201)


@routes.get("/tokens", "listTokens", Answer(wire.TokenList, examples.token_list))
async def list_your_tokens(accounts: Service[Accounts], caller: Player) -> Response:
    """The caller's tokens, without their text."""
    return answer(await accounts.tokens(caller))


@routes.patch(
    "/tokens/current",
    "narrowToken",
    NO_CONTENT,
    problems=["account_required"],
    example={"scope": "play"},
)
async def narrow_this_token(
    accounts: Service[Accounts], caller: Player, _: Body[wire.TokenUpdate]
) -> Response:
    """Make the token that this request carries a `play` token, for good. Its sockets stay open."""
    await accounts.narrow_token(caller)
    return Response(status_code=204)


@routes.delete("/tokens/current", "logOut", NO_CONTENT)
async def log_out(accounts: Service[Accounts], caller: Player) -> Response:
    """End the token that this request carries, and close the sockets that use it."""
    await accounts.end_tokens(caller.id, "logged_out", caller.token_hash)
    return Response(status_code=204)


@routes.delete(
    "/tokens/{token_id}", "endToken", NO_CONTENT, problems=["token_not_found", "scope_too_narrow"]
)
async def end_a_token(token_id: str, accounts: Service[Accounts], caller: Player) -> Response:
    """End one of the caller's tokens, and close its sockets. A `play` token can end only itself."""
    await accounts.end_token(caller, token_id)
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
