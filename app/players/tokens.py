"""Bearer tokens, which are stored only as hashes."""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256

from cachetools import LRUCache

from app.players.cache_validity import CacheValidity
from app.players.profiles import has_account
from app.players.sanctions import check_not_banned
from app.players.store import PlayerStore
from app.players.store.tokens import MAX_TOKENS, Cause
from app.players.visits import Visits
from app.runtime import clock
from boardroom.wire.players import Player, Scope
from boardroom.wire.problems import Refusal

TRUST_SECONDS = 4.5
"""How long a token is taken as valid without asking the database, if no notice says otherwise."""

_WHY_ENDED: dict[Cause | None, str] = {
    None: "this token is unknown or has ended; sign in again for a new one",
    "logged_out": "this token was logged out; sign in again for a new one",
    "ended_elsewhere": "this token was ended from another of your sessions; sign in again",
    "password_changed": "this token ended when the password was changed; sign in again",
    "operator": "the site's operator has ended this token; sign in again",
    "replaced": f"this token ended because an account keeps only its newest {MAX_TOKENS}",
    "deleted": "this token's player has been deleted",
}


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


def token_ended(why: Cause | None = None) -> Refusal:
    return Refusal("unauthenticated", _WHY_ENDED[why], reason=why)


class Tokens:
    """Finds the caller behind a token, and trusts the answer for a moment."""

    def __init__(
        self, store: PlayerStore, validity: CacheValidity, visits: Visits, contact: str | None
    ) -> None:
        self._contact = contact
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
        """The caller as they are now. Refuses one who is banned, or whose token has ended."""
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
            self._note_visit(caller)
        return [caller for caller in callers if caller.token_hash not in live]

    async def _by_hash(self, token_hash: str) -> Caller:
        if (caller := self._callers.get(token_hash)) and self.trusts(caller):
            return caller
        return await self.read(token_hash)

    async def read(self, token_hash: str) -> Caller:
        """From the database, whatever is cached."""
        asked_at = time.monotonic()
        row = await self._store.by_token(token_hash)
        self._callers.pop(token_hash, None)
        if row and row.banned_until and row.banned_until <= clock.now():
            await self.lift_ended_bans()
            row = await self._store.by_token(token_hash)
        if row is None:
            raise token_ended(await self._store.why_ended(token_hash))
        check_not_banned(row, self._contact)
        player = Player(row.id, row.name, row.kind)
        caller = Caller(player, has_account(row), token_hash, asked_at, row.scope, row.moderator)
        self._callers[token_hash] = caller
        self._note_visit(caller)
        return caller

    async def lift_ended_bans(self) -> None:
        for player in await self._store.lift_ended_bans():
            self._validity.player_changed(player)

    def _note_visit(self, caller: Caller) -> None:
        self._visits.note(caller.token_hash, None if caller.has_account else caller.id)
