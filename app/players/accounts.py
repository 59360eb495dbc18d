"""Signing up, logging in and out, and changing or ending an account."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from app.db.database import Row, Unavailable
from app.db.notices import Notices
from app.players.passwords import Passwords
from app.players.profiles import DELETED_NAME, PLAYER_ID, profile_fields
from app.players.store import PLAYER_CHANGED, PlayerStore, UsernameTaken
from app.players.tokens import Caller, new_token, token_ended
from app.runtime import admission
from app.runtime.limits import Limits
from boardroom.wire.players import LogIn, Me, MeUpdate, NewPlayer, SignedUp, Token
from boardroom.wire.problems import Refusal
from boardroom.wire.text import MAX_PASSWORD, skeleton


class Accounts:
    def __init__(
        self,
        store: PlayerStore,
        passwords: Passwords,
        limits: Limits,
        notices: Notices,
        unseat: Callable[[str], Awaitable[None]],
    ) -> None:
        """`unseat` gives up the seats of a player who has been deleted or banned."""
        self._store, self._limits, self._notices, self._unseat = store, limits, notices, unseat
        self._passwords = passwords
        self._log_ins = WeakValueDictionary[str, asyncio.Lock]()

    async def sign_up(self, request: NewPlayer, address: str) -> SignedUp:
        self._limits.address_sign_ups.spend(address)
        player_id, (token, token_hash) = secrets.token_hex(8), new_token()
        await self._store.create(player_id, request.name, request.kind, token_hash)
        return SignedUp(player_id, request.name, request.kind, token)

    async def me(self, caller: Caller) -> Me:
        return _me(await self._store.by_id(caller.id))

    async def update(self, caller: Caller, request: MeUpdate) -> Me:
        if not caller.has_account and (request.username is None) != (request.password is None):
            missing = "password" if request.username else "username"
            raise Refusal.invalid(missing, "is required too, to turn a guest into an account")
        if request == MeUpdate():
            return await self.me(caller)
        self._limits.player_edits.spend(caller.id)
        values: dict[str, Any] = {}
        if request.name:
            values["name"] = request.name
        if request.username:
            values |= {"username": request.username, "username_key": skeleton(request.username)}
        if request.password:
            values["password_hash"] = await self._passwords.hash(request.password)
        try:
            return _me(await self._update(caller.id, values, caller.token_hash))
        except UsernameTaken:
            detail = "username: another account has it; choose another"
            raise Refusal("username_taken", detail, field="username") from None

    async def log_in(self, request: LogIn, address: str) -> Token:
        key = skeleton(request.username)
        self._limits.address_log_ins.spend(address)
        admission.step_aside()
        # Log-ins for one username take turns, so that only those that failed use up its rate.
        async with self._log_ins.setdefault(key, asyncio.Lock()):
            self._limits.username_log_ins.check(key)
            return await self._try_password(key, request.password[: MAX_PASSWORD + 1])

    async def _try_password(self, key: str, password: str) -> Token:
        row = await self._store.by_username(key)
        if await self._passwords.match(password, row.password_hash if row else None) and row:
            if row.standing == "banned":
                raise Refusal("banned", "this account is banned; ask the server's operator")
            token, token_hash = new_token()
            if await self._store.log_in(row.id, row.password_hash, token_hash):
                return Token(token)
        self._limits.username_log_ins.reserve(key)
        raise Refusal("unauthenticated", "the username or the password is wrong")

    async def log_out(self, caller: Caller) -> None:
        try:
            await self._store.log_out(caller.id, caller.token_hash)
        finally:
            self._changed(caller.id)

    async def delete(self, caller: Caller) -> None:
        """Erase all that a player typed. The id stays, so that their games stay whole."""
        erased = dict.fromkeys(("username", "username_key", "password_hash"))
        values = erased | {"name": DELETED_NAME, "standing": "deleted"}
        if await self._update(caller.id, values, caller.token_hash) is None:
            raise token_ended()
        with suppress(Unavailable):  # The deletion is committed, and the timers see to the rest.
            await self._unseat(caller.id)

    async def ban(self, player_id: str) -> None:
        await self._update(player_id, {"standing": "banned"})
        await self._unseat(player_id)

    async def unban(self, player_id: str) -> None:
        await self._update(player_id, {"standing": "active"})

    async def reset_password(self, player_id: str, password: str) -> None:
        await self._update(player_id, {"password_hash": await self._passwords.hash(password)})

    async def find(self, id_or_username: str) -> Me:
        """A player, for an operator."""
        row = None
        if PLAYER_ID.fullmatch(id_or_username):
            row = await self._store.by_id(id_or_username)
        row = row or await self._store.by_username(skeleton(id_or_username))
        if row is None or row.standing == "deleted":
            raise Refusal("player_not_found", "no player has this id or username")
        return _me(row)

    async def _update(
        self, player_id: str, values: dict[str, Any], token_hash: str | None = None
    ) -> Row | None:
        end_tokens = "password_hash" in values or values.get("standing") == "banned"
        try:
            return await self._store.update(
                player_id, values, end_tokens=end_tokens, token_hash=token_hash
            )
        finally:
            self._changed(player_id)

    def _changed(self, player_id: str) -> None:
        """Tell this process, even if it is unknown whether the change was committed."""
        self._notices.deliver([(PLAYER_CHANGED, player_id)])


def _me(row: Row | None) -> Me:
    if row is None or row.standing == "deleted":
        raise token_ended()
    return Me(**profile_fields(row), username=row.username)
