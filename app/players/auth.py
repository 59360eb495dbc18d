"""Who is asking, and whether they have asked too often.

A route says whom it serves by the type of a parameter:

| type | lets in |
|---|---|
| `Address` | anyone, whatever token they send |
| `Viewer` | a player; and, as a spectator, a key or someone without a token if the site allows |
| `Player` | a player |
| `Owner` | a player with a full token |
| `Staff` | a service key, or a moderator with a full token |
| `Operator` | a service key |
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.requests import HTTPConnection

from app.http.client_address import address_of
from app.http.routing import service_of
from app.players.keys import PREFIX, ServiceKey, ServiceKeys
from app.players.site_policy import SitePolicy
from app.players.store.acts import Act
from app.players.tokens import Caller, Tokens
from app.runtime.limits import Limits
from boardroom.wire.moderation import Role
from boardroom.wire.problems import Refusal


@dataclass(frozen=True, slots=True)
class Admin:
    """Whoever is using an operator's powers."""

    role: Role
    id: str | None = None
    """A key's name, or a moderator's id."""

    @property
    def moderator(self) -> str | None:
        """Their id as a player, if they are one. A moderator has fewer powers."""
        return self.id if self.role == "moderator" else None

    def act(self, act: str, target: str) -> Act:
        return Act(self.role, self.id, act, target)


COMMAND = Admin("command")


class Auth:
    def __init__(
        self,
        tokens: Tokens,
        keys: ServiceKeys,
        policy: SitePolicy,
        limits: Limits,
        on_request: Callable[[str], None],
    ) -> None:
        """`on_request` is called with the id of each request's player."""
        self._tokens, self._keys, self.policy, self._limits = tokens, keys, policy, limits
        self._key_requests = limits.rate("requests with this key", 5000, 30_000)
        self._on_request = on_request

    async def holder(self, token: str | None, address: str) -> Caller | ServiceKey | None:
        """Whoever is behind a token or a key. The request is counted, even if that is refused."""
        holder: Caller | ServiceKey | None = None
        try:
            if token is not None:
                find = self._keys.check if token.startswith(PREFIX) else self._tokens.caller
                holder = await find(token)
        finally:
            self.count_request(holder, address)
        if isinstance(holder, Caller):
            self._on_request(holder.id)
        return holder

    async def identify(self, token: str | None, address: str) -> Caller | None:
        """The same, where a key will not do."""
        if isinstance(holder := await self.holder(token, address), ServiceKey):
            detail = "a service key is not a player; POST /v1/admin/identities gives a token"
            raise Refusal("unauthenticated", detail)
        return holder

    async def at_the_admin_routes(self, token: str | None, address: str) -> Caller | ServiceKey:
        """A player is read afresh, so that promoting or demoting them takes effect at once."""
        if (holder := await self.holder(token, address)) is None:
            detail = "send `Authorization: Bearer KEY`; `boardroom keys create` makes a key"
            raise Refusal("unauthenticated", detail)
        if isinstance(holder, ServiceKey):
            return holder
        if holder.scope != "full":
            detail = "no play token opens /v1/admin; that takes a key, or a moderator's full token"
            raise Refusal("scope_too_narrow", detail)
        return await self._tokens.read(holder.token_hash)

    def count_request(self, holder: Caller | ServiceKey | None, address: str) -> None:
        if holder is None:
            self._limits.address_requests.spend(address)
        elif isinstance(holder, ServiceKey):
            self._key_requests.spend(holder.name)
        else:
            self._limits.player_requests.spend(holder.id)


def bearer_token(connection: HTTPConnection) -> str | None:
    if (header := connection.headers.get("authorization")) is None:
        return None
    scheme, *rest = header.split() or [""]
    if scheme.lower() != "bearer" or len(rest) != 1:
        raise Refusal("unauthenticated", "send the header as `Authorization: Bearer TOKEN`")
    return rest[0]


async def token_ignored(request: Request) -> str:
    """For routes such as logging in, which must work for someone whose token has ended."""
    address = address_of(request)
    service_of(request, Auth).count_request(None, address)
    return address


async def token_optional(request: Request) -> Caller | None:
    auth = service_of(request, Auth)
    if (holder := await auth.holder(bearer_token(request), address_of(request))) is None:
        auth.policy.check_anonymous_read()
    return holder if isinstance(holder, Caller) else None


async def token_required(request: Request) -> Caller:
    auth = service_of(request, Auth)
    if (caller := await auth.identify(bearer_token(request), address_of(request))) is None:
        raise auth.policy.token_needed("send `Authorization: Bearer TOKEN`")
    return caller


async def full_token_required(request: Request) -> Caller:
    caller = await token_required(request)
    caller.check_full("do this")
    return caller


async def staff_required(request: Request) -> Admin:
    holder = await _at_the_admin_routes(request)
    if isinstance(holder, ServiceKey):
        return Admin("key", holder.name)
    if not holder.moderator:
        raise Refusal("forbidden", "this is for a moderator, or the operator's service key")
    return Admin("moderator", holder.id)


async def key_required(request: Request) -> Admin:
    if not isinstance(holder := await _at_the_admin_routes(request), ServiceKey):
        raise Refusal("forbidden", "this is for the operator's service key alone")
    return Admin("key", holder.name)


async def _at_the_admin_routes(request: Request) -> Caller | ServiceKey:
    auth = service_of(request, Auth)
    return await auth.at_the_admin_routes(bearer_token(request), address_of(request))


Address = Annotated[str, Depends(token_ignored)]
Viewer = Annotated[Caller | None, Depends(token_optional)]
Player = Annotated[Caller, Depends(token_required)]
Owner = Annotated[Caller, Depends(full_token_required)]
Staff = Annotated[Admin, Depends(staff_required)]
Operator = Annotated[Admin, Depends(key_required)]
