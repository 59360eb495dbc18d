"""Who is asking, and whether they have asked too often.

A route says whom it serves by the type of a parameter: `Player`, `Viewer` or `Address`.
"""

from typing import Annotated

from fastapi import Depends, Request
from starlette.requests import HTTPConnection

from app.http.client_address import address_of
from app.http.routing import service_of
from app.players.tokens import Caller, Tokens
from app.runtime.limits import Limits
from boardroom.wire.problems import Refusal


class Auth:
    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        self._tokens, self._limits = tokens, limits

    async def identify(self, token: str | None, address: str) -> Caller | None:
        """The caller behind a token. The request is counted, even if the token is refused."""
        caller = None
        try:
            if token is not None:
                caller = await self._tokens.caller(token)
        finally:
            self.count_request(caller, address)
        return caller

    def count_request(self, caller: Caller | None, address: str) -> None:
        if caller:
            self._limits.player_requests.spend(caller.id)
        else:
            self._limits.address_requests.spend(address)


def bearer_token(connection: HTTPConnection) -> str | None:
    if (header := connection.headers.get("authorization")) is None:
        return None
    scheme, *rest = header.split() or [""]
    if scheme.lower() != "bearer" or len(rest) != 1:
        raise Refusal("unauthenticated", "send the header as `Authorization: Bearer TOKEN`")
    return rest[0]


async def token_optional(request: Request) -> Caller | None:
    return await service_of(request, Auth).identify(bearer_token(request), address_of(request))


async def token_required(request: Request) -> Caller:
    if (caller := await token_optional(request)) is None:
        detail = "send `Authorization: Bearer TOKEN`; POST /v1/players gives a token"
        raise Refusal("unauthenticated", detail)
    return caller


async def token_ignored(request: Request) -> str:
    """For routes such as logging in, which must work for someone whose token has ended."""
    address = address_of(request)
    service_of(request, Auth).count_request(None, address)
    return address


Player = Annotated[Caller, Depends(token_required)]
Viewer = Annotated[Caller | None, Depends(token_optional)]
Address = Annotated[str, Depends(token_ignored)]
