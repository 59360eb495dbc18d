"""Who is asking, and whether they have asked too often."""

import ipaddress
from typing import Annotated

from fastapi import Depends, Query, Request
from starlette.requests import HTTPConnection

from app.players.tokens import Caller
from app.server.replica import Replica
from boardroom.wire.problems import Refusal


def address_of(connection: HTTPConnection) -> str:
    """The client's address. One IPv6 customer has a whole /64, so that counts as one."""
    host = connection.client.host if connection.client else ""
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def bearer_token(connection: HTTPConnection) -> str | None:
    if (header := connection.headers.get("authorization")) is None:
        return None
    scheme, *rest = header.split() or [""]
    if scheme.lower() != "bearer" or len(rest) != 1:
        raise Refusal("unauthenticated", "send the header as `Authorization: Bearer TOKEN`")
    return rest[0]


async def identify(replica: Replica, token: str | None, address: str) -> Caller | None:
    """A request counts against its player if it has one, and otherwise against its address."""
    caller = None
    try:
        if token is not None:
            caller = await replica.tokens.caller(token)
    finally:
        if caller:
            replica.limits.player_requests.spend(caller.id)
        else:
            replica.limits.address_requests.spend(address)
    return caller


async def _replica(request: Request) -> Replica:
    replica: Replica = request.app.state.replica
    return replica


async def _viewer(request: Request) -> Caller | None:
    return await identify(await _replica(request), bearer_token(request), address_of(request))


async def _player(request: Request) -> Caller:
    if (caller := await _viewer(request)) is None:
        detail = "send `Authorization: Bearer TOKEN`; POST /v1/players gives a token"
        raise Refusal("unauthenticated", detail)
    return caller


async def _address(request: Request) -> str:
    """For routes that take no token, and so ignore one that has ended."""
    address = address_of(request)
    await identify(await _replica(request), None, address)
    return address


Server = Annotated[Replica, Depends(_replica)]
Viewer = Annotated[Caller | None, Depends(_viewer)]
Player = Annotated[Caller, Depends(_player)]
Address = Annotated[str, Depends(_address)]
Invite = Annotated[str | None, Query(description="Lets someone without a seat see a private game.")]


def id_of(viewer: Caller | None) -> str | None:
    return viewer.id if viewer else None
