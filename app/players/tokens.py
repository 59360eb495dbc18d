"""Bearer tokens, which are stored only as hashes."""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256

from cachetools import LRUCache

from app.players.cache_validity import CacheValidity
from app.players.profiles import has_account
from app.players.store import PlayerStore
from app.players.visits import Visits
from boardroom.wire.players import Player, Scope
from boardroom.wire.problems import Refusal

TRUST_SECONDS = 4.5
"""How long a token is taken as valid without asking the database, if no notice says otherwise."""


@dataclass(slots=True, eq=False)
class Caller:
    """Whoever sent a valid token."""

    player: Player
    has_account: bool
    token_hash: str = field(repr=False)
    checked_at: float
    scope: Scope = "full"
    moderator: bool = False

    @property
    def id(self) -> str:
        return self.player.id

    def check_full(self, to: str) -> None:
        if self.scope != "full":
            detail = (
                f"a play token cannot {to}; log in with your password for a full token or,"
                " if you have none, ask the site through which you signed in"
            )
            raise Refusal("scope_too_narrow", detail)


def id_of(viewer: Caller | None) -> str | None:
    return viewer.id if viewer else None


def new_token() -> tuple[str, str]:
    """A token and its hash."""
    token = "br_" + secrets.token_urlsafe(32)
    return token, hashed(token)


def hashed(token: str) -> str:
    """A token has 256 random bits, so a fast hash with no salt is enough."""
    return sha256(token.encode()).hexdigest()


def token_id(token_hash: str) -> str:
    """What a token is listed as. It gives away neither the token nor its stored hash."""
    return hashed(token_hash)[:16]


def token_ended() -> Refusal:
    detail = "this token is unknown or has ended; sign in again for a new one"
    return Refusal("unauthenticated", detail)


class Tokens:
    """Finds the caller behind a token, and trusts the answer for a moment."""

    def __init__(self, store: PlayerStore, validity: CacheValidity, visits: Visits) -> None:
        self._store, self._validity, self._visits = store, validity, visits
        self._callers = LRUCache[str, Caller](20_000)

    async def caller(self, token: str) -> Caller:
        return await self._by_hash(hashed(token))

    def seen_before(self, token: str) -> str | None:
        """The id of the player whose token this was, at no cost. It may have ended since."""
        return id_of(self._callers.get(hashed(token)))

    def trusts(self, caller: Caller) -> bool:
        return self._validity.holds((caller.id,), caller.checked_at, TRUST_SECONDS)

    async def confirm(self, caller: Caller) -> Caller:
        """The caller as they are now. Refuses one whose token has ended."""
        return caller if self.trusts(caller) else await self._by_hash(caller.token_hash)

    async def find_ended(self, callers: Collection[Caller]) -> list[Caller]:
        """Check many tokens at once. Returns the callers whose tokens have ended."""
        asked_at = time.monotonic()
        live = await self._store.live_tokens([caller.token_hash for caller in callers])
        for caller in callers:
            # One whose player has changed is not renewed, so that their new name gets read.
            as_before = live.get(caller.token_hash) == (caller.scope, caller.player.name)
            if as_before and self._validity.holds((caller.id,), caller.checked_at):
                caller.checked_at = asked_at
            if not caller.has_account:
                self._visits.note(caller.id)
        return [caller for caller in callers if caller.token_hash not in live]

    async def _by_hash(self, token_hash: str) -> Caller:
        if (caller := self._callers.get(token_hash)) and self.trusts(caller):
            return caller
        return await self.read(token_hash)

    async def read(self, token_hash: str) -> Caller:
        """From the database, whatever is cached."""
        asked_at = time.monotonic()
        if (row := await self._store.by_token(token_hash)) is None or row.standing != "active":
            raise token_ended()
        player, is_account = Player(row.id, row.name, row.kind), has_account(row)
        if not is_account:
            self._visits.note(player.id)
        caller = Caller(player, is_account, token_hash, asked_at, row.scope, row.moderator)
        self._callers[token_hash] = caller
        return caller
